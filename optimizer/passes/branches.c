/* Branches that decide nothing, empty blocks, and blocks that follow each other in a line. */
#include "optimizer/passes/fold.h"
#include "optimizer/passes/pass.h"

static bool is_empty(const IrBlock *block)
{
    return block->first->op == IR_GOTO;
}

static bool remove_idle_branch(IrBlock *block)
{
    const IrValue *branch = block->last;
    if (branch->op != IR_IF && branch->op != IR_SWITCH)
        return false;
    if (branch->op == IR_IF && ir_arg(branch, 0) == ir_arg(branch, 1)) {
        pass_keep_target(block, fold_branch(branch, (Literal){0}, (Literal){0}));
        return true;
    }
    IrEdge first = pass_past_empty(block->succs.items[0]);
    for (uint32_t i = 1; i < block->target_count; i++)
        if (!pass_edges_agree(first, pass_past_empty(block->succs.items[i])))
            return false;
    pass_keep_target(block, 0);
    return true;
}

static bool bypass_empty(IrFunction *function, IrBlock *block)
{
    IrBlock *target = is_empty(block) ? block->succs.items[0].block : block;
    if (target == block)
        return false;
    bool changed = false;
    for (uint32_t pred = block->preds.count; pred-- > 0;) {
        IrEdge from = block->preds.items[pred];
        /* Behind a branch, the empty block is where the moves for the target's phis belong. */
        if (target->first->op == IR_PHI && from.block->target_count > 1)
            continue;
        IR_EACH_PHI (phi, target)
            ir_add_arg(function, phi, ir_arg(phi, block->succs.items[0].index));
        ir_redirect_edge(function, from.block, from.index, target);
        changed = true;
    }
    if (changed && block->preds.count == 0) {
        ir_remove_edge(block, 0);
        ir_block_remove(function, block);
    }
    return changed;
}

static bool can_throw(const IrBlock *block)
{
    IR_EACH_VALUE (value, block)
        if (ir_effects(value) & IR_THROWS)
            return true;
    return false;
}

/* Only later blocks move up, so that no edge that led forwards comes to lead backwards. */
static bool absorb_successors(IrFunction *function, IrBlock *block, const bool *passed)
{
    bool changed = false;
    bool throws = can_throw(block);
    while (block->last->op == IR_GOTO && !ir_has_handlers(block)) {
        IrBlock *next = block->succs.items[0].block;
        if (passed[next->id] || next->preds.count != 1 || next->first->op == IR_PHI ||
            (throws && ir_has_handlers(next)))
            break;
        throws |= can_throw(next);
        ir_remove(block->last);
        ir_remove_edge(block, 0);
        IR_EACH_VALUE (value, next) {
            ir_remove(value);
            ir_append(block, value);
        }
        ir_move_successors(next, block);
        ir_block_remove(function, next);
        changed = true;
    }
    return changed;
}

PassResult pass_branches(PassContext *context)
{
    IrFunction *function = context->function;
    bool improved = false;
    bool reshaped = false;
    /* Backwards, so that each edge into a chain of empty blocks moves only once. */
    for (IrBlock *block = function->last, *previous = NULL; block != NULL; block = previous) {
        previous = block->previous;
        improved |= remove_idle_branch(block);
        reshaped |= bypass_empty(function, block);
    }
    bool *passed = ARENA_ARRAY(context->scratch, bool, function->block_limit);
    for (IrBlock *block = function->first; block != NULL; block = block->next) {
        passed[block->id] = true;
        reshaped |= absorb_successors(function, block, passed);
    }
    if (improved)
        return PASS_IMPROVED;
    return reshaped ? PASS_RESHAPED : PASS_UNCHANGED;
}
