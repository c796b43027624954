/* The counting probe: getting it into a JVM, and reading what it counted. */
#ifndef RUNNER_PROBE_PROBE_H
#define RUNNER_PROBE_PROBE_H
#include "runner/workload.h"
#include "support/symbol.h"

/* Two static methods, which take a counter's number. The second also takes a receiver. */
#define PROBE_CLASS "java/inlinelearn/Probe"
#define PROBE_METHOD "count"
#define PROBE_COUNT "(I)V"
#define PROBE_COUNT_RECEIVER "(Ljava/lang/Object;I)V"

typedef struct ProbeReceiver {
    uint32_t counter;
    Symbol name; /* In internal form. */
    uint64_t count;
} ProbeReceiver;

typedef struct ProbeCounts {
    uint64_t *counters;           /* With the receivers' counts included. */
    VEC(ProbeReceiver) receivers; /* In the order in which they were first seen. */
} ProbeCounts;

/* Writes the probe and its zeroed counters into `folder`, which must exist, and appends the flags
 * with which one run of a JVM counts there. */
bool probe_prepare(Arena *arena, const char *folder, uint32_t counter_count, ArgumentList *jvm_args,
                   Error *err);
/* Reads the counts once that run has ended, in whatever way. */
bool probe_read(Arena *arena, const char *folder, uint32_t counter_count, ProbeCounts *counts,
                Error *err);
#endif
