/* Integer operations whose result is an operand, or zero. Floats are left alone: x + 0.0 is not x
 * for -0.0, and any operation may change the bits of a NaN. */
#include "optimizer/classfile/descriptor.h"
#include "optimizer/passes/fold.h"
#include "optimizer/passes/pass.h"

typedef struct Range {
    int64_t low, high;
} Range;

/* How many values one question about a range may look at. */
enum {
    RANGE_BUDGET = 32
};

static bool is_number(const IrValue *value, int64_t number)
{
    return value->op == IR_CONST && value->bits == number;
}

static Range range_of_letter(int letter)
{
    switch (letter) {
    case 'Z':
        return (Range){0, 1};
    case 'B':
        return (Range){INT8_MIN, INT8_MAX};
    case 'C':
        return (Range){0, UINT16_MAX};
    case 'S':
        return (Range){INT16_MIN, INT16_MAX};
    default:
        return (Range){INT32_MIN, INT32_MAX};
    }
}

/* The JVM narrows what is stored in a field or array, and what is returned, but not arguments. */
static Range range_of_value(const IrValue *value)
{
    if (ir_is_call(value))
        return range_of_letter(*descriptor_result(value->constant->descriptor));
    switch (value->op) {
    case IR_CONST:
        return (Range){value->bits, value->bits};
    case IR_INSTANCE_OF:
        return range_of_letter('Z');
    case IR_NARROW:
    case IR_ARRAY_LOAD:
        return range_of_letter(value->detail);
    case IR_GET_FIELD:
    case IR_GET_STATIC:
        return range_of_letter(value->constant->descriptor[0]);
    case IR_AND:
        if (ir_arg(value, 1)->op == IR_CONST && ir_arg(value, 1)->bits >= 0)
            return (Range){0, ir_arg(value, 1)->bits};
        return range_of_letter('I');
    default:
        return range_of_letter('I');
    }
}

static bool is_within(IrValue *root, Range range)
{
    IrValue *pending[RANGE_BUDGET] = {root};
    uint32_t count = 1;
    for (uint32_t next = 0; next < count; next++) {
        const IrValue *value = ir_skip_copies(pending[next]);
        if (value->op != IR_PHI) {
            Range found = range_of_value(value);
            if (found.low < range.low || found.high > range.high)
                return false;
            continue;
        }
        if (value->args.count > RANGE_BUDGET - count)
            return false;
        for (uint32_t i = 0; i < value->args.count; i++)
            pending[count++] = ir_arg(value, i);
    }
    return true;
}

/* Whether `value`, applied to `left` and `right`, gives `left`. */
static bool keeps_left(const IrValue *value, IrValue *left, const IrValue *right)
{
    switch (value->op) {
    case IR_ADD:
    case IR_SUB:
    case IR_XOR:
        return is_number(right, 0);
    case IR_MUL:
    case IR_DIV:
        return is_number(right, 1);
    case IR_OR:
        return is_number(right, 0) || left == right;
    case IR_AND:
        return is_number(right, -1) || left == right ||
               (value->type == IR_INT && is_number(right, 1) && is_within(left, (Range){0, 1}));
    case IR_SHL:
    case IR_SHR:
    case IR_USHR:
        return right->op == IR_CONST && (right->bits & (value->type == IR_INT ? 31 : 63)) == 0;
    case IR_NARROW:
        return is_within(left, range_of_letter(value->detail));
    default:
        return false;
    }
}

static bool gives_zero(IrOp op, const IrValue *left, const IrValue *right)
{
    if (op == IR_MUL || op == IR_AND)
        return is_number(left, 0) || is_number(right, 0);
    if (op == IR_REM)
        return is_number(right, 1) || is_number(right, -1);
    return (op == IR_SUB || op == IR_XOR) && left == right;
}

static bool simplify(IrFunction *function, IrValue *value)
{
    IrValue *first = ir_skip_copies(ir_arg(value, 0));
    IrValue *second = ir_skip_copies(ir_arg(value, value->args.count - 1));
    if (keeps_left(value, first, second))
        ir_make_copy(function, value, first);
    else if (fold_is_commutative(value->op) && keeps_left(value, second, first))
        ir_make_copy(function, value, second);
    else if (gives_zero(value->op, first, second))
        ir_make_constant(value, 0, NULL);
    else
        return false;
    return true;
}

PassResult pass_identities(PassContext *context)
{
    bool changed = false;
    IR_EACH_BLOCK (block, context->function)
        IR_EACH_VALUE (value, block)
            if (fold_is_arithmetic(value) && value->type <= IR_LONG)
                changed |= simplify(context->function, value);
    return changed ? PASS_IMPROVED : PASS_UNCHANGED;
}
