#include "inliner/body.h"

#include "optimizer/ir/cfg.h"
#include "optimizer/ir/clone.h"
#include "optimizer/ir/monitors.h"

static bool *find_calls_before_super(Arena *arena, const IrFunction *function)
{
    bool *before = ARENA_ARRAY(arena, bool, function->value_limit);
    if (!classfile_is_constructor(function->name))
        return before;
    Arena scratch = {0};
    IrOrder order = ir_order(&scratch, function);
    bool *constructed = ARENA_ARRAY(&scratch, bool, function->block_limit);
    for (uint32_t position = 0; position < order.count; position++) {
        const IrBlock *block = order.blocks[position];
        bool done = constructed[block->id];
        IR_EACH_VALUE (value, block) {
            done |= ir_is_constructor_call(value) && ir_arg(value, 0) == function->first->first;
            before[value->id] = !done;
        }
        for (uint32_t i = 0; i < block->succs.count; i++)
            constructed[block->succs.items[i].block->id] |= done;
    }
    arena_destroy(&scratch);
    return before;
}

static bool rounds(const IrValue *value)
{
    return (value->type == IR_FLOAT || value->type == IR_DOUBLE) &&
           ((value->op >= IR_ADD && value->op <= IR_REM) || value->op == IR_CONVERT);
}

static bool writes_final(const ClassFile *owner, const IrValue *value)
{
    if ((value->op != IR_PUT_FIELD && value->op != IR_PUT_STATIC) ||
        value->constant->text != owner->name)
        return false;
    const ClassMember *field =
        classfile_field(owner, value->constant->name, value->constant->descriptor);
    return field != NULL && (field->access_flags & ACC_FINAL) != 0;
}

const Body *body_create(Arena *arena, const ClassMember *method, const IrFunction *function,
                        uint32_t size)
{
    const IrFunction *copy = ir_clone(arena, function);
    Body body = {
        .method = method,
        .function = copy,
        .size = size,
        .before_super = find_calls_before_super(arena, copy),
        .monitors_paired = ir_monitors_are_paired(copy),
    };
    const IrValue *receiver = copy->is_static ? NULL : copy->first->first;
    IR_EACH_BLOCK (block, copy) {
        for (uint32_t i = 0; i < block->target_count; i++)
            body.jumps_backwards |= block->succs.items[i].block->id <= block->id;
        IR_EACH_VALUE (value, block) {
            body.rounds |= rounds(value);
            body.writes_final |= writes_final(method->owner, value);
            for (uint32_t i = 0; i < value->args.count; i++)
                body.uses_receiver |= ir_arg(value, i) == receiver;
        }
    }
    return arena_copy(arena, &body, sizeof body);
}
