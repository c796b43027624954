/* Java's arithmetic on constants, which are given and returned as in IrValue.bits. */
#ifndef OPTIMIZER_PASSES_FOLD_H
#define OPTIMIZER_PASSES_FOLD_H
#include "optimizer/ir/ir.h"

typedef struct Literal {
    int64_t bits;
    Symbol string;
} Literal;

static inline Literal fold_literal(const IrValue *constant)
{
    return constant->type == IR_REF ? (Literal){0, constant->name}
                                    : (Literal){constant->bits, NULL};
}

static inline bool fold_is_arithmetic(const IrValue *value)
{
    return value->op >= IR_ADD && value->op <= IR_CMPG;
}

static inline bool fold_is_commutative(IrOp op)
{
    return op == IR_ADD || op == IR_MUL || op == IR_AND || op == IR_OR || op == IR_XOR;
}

/* The result of an arithmetic `value` on these operands; a unary one ignores `right`. Returns
 * false if it would throw, or give a NaN, whose bits depend on the processor that runs it. */
bool fold_arithmetic(const IrValue *value, int64_t left, int64_t right, int64_t *result);
/* The successor that an `if` or a switch takes; a switch ignores `right`. */
uint32_t fold_branch(const IrValue *branch, Literal left, Literal right);
#endif
