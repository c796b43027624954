/* What the harness's own files share. */
#ifndef RUNNER_HARNESS_PRIVATE_H
#define RUNNER_HARNESS_PRIVATE_H
#include "runner/cores.h"
#include "runner/harness.h"
#include "runner/stamp.h"
#include "runner/transcript.h"

#include <gsl/gsl_rng.h>
#include <pthread.h>
#include <stdatomic.h>

struct Harness {
    Arena arena;
    HarnessOptions options; /* With the defaults filled in. */
    Launcher launcher;
    Cores cores;
    Stamps original_stamps;
    HarnessFacts facts;
    bool prepared;
    double duet_seconds; /* One duet of the original, by the wall; 0 until known. */
    unsigned *duets;     /* How many each worker has started; they alternate in order. */
    atomic_uint folders;
    atomic_bool original_failed;

    pthread_mutex_t lock; /* Guards what follows, and calls to the listener. */
    gsl_rng *random;      /* For the order of wall pairs. */
    unsigned wall_pairs;
    bool original_leads; /* In the latest of them. */
    Transcript transcript;
    bool told_of_variation, told_of_no_stable_line;
    int active_launches;
    double active_since, jvm_seconds, worker_seconds;
};

static inline bool harness_is_remote(const Harness *harness)
{
    return harness->options.remote.command.count > 0;
}

/* One subject alone, or two on one machine. */
typedef struct Round {
    const Subject *subjects[LAUNCH_MAX_RUNS]; /* In starting order; the second may be NULL. */
    bool in_turn;                             /* Else two are a duet. */
    int worker;                               /* Whose core a duet takes. */
    double slowdown;                          /* Stretches the time-out; 0 is 1. */
    bool watch_threads;
    Run runs[LAUNCH_MAX_RUNS];
} Round;

/* Runs the round and judges how its runs ended, but not what they printed. A failure of
 * `options.original`, known by its address, is OUTCOME_ERROR. The caller calls round_free(). */
Outcome round_run(Harness *harness, Round *round, Error *err);
void round_free(Round *round);

/* Takes in what the original printed, and tells the user if that turns out to vary. */
void check_learn(Harness *harness, const Run *run);
/* Tells the user if there is no output to compare. Call it while no worker runs. */
void check_warn_if_silent(Harness *harness);
/* The same, but gives the original further runs in which to vary before blaming `subject`. */
Outcome check_output(Harness *harness, const Subject *subject, const Run *run, Error *err);
/* Runs the original alone, learns from its output, and gives the run without it. */
Outcome check_original(Harness *harness, bool watch_threads, Run *run, Error *err);

/* Runs `job` for every index below `count` on `workers` threads, reporting progress, and stops at
 * the first outcome that is not OUTCOME_OK. */
typedef Outcome HarnessJob(Harness *harness, void *context, int index, int worker, Error *err);
Outcome harness_each(Harness *harness, const char *stage, int workers, int count, HarnessJob *job,
                     void *context, Error *err);
/* Call it without the lock. */
void harness_notice(Harness *harness, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
#endif
