/* The functions of ir.h that concern types and values. */
#include "optimizer/ir/ir.h"

IrType ir_type_of(char letter)
{
    switch (letter) {
    case 'J':
        return IR_LONG;
    case 'F':
        return IR_FLOAT;
    case 'D':
        return IR_DOUBLE;
    case 'L':
    case '[':
    case 'A':
        return IR_REF;
    case 'V':
        return IR_VOID;
    default:
        return IR_INT;
    }
}

unsigned ir_type_size(IrType type)
{
    if (type == IR_VOID)
        return 0;
    return type == IR_LONG || type == IR_DOUBLE ? 2 : 1;
}

IrValue *ir_value_create(IrFunction *function, IrOp op, IrType type)
{
    IrValue *value = ARENA_NEW(function->arena, IrValue);
    value->op = (uint8_t)op;
    value->type = (uint8_t)type;
    value->id = function->value_limit++;
    value->site = IR_NO_SITE;
    if (ir_ops[op].arguments > 0) {
        value->args.capacity = (uint32_t)ir_ops[op].arguments;
        value->args.items = ARENA_ARRAY(function->arena, IrValue *, value->args.capacity);
    }
    return value;
}

void ir_add_arg(IrFunction *function, IrValue *value, IrValue *arg)
{
    VEC_PUSH(function->arena, value->args, arg);
}

static void link_value(IrBlock *block, IrValue *previous, IrValue *value, IrValue *next)
{
    value->block = block;
    value->previous = previous;
    value->next = next;
    *(previous != NULL ? &previous->next : &block->first) = value;
    *(next != NULL ? &next->previous : &block->last) = value;
}

void ir_append(IrBlock *block, IrValue *value)
{
    link_value(block, block->last, value, NULL);
}

void ir_insert_before(IrValue *position, IrValue *value)
{
    link_value(position->block, position->previous, value, position);
}

IrValue *ir_insert_constant(IrFunction *function, IrValue *position, IrType type, int64_t bits)
{
    IrValue *constant = ir_value_create(function, IR_CONST, type);
    constant->bits = bits;
    ir_insert_before(position, constant);
    return constant;
}

IrValue *ir_insert_operation(IrFunction *function, IrValue *position, IrOp op, IrType type,
                             IrValue *first, IrValue *second)
{
    IrValue *value = ir_value_create(function, op, type);
    value->line = position->line;
    if (first != NULL)
        ir_add_arg(function, value, first);
    if (second != NULL)
        ir_add_arg(function, value, second);
    ir_insert_before(position, value);
    return value;
}

void ir_remove(IrValue *value)
{
    IrBlock *block = value->block;
    *(value->previous != NULL ? &value->previous->next : &block->first) = value->next;
    *(value->next != NULL ? &value->next->previous : &block->last) = value->previous;
    value->block = NULL;
}

/* Makes `value` an operation with no arguments or payload, outside its block's head. */
static void reset(IrValue *value, IrOp op)
{
    if (value->op == IR_PHI) {
        IrBlock *block = value->block;
        ir_remove(value);
        IrValue *body = ir_block_body(block);
        link_value(block, body != NULL ? body->previous : block->last, value, body);
    }
    value->op = (uint8_t)op;
    value->flags &= IR_HELD | IR_RELEASED;
    value->detail = 0;
    value->site = IR_NO_SITE;
    value->args.count = 0;
    value->name = NULL;
    value->bits = 0;
}

void ir_make_copy(IrFunction *function, IrValue *value, IrValue *source)
{
    reset(value, IR_COPY);
    ir_add_arg(function, value, source);
}

void ir_make_constant(IrValue *value, int64_t bits, Symbol string)
{
    reset(value, IR_CONST);
    value->bits = bits;
    value->name = string;
}

IrValue *ir_skip_casts(IrValue *value)
{
    const int longest_chain = 64; /* So that a chain of casts cannot take quadratic time. */
    for (int i = 0; i < longest_chain && value->op == IR_CHECK_CAST; i++)
        value = ir_arg(value, 0);
    return value;
}

IrValue *ir_skip_copies(IrValue *value)
{
    IrValue *source = value;
    while (source->op == IR_COPY)
        source = ir_arg(source, 0);
    /* Shortening the chain keeps repeated walks linear. */
    while (value != source) {
        IrValue *next = ir_arg(value, 0);
        value->args.items[0] = source;
        value = next;
    }
    return source;
}

static bool divides_integers(const IrValue *value)
{
    return (value->op == IR_DIV || value->op == IR_REM) &&
           (value->type == IR_INT || value->type == IR_LONG);
}

unsigned ir_effects(const IrValue *value)
{
    if (value->flags & IR_PINNED)
        return ir_ops[value->op].effects | IR_THROWS;
    if (value->op != IR_DIV && value->op != IR_REM)
        return ir_ops[value->op].effects;
    if (!divides_integers(value))
        return 0;
    const IrValue *divisor = ir_arg(value, 1);
    return divisor->op == IR_CONST && divisor->bits != 0 ? 0 : IR_THROWS;
}

bool ir_needs_ldc(IrType type, int64_t bits, Symbol string)
{
    switch (type) {
    case IR_INT:
        return bits < INT16_MIN || bits > INT16_MAX;
    case IR_LONG:
        return bits != 0 && bits != 1;
    case IR_FLOAT: /* 0, 1 and 2 */
        return bits != 0 && bits != 0x3F800000 && bits != 0x40000000;
    case IR_DOUBLE: /* 0 and 1 */
        return bits != 0 && bits != 0x3FF0000000000000;
    default:
        return string != NULL;
    }
}

bool ir_needs_pin(const IrValue *value)
{
    if (value->op == IR_CONST)
        return ir_needs_ldc(value->type, value->bits, value->name);
    return divides_integers(value);
}

IrValue *ir_last_thrower(const IrBlock *block)
{
    IrValue *value = block->last;
    while (value != NULL && !(ir_effects(value) & IR_THROWS))
        value = value->previous;
    return value;
}

bool ir_is_call(const IrValue *value)
{
    return value->op >= IR_INVOKE_VIRTUAL && value->op <= IR_INVOKE_INTERFACE;
}

bool ir_is_constructor_call(const IrValue *value)
{
    return value->op == IR_INVOKE_SPECIAL && classfile_is_constructor(value->constant->name);
}
