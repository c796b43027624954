#include "inliner/body.h"

#include "optimizer/ir/cfg.h"
#include "optimizer/ir/clone.h"
#include "optimizer/ir/monitors.h"

static bool *find_constructions(Arena *arena, const IrFunction *function)
{
    bool *amid = ARENA_ARRAY(arena, bool, function->value_limit);
    Arena scratch = {0};
    IrOrder order = ir_order(&scratch, function);
    int *on_entry = ARENA_ARRAY(&scratch, int, function->block_limit);
    bool *reached = ARENA_ARRAY(&scratch, bool, function->block_limit);
    on_entry[function->first->id] = classfile_is_constructor(function->name);
    for (uint32_t position = 0; position < order.count; position++) {
        const IrBlock *block = order.blocks[position];
        int pending = on_entry[block->id];
        int fewest = pending;
        IR_EACH_VALUE (value, block) {
            pending += (value->op == IR_NEW) - ir_is_constructor_call(value);
            fewest = pending < fewest ? pending : fewest;
            amid[value->id] = pending > 0;
        }
        for (uint32_t i = 0; i < block->succs.count; i++) {
            uint32_t id = block->succs.items[i].block->id;
            int along = i < block->target_count ? pending : fewest;
            if (!reached[id] || along < on_entry[id])
                on_entry[id] = along;
            reached[id] = true;
        }
    }
    arena_destroy(&scratch);
    return amid;
}

static bool rounds(const IrValue *value)
{
    return (value->type == IR_FLOAT || value->type == IR_DOUBLE) &&
           ((value->op >= IR_ADD && value->op <= IR_REM) || value->op == IR_CONVERT);
}

const Body *body_create(Arena *arena, const ClassMember *method, const IrFunction *function,
                        uint32_t size)
{
    const IrFunction *copy = ir_clone(arena, function);
    Body body = {
        .method = method,
        .function = copy,
        .size = size,
        .amid_construction = find_constructions(arena, copy),
        .monitors_paired = ir_monitors_are_paired(copy),
    };
    const IrValue *receiver = copy->is_static ? NULL : copy->first->first;
    IR_EACH_BLOCK (block, copy) {
        for (uint32_t i = 0; i < block->target_count; i++)
            body.jumps_backwards |= block->succs.items[i].block->id <= block->id;
        body.handler_edges += ir_handler_count(block);
        IR_EACH_VALUE (value, block) {
            body.throwers += (ir_effects(value) & IR_THROWS) != 0;
            body.rounds |= rounds(value);
            for (uint32_t i = 0; i < value->args.count; i++)
                body.uses_receiver |= ir_arg(value, i) == receiver;
        }
    }
    return arena_copy(arena, &body, sizeof body);
}
