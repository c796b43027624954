/* Replacing a call with a copy of the callee's body. Whether that is legal is not asked here. */
#ifndef INLINER_SPLICE_H
#define INLINER_SPLICE_H
#include "callsite-attrs/sites.h"
#include "inliner/body.h"
#include "inliner/positions.h"

/* What the call did besides running the body, or the body needs, at one site. */
typedef struct SplicePlan {
    const Body *body;
    const Constant *initializer; /* A static field to read, if the callee's class may be fresh. */
    const Constant *class_lock;  /* What a static callee locks. */
    const Guard *guard;          /* That the receiver has passed, or NULL. */
    Symbol cast;                 /* What the body needs its receiver cast to, or NULL. */
    bool locks;
    bool changes_jar; /* The classes of the body's guards may then be absent where it is not run. */
} SplicePlan;

/* The copied values that are calls. */
typedef struct CopiedCall {
    IrValue *call;
    bool amid_construction; /* Within the body. */
} CopiedCall;

typedef VEC(CopiedCall) CopiedCalls;

/* Returns the calls that were copied, in the function's arena. Leaves copies, and perhaps
 * unreachable blocks, for ir_tidy(). No other call is removed. Without `positions`, the
 * copied code has the line of the call. */
CopiedCalls splice_call(IrFunction *function, IrValue *call, const SplicePlan *plan,
                        Positions *positions);
#endif
