/* Replacing one operation with a branch. */
#ifndef OPTIMIZER_IR_FORK_H
#define OPTIMIZER_IR_FORK_H
#include "optimizer/ir/ir.h"

/* Two clones of an operation, each alone in a block with its handlers. */
typedef struct IrFork {
    IrValue *if_true, *if_false;
} IrFork;

/* Makes `value` the merged result of two clones, between which `left condition right` chooses. The
 * true side is laid out last, so that it needs no goto. Leaves a copy for ir_tidy(). To stay
 * linear, fork a block's later values first. */
IrFork ir_fork(IrFunction *function, IrValue *value, IrCondition condition, IrValue *left,
               IrValue *right);
/* The same with `left` against zero or null. */
IrFork ir_fork_on_zero(IrFunction *function, IrValue *value, IrCondition condition, IrValue *left);
/* Makes the clones the ints 1 and 0. */
void ir_fork_to_boolean(IrFork fork);
/* Spells each exact instanceof as a null test and a comparison of getClass(). Returns whether there
 * was one, and then leaves copies for ir_tidy(). */
bool ir_expand_exact_tests(IrFunction *function);
#endif
