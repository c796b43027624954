/* Sweeps that restore the IR's form after edits. */
#ifndef OPTIMIZER_IR_CLEANUP_H
#define OPTIMIZER_IR_CLEANUP_H
#include "optimizer/ir/ir.h"

/* Removes blocks that the entry does not reach. */
void ir_remove_unreachable(IrFunction *function);
/* Removes those, then copies and phis that merge a single value, pointing their uses at the
 * source. The source inherits IR_HELD and IR_RELEASED. */
void ir_tidy(IrFunction *function);
#endif
