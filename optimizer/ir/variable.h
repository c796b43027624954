/* Bringing a variable that is assigned in several blocks into SSA form. */
#ifndef OPTIMIZER_IR_VARIABLE_H
#define OPTIMIZER_IR_VARIABLE_H
#include "optimizer/ir/ir.h"
#include "support/table.h"

/* Set the first four fields, and zero the rest. */
typedef struct IrVariable {
    Arena *arena;
    IrFunction *function;
    IrType type;
    Symbol bound;             /* For its phis. */
    Table assigned, entering; /* By block. */
} IrVariable;

/* Records what the variable holds as `block` is left, along any edge. */
void ir_variable_assign(IrVariable *variable, const IrBlock *block, IrValue *value);
/* The last value that was assigned in `block`, or NULL. */
IrValue *ir_variable_assigned(const IrVariable *variable, const IrBlock *block);
/* What it holds as `block` is entered. Ask once all assignments are known, and only where one lies
 * on every path. Some of the phis that this adds may merge a single value. */
IrValue *ir_variable_on_entry(IrVariable *variable, IrBlock *block);
#endif
