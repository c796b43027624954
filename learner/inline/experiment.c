#include "learner/inline/experiment.h"

#include "learner/jar_set.h"

#include <stdlib.h>
#include <string.h>

bool experiment_copy_original(Arena *arena, const Program *input, Harness *harness, Error *err)
{
    const char *folder = arena_printf(arena, "%s/original", harness_scratch(harness));
    Subject copy = {0};
    return jar_set_place_input(arena, input, folder, &copy, err) &&
           harness_adopt_copy(harness, copy, err) == OUTCOME_OK;
}

static int hotter_first(const void *first, const void *second)
{
    const ReplaySite *a = first;
    const ReplaySite *b = second;
    if (a->heat != b->heat)
        return a->heat > b->heat ? -1 : 1;
    return strcmp(a->id, b->id);
}

bool experiment_select_sites(const PolicyInput *input, ReplayBuffer *buffer, Error *err)
{
    /* Some sites become legal only once the calls in their callee are inlined, so try them all. */
    Arena scratch = {0};
    const Refusal *obstacles = inliner_survey(input->inliner);
    double *priorities = policy_choose(&scratch, POLICY_ALL, input, NULL);
    for (size_t i = 0; i < input->sites->count; i++)
        priorities[i] = input->heat[i] > 0 ? priorities[i] : 0;
    const InlineResult *result = inliner_build(input->inliner, priorities, err);
    arena_destroy(&scratch);
    if (result == NULL)
        return false;
    for (size_t i = 0; i < input->sites->count; i++) {
        const CallSite *site = &input->sites->sites[i];
        if (input->heat[i] <= 0 ||
            (obstacles[i] != REFUSAL_NONE && result->outcomes[i] != REFUSAL_NONE))
            continue;
        ReplaySite explored = {.id = sites_id(&buffer->arena, site),
                               .heat = input->heat[i],
                               .bytes = inliner_growth(input->inliner, i),
                               .doubtful = inliner_doubts(input->inliner, i)};
        memcpy(explored.attributes, site->attributes, sizeof explored.attributes);
        VEC_PUSH(&buffer->arena, buffer->sites, explored);
    }
    if (buffer->sites.count > 0)
        qsort(buffer->sites.items, buffer->sites.count, sizeof(ReplaySite), hotter_first);
    return true;
}

bool experiment_start(Arena *arena, Experiment *experiment, const PolicyInput *input,
                      const ReplayBuffer *buffer, Harness *harness, Error *err)
{
    *experiment = (Experiment){.input = *input,
                               .harness = harness,
                               .buffer = buffer,
                               .indices = ARENA_ARRAY(arena, size_t, buffer->sites.count),
                               .lock = PTHREAD_MUTEX_INITIALIZER};
    for (uint32_t i = 0; i < buffer->sites.count; i++) {
        long index = sites_find(input->sites, buffer->sites.items[i].id);
        if (index < 0)
            return error_set(err, "the stored site %s is not in the jar; train in a new folder",
                             buffer->sites.items[i].id);
        experiment->indices[i] = (size_t)index;
    }
    return true;
}

void experiment_run_alone(Experiment *experiment, int runs)
{
    experiment->solo_runs = runs;
    experiment->solo_reference = harness_facts(experiment->harness)->cost;
    for (uint32_t i = 0; i < experiment->buffer->trials.count; i++) {
        const Trial *trial = experiment->buffer->trials.items[i];
        if (trial->times.count > 0)
            experiment->solo_reference = trial->times.items[0].original;
    }
}

double *experiment_priorities(Arena *arena, const Experiment *experiment, const uint64_t *chosen)
{
    double *priorities = ARENA_ARRAY(arena, double, experiment->input.sites->count);
    for (uint32_t i = 0; i < experiment->buffer->sites.count; i++) {
        const ReplaySite *site = &experiment->buffer->sites.items[i];
        if (bitset_has(chosen, i))
            priorities[experiment->indices[i]] = policy_priority(site->heat, site->bytes);
    }
    return priorities;
}

