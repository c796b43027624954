/* Bringing a function into the shape that the later steps rely on. */
#include "optimizer/ir/cleanup.h"
#include "optimizer/ir/fork.h"
#include "optimizer/ir/lower/lowering.h"

#include <assert.h>

static bool is_zero(const IrValue *value)
{
    return lower_is_literal(value) && value->bits == 0 && value->name == NULL;
}

uint32_t lower_operand_count(const IrValue *value)
{
    return value->op == IR_IF && is_zero(ir_arg(value, 1)) ? 1 : value->args.count;
}

bool lower_is_increment(const IrValue *value, int32_t *amount)
{
    if ((value->op != IR_ADD && value->op != IR_SUB) || value->type != IR_INT ||
        !lower_is_literal(ir_arg(value, 1)))
        return false;
    int64_t step = value->op == IR_ADD ? ir_arg(value, 1)->bits : -ir_arg(value, 1)->bits;
    *amount = (int32_t)step;
    return step >= INT16_MIN && step <= INT16_MAX;
}

/* Zero goes on the right, where the one-operand branches have it. */
static void put_zero_last(IrValue *test)
{
    static const uint8_t mirrored[] = {IR_EQ, IR_NE, IR_GT, IR_LE, IR_LT, IR_GE};
    IrValue *left = ir_arg(test, 0);
    if (!is_zero(left))
        return;
    test->args.items[0] = ir_arg(test, 1);
    test->args.items[1] = left;
    test->detail = mirrored[test->detail];
}

/* A branch around `throw null` is the cheapest check in the interpreter, and names no class. */
static void expand_null_check(IrFunction *function, IrValue *check)
{
    IrBlock *block = check->block;
    IrBlock *rest = ir_split_after(function, check);
    IrBlock *failure = ir_block_create(function, block);
    IrValue *null = ir_value_create(function, IR_CONST, IR_REF);
    ir_insert_before(check, null);
    IrValue *raise = ir_value_create(function, IR_THROW, IR_VOID);
    raise->line = check->line;
    ir_add_arg(function, raise, null);
    ir_append(failure, raise);
    ir_copy_handlers(function, failure, rest);
    ir_drop_handlers(rest);
    check->op = IR_IF;
    check->detail = IR_NE;
    ir_add_arg(function, check, null);
    ir_add_target(function, block, rest);
    ir_add_target(function, block, failure);
}

static void expand_null_checks(IrFunction *function, const IrBlock *block)
{
    /* Backwards, so that no value is moved by more than one split. */
    for (IrValue *value = block->last; value != NULL; value = value->previous) {
        if (value->op == IR_NULL_CHECK)
            expand_null_check(function, value);
    }
}

void lower_prepare(IrFunction *function)
{
    ir_expand_exact_tests(function);
    ir_tidy(function);
    IR_EACH_BLOCK (block, function)
        expand_null_checks(function, block);
    IR_EACH_BLOCK (block, function) {
        assert(block->last != NULL);
        if (block->last->op == IR_IF)
            put_zero_last(block->last);
        for (uint32_t i = block->target_count; block->last->op != IR_GOTO && i-- > 0;) {
            if (block->succs.items[i].block->first->op == IR_PHI)
                ir_split_edge(function, block, i, block);
        }
    }
}

void lower_number_blocks(Lowering *lowering)
{
    const IrFunction *function = lowering->function;
    lowering->blocks = ARENA_ARRAY(lowering->arena, LowBlock, function->block_limit);
    lowering->block_index = ARENA_ARRAY(lowering->arena, uint32_t, function->block_limit);
    IR_EACH_BLOCK (block, function) {
        lowering->block_index[block->id] = lowering->block_count;
        lowering->blocks[lowering->block_count++].block = block;
    }
    /* A loop is taken to be the blocks from a target to its last backward jump. */
    uint32_t *closed = ARENA_ARRAY(lowering->arena, uint32_t, lowering->block_count);
    uint32_t depth = 0;
    for (uint32_t i = 0; i < lowering->block_count; i++) {
        const IrBlock *block = lowering->blocks[i].block;
        uint32_t end = 0;
        for (uint32_t pred = 0; pred < block->preds.count; pred++) {
            uint32_t from = lowering->block_index[block->preds.items[pred].block->id];
            end = from + 1 > end ? from + 1 : end;
        }
        if (end > i) {
            depth++;
            closed[end - 1]++;
        }
        lowering->blocks[i].loop_depth = depth;
        depth -= closed[i];
    }
}
