/* Stack inspection by code that has no sites: libraries, and strays. A stray is a method, such as a
 * multi-release version, that may run although no call resolves to it. */
#ifndef INLINER_SENSITIVITY_OUTSIDE_H
#define INLINER_SENSITIVITY_OUTSIDE_H
#include "optimizer/program/program.h"
#include "support/table.h"

typedef VEC(const ClassMember *) MethodList;

/* Empty when all but the first two fields are zero. */
typedef struct Outside {
    Arena *arena;
    const Program *program;
    Table strays; /* A MethodList, by name and descriptor. */
    Table frames; /* By method and calls left to follow. */
} Outside;

/* All strays must be added before the first question about frames. */
void outside_add_stray(Outside *outside, const ClassMember *method);
bool outside_is_stray(const Outside *outside, const ClassMember *method);
/* For a stray with the name and descriptor of `reference`. */
bool outside_may_run_stray(const Outside *outside, const Constant *reference,
                           const ClassMember *stray);
/* How many frames, from the callee's outwards, a library or a stray may observe in a call of
 * `reference`, which resolves to `callee`. Follows `calls_left` further calls. */
unsigned outside_frames_observed(Outside *outside, const Constant *reference,
                                 const ClassMember *callee, unsigned calls_left);
#endif
