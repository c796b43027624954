/* How large a method may grow before HotSpot stops compiling or inlining it. */
#ifndef INLINER_LIMITS_H
#define INLINER_LIMITS_H
#include "callsite-attrs/sites.h"
#include "inliner/body.h"

enum {
    SMALL_METHOD_BYTES = 35,  /* The longest that HotSpot inlines anywhere. */
    HOT_METHOD_BYTES = 325,   /* And that C2 inlines at a hot site. */
    HUGE_METHOD_BYTES = 8000, /* HotSpot compiles no longer method. */
    CALL_AND_RETURN_BYTES = 4,
    GUARD_BYTES = 20 /* The test, the cast, and the call that stays. */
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
/* The size up to which the JIT goes on inlining a method that is called often; else UINT32_MAX. */
uint32_t limits_for_jit(const SiteTable *sites, const ClassMember *method);
#endif
