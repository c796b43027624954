#include "optimizer/ir/fork.h"

#include "optimizer/ir/clone.h"
#include "optimizer/ir/types.h"

static IrValue *add_side(IrFunction *function, const IrValue *value, IrBlock *head, IrBlock *join)
{
    IrBlock *side = ir_block_create(function, head);
    IrValue *clone = ir_clone_value(function, value);
    clone->flags &= (uint8_t) ~(IR_HELD | IR_RELEASED);
    ir_append(side, clone);
    ir_append_goto(function, side, join);
    ir_copy_handlers(function, side, join);
    ir_add_target(function, head, side);
    return clone;
}

IrFork ir_fork(IrFunction *function, IrValue *value, IrCondition condition, IrValue *left,
               IrValue *right)
{
    IrBlock *head = value->block;
    IrBlock *join = ir_split_after(function, value);
    ir_insert_operation(function, value, IR_IF, IR_VOID, left, right)->detail = (uint8_t)condition;
    ir_remove(value);
    IrFork fork = {.if_true = add_side(function, value, head, join)};
    fork.if_false = add_side(function, value, head, join);
    ir_drop_handlers(join);
    if (value->type == IR_VOID)
        return fork;
    ir_insert_before(join->first, value);
    IrValue *phi =
        ir_insert_operation(function, value, IR_PHI, value->type, fork.if_true, fork.if_false);
    phi->name = value->type == IR_REF ? ir_stated_type(function, value) : NULL;
    ir_make_copy(function, value, phi);
    return fork;
}

IrFork ir_fork_on_zero(IrFunction *function, IrValue *value, IrCondition condition, IrValue *left)
{
    return ir_fork(function, value, condition, left,
                   ir_insert_constant(function, value, left->type, 0));
}

static void make_int(IrValue *value, int64_t number)
{
    ir_make_constant(value, number, NULL);
    ir_drop_idle_handlers(value->block);
}

void ir_fork_to_boolean(IrFork fork)
{
    make_int(fork.if_true, 1);
    make_int(fork.if_false, 0);
}

static IrValue *insert_named(IrFunction *function, IrValue *position, IrOp op, IrValue *arg,
                             Constant constant)
{
    IrValue *value = ir_insert_operation(function, position, op, IR_REF, arg, NULL);
    value->constant = arena_copy(function->arena, &constant, sizeof constant);
    ir_cover(function, value);
    return value;
}

static void expand_exact_test(IrFunction *function, IrValue *test)
{
    IrValue *object = ir_arg(test, 0);
    IrFork exists = ir_fork_on_zero(function, test, IR_NE, object);
    make_int(exists.if_false, 0);
    test = exists.if_true;
    IrValue *found = insert_named(function, test, IR_INVOKE_VIRTUAL, object,
                                  (Constant){.tag = CONSTANT_METHODREF,
                                             .text = symbol_of("java/lang/Object"),
                                             .name = symbol_of("getClass"),
                                             .descriptor = symbol_of("()Ljava/lang/Class;")});
    IrValue *wanted = insert_named(function, test, IR_LDC, NULL,
                                   (Constant){.tag = CONSTANT_CLASS, .text = test->name});
    ir_fork_to_boolean(ir_fork(function, test, IR_EQ, found, wanted));
}

bool ir_expand_exact_tests(IrFunction *function)
{
    VEC(IrValue *) tests = {0};
    IR_EACH_BLOCK (block, function)
        IR_EACH_VALUE (value, block)
            if (value->op == IR_INSTANCE_OF && (value->flags & IR_EXACT))
                VEC_PUSH(function->arena, tests, value);
    for (uint32_t i = tests.count; i-- > 0;)
        expand_exact_test(function, tests.items[i]);
    return tests.count > 0;
}
