/* Loops among a constructor's arguments. HotSpot's verifier refuses a backward jump while an
 * object is unconstructed, so such an object must be allocated after the loop. */
#ifndef INLINER_POSTPONE_H
#define INLINER_POSTPONE_H
#include "optimizer/ir/ir.h"

/* Where a backward jump lies between a `new` and its constructor call, gives the call a `new` of
 * its own, straight before it. The first one stays, unused, so that its class is still linked and
 * initialized before the arguments are evaluated. An object that is used before its construction,
 * or constructed in two places, is left as it is. The function must hold no copies. */
void postpone_allocations(IrFunction *function);
#endif
