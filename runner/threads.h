/* Sampling a JVM's threads from outside, to tell whether CPU time stands for its wall time. */
#ifndef RUNNER_THREADS_H
#define RUNNER_THREADS_H
#include <sys/types.h>

/* Counts of samples. A thread that waits only for a core counts as able to run, so a busy machine
 * does not change them. */
typedef struct ThreadSamples {
    int total;
    int waiting;  /* No thread could run. */
    int parallel; /* Several could, not counting the JVM's own or those that have not worked. */
} ThreadSamples;

/* Adds one sample, unless the process cannot be seen in /proc. */
void threads_sample(pid_t process, ThreadSamples *samples);
#endif
