#include "optimizer/ir/cleanup.h"

#include "optimizer/ir/cfg.h"

void ir_remove_unreachable(IrFunction *function)
{
    Arena scratch = {0};
    IrOrder order = ir_order(&scratch, function);
    IR_EACH_BLOCK (block, function) {
        if (order.position[block->id] != UINT32_MAX)
            continue;
        while (block->succs.count > 0)
            ir_remove_edge(block, block->succs.count - 1);
        ir_block_remove(function, block);
    }
    arena_destroy(&scratch);
}

/* The one value besides itself that a phi merges, or NULL. */
static IrValue *sole_input(const IrValue *phi)
{
    IrValue *input = NULL;
    for (uint32_t i = 0; i < phi->args.count; i++) {
        IrValue *arg = ir_skip_copies(ir_arg(phi, i));
        if (arg == phi || arg == input)
            continue;
        if (input != NULL)
            return NULL;
        input = arg;
    }
    return input;
}

static void retire(IrValue *copy)
{
    ir_skip_copies(copy)->flags |= copy->flags & (IR_HELD | IR_RELEASED);
    ir_remove(copy);
}

static bool retire_trivial_phis(IrFunction *function)
{
    bool changed = false;
    IR_EACH_BLOCK (block, function) {
        IR_EACH_PHI (phi, block) {
            IrValue *input = sole_input(phi);
            if (input == NULL)
                continue;
            phi->op = IR_COPY;
            phi->args.items[0] = input;
            phi->args.count = 1;
            retire(phi);
            changed = true;
        }
    }
    return changed;
}

static bool sweep_copies(IrFunction *function)
{
    bool changed = false;
    while (retire_trivial_phis(function))
        changed = true;
    IR_EACH_BLOCK (block, function) {
        IR_EACH_VALUE (value, block) {
            for (uint32_t i = 0; i < value->args.count; i++)
                value->args.items[i] = ir_skip_copies(ir_arg(value, i));
            if (value->op == IR_COPY) {
                retire(value);
                changed = true;
            }
        }
    }
    return changed;
}

void ir_tidy(IrFunction *function)
{
    ir_remove_unreachable(function);
    while (sweep_copies(function)) {
        /* A divisor may have turned out to be a constant. */
        bool dropped = false;
        IR_EACH_BLOCK (block, function) {
            bool had_handlers = ir_has_handlers(block);
            ir_drop_idle_handlers(block);
            dropped |= had_handlers && !ir_has_handlers(block);
        }
        if (!dropped)
            break;
        ir_remove_unreachable(function);
    }
}
