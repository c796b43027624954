/* Loop rotation. A loop that is tested at its top ends each turn with a goto. With the test laid
 * out at the bottom, only the entry needs one. No code is copied, and the graph stays the same. */
#include "optimizer/ir/loops.h"
#include "optimizer/passes/pass.h"

/* The last block of the loop, if its blocks lie together behind the header; else NULL. Blocks that
 * only leave the method may lie among them. */
static IrBlock *find_bottom(const IrLoop *loop)
{
    IrBlock *block = loop->header;
    for (uint32_t seen = 1, steps = 0; seen < loop->count; steps++) {
        block = block->next;
        if (block == NULL || steps == 2 * IR_LOOP_MAX_BLOCKS)
            return NULL;
        seen += ir_loop_contains(loop, block);
    }
    return block;
}

static bool leads_to(const IrBlock *block, const IrBlock *target)
{
    for (uint32_t i = 0; i < block->target_count; i++)
        if (block->succs.items[i].block == target)
            return true;
    return false;
}

/* The first block that goes on in the next, or else leaves the loop for what follows it. */
static IrBlock *find_test(const IrLoop *loop, const IrBlock *bottom)
{
    for (IrBlock *block = loop->header; block != bottom; block = block->next) {
        if (!ir_loop_contains(loop, block))
            continue;
        if (block->last->op == IR_IF && leads_to(block, bottom->next) &&
            leads_to(block, block->next) && ir_loop_contains(loop, block->next) &&
            ir_dominates(loop->dominators, block, bottom))
            return block;
    }
    return NULL;
}

/* The test will jump backwards, which an older verifier forbids with an uninitialized object. */
static bool leaves_object_unfinished(const IrBlock *first, const IrBlock *last)
{
    int unfinished = 0;
    for (const IrBlock *block = first; block != last->next; block = block->next)
        IR_EACH_VALUE (value, block)
            unfinished += (value->op == IR_NEW) - ir_is_constructor_call(value);
    return unfinished != 0;
}

static bool rotate(IrFunction *function, const IrLoop *loop)
{
    IrBlock *bottom = find_bottom(loop);
    if (bottom == NULL || bottom->last->op != IR_GOTO || !leads_to(bottom, loop->header))
        return false;
    IrBlock *test = find_test(loop, bottom);
    if (test == NULL || leaves_object_unfinished(loop->header, test))
        return false;
    ir_move_blocks(function, loop->header, test, bottom);
    return true;
}

PassResult pass_rotate(PassContext *context)
{
    const IrDominators *dominators = pass_dominators(context);
    IrLoop *loop = ir_loop_create(context->scratch, context->function, dominators);
    bool changed = false;
    /* Outer loops first, while the header of each is still its first block. */
    for (uint32_t i = 0; i < dominators->order.count; i++)
        if (ir_loop_find(loop, dominators->order.blocks[i]))
            changed |= rotate(context->function, loop);
    return changed ? PASS_IMPROVED : PASS_UNCHANGED;
}
