/* The harness: timing jars against an original, and checking that they behave like it. */
#ifndef RUNNER_HARNESS_H
#define RUNNER_HARNESS_H
#include "runner/remote.h"
#include "runner/statistics.h"
#include "runner/workload.h"

enum {
    HARNESS_MAX_REPEATS = 99,
    HARNESS_FIRST_TIMEOUT = 600 /* Seconds, until the original's time is known. */
};

typedef enum Timing {
    TIMING_AUTO,
    TIMING_DUET,
    TIMING_WALL
} Timing;

typedef enum Check {
    CHECK_STDOUT,
    CHECK_EXIT
} Check;

/* Every outcome but the first comes with a message in `err`. */
typedef enum Outcome {
    OUTCOME_OK,
    /* The subject's fault; the harness stays usable. */
    OUTCOME_CRASHED,
    OUTCOME_TIMED_OUT,
    OUTCOME_WRONG_OUTPUT,
    /* Says nothing about the subject: record no trial, and stop. */
    OUTCOME_ERROR, /* The original failed, a jar changed, or nothing could be started. */
    OUTCOME_INTERRUPTED
} Outcome;

/* Indexed by their enums, and ended by NULL. */
extern const char *const timing_names[];
extern const char *const check_names[];
extern const char *const outcome_names[];

bool outcome_blames_subject(Outcome outcome);

/* Either may be NULL. They are called from any thread, but one at a time. */
typedef struct HarnessListener {
    void (*progress)(void *context, const char *stage, int done, int total);
    void (*notice)(void *context, const char *text); /* Something that the user should know. */
    void *context;
} HarnessListener;

/* Everything that this points to must outlive the harness. */
typedef struct HarnessOptions {
    Workload workload;
    Subject original;
    Timing timing;
    Check check;
    int workers;    /* 0 is four. On this machine, never more than there are cores. */
    int repeats;    /* Pairs per measurement; 0 is three. */
    double timeout; /* Seconds for one run; 0 is a multiple of the original's time. */
    uint64_t seed;
    RemoteOptions remote;     /* With no command, everything runs on this machine. */
    const Launcher *launcher; /* In place of either, for tests. */
    HarnessListener listener;
} HarnessOptions;

/* What harness_prepare() found. Noise is the standard deviation of one pair's log ratio. */
typedef struct HarnessFacts {
    Timing timing;          /* Duet or wall. */
    int workers;            /* 1 for wall timing on this machine. */
    double cost;            /* Of one run of the original: its figure's, or else `wall_seconds`. */
    double wall_seconds;    /* One run of the original, alone. */
    double measure_seconds; /* One harness_measure(). */
    double noise;           /* Under `timing`. */
    double wall_noise;      /* Rough, until it is measured on its own. */
} HarnessFacts;

/* CPU seconds in a duet, else Run.cost. */
typedef struct Pair {
    double original, subject;
} Pair;

typedef struct Measurement {
    double speedup; /* The median over the pairs of original / subject. */
    Pair pairs[HARNESS_MAX_REPEATS];
    int pair_count;
} Measurement;

typedef struct Comparison {
    Estimate estimate;
    int runs;
    Timing timing;
    Pair mean, deviation; /* Over all pairs. */
} Comparison;

/* Whether the original's output has varied so far, and if so, how much of it is still compared. */
typedef struct Variation {
    bool varies;
    size_t stable_lines, lines;
} Variation;

typedef struct Harness Harness;

/* Runs nothing yet. Call it while no other thread runs. Returns NULL with `err` set. */
Harness *harness_open(const HarnessOptions *options, Error *err);
void harness_close(Harness *harness);
/* A private folder, for trial jars and the like, that is removed however the process ends. */
const char *harness_scratch(const Harness *harness);

/* Runs the original a few times to learn its output, time and noise, and settles the timing.
 * Must succeed before anything is measured. */
Outcome harness_prepare(Harness *harness, Error *err);
const HarnessFacts *harness_facts(const Harness *harness);
/* Whether an OUTCOME_ERROR has been a run of the original that crashed or timed out. */
bool harness_original_failed(const Harness *harness);
const Workload *harness_workload(const Harness *harness);
/* What runs as the original. */
Subject harness_original(const Harness *harness);
/* After harness_prepare(), checks that `copy` runs as the original does, and from then on runs it
 * in the original's place. The paths must outlive the harness. Call it while no worker runs. */
Outcome harness_adopt_copy(Harness *harness, Subject copy, Error *err);

/* Times `subject` against the original. Threads may call at the same time, each with its own
 * `worker` below HarnessFacts.workers. */
Outcome harness_measure(Harness *harness, int worker, const Subject *subject,
                        Measurement *measurement, Error *err);
/* Estimates the speedup from `runs` (two or more) fresh runs. By the wall, a run is one pair.
 * In duets, which need HarnessFacts.timing to be duet, it is one measurement. Under that timing all
 * workers take part, and else one. Nothing else may use the harness meanwhile. */
Outcome harness_compare(Harness *harness, const Subject *subject, Timing timing, int runs,
                        Comparison *comparison, Error *err);
/* Measures HarnessFacts.wall_noise on fresh runs of the original. */
Outcome harness_measure_wall_noise(Harness *harness, Error *err);
/* Runs `subject` once, alone, and gives its Run.cost. It may take `slowdown`
 * times as long as an ordinary run. Its output is checked only after harness_prepare(). */
Outcome harness_run(Harness *harness, const Subject *subject, double slowdown, double *cost,
                    Error *err);
/* The same, for a profile: gives the seconds in which the original does the work of that run. */
Outcome harness_run_counted(Harness *harness, const Subject *subject, double slowdown,
                            double *seconds, Error *err);
/* Runs `subject` once, alone, and checks it against what the original has printed so far. Unlike
 * harness_run(), a mismatch does not cost further runs of the original. */
Outcome harness_try(Harness *harness, const Subject *subject, Error *err);
/* Runs the workload's JVM with just these arguments, untimed. `name` is for messages. */
Outcome harness_run_tool(Harness *harness, const char *name, ArgumentList arguments, Error *err);
Variation harness_variation(Harness *harness);

/* For how long at least one JVM has been running. */
double harness_jvm_seconds(Harness *harness);
/* The same for the average worker, so that one's JVMs do not hide another's pauses. A run that has
 * the machine to itself occupies them all. */
double harness_worker_seconds(Harness *harness);
#endif
