/* The times of a profile: where the samples of a run fall, and what C2 compiles. */
#include "learner/profile/profile.h"
#include "runner/probe/observe.h"

#include <math.h>

/* A run of about a second has too few samples. One of a moment has nothing to tell. */
static const double wanted_seconds = 3;
static const double shortest_repeated = 0.25;
static const double most_runs = 3;

static const ClassMember *find_method(const Program *program, const char *id)
{
    const char *dot = strchr(id, '.');
    const char *bracket = dot == NULL ? NULL : strrchr(dot, '(');
    if (bracket == NULL)
        return NULL;
    const ProgramClass *type = program_class(program, symbol_intern(id, (size_t)(dot - id)));
    if (type == NULL)
        return NULL;
    const ClassMember *method = classfile_method(
        type->file, symbol_intern(dot + 1, (size_t)(bracket - dot - 1)), symbol_of(bracket));
    return method != NULL && method->code != NULL ? method : NULL;
}

MethodTimes *profile_times_of(Profile *profile, const char *id)
{
    const ClassMember *method = find_method(profile->table->program, id);
    if (method == NULL)
        return NULL;
    uint32_t *place =
        table_entry(&profile->arena, &profile->time_places, TABLE_KEY(method, 0), sizeof *place);
    if (*place == 0) {
        VEC_PUSH(&profile->arena, profile->times, (MethodTimes){.method = method});
        *place = profile->times.count;
    }
    return &profile->times.items[*place - 1];
}

static void add_run(Profile *profile, const Dump *dump, uint64_t runs)
{
    for (uint32_t i = 0; i < dump->methods.count; i++) {
        const DumpMethod *seen = &dump->methods.items[i];
        bool matters = seen->own_time + seen->frame_time + seen->c2_time > 0;
        MethodTimes *times = matters ? profile_times_of(profile, seen->signature) : NULL;
        if (times == NULL)
            continue;
        uint64_t unit = 1000 * runs;
        times->own += (seen->own_time + unit - 1) / unit;
        times->frame += (seen->frame_time + unit - 1) / unit;
        times->c2 += (seen->c2_time + unit - 1) / unit;
    }
}

Outcome profile_sample(Profile *profile, Harness *harness, Error *err)
{
    uint64_t runs = profile->seconds < shortest_repeated
                        ? 1
                        : (uint64_t)fmin(most_runs, ceil(wanted_seconds / profile->seconds));
    Arena arena = {0};
    Outcome outcome = OUTCOME_OK;
    for (uint64_t run = 0; outcome == OUTCOME_OK && run < runs; run++) {
        Observation seen;
        outcome = observe_sampled(&arena, harness, harness_original(harness), &seen, err);
        if (outcome == OUTCOME_OK)
            add_run(profile, &seen.dump, runs);
    }
    arena_destroy(&arena);
    if (outcome != OUTCOME_OK) {
        profile->times.count = 0;
        profile->time_places = (Table){0};
    }
    return outcome;
}
