/* Each search is a list of distinct modifiers, and a turn is a window on it with a place for each
 * method. The window moves on by a fiftieth of its width, so a modifier retires after 50 uses. */
#include "learner/plan/queue.h"

#include "support/random.h"

#include <gsl/gsl_randist.h>
#include <math.h>

static const double random_probability = 0.5;
static const double last_probability = 0.25;

const char *const plan_search_names[] = {"random", "progressive", "both", NULL};

typedef struct Stream {
    VEC(Modifier) modifiers;
    uint32_t start; /* Of the next window. */
} Stream;

struct ModifierQueue {
    Arena arena;
    QueueSettings settings;
    gsl_rng *random;
    Table drawn;
    Stream streams[PLAN_SEARCH_BOTH];
    uint32_t turns;
    uint32_t *places; /* By method. */
    Modifier *turn;
};

static uint32_t step_of(const QueueSettings *settings)
{
    return (settings->methods + QUEUE_MOST_USES - 1) / QUEUE_MOST_USES;
}

uint32_t queue_length_for(const QueueSettings *settings, uint32_t turns, uint32_t most)
{
    uint64_t windows = settings->search == PLAN_SEARCH_BOTH ? turns / 2 : turns;
    uint64_t needed = settings->methods + (windows > 0 ? windows - 1 : 0) * step_of(settings);
    return needed < most ? (uint32_t)needed : most;
}

double queue_probability(uint32_t index, uint32_t length)
{
    return last_probability * fmin(1, (double)index / length);
}

ModifierQueue *queue_create(const QueueSettings *settings)
{
    Arena arena = {0};
    ModifierQueue *queue = ARENA_NEW(&arena, ModifierQueue);
    queue->settings = *settings;
    queue->random = random_create(settings->seed);
    queue->turn = ARENA_ARRAY(&arena, Modifier, settings->methods);
    queue->places = ARENA_ARRAY(&arena, uint32_t, settings->methods);
    for (uint32_t i = 0; i < settings->methods; i++)
        queue->places[i] = i;
    gsl_ran_shuffle(queue->random, queue->places, settings->methods, sizeof *queue->places);
    queue->arena = arena;
    return queue;
}

void queue_free(ModifierQueue *queue)
{
    if (queue == NULL)
        return;
    gsl_rng_free(queue->random);
    Arena arena = queue->arena; /* A copy, because the queue lives in it. */
    arena_destroy(&arena);
}

/* Few modifiers lie near the null one, so one that was drawn before has bits flipped until it is
 * new. */
static Modifier draw(ModifierQueue *queue, double probability)
{
    Modifier modifier = 0;
    for (size_t bit = 0; bit < modifier_bit_count(); bit++)
        modifier |= (Modifier)(gsl_rng_uniform(queue->random) < probability) << bit;
    while (modifier == 0 || table_get(&queue->drawn, TABLE_KEY(modifier, 0)) != NULL)
        modifier ^= (Modifier)1 << gsl_rng_uniform_int(queue->random, modifier_bit_count());
    table_put(&queue->arena, &queue->drawn, TABLE_KEY(modifier, 0), queue);
    return modifier;
}

const Modifier *queue_next(ModifierQueue *queue)
{
    const QueueSettings *settings = &queue->settings;
    PlanSearch search = settings->search == PLAN_SEARCH_BOTH ? queue->turns % 2 : settings->search;
    Stream *stream = &queue->streams[search];
    while (stream->modifiers.count < stream->start + settings->methods) {
        Modifier modifier =
            draw(queue, search == PLAN_SEARCH_RANDOM
                            ? random_probability
                            : queue_probability(stream->modifiers.count + 1, settings->length));
        VEC_PUSH(&queue->arena, stream->modifiers, modifier);
    }
    for (uint32_t i = 0; i < settings->methods; i++)
        queue->turn[i] = stream->modifiers.items[stream->start + queue->places[i]];
    stream->start += step_of(settings);
    queue->turns++;
    return queue->turn;
}
