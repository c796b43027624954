/* JMH: its command line, and its scores. */
#ifndef RUNNER_JMH_H
#define RUNNER_JMH_H
#include "runner/workload.h"

#define JMH_MAIN_CLASS "org.openjdk.jmh.Main"

/* The start of a command that gives these flags to `java`, and to each JVM that JMH forks from it.
 */
ArgumentList jmh_start(Arena *arena, const char *java, ArgumentList flags);
/* The user's arguments, with those that make an exception fail the run, and leave the scores in the
 * run's WORKLOAD_TMP. */
ArgumentList jmh_arguments(Arena *arena, ArgumentList given);
/* The geometric mean of the scores that a run left in `tmp`, each turned so that lower is better.
 */
bool jmh_read_cost(const char *tmp, double *cost, Error *err);
#endif
