/* The timings of tool-speed.sh and prediction.sh. Each is printed as seconds and peak megabytes.
 *
 * usage: stopwatch run COMMAND...
 *        stopwatch recompress IN.jar OUT.jar            (prints nothing; it is for `run`)
 *        stopwatch rebuild JAR JAVA_HOME PROFILE TRIALS
 *        stopwatch predict JAR JAVA_HOME                (prints no megabytes)
 */
#include "learner/inline/experiment.h"
#include "learner/inline/heat.h"
#include "learner/plan/planner.h"
#include "runner/clock.h"
#include "support/file.h"
#include "support/hash.h"
#include "support/pool.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void require(bool ok, const Error *err)
{
    if (ok)
        return;
    fprintf(stderr, "stopwatch: %s\n", err->message);
    exit(1);
}

static void report(double start, const struct rusage *usage)
{
    printf("%.5f %.1f\n", clock_seconds() - start, (double)usage->ru_maxrss * 1024 / 1e6);
}

static int run(char **command)
{
    double start = clock_seconds();
    pid_t child = fork();
    if (child == 0) {
        execvp(command[0], command);
        _exit(127);
    }
    int status = 0;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status != 0)
        return 1;
    report(start, &usage);
    return 0;
}

typedef struct Recompression {
    const Jar *jar;
    JarContent *contents;
} Recompression;

static void recompress_entry(void *context, size_t index, int worker)
{
    (void)worker;
    const Recompression *work = context;
    const JarEntry *entry = &work->jar->entries[index];
    Arena arena = {0};
    Error err;
    const uint8_t *bytes = jar_read(&arena, work->jar, entry, &err);
    require(bytes != NULL, &err);
    work->contents[index] = jar_compress(work->jar, entry, bytes, entry->size);
    arena_destroy(&arena);
}

/* With the library, the level and the threads that `apply` uses. */
static void recompress(Arena *arena, const char *input, const char *output)
{
    Error err;
    Jar *jar = jar_open(input, &err);
    require(jar != NULL, &err);
    Recompression work = {jar, ARENA_ARRAY(arena, JarContent, jar->entry_count)};
    pool_run(pool_processor_count(), jar->entry_count, recompress_entry, &work);
    Buffer out = {0};
    require(jar_write(jar, work.contents, &out, &err) &&
                file_write_atomic(output, out.data, out.size, &err),
            &err);
}

/* The weights' choice among the explored sites, with one in eight flipped, as `train` makes it. */
static uint64_t *draw_trial(Arena *arena, const ReplayBuffer *buffer, uint64_t number)
{
    Model model = model_prior(TARGET_INTERPRETER);
    uint64_t *chosen = bitset_create(arena, buffer->sites.count);
    for (uint32_t i = 0; i < buffer->sites.count; i++) {
        const ReplaySite *site = &buffer->sites.items[i];
        bool flipped = hash_mix(hash_mix(1, number), i) % 8 == 0;
        if ((model_gain(&model, site->attributes, site->heat, site->bytes) > 0) != flipped)
            bitset_add(chosen, i);
    }
    return chosen;
}

static Program *load(char **words)
{
    Error err;
    ProgramOptions options = {.jars = (const char *const *)words,
                              .jar_count = 1,
                              .java_home = words[1],
                              .threads = pool_processor_count()};
    Program *program = program_load(&options, &err);
    require(program != NULL, &err);
    return program;
}

/* For the interpreter with --whole-program, which explores the most sites. The first build is not a
 * rebuild, and is not printed. */
static void rebuild(Arena *arena, char **words)
{
    Error err;
    Program *program = load(words);
    PolicyInput input = {.sites = sites_create(program, true, pool_processor_count())};
    Profile *profile = profile_read(input.sites, words[2], &err);
    require(profile != NULL, &err);
    input.heat = heat_observe(arena, input.sites, profile, TARGET_INTERPRETER, false);
    input.inliner =
        inliner_create(input.sites, &(InlinerOptions){.max_growth = POLICY_DEFAULT_GROWTH / 100.0,
                                                      .threads = pool_processor_count()});
    ReplayBuffer buffer = {0};
    Experiment experiment;
    require(experiment_select_sites(&input, &buffer, &err) &&
                experiment_start(arena, &experiment, &input, &buffer, NULL, &err),
            &err);
    for (uint64_t trial = 0; trial <= strtoull(words[3], NULL, 10); trial++) {
        double start = clock_seconds();
        const double *priorities =
            experiment_priorities(arena, &experiment, draw_trial(arena, &buffer, trial));
        Buffer jar = {0};
        require(inliner_build(input.inliner, priorities, &err) != NULL &&
                    inliner_write(input.inliner, 0, &jar, &err),
                &err);
        buffer_free(&jar);
        struct rusage usage;
        getrusage(RUSAGE_SELF, &usage);
        if (trial > 0)
            report(start, &usage);
    }
}

/* For each level: the mean seconds of the built-in model's prediction, and of finding the features.
 */
static void predict(Arena *arena, char **words)
{
    Error err;
    const Program *program = load(words);
    Planner planner;
    require(planner_load(arena, PLANNER_BUILTIN, &planner, &err), &err);
    Table overridden = features_find_overridden(arena, program);
    Features *features = ARENA_ARRAY(arena, Features, program->method_count);
    size_t count = 0;
    double start = clock_seconds();
    for (size_t i = 0; i < program->method_count; i++)
        if (program->methods[i]->code != NULL)
            features[count++] = features_measure(program->methods[i], &overridden);
    double measuring = clock_seconds() - start;
    for (Level level = 0; level < LEVEL_COUNT; level++) {
        start = clock_seconds();
        for (size_t i = 0; i < count; i++)
            planner_predict(&planner, level, &features[i]);
        printf("%s %zu %d %.9f %.9f\n", level_names[level], count, planner.svms[level].classes,
               (clock_seconds() - start) / (double)count, measuring / (double)count);
    }
}

int main(int count, char **words)
{
    Arena arena = {0};
    if (count > 2 && strcmp(words[1], "run") == 0)
        return run(words + 2);
    if (count == 4 && strcmp(words[1], "recompress") == 0) {
        recompress(&arena, words[2], words[3]);
    } else if (count == 6 && strcmp(words[1], "rebuild") == 0) {
        rebuild(&arena, words + 2);
    } else if (count == 4 && strcmp(words[1], "predict") == 0) {
        predict(&arena, words + 2);
    } else {
        fputs("stopwatch: the top of benchmarks/tools/stopwatch.c gives the usage\n", stderr);
        return 2;
    }
    return 0;
}
