/* The harness's life, its workers, and what it tells its listener. */
#include "runner/clock.h"
#include "runner/harness_private.h"
#include "support/pool.h"
#include "support/random.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    DEFAULT_WORKERS = 4,
    DEFAULT_REPEATS = 3
};

Harness *harness_open(const HarnessOptions *options, Error *err)
{
    Launcher launcher;
    if (options->launcher != NULL)
        launcher = *options->launcher;
    else if (options->remote.command.count > 0 ? !remote_open(&launcher, &options->remote, err)
                                               : !launcher_open(&launcher, NULL, err))
        return NULL;

    Arena arena = {0};
    Harness *harness = ARENA_NEW(&arena, Harness);
    harness->options = *options;
    harness->launcher = launcher;
    harness->cores = cores_find(&arena, true);
    harness->original_stamps = stamps_take(&arena, &options->original);
    int workers = options->workers > 0 ? options->workers : DEFAULT_WORKERS;
    harness->options.workers = harness_is_remote(harness) || workers < harness->cores.usable
                                   ? workers
                                   : harness->cores.usable;
    if (options->repeats == 0)
        harness->options.repeats = DEFAULT_REPEATS;
    harness->duets = ARENA_ARRAY(&arena, unsigned, harness->options.workers);
    harness->random = random_create(options->seed);
    pthread_mutex_init(&harness->lock, NULL);
    harness->arena = arena;
    return harness;
}

void harness_close(Harness *harness)
{
    if (harness == NULL)
        return;
    if (harness->options.launcher == NULL)
        harness->launcher.close(&harness->launcher);
    transcript_free(&harness->transcript);
    gsl_rng_free(harness->random);
    pthread_mutex_destroy(&harness->lock);
    Arena arena = harness->arena;
    arena_destroy(&arena);
}

const char *harness_scratch(const Harness *harness)
{
    return harness->launcher.scratch;
}

bool harness_original_failed(const Harness *harness)
{
    return harness->original_failed;
}

const Workload *harness_workload(const Harness *harness)
{
    return &harness->options.workload;
}

Subject harness_original(const Harness *harness)
{
    return harness->options.original;
}

const HarnessFacts *harness_facts(const Harness *harness)
{
    return &harness->facts;
}

double harness_jvm_seconds(Harness *harness)
{
    pthread_mutex_lock(&harness->lock);
    double seconds = harness->jvm_seconds;
    if (harness->active_launches > 0)
        seconds += clock_seconds() - harness->active_since;
    pthread_mutex_unlock(&harness->lock);
    return seconds;
}

double harness_worker_seconds(Harness *harness)
{
    pthread_mutex_lock(&harness->lock);
    double seconds = harness->worker_seconds;
    pthread_mutex_unlock(&harness->lock);
    return seconds;
}

void harness_notice(Harness *harness, const char *format, ...)
{
    const HarnessListener *listener = &harness->options.listener;
    if (listener->notice == NULL)
        return;
    char text[2 * sizeof(Error)];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    pthread_mutex_lock(&harness->lock);
    listener->notice(listener->context, text);
    pthread_mutex_unlock(&harness->lock);
}

typedef struct Batch {
    Harness *harness;
    const char *stage;
    HarnessJob *job;
    void *context;
    int count, done;
    _Atomic Outcome outcome;
    Error *err;
} Batch;

static void report_progress(const Batch *batch)
{
    const HarnessListener *listener = &batch->harness->options.listener;
    if (listener->progress != NULL)
        listener->progress(listener->context, batch->stage, batch->done, batch->count);
}

static void run_job(void *context, size_t index, int worker)
{
    Batch *batch = context;
    if (batch->outcome != OUTCOME_OK)
        return;
    Error err;
    Outcome outcome = batch->job(batch->harness, batch->context, (int)index, worker, &err);
    pthread_mutex_lock(&batch->harness->lock);
    if (outcome == OUTCOME_OK) {
        batch->done++;
        report_progress(batch);
    } else if (batch->outcome == OUTCOME_OK || outcome == OUTCOME_INTERRUPTED) {
        batch->outcome = outcome;
        *batch->err = err;
    }
    pthread_mutex_unlock(&batch->harness->lock);
}

Outcome harness_each(Harness *harness, const char *stage, int workers, int count, HarnessJob *job,
                     void *context, Error *err)
{
    Batch batch = {harness, stage, job, context, count, 0, OUTCOME_OK, err};
    report_progress(&batch);
    pool_run(workers, (size_t)count, run_job, &batch);
    return batch.outcome;
}
