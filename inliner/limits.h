/* How large a method may grow before HotSpot stops compiling it. */
#ifndef INLINER_LIMITS_H
#define INLINER_LIMITS_H
#include "inliner/body.h"

enum {
    HUGE_METHOD_BYTES = 8000 /* HotSpot compiles no longer method. */
};

typedef struct Limits {
    uint32_t bytes;
    uint32_t registers; /* C1's virtual registers, as estimated here. */
} Limits;

/* For the method whose own body is `input`, which is always within them. */
Limits limits_of(const Body *input);
/* How much of `limits.bytes` is taken by a function that lowers to `bytes`: that, or the same
 * share as it takes of the registers, whichever is more. */
uint32_t limits_load(Limits limits, const IrFunction *function, uint32_t bytes);
#endif
