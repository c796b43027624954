/* The functions of ir.h that concern blocks and edges. */
#include "optimizer/ir/ir.h"

IrBlock *ir_block_create(IrFunction *function, IrBlock *position)
{
    IrBlock *block = ARENA_NEW(function->arena, IrBlock);
    block->id = function->block_limit++;
    block->previous = position != NULL ? position : function->last;
    block->next = position != NULL ? position->next : NULL;
    *(block->previous != NULL ? &block->previous->next : &function->first) = block;
    *(block->next != NULL ? &block->next->previous : &function->last) = block;
    return block;
}

void ir_block_remove(IrFunction *function, IrBlock *block)
{
    *(block->previous != NULL ? &block->previous->next : &function->first) = block->next;
    *(block->next != NULL ? &block->next->previous : &function->last) = block->previous;
}

void ir_move_blocks(IrFunction *function, IrBlock *first, IrBlock *last, IrBlock *position)
{
    first->previous->next = last->next;
    *(last->next != NULL ? &last->next->previous : &function->last) = first->previous;
    first->previous = position;
    last->next = position->next;
    *(last->next != NULL ? &last->next->previous : &function->last) = last;
    position->next = first;
}

IrValue *ir_block_body(const IrBlock *block)
{
    IrValue *value = block->first;
    while (value != NULL && (value->op == IR_PHI || value->op == IR_PARAM || value->op == IR_CATCH))
        value = value->next;
    return value;
}

IrValue *ir_block_catch(const IrBlock *block)
{
    IrValue *value = block->first;
    while (value != NULL && value->op == IR_PHI)
        value = value->next;
    return value != NULL && value->op == IR_CATCH ? value : NULL;
}

uint32_t ir_handler_count(const IrBlock *block)
{
    return block->succs.count - block->target_count;
}

bool ir_has_handlers(const IrBlock *block)
{
    return block->succs.count > block->target_count;
}

/* Points the far ends of the successors from `first` on back at their places in `from`. */
static void relink_successors(IrBlock *from, uint32_t first)
{
    for (uint32_t i = first; i < from->succs.count; i++) {
        IrEdge edge = from->succs.items[i];
        edge.block->preds.items[edge.index] = (IrEdge){.block = from, .index = i};
    }
}

static void attach(IrFunction *function, IrBlock *from, uint32_t successor, IrBlock *to)
{
    from->succs.items[successor].block = to;
    from->succs.items[successor].index = to->preds.count;
    VEC_PUSH(function->arena, to->preds, (IrEdge){.block = from, .index = successor});
}

static void detach(const IrBlock *from, uint32_t successor)
{
    IrEdge edge = from->succs.items[successor];
    IrBlock *to = edge.block;
    uint32_t last = --to->preds.count;
    IrEdge moved = to->preds.items[last];
    to->preds.items[edge.index] = moved;
    moved.block->succs.items[moved.index].index = edge.index;
    IR_EACH_PHI (phi, to) {
        phi->args.items[edge.index] = phi->args.items[last];
        phi->args.count = last;
    }
}

void ir_add_target(IrFunction *function, IrBlock *from, IrBlock *to)
{
    uint32_t place = from->target_count++;
    VEC_PUSH(function->arena, from->succs, (IrEdge){0});
    for (uint32_t i = from->succs.count - 1; i > place; i--)
        from->succs.items[i] = from->succs.items[i - 1];
    from->succs.items[place].catch_type = NULL;
    relink_successors(from, place + 1);
    attach(function, from, place, to);
}

void ir_add_handler(IrFunction *function, IrBlock *from, IrBlock *to, Symbol catch_type)
{
    VEC_PUSH(function->arena, from->succs, (IrEdge){.catch_type = catch_type});
    attach(function, from, from->succs.count - 1, to);
}

void ir_copy_handlers(IrFunction *function, IrBlock *to, const IrBlock *from)
{
    if (ir_has_handlers(to) && to->succs.items[to->succs.count - 1].catch_type == NULL)
        return;
    for (uint32_t i = from->target_count; i < from->succs.count; i++) {
        IrEdge edge = from->succs.items[i];
        ir_add_handler(function, to, edge.block, edge.catch_type);
        IR_EACH_PHI (phi, edge.block)
            ir_add_arg(function, phi, ir_arg(phi, edge.index));
    }
}

IrBlock *ir_split_edge(IrFunction *function, IrBlock *from, uint32_t successor, IrBlock *position)
{
    IrBlock *middle = ir_block_create(function, position);
    IrValue *jump = ir_value_create(function, IR_GOTO, IR_VOID);
    jump->line = from->last->line;
    ir_append(middle, jump);
    VEC_PUSH(function->arena, middle->succs, from->succs.items[successor]);
    middle->target_count = 1;
    relink_successors(middle, 0);
    attach(function, from, successor, middle);
    return middle;
}

void ir_remove_edge(IrBlock *from, uint32_t successor)
{
    detach(from, successor);
    from->succs.count--;
    for (uint32_t i = successor; i < from->succs.count; i++)
        from->succs.items[i] = from->succs.items[i + 1];
    if (successor < from->target_count)
        from->target_count--;
    relink_successors(from, successor);
}

void ir_redirect_edge(IrFunction *function, IrBlock *from, uint32_t successor, IrBlock *to)
{
    detach(from, successor);
    attach(function, from, successor, to);
}

void ir_move_successors(IrBlock *from, IrBlock *to)
{
    to->succs = from->succs;
    to->target_count = from->target_count;
    from->succs.items = NULL;
    from->succs.count = from->succs.capacity = from->target_count = 0;
    relink_successors(to, 0);
}

IrBlock *ir_split_after(IrFunction *function, IrValue *value)
{
    IrBlock *block = value->block;
    IrBlock *rest = ir_block_create(function, block);
    if (value->next != NULL) {
        rest->first = value->next;
        rest->last = block->last;
        rest->first->previous = NULL;
        value->next = NULL;
        block->last = value;
    }
    IR_EACH_VALUE (moved, rest)
        moved->block = rest;
    ir_move_successors(block, rest);
    return rest;
}

void ir_append_goto(IrFunction *function, IrBlock *from, IrBlock *to)
{
    ir_append(from, ir_value_create(function, IR_GOTO, IR_VOID));
    ir_add_target(function, from, to);
}

void ir_cover(IrFunction *function, IrValue *value)
{
    IrBlock *block = value->block;
    if (!ir_has_handlers(block))
        return;
    IrBlock *rest = ir_split_after(function, value);
    ir_append_goto(function, block, rest);
    ir_copy_handlers(function, block, rest);
}

void ir_drop_handlers(IrBlock *block)
{
    while (ir_has_handlers(block))
        ir_remove_edge(block, block->succs.count - 1);
}

void ir_drop_idle_handlers(IrBlock *block)
{
    if (ir_has_handlers(block) && ir_last_thrower(block) == NULL)
        ir_drop_handlers(block);
}
