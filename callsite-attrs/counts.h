/* What a profile has counted, and what the JVM that will run the output does by itself. */
#ifndef CALLSITE_ATTRS_COUNTS_H
#define CALLSITE_ATTRS_COUNTS_H
#include "support/arena.h"
#include "support/symbol.h"

#include <stdbool.h>

typedef struct ReceiverCount {
    Symbol name; /* A class that program_class() finds. */
    uint64_t count;
} ReceiverCount;

typedef struct SiteProfile {
    uint64_t count;
    /* Of a virtual or interface call, commonest first. They add up to less than `count` where
     * some receivers were null, arrays, lambdas or of classes made at run time. */
    VEC(ReceiverCount) receivers;
} SiteProfile;

typedef struct MethodProfile {
    uint64_t calls;
    uint64_t loops;  /* How often the head of one of its loops was reached. */
    bool unmeasured; /* There was no room to count its sites, so they read as 0. */
} MethodProfile;

typedef struct JvmTraits {
    bool only_interprets;
    bool inlines_small; /* Up to 35 bytes, where the loaded classes leave one target. */
    bool inlines_hot;   /* Up to 325 bytes, behind guards of its own. */
} JvmTraits;
#endif
