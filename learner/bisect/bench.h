/* The bench: where the jars of a bisection are run, and held against the original. */
#ifndef LEARNER_BISECT_BENCH_H
#define LEARNER_BISECT_BENCH_H
#include "learner/bisect/isolate.h"
#include "learner/jar_set.h"
#include "runner/harness.h"

typedef struct KnownJar {
    uint64_t hash;
    Answer answer;
} KnownJar;

typedef struct Bench {
    Arena *arena;
    Harness *harness;
    Subject subject; /* Of the latest run. */
    VEC(KnownJar) known;
    int runs;
    Outcome outcome; /* Of the latest run; `message` explains any but OUTCOME_OK. */
    Error message;   /* After ANSWER_STOP, why. */
} Bench;

/* Runs the original a few times. Call bench_close() even after a failure. */
bool bench_open(Bench *bench, Arena *arena, const HarnessOptions *options, Error *err);
void bench_close(Bench *bench);

/* Always runs the jars, and before calling its output different, runs the original again too. */
Answer bench_judge(Bench *bench, const JarSet *set);
/* Runs the jars once, unless the same bytes have run before. */
Answer bench_try(Bench *bench, const JarSet *set);
#endif
