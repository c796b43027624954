#include "optimizer/ir/loops.h"

#include <stdlib.h>

IrLoop *ir_loop_create(Arena *arena, const IrFunction *function, const IrDominators *dominators)
{
    IrLoop *loop = ARENA_NEW(arena, IrLoop);
    loop->dominators = dominators;
    loop->block_limit = function->block_limit;
    loop->owner = ARENA_ARRAY(arena, const IrBlock *, function->block_limit);
    return loop;
}

static bool add_block(IrLoop *loop, IrBlock *block)
{
    if (ir_loop_contains(loop, block))
        return true;
    if (block->id >= loop->block_limit || loop->count == IR_LOOP_MAX_BLOCKS)
        return false;
    loop->owner[block->id] = loop->header;
    loop->blocks[loop->count++] = block;
    return true;
}

static int by_position(const void *left, const void *right, void *context)
{
    const uint32_t *position = context;
    return position[(*(IrBlock *const *)left)->id] < position[(*(IrBlock *const *)right)->id] ? -1
                                                                                              : 1;
}

bool ir_loop_find(IrLoop *loop, IrBlock *header)
{
    if (header->preds.count < 2 || ir_block_catch(header) != NULL)
        return false;
    loop->header = header;
    loop->count = 0;
    add_block(loop, header);
    uint32_t entries = 0;
    for (uint32_t i = 0; i < header->preds.count; i++) {
        IrEdge edge = header->preds.items[i];
        if (edge.block->id >= loop->block_limit)
            return false;
        if (!ir_dominates(loop->dominators, header, edge.block)) {
            loop->entry = edge;
            entries++;
        } else if (!add_block(loop, edge.block)) {
            return false;
        }
    }
    if (entries != 1)
        return false;
    for (uint32_t next = 1; next < loop->count; next++)
        for (uint32_t i = 0; i < loop->blocks[next]->preds.count; i++)
            if (!add_block(loop, loop->blocks[next]->preds.items[i].block))
                return false;
    qsort_r((void *)loop->blocks, loop->count, sizeof(IrBlock *), by_position,
            loop->dominators->order.position);
    return true;
}
