#include "optimizer/ir/lower/coverage.h"

#include <string.h>

static const IrBlock *open_block(const Coverage *coverage)
{
    return coverage->open ? coverage->ranges.items[coverage->ranges.count - 1].block : NULL;
}

static bool same_handlers(const Lowering *lowering, const IrBlock *first, const IrBlock *second)
{
    uint32_t count = ir_handler_count(first);
    if (count != ir_handler_count(second))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        IrEdge left = first->succs.items[first->target_count + i];
        IrEdge right = second->succs.items[second->target_count + i];
        if (left.catch_type != right.catch_type ||
            lower_handler_label(lowering, left) != lower_handler_label(lowering, right))
            return false;
    }
    return true;
}

void coverage_thrower(Coverage *coverage, const IrBlock *block, uint32_t start, uint32_t end)
{
    const IrBlock *open = open_block(coverage);
    if (open != NULL && same_handlers(coverage->lowering, open, block))
        coverage->ranges.items[coverage->ranges.count - 1].end = end;
    else if (ir_has_handlers(block))
        VEC_PUSH(coverage->lowering->arena, coverage->ranges, (CoveredRange){start, end, block});
    coverage->open = ir_has_handlers(block);
}

static FrameType local_type(const CodeFrame *frame, uint32_t slot)
{
    return slot < frame->local_count ? frame->locals[slot] : (FrameType){.tag = FRAME_TOP};
}

/* Only what holds whatever the classes are, so that the verifier has nothing more to load. */
static bool suits(FrameType type, FrameType needed)
{
    if (needed.tag == FRAME_TOP || (needed.tag == FRAME_OBJECT && type.tag == FRAME_NULL))
        return true;
    return type.tag == needed.tag && type.offset == needed.offset &&
           (type.name == needed.name || strcmp(needed.name, "java/lang/Object") == 0);
}

static const CodeFrame *handler_frame(const Coverage *coverage, const IrBlock *block,
                                      uint32_t index)
{
    return &lower_handler_label(coverage->lowering, block->succs.items[index])->frame;
}

void coverage_store(Coverage *coverage, uint32_t slot, FrameType type)
{
    const IrBlock *block = open_block(coverage);
    if (block == NULL)
        return;
    for (uint32_t i = block->target_count; i < block->succs.count; i++) {
        const CodeFrame *needed = handler_frame(coverage, block, i);
        if (!suits(type, local_type(needed, slot)) ||
            (slot > 0 && frame_type_is_wide(local_type(needed, slot - 1))) ||
            (frame_type_is_wide(type) && local_type(needed, slot + 1).tag != FRAME_TOP))
            coverage->open = false;
    }
}

void coverage_frame(Coverage *coverage, const CodeFrame *frame)
{
    const IrBlock *block = open_block(coverage);
    if (block == NULL)
        return;
    for (uint32_t i = block->target_count; i < block->succs.count; i++) {
        const CodeFrame *needed = handler_frame(coverage, block, i);
        for (uint32_t slot = 0; slot < needed->local_count; slot++)
            coverage->open &= suits(local_type(frame, slot), needed->locals[slot]);
    }
}

void coverage_finish(const Coverage *coverage, Arena *out, Code *code)
{
    for (uint32_t index = 0; index < coverage->ranges.count; index++) {
        const CoveredRange *range = &coverage->ranges.items[index];
        for (uint32_t i = range->block->target_count; i < range->block->succs.count; i++) {
            IrEdge edge = range->block->succs.items[i];
            uint32_t entry = lower_handler_label(coverage->lowering, edge)->offset;
            VEC_PUSH(out, code->handlers,
                     (CodeHandler){range->start, range->end, entry, edge.catch_type});
        }
    }
}
