#include "inliner/postpone.h"

#include "optimizer/ir/cfg.h"
#include "optimizer/ir/uses.h"

typedef VEC(IrValue *) CallList;

/* By block id: how many backward jumps the blocks before it in the layout hold. */
static uint32_t *count_backward_jumps(Arena *arena, const IrFunction *function)
{
    uint32_t *before = ARENA_ARRAY(arena, uint32_t, function->block_limit);
    bool *seen = ARENA_ARRAY(arena, bool, function->block_limit);
    uint32_t count = 0;
    IR_EACH_BLOCK (block, function) {
        before[block->id] = count;
        seen[block->id] = true;
        for (uint32_t i = 0; i < block->target_count; i++)
            count += seen[block->succs.items[i].block->id];
    }
    return before;
}

static CallList find_constructions_after_loops(Arena *arena, const IrFunction *function)
{
    const uint32_t *jumps = count_backward_jumps(arena, function);
    CallList calls = {0};
    IR_EACH_BLOCK (block, function) {
        IR_EACH_VALUE (value, block) {
            if (ir_is_constructor_call(value) && ir_arg(value, 0)->op == IR_NEW &&
                jumps[ir_arg(value, 0)->block->id] < jumps[block->id])
                VEC_PUSH(arena, calls, value);
        }
    }
    return calls;
}

/* `value` is an operation that can throw. */
static void end_block_after(IrFunction *function, IrValue *value)
{
    IrBlock *rest = ir_split_after(function, value);
    ir_append_goto(function, value->block, rest);
    ir_copy_handlers(function, value->block, rest);
    ir_drop_idle_handlers(rest);
}

static bool precedes_other_uses(const IrValue *call, const IrUse *use,
                                const IrDominators *dominators)
{
    const IrBlock *after = call->block->succs.items[0].block;
    for (; use != NULL; use = use->next) {
        if ((use->user != call || use->index != 0) &&
            !ir_dominates(dominators, after, ir_use_block(use)))
            return false;
    }
    return true;
}

static void postpone(Arena *arena, IrFunction *function, CallList calls)
{
    for (uint32_t i = 0; i < calls.count; i++)
        end_block_after(function, calls.items[i]);
    IrDominators dominators = ir_dominators(arena, function);
    const IrUse **uses = ir_uses(arena, function);
    IrValue **later = ARENA_ARRAY(arena, IrValue *, calls.count);
    /* All uses are replaced before any block is split, since that copies the arguments of phis. */
    for (uint32_t i = 0; i < calls.count; i++) {
        IrValue *early = ir_arg(calls.items[i], 0);
        if (!precedes_other_uses(calls.items[i], uses[early->id], &dominators))
            continue;
        later[i] = ir_value_create(function, IR_NEW, IR_REF);
        later[i]->name = early->name;
        later[i]->line = early->line;
        later[i]->flags = early->flags;
        for (const IrUse *use = uses[early->id]; use != NULL; use = use->next)
            use->user->args.items[use->index] = later[i];
    }
    for (uint32_t i = 0; i < calls.count; i++) {
        if (later[i] != NULL) {
            ir_insert_before(calls.items[i], later[i]);
            end_block_after(function, later[i]);
        }
    }
}

void postpone_allocations(IrFunction *function)
{
    Arena scratch = {0};
    CallList calls = find_constructions_after_loops(&scratch, function);
    if (calls.count > 0)
        postpone(&scratch, function, calls);
    arena_destroy(&scratch);
}
