/* Runs that tell what a JVM spent on each method. Each uses a folder of the harness's scratch. */
#ifndef RUNNER_PROBE_OBSERVE_H
#define RUNNER_PROBE_OBSERVE_H
#include "runner/harness.h"
#include "runner/probe/dump.h"

/* Static methods that take a method's number, which is its index plus TIMER_FIRST_NUMBER. */
#define TIMER_CLASS "java/inlinelearn/Timer"
#define TIMER_ENTER "enter"
#define TIMER_EXIT "exit"
#define TIMER_DESCRIPTOR "(I)V"

enum {
    TIMER_FIRST_NUMBER = 2
};

typedef struct Observation {
    double seconds; /* By the wall. */
    Dump dump;
} Observation;

/* Runs `subject`, whose jar has probes in the methods with these signatures, or in none. The dump's
 * total is the CPU time of the compiler threads. */
Outcome observe_timed(Arena *arena, Harness *harness, Subject subject, ArgumentList signatures,
                      Observation *seen, Error *err);
/* Runs `subject` under the flight recorder, which samples it and times each compilation. */
Outcome observe_sampled(Arena *arena, Harness *harness, Subject subject, Observation *seen,
                        Error *err);
/* Makes `workload` call the `main` of `main_class` so many times. Writes a file into `folder`. */
bool observe_repeat(Arena *arena, const char *folder, const char *main_class, int times,
                    Workload *workload, Error *err);
#endif
