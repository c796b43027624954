/* The times of a profile: where the samples of a run fall, and what C2 compiles. */
#include "learner/profile/profile.h"
#include "runner/probe/observe.h"

#include <math.h>

/* A run of about a second has too few samples. One of a moment has nothing to tell. */
static const double wanted_seconds = 3;
static const double shortest_repeated = 0.25;
static const double most_runs = 3;

static const ClassMember *find_method(Profile *profile, const char *id)
{
    const char *bracket = strrchr(id, '(');
    const char *dot = bracket == NULL ? NULL : memrchr(id, '.', (size_t)(bracket - id));
    if (dot == NULL)
        return NULL;
    ClassFile owner = {.name = symbol_intern(id, (size_t)(dot - id))};
    ClassMember named = {.name = symbol_intern(dot + 1, (size_t)(bracket - dot - 1)),
                         .descriptor = symbol_of(bracket)};
    const ProgramClass *type = program_class(profile->table->program, owner.name);
    const ClassMember *method =
        type == NULL ? NULL : classfile_method(type->file, named.name, named.descriptor);
    if (method != NULL && method->code != NULL)
        return method;
    named.owner = arena_copy(&profile->arena, &owner, sizeof owner);
    return arena_copy(&profile->arena, &named, sizeof named);
}

MethodTimes *profile_times_of(Profile *profile, const char *id)
{
    uint32_t *place = table_entry(&profile->arena, &profile->time_places,
                                  TABLE_KEY(symbol_of(id), 0), sizeof *place);
    if (*place == 0) {
        const ClassMember *method = find_method(profile, id);
        if (method == NULL)
            return NULL;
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

/* The recorder's own start keeps C2 busy with methods of the JDK that the program may never run. */
static void drop_unsampled(Profile *profile)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < profile->times.count; i++) {
        MethodTimes times = profile->times.items[i];
        if (times.own + times.frame > 0 ||
            (times.method->code != NULL &&
             program_owner(profile->table->program, times.method)->origin != ORIGIN_JDK))
            profile->times.items[kept++] = times;
    }
    profile->times.count = kept;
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
    drop_unsampled(profile);
    profile->times.count = outcome == OUTCOME_OK ? profile->times.count : 0;
    profile->time_places = (Table){0};
    return outcome;
}
