/* JMH: its command line, and its scores. */
#ifndef RUNNER_JMH_H
#define RUNNER_JMH_H
#include "runner/workload.h"

#define JMH_MAIN_CLASS "org.openjdk.jmh.Main"

/* Whether these arguments of JMH's have it start a JVM for each benchmark, as it does by default.
 */
bool jmh_forks(ArgumentList given);
/* The user's arguments, with those that pass `fork_flags` to the forked JVMs, make an exception
 * fail the run, and leave the scores in the run's WORKLOAD_TMP. */
ArgumentList jmh_arguments(Arena *arena, ArgumentList given, ArgumentList fork_flags);
/* The geometric mean of the scores that a run left in `tmp`, each turned so that lower is better.
 */
bool jmh_read_cost(const char *tmp, double *cost, Error *err);
#endif
