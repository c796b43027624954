/* Calls of Math.min and the like become the comparisons that define them. The JITs have better code
 * for these calls, so this is for the interpreter alone. */
#include "optimizer/ir/calls.h"
#include "optimizer/ir/fork.h"
#include "optimizer/passes/pass.h"

static IrFork compare(IrFunction *function, IrValue *call, IrCondition condition, IrValue *left,
                      IrValue *right)
{
    if (left->type == IR_INT)
        return ir_fork(function, call, condition, left, right);
    return ir_fork_on_zero(function, call, condition,
                           ir_insert_operation(function, call, IR_CMPL, IR_INT, left, right));
}

static void choose(IrFunction *function, IrValue *call, IrCondition condition)
{
    IrValue *left = ir_arg(call, 0);
    IrValue *right = ir_arg(call, 1);
    IrFork fork = compare(function, call, condition, left, right);
    ir_make_copy(function, fork.if_true, left);
    ir_make_copy(function, fork.if_false, right);
}

static void take_magnitude(IrFunction *function, IrValue *call)
{
    IrValue *number = ir_arg(call, 0);
    IrValue *zero = ir_insert_constant(function, call, number->type, 0);
    IrFork fork = compare(function, call, IR_GE, number, zero);
    ir_make_copy(function, fork.if_true, number);
    ir_make_copy(function, fork.if_false,
                 ir_insert_operation(function, fork.if_false, IR_NEG, number->type, number, NULL));
}

/* A finite number less itself is zero. Of the others, only NaN differs from itself. */
static void test_infinity(IrFunction *function, IrValue *call)
{
    IrValue *number = ir_arg(call, 0);
    IrValue *difference = ir_insert_operation(function, call, IR_SUB, number->type, number, number);
    IrValue *zero = ir_insert_constant(function, call, number->type, 0);
    IrFork finite = compare(function, call, IR_EQ, difference, zero);
    ir_make_constant(finite.if_true, 0, NULL);
    ir_fork_to_boolean(compare(function, finite.if_false, IR_EQ, number, number));
}

static bool expand(IrFunction *function, IrValue *call)
{
    IrKnownCall kind = ir_known_call(call);
    if (kind == IR_CALL_MIN || kind == IR_CALL_MAX)
        choose(function, call, kind == IR_CALL_MIN ? IR_LE : IR_GE);
    else if (kind == IR_CALL_ABS)
        take_magnitude(function, call);
    else if (kind == IR_CALL_IS_NAN)
        ir_fork_to_boolean(compare(function, call, IR_NE, ir_arg(call, 0), ir_arg(call, 0)));
    else if (kind == IR_CALL_IS_INFINITE)
        test_infinity(function, call);
    else
        return false;
    return true;
}

PassResult pass_intrinsics(PassContext *context)
{
    ValueList calls = pass_collect(context, IR_INVOKE_STATIC);
    bool changed = false;
    for (uint32_t i = calls.count; i-- > 0;)
        if (!(calls.items[i]->flags & IR_COLD))
            changed |= expand(context->function, calls.items[i]);
    return changed ? PASS_IMPROVED : PASS_UNCHANGED;
}
