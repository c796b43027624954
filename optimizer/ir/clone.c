#include "optimizer/ir/clone.h"

IrValue *ir_clone_value(IrFunction *target, const IrValue *value)
{
    IrValue *copy = arena_copy(target->arena, value, sizeof *value);
    copy->id = target->value_limit++;
    copy->args.capacity = value->args.count;
    copy->args.items = ARENA_ARRAY(target->arena, IrValue *, value->args.count);
    for (uint32_t i = 0; i < value->args.count; i++)
        copy->args.items[i] = ir_arg(value, i);
    if (value->op == IR_SWITCH) {
        size_t size = sizeof(IrCases) + sizeof(IrCase) * value->cases->count;
        copy->cases = arena_copy(target->arena, value->cases, size);
    }
    return copy;
}

static IrEdge *clone_edges(Arena *arena, const IrEdge *edges, uint32_t count,
                           IrBlock *const *blocks)
{
    IrEdge *copies = ARENA_ARRAY(arena, IrEdge, count);
    for (uint32_t i = 0; i < count; i++) {
        copies[i] = edges[i];
        copies[i].block = blocks[edges[i].block->id];
    }
    return copies;
}

IrBlock *ir_clone_into(IrFunction *target, IrBlock *position, const IrFunction *source)
{
    Arena scratch = {0};
    IrBlock **blocks = ARENA_ARRAY(&scratch, IrBlock *, source->block_limit);
    IrValue **values = ARENA_ARRAY(&scratch, IrValue *, source->value_limit);
    IR_EACH_BLOCK (block, source) {
        position = blocks[block->id] = ir_block_create(target, position);
        IR_EACH_VALUE (value, block) {
            values[value->id] = ir_clone_value(target, value);
            ir_append(position, values[value->id]);
        }
    }
    IR_EACH_BLOCK (block, source) {
        IrBlock *copy = blocks[block->id];
        copy->target_count = block->target_count;
        copy->preds.count = copy->preds.capacity = block->preds.count;
        copy->preds.items =
            clone_edges(target->arena, block->preds.items, block->preds.count, blocks);
        copy->succs.count = copy->succs.capacity = block->succs.count;
        copy->succs.items =
            clone_edges(target->arena, block->succs.items, block->succs.count, blocks);
        IR_EACH_VALUE (value, block) {
            for (uint32_t i = 0; i < value->args.count; i++)
                values[value->id]->args.items[i] = values[ir_arg(value, i)->id];
        }
    }
    arena_destroy(&scratch);
    return position;
}

IrFunction *ir_clone(Arena *arena, const IrFunction *source)
{
    IrFunction *copy = arena_copy(arena, source, sizeof *source);
    copy->arena = arena;
    copy->first = copy->last = NULL;
    copy->value_limit = copy->block_limit = 0;
    ir_clone_into(copy, NULL, source);
    return copy;
}
