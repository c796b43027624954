/* The narrowing that a return or a store to a field does to a boolean, byte, char or short. */
#ifndef OPTIMIZER_IR_NARROWING_H
#define OPTIMIZER_IR_NARROWING_H
#include "optimizer/ir/ir.h"

/* Whether narrowing `value` to the type whose descriptor starts with `letter` surely does nothing.
 */
bool ir_is_narrow(IrValue *value, char letter);
/* Returns `result` narrowed. Any operation that this takes is inserted before `position`. */
IrValue *ir_narrow(IrFunction *function, IrValue *position, IrValue *result, char letter);
#endif
