/* Collecting a profile: one run of an instrumented copy of the jar. */
#include "learner/jar_set.h"
#include "learner/profile/instrument.h"
#include "learner/profile/profile.h"
#include "optimizer/classfile/writer.h"
#include "runner/probe/probe.h"
#include "support/file.h"
#include "support/pool.h"

#include <math.h>
#include <string.h>

/* A JIT can make a small call free, and counting it is not. */
enum {
    MAX_SLOWDOWN = 100
};

/* Counts do not depend on how the JVM compiles, so whatever the target, it may do its best. */
static const char *const fast_flags[] = {"-Xmixed", "-XX:TieredStopAtLevel=4", "-XX:+Inline",
                                         "-XX:-DontCompileHugeMethods"};

typedef struct Instrumenting {
    Profile *profile;
    JarContent **contents; /* By jar and entry. */
} Instrumenting;

/* The JVM skips an empty finalizer, but would queue every object for one that counts. */
static bool is_empty_finalizer(const ClassMember *method)
{
    return method->code_length == 1 && strcmp(method->name, "finalize") == 0;
}

static void instrument_class(void *context, size_t index, int worker)
{
    (void)worker;
    const Instrumenting *work = context;
    const SiteTable *table = work->profile->table;
    const ProgramClass *type = table->program->classes[index];
    if (type->frozen)
        return;
    const ClassFile *file = type->file;
    Arena arena = {0};
    const Code **codes = ARENA_ARRAY(&arena, const Code *, file->method_count);
    for (uint16_t i = 0; i < file->method_count; i++) {
        const ClassMember *method = &file->methods[i];
        if (method->code == NULL || is_empty_finalizer(method))
            continue;
        codes[i] = instrument_method(&arena, table, method, COVER_EVERYTHING);
        work->profile->methods[method->id].unmeasured = codes[i] == NULL;
        if (codes[i] == NULL)
            codes[i] = instrument_method(&arena, table, method, COVER_ENTRY);
    }
    Buffer bytes = {0};
    Error ignored;
    if (classfile_write(file, &(ClassEdits){.method_code = codes}, &bytes, &ignored)) {
        const Jar *jar = table->program->jars[type->jar_index];
        work->contents[type->jar_index][type->entry_index] =
            jar_compress(jar, &jar->entries[type->entry_index], bytes.data, bytes.size);
    } else { /* Its constant pool is full. */
        for (uint16_t i = 0; i < file->method_count; i++)
            work->profile->methods[file->methods[i].id].unmeasured |= codes[i] != NULL;
    }
    buffer_free(&bytes);
    arena_destroy(&arena);
}

static bool place_instrumented(Arena *arena, Profile *profile, int threads, const char *folder,
                               Subject *subject, Error *err)
{
    const Program *program = profile->table->program;
    Instrumenting work = {profile, ARENA_ARRAY(arena, JarContent *, program->jar_count)};
    for (size_t i = 0; i < program->jar_count; i++)
        work.contents[i] = ARENA_ARRAY(arena, JarContent, program->jars[i]->entry_count);
    pool_run(threads, program->class_count, instrument_class, &work);
    JarSet set = jar_set_create(program);
    bool ok = true;
    for (size_t i = 0; i < program->jar_count; i++) {
        ok = ok && jar_write(program->jars[i], work.contents[i], &set.jars[i], err);
        for (size_t k = 0; k < program->jars[i]->entry_count; k++)
            buffer_free(&work.contents[i][k].stored);
    }
    ok = ok &&
         jar_set_place(arena, &set, arena_printf(arena, "%s/instrumented", folder), subject, err);
    jar_set_free(&set);
    return ok;
}

typedef struct Counters {
    Arena *arena;
    const char *parent, *folder; /* The latter is the latest attempt's. */
    uint32_t count, attempts;
} Counters;

static bool prepare_counters(void *context, ArgumentList *jvm_args, Error *err)
{
    Counters *counters = context;
    counters->folder =
        arena_printf(counters->arena, "%s/%u", counters->parent, counters->attempts++);
    return file_make_folders(counters->folder, err) &&
           probe_prepare(counters->arena, counters->folder, counters->count, jvm_args, err);
}

static void take_counts(Profile *profile, const ProbeCounts *counts)
{
    const SiteTable *table = profile->table;
    for (size_t i = 0; i < table->count; i++)
        profile->sites[i].count = counts->counters[i];
    for (size_t i = 0; i < table->program->method_count; i++) {
        profile->methods[i].calls = counts->counters[instrument_calls_counter(table, i)];
        profile->methods[i].loops = counts->counters[instrument_loops_counter(table, i)];
    }
    for (uint32_t i = 0; i < counts->receivers.count; i++) {
        ProbeReceiver seen = counts->receivers.items[i];
        if (seen.counter < table->count && program_class(table->program, seen.name) != NULL)
            VEC_PUSH(&profile->arena, profile->sites[seen.counter].receivers,
                     (ReceiverCount){seen.name, seen.count});
    }
    profile_sort_receivers(profile);
}

static Outcome run_counting(Arena *arena, Profile *profile, Harness *harness, int threads,
                            const char *folder, Error *err)
{
    Counters counters = {
        .arena = arena, .parent = folder, .count = instrument_counter_count(profile->table)};
    Subject subject = {.prepare = prepare_counters, .context = &counters};
    for (size_t i = 0; i < COUNT_OF(fast_flags); i++)
        VEC_PUSH(arena, subject.jvm_args, fast_flags[i]);
    if (!place_instrumented(arena, profile, threads, folder, &subject, err))
        return OUTCOME_ERROR;

    Outcome outcome = harness_run_counted(harness, &subject, MAX_SLOWDOWN, &profile->seconds, err);
    profile->seconds = fmax(profile->seconds, PROFILE_SHORTEST_RUN);
    if (outcome_blames_subject(outcome))
        error_add_context(err, "cannot profile: with its calls counted, the program ran "
                               "differently (--exclude keeps classes free of counters)");
    if (outcome != OUTCOME_OK)
        return outcome;
    ProbeCounts counts;
    if (!probe_read(arena, counters.folder, counters.count, &counts, err))
        return OUTCOME_ERROR;
    take_counts(profile, &counts);
    return OUTCOME_OK;
}

Outcome profile_collect(const SiteTable *table, Harness *harness, int threads, Profile **profile,
                        Error *err)
{
    *profile = NULL;
    Arena arena = {0};
    Profile *result = profile_create(table, harness_facts(harness)->wall_seconds);
    const char *folder = arena_printf(&arena, "%s/profile", harness_scratch(harness));
    Outcome outcome = run_counting(&arena, result, harness, threads, folder, err);
    Error ignored; /* The harness removes what is left. */
    file_remove_tree(folder, &ignored);
    arena_destroy(&arena);
    if (outcome == OUTCOME_OK)
        *profile = result;
    else
        profile_free(result);
    return outcome;
}
