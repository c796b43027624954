/* The replay buffer: the sites that a training explores and the trials that it has timed, or the
 * methods that a collection of plans explores and its runs. */
#ifndef LEARNER_REPLAY_BUFFER_H
#define LEARNER_REPLAY_BUFFER_H
#include "callsite-attrs/features.h"
#include "callsite-attrs/sites.h"
#include "learner/modifier.h"
#include "support/bitset.h"

typedef struct ReplaySite {
    const char *id;
    double heat;                        /* Calls per second of run time. */
    double bytes;                       /* That inlining it adds. */
    bool doubtful;                      /* See inliner_doubts(). */
    double attributes[ATTRIBUTE_COUNT]; /* Raw. */
} ReplaySite;

/* One measurement: what the original and the variant each cost, in seconds. */
typedef struct TrialTimes {
    double original, variant;
} TrialTimes;

typedef struct Trial {
    uint32_t number; /* From 1, in the order of finishing. */
    uint32_t draw;   /* Which random stream flipped its decisions; never used twice. */
    /* Bit sets over the buffer's sites: what was asked for, and what the build really did. */
    uint64_t *chosen, *inlined;
    VEC(TrialTimes) times;
    double speedup;      /* The median over `times`. */
    double predicted;    /* What the model expected before it saw this trial. */
    const char *failure; /* NULL, or why the trial has no speedup and teaches nothing. */
} Trial;

typedef struct ReplayMethod {
    const char *id;
    Level level;
    Features features;
    Modifier relevant; /* The bits that can change it. */
    uint64_t calls;    /* In the profile; 0 for a method that is not counted. */
    bool is_probed;
} ReplayMethod;

/* One method in one run. */
typedef struct PlanRecord {
    uint32_t method;
    Modifier drawn, applied;
    double seconds;         /* Its own time, in `calls` calls. */
    uint64_t calls;         /* 0 if unknown. */
    double compile_seconds; /* The JIT's; 0 in a probed run, which does not measure it. */
} PlanRecord;

typedef struct PlanRun {
    bool is_probed; /* Else sampled. */
    double seconds, build_seconds;
    const char *failure; /* NULL, or why the run has no records. */
    VEC(PlanRecord) records;
} PlanRun;

typedef VEC(const Trial *) TrialList;

/* Empty when zeroed; everything lives in `arena`. A trial never changes or moves once added, and
 * neither do the first `count` pointers of a copy of `trials`. */
typedef struct ReplayBuffer {
    Arena arena;
    VEC(ReplaySite) sites; /* Hottest first; complete before the first trial. */
    TrialList trials;
    VEC(ReplayMethod) methods; /* Complete before the first run. */
    VEC(PlanRun) runs;
} ReplayBuffer;

/* A trial with empty sets of the buffer's size. */
Trial replay_blank_trial(Arena *arena, const ReplayBuffer *buffer);
/* Adds a deep copy of `trial`, numbered next, and returns it. */
const Trial *replay_add_trial(ReplayBuffer *buffer, const Trial *trial);
/* How many of the buffer's sites `set` holds. */
size_t replay_count_sites(const ReplayBuffer *buffer, const uint64_t *set);
size_t replay_count_failures(const ReplayBuffer *buffer);
/* The fastest trial that did not fail and is not among the `skip_count` of `skip`, or NULL. */
const Trial *replay_best_trial(const ReplayBuffer *buffer, const Trial *const *skip,
                               size_t skip_count);
/* The mean squared error of the later predictions, in log speedup. Unlike the spread of repeated
 * runs, it includes what the model cannot express, such as sites that interact in the JIT. */
double replay_prediction_variance(TrialList trials);
/* The median of original over variant; `count` is at least 1. */
double replay_median_speedup(const TrialTimes *times, size_t count);
#endif