Decisions experiment_decisions(Arena *arena, const Experiment *experiment, const double *priorities,
                               const double *offsets)
{
    const SiteTable *sites = experiment->input.sites;
    double *site_offsets = ARENA_ARRAY(arena, double, sites->count);
    for (uint32_t i = 0; offsets != NULL && i < experiment->buffer->sites.count; i++)
        site_offsets[experiment->indices[i]] = offsets[i];
    Decisions decisions = {.program = sites->program};
    for (size_t i = 0; i < sites->count; i++) {
        if (priorities[i] > 0 || experiment->input.heat[i] > 0)
            VEC_PUSH(arena, decisions.rows,
                     (Decision){.site = sites_id(arena, &sites->sites[i]),
                                .priority = priorities[i],
                                .offset = site_offsets[i]});
    }
    return decisions;
}

static bool encode(Experiment *experiment, const double *priorities, uint64_t *inlined, JarSet *set,
                   Error *err)
{
    const InlineResult *result = inliner_build(experiment->input.inliner, priorities, err);
    if (result == NULL)
        return false;
    for (uint32_t i = 0; inlined != NULL && i < experiment->buffer->sites.count; i++) {
        if (result->outcomes[experiment->indices[i]] == REFUSAL_NONE)
            bitset_add(inlined, i);
    }
    return jar_set_write_build(set, experiment->input.inliner, err);
}

Outcome experiment_build(Arena *arena, Experiment *experiment, int worker, const double *priorities,
                         uint64_t *inlined, Subject *subject, Error *err)
{
    JarSet set = jar_set_create(experiment->input.sites->program);
    pthread_mutex_lock(&experiment->lock);
    bool built = encode(experiment, priorities, inlined, &set, err);
    pthread_mutex_unlock(&experiment->lock);

    const char *folder =
        arena_printf(arena, "%s/trial-%d", harness_scratch(experiment->harness), worker);
    *subject = (Subject){0};
    bool placed = built && jar_set_place(arena, &set, folder, subject, err);
    jar_set_free(&set);
    if (!built)
        return OUTCOME_CRASHED;
    return placed ? OUTCOME_OK : OUTCOME_ERROR;
}

Outcome experiment_measure(Experiment *experiment, int worker, const double *priorities,
                           uint64_t *inlined, Measurement *measurement, Error *err)
{
    Arena arena = {0};
    Subject subject;
    Outcome outcome =
        experiment_build(&arena, experiment, worker, priorities, inlined, &subject, err);
    if (outcome == OUTCOME_OK)
        outcome = harness_measure(experiment->harness, worker, &subject, measurement, err);
    arena_destroy(&arena);
    return outcome;
}

/* Every run gets the same time for the original, so the speedups of two trials compare just them.
 */
static Outcome measure_alone(Arena *arena, Experiment *experiment, const double *priorities,
                             uint64_t *inlined, Measurement *measurement, Error *err)
{
    Subject subject;
    Outcome outcome = experiment_build(arena, experiment, 0, priorities, inlined, &subject, err);
    measurement->pair_count = experiment->solo_runs;
    for (int i = 0; outcome == OUTCOME_OK && i < experiment->solo_runs; i++) {
        Pair *pair = &measurement->pairs[i];
        pair->original = experiment->solo_reference;
        outcome = harness_run(experiment->harness, &subject, 1, &pair->subject, err);
    }
    return outcome;
}

bool experiment_run_trial(Experiment *experiment, int worker, Arena *arena, Trial *trial,
                          Error *err)
{
    Measurement measurement;
    const double *priorities = experiment_priorities(arena, experiment, trial->chosen);
    Outcome outcome =
        experiment->solo_runs > 0
            ? measure_alone(arena, experiment, priorities, trial->inlined, &measurement, err)
            : experiment_measure(experiment, worker, priorities, trial->inlined, &measurement, err);
    if (outcome_blames_subject(outcome))
        trial->failure = arena_printf(arena, "%s: %s", outcome_names[outcome], err->message);
    for (int i = 0; outcome == OUTCOME_OK && i < measurement.pair_count; i++)
        VEC_PUSH(arena, trial->times,
                 (TrialTimes){measurement.pairs[i].original, measurement.pairs[i].subject});
    return outcome == OUTCOME_OK || trial->failure != NULL;
}
