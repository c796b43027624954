/* Algebra and strength reduction on integers, where one operation can do the work of two, or a
 * cheap one that of a division. */
#include "optimizer/passes/fold.h"
#include "optimizer/passes/pass.h"

static bool has_constant_right(const IrValue *value)
{
    return value->args.count == 2 && ir_arg(value, 1)->op == IR_CONST;
}

static bool rewrite(IrFunction *function, IrValue *value, IrOp op, IrValue *left, int64_t right)
{
    IrType type = op >= IR_SHL && op <= IR_USHR ? IR_INT : (IrType)value->type;
    if (!pass_may_create(function, type, right) || (value->flags & IR_PINNED))
        return false;
    value->op = (uint8_t)op;
    value->args.items[0] = left;
    value->args.items[1] = ir_insert_constant(function, value, type, right);
    return true;
}

static bool is_additive(const IrValue *value)
{
    return value->op == IR_ADD || value->op == IR_SUB;
}

/* (x + 1) + 2 and the like. Only if the inner result has no other use, or x would live longer. */
static bool combine_constants(IrFunction *function, IrValue *value, const uint32_t *uses)
{
    const IrValue *inner = ir_arg(value, 0);
    if (!fold_is_arithmetic(inner) || !has_constant_right(inner) || uses[inner->id] != 1)
        return false;
    IrValue step = {.op = value->op, .type = value->type, .args = value->args};
    if (is_additive(value) && is_additive(inner))
        step.op = value->op == inner->op ? IR_ADD : IR_SUB;
    else if (inner->op != value->op || !fold_is_commutative(value->op))
        return false;
    int64_t combined = 0;
    return fold_arithmetic(&step, ir_arg(inner, 1)->bits, ir_arg(value, 1)->bits, &combined) &&
           rewrite(function, value, inner->op, ir_arg(inner, 0), combined);
}

static bool is_never_negative(const IrValue *value)
{
    if (value->op == IR_AND)
        return has_constant_right(value) && ir_arg(value, 1)->bits >= 0;
    if (value->op == IR_USHR)
        return has_constant_right(value) && (ir_arg(value, 1)->bits & 31) != 0;
    return value->op == IR_ARRAY_LENGTH ||
           ((value->op == IR_NARROW || value->op == IR_ARRAY_LOAD) && value->detail == 'C');
}

static bool reduce_strength(IrFunction *function, IrValue *value)
{
    IrValue *left = ir_arg(value, 0);
    int64_t right = ir_arg(value, 1)->bits;
    if (right < 2 || (right & (right - 1)) != 0)
        return false;
    int shift = __builtin_ctzll((uint64_t)right);
    if (value->op == IR_MUL && ir_needs_ldc(value->type, right, NULL))
        return rewrite(function, value, IR_SHL, left, shift);
    if ((value->op != IR_DIV && value->op != IR_REM) || !is_never_negative(left))
        return false;
    return value->op == IR_DIV ? rewrite(function, value, IR_SHR, left, shift)
                               : rewrite(function, value, IR_AND, left, right - 1);
}

/* -(-x), (int) (long) x, and x + -y. */
static bool cancel(IrFunction *function, IrValue *value)
{
    const IrValue *last = ir_arg(value, value->args.count - 1);
    if (is_additive(value) && last->op == IR_NEG) {
        value->op = value->op == IR_ADD ? IR_SUB : IR_ADD;
        value->args.items[1] = ir_arg(last, 0);
        return true;
    }
    bool widened = value->op == IR_CONVERT && value->type == IR_INT && last->type == IR_LONG;
    if ((value->op != IR_NEG && !widened) || last->op != value->op ||
        ir_arg(last, 0)->type != value->type)
        return false;
    ir_make_copy(function, value, ir_arg(last, 0));
    return true;
}

/* x - y == 0 and (x ^ y) == 0 are x == y, even where the difference overflows. */
static bool compare_directly(IrValue *test, const uint32_t *uses)
{
    const IrValue *left = ir_arg(test, 0);
    if (test->detail > IR_NE || left->type != IR_INT ||
        (left->op != IR_SUB && left->op != IR_XOR) || uses[left->id] != 1 ||
        !has_constant_right(test) || ir_arg(test, 1)->bits != 0)
        return false;
    test->args.items[0] = ir_arg(left, 0);
    test->args.items[1] = ir_arg(left, 1);
    return true;
}

static bool simplify(IrFunction *function, IrValue *value, const uint32_t *uses)
{
    if (value->op == IR_IF)
        return compare_directly(value, uses);
    if (!fold_is_arithmetic(value) || value->type > IR_LONG || value->op >= IR_NARROW)
        return false;
    return cancel(function, value) ||
           (has_constant_right(value) &&
            (combine_constants(function, value, uses) || reduce_strength(function, value)));
}

PassResult pass_algebra(PassContext *context)
{
    const uint32_t *uses = pass_count_uses(context);
    bool changed = false;
    IR_EACH_BLOCK (block, context->function)
        IR_EACH_VALUE (value, block)
            changed |= simplify(context->function, value, uses);
    return changed ? PASS_IMPROVED : PASS_UNCHANGED;
}
