/* The processors that duets can be pinned to. */
#ifndef RUNNER_CORES_H
#define RUNNER_CORES_H
#include "support/arena.h"

#include <stdbool.h>

typedef struct Cores {
    /* In the order in which to use them: a thread of each physical core before any second one. */
    VEC(int) ids;
    /* What an unpinned JVM would count: at least one, and within a container's CPU quota. */
    int usable;
} Cores;

/* `from_here` starts the order at the processor that runs the caller, so that two searches on a
 * large machine tend to take different cores. */
Cores cores_find(Arena *arena, bool from_here);
#endif
