#include "learner/inline/search.h"

#include "runner/clock.h"
#include "support/pool.h"
#include "support/random.h"

#include <pthread.h>

typedef struct SearchState {
    const Search *search;
    double start;
    pthread_mutex_t lock; /* Guards everything below. */
    ReplayBuffer *buffer;
    const Learner *learner;
    gsl_rng *random;
    uint32_t started, last_draw, failures_in_a_row;
    bool broken;
    Error *err;
} SearchState;

static bool wants_trial(const SearchState *state)
{
    double limit = state->search->time_limit;
    return !state->broken && state->started < state->search->trials &&
           state->failures_in_a_row < SEARCH_MAX_FAILURES &&
           (limit == 0 || clock_seconds() - state->start < limit);
}

/* A stream for each draw, so that a resumed search does not repeat its first flips. */
static void seed_draw(SearchState *state, uint32_t draw)
{
    random_restart(state->random, state->search->seed);
    gsl_rng_set(state->random, (uint32_t)(gsl_rng_get(state->random) + draw));
}

static bool propose(SearchState *state, Arena *arena, Trial *trial)
{
    if (!wants_trial(state))
        return false;
    state->started++;
    const Search *search = state->search;
    const Beliefs *beliefs = state->learner->update(state->learner->state, state->buffer->trials);
    *trial = replay_blank_trial(arena, state->buffer);
    trial->draw = ++state->last_draw;
    seed_draw(state, trial->draw);
    for (size_t i = 0; i < state->buffer->sites.count; i++) {
        bool flipped = gsl_rng_uniform(state->random) < search->epsilon;
        if (model_accepts(&beliefs->model, beliefs->gains[i]) != flipped)
            bitset_add(trial->chosen, i);
    }
    return true;
}

static bool accept(SearchState *state, Trial *trial, Error *err)
{
    if (trial->failure == NULL) {
        trial->speedup = replay_median_speedup(trial->times.items, trial->times.count);
        trial->predicted = state->learner->predict(state->learner->state, trial->inlined);
    }
    state->failures_in_a_row = trial->failure == NULL ? 0 : state->failures_in_a_row + 1;
    const Search *search = state->search;
    return search->record(search->context, replay_add_trial(state->buffer, trial), err);
}

static void work(void *context, size_t index, int worker)
{
    (void)index;
    SearchState *state = context;
    const Search *search = state->search;
    Arena arena = {0};
    Trial trial;
    Error err;
    pthread_mutex_lock(&state->lock);
    while (propose(state, &arena, &trial)) {
        pthread_mutex_unlock(&state->lock);
        bool measured = search->measure(search->context, worker, &arena, &trial, &err);
        pthread_mutex_lock(&state->lock);
        if (!(measured && accept(state, &trial, &err)) && !state->broken) {
            state->broken = true;
            *state->err = err;
        }
        arena_destroy(&arena);
    }
    pthread_mutex_unlock(&state->lock);
}

bool search_run(const Search *search, ReplayBuffer *buffer, const Learner *learner, Error *err)
{
    SearchState state = {.search = search,
                         .start = clock_seconds(),
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .buffer = buffer,
                         .learner = learner,
                         .random = random_create(search->seed),
                         .started = buffer->trials.count,
                         .err = err};
    for (uint32_t i = 0; i < buffer->trials.count; i++) {
        if (buffer->trials.items[i]->draw > state.last_draw)
            state.last_draw = buffer->trials.items[i]->draw;
    }
    pool_run(search->workers, (size_t)search->workers, work, &state);
    gsl_rng_free(state.random);
    pthread_mutex_destroy(&state.lock);
    return !state.broken;
}
