/* Copying a function, on its own or into another. */
#ifndef OPTIMIZER_IR_CLONE_H
#define OPTIMIZER_IR_CLONE_H
#include "optimizer/ir/ir.h"

/* A copy in `arena` that points into no other function, with ids that are dense and rise in layout
 * order. Threads may clone one function at the same time. */
IrFunction *ir_clone(Arena *arena, const IrFunction *source);
/* Copies the blocks of `source` into `target`, after `position`, with no edge to or from the
 * blocks that were there. Returns the last of them. */
IrBlock *ir_clone_into(IrFunction *target, IrBlock *position, const IrFunction *source);
/* A copy of `value` with the same arguments, to be put in a block of `target`. */
IrValue *ir_clone_value(IrFunction *target, const IrValue *value);
#endif
