/* Dumps: what one run of a JVM spent on each method.
 *
 * A dump is "ILPD", the version, the fields of Dump, and "DONE". Numbers are unsigned LEB128, the
 * list and each signature follow their length, and signatures are UTF-8. */
#ifndef RUNNER_PROBE_DUMP_H
#define RUNNER_PROBE_DUMP_H
#include "support/arena.h"
#include "support/error.h"
#include "support/symbol.h"

#define DUMP_START "ILPD"
#define DUMP_END "DONE"

enum {
    DUMP_VERSION = 1
};

/* Times are in nanoseconds. Probes give the first three numbers, and a recording the last four. */
typedef struct DumpMethod {
    Symbol signature;     /* Such as "a/B.run(I)V". */
    uint64_t calls;       /* That began. */
    uint64_t timed_calls; /* That ended, and never changed core while their own code ran. */
    uint64_t own_time;    /* Without its callees, as far as those are measured. */
    uint64_t frame_time;  /* With what the JIT inlined into it, and not where it was inlined. */
    uint64_t compile_time, c2_time;
} DumpMethod;

typedef struct Dump {
    uint64_t compile_time; /* Of all methods. */
    uint64_t probe_time;   /* What a pair of probes cost, which has been taken off. */
    VEC(DumpMethod) methods;
} Dump;

/* Errors name the path, and the offset of any damage. */
bool dump_read(Arena *arena, const char *path, Dump *dump, Error *err);
#endif
