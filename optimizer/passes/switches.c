/* Cases that go where the default goes, and switches that one comparison can decide. */
#include "optimizer/passes/pass.h"

static bool drop_default_cases(IrFunction *function, IrValue *branch)
{
    const IrBlock *block = branch->block;
    const IrCases *cases = branch->cases;
    IrCases *kept = arena_alloc(function->arena, sizeof *kept + sizeof(IrCase) * cases->count);
    for (uint32_t i = 0; i < cases->count; i++)
        if (!pass_edges_agree(pass_past_empty(block->succs.items[cases->items[i].successor]),
                              pass_past_empty(block->succs.items[0])))
            kept->items[kept->count++] = cases->items[i];
    /* Gaps could turn a table into a search. */
    if (kept->count > 1 || kept->count == cases->count)
        return false;
    branch->cases = kept;
    return true;
}

static void make_comparison(IrFunction *function, IrValue *branch)
{
    IrBlock *block = branch->block;
    IrCase only = branch->cases->items[0];
    for (uint32_t i = block->target_count; i-- > 1;)
        if (i != only.successor)
            ir_remove_edge(block, i);
    ir_add_arg(function, branch, ir_insert_constant(function, branch, IR_INT, only.key));
    branch->op = IR_IF;
    branch->detail = IR_NE;
    branch->cases = NULL;
}

static bool simplify(IrFunction *function, IrValue *branch)
{
    bool changed = drop_default_cases(function, branch);
    const IrCases *cases = branch->cases;
    if (cases->count == 0)
        pass_keep_target(branch->block, 0);
    else if (cases->count == 1 && pass_may_create(function, IR_INT, cases->items[0].key))
        make_comparison(function, branch);
    else
        return changed;
    return true;
}

PassResult pass_switches(PassContext *context)
{
    bool changed = false;
    IR_EACH_BLOCK (block, context->function)
        if (block->last->op == IR_SWITCH)
            changed |= simplify(context->function, block->last);
    return changed ? PASS_IMPROVED : PASS_UNCHANGED;
}
