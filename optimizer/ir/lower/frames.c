/* What the verifier sees at the start of each block (JVMS 4.10.1). */
#include "optimizer/classfile/frames.h"
#include "optimizer/ir/lower/lowering.h"

#include <assert.h>

static bool is_pending(const Pending *pending, const IrValue *value)
{
    while (pending != NULL && pending->object != value)
        pending = pending->next;
    return pending != NULL;
}

static const Pending *add_pending(Lowering *lowering, const Pending *next, const IrValue *object)
{
    Pending *pending = ARENA_NEW(lowering->arena, Pending);
    *pending = (Pending){object, next};
    return pending;
}

const Pending *lower_pending_after(Lowering *lowering, const Pending *before, const IrValue *value)
{
    if (value->op == IR_NEW)
        return add_pending(lowering, before, value);
    if (!ir_is_constructor_call(value) || !is_pending(before, ir_arg(value, 0)))
        return before;
    const Pending *found = before;
    while (found->object != ir_arg(value, 0))
        found = found->next;
    const Pending *after = found->next;
    for (; before != found; before = before->next)
        after = add_pending(lowering, after, before->object);
    return after;
}

static bool handlers_read(const Lowering *lowering, const IrBlock *block, const IrValue *value)
{
    const Variable *variable = lowering->variable_of[value->id];
    for (uint32_t i = block->target_count; variable != NULL && i < block->succs.count; i++) {
        const LowBlock *handler = lower_block(lowering, block->succs.items[i].block);
        if (value->op == IR_PARAM)
            return true;
        for (uint32_t k = 0; k < handler->live_in.count; k++)
            if (handler->live_in.items[k] == variable)
                return true;
    }
    return false;
}

static bool check_uninitialized(const Lowering *lowering, const Pending *pending,
                                const IrValue *value)
{
    if (ir_is_constructor_call(value) && !is_pending(pending, ir_arg(value, 0)))
        return error_set(lowering->err, "calls a constructor on an object of unknown origin");
    if (ir_is_constructor_call(value) && handlers_read(lowering, value->block, ir_arg(value, 0)))
        return error_set(lowering->err, "has a handler that sees a half-built object");
    return true;
}

static bool check_edge(const Lowering *lowering, const LowBlock *from, uint32_t successor,
                       const Pending *pending)
{
    IrEdge edge = from->block->succs.items[successor];
    if (pending == NULL)
        return true;
    if (successor < from->block->target_count && lower_block(lowering, edge.block) <= from &&
        lowering->method->owner->major_version < FIRST_VERSION_WITH_LOOPS_AMID_CONSTRUCTION)
        return error_set(lowering->err, "jumps backwards with an uninitialized object");
    IR_EACH_PHI (phi, edge.block) {
        if (is_pending(pending, ir_arg(phi, edge.index)))
            return error_set(lowering->err, "merges an uninitialized object with another value");
    }
    return true;
}

static bool trace_pending(Lowering *lowering)
{
    const IrOrder *order = &lowering->dominators.order;
    bool *reached = ARENA_ARRAY(lowering->arena, bool, lowering->function->block_limit);
    if (classfile_is_constructor(lowering->method->name) && lower_receiver(lowering) != NULL &&
        lowering->method->owner->super_name != NULL)
        lowering->blocks[0].pending = add_pending(lowering, NULL, lower_receiver(lowering));
    for (uint32_t position = 0; position < order->count; position++) {
        const IrBlock *block = order->blocks[position];
        const LowBlock *low = lower_block(lowering, block);
        const Pending *pending = low->pending;
        const Pending *on_throw = pending;
        IR_EACH_VALUE (value, block) {
            if (!check_uninitialized(lowering, pending, value))
                return false;
            if (ir_effects(value) & IR_THROWS)
                on_throw = pending;
            pending = lower_pending_after(lowering, pending, value);
        }
        for (uint32_t i = 0; i < block->succs.count; i++) {
            const IrBlock *to = block->succs.items[i].block;
            const Pending *along = i < block->target_count ? pending : on_throw;
            if (!check_edge(lowering, low, i, along))
                return false;
            LowBlock *target = lower_block(lowering, to);
            /* Where paths disagree, the objects in dispute are dead, and an empty list is right. */
            if (!reached[to->id] || along == NULL)
                target->pending = along;
            reached[to->id] = true;
        }
    }
    return true;
}

typedef struct Trace {
    Lowering *lowering;
    ValueStack stack;
    uint32_t slots;
} Trace;

static void reserve(Trace *trace, uint32_t extra)
{
    if (trace->slots + extra > trace->lowering->max_stack)
        trace->lowering->max_stack = trace->slots + extra;
}

static void push(Trace *trace, IrValue *value)
{
    if (value->type == IR_VOID)
        return;
    VEC_PUSH(trace->lowering->arena, trace->stack, value);
    trace->slots += ir_type_size(value->type);
    reserve(trace, 0);
}

static void pop(Trace *trace, uint32_t count)
{
    assert(count <= trace->stack.count);
    for (; count > 0; count--)
        trace->slots -= ir_type_size(trace->stack.items[--trace->stack.count]->type);
}

/* How many of the loads after a store may be emitted as dups before it. */
static uint32_t reloads(const Lowering *lowering, const Step *store)
{
    uint32_t count = 0;
    for (const Step *step = store; lower_dup_serves_next(lowering, step); step = step->next)
        count++;
    return count;
}

/* Also turns the `depth` of a dup from values into slots. */
static void trace_step(Trace *trace, Step *step)
{
    switch (step->kind) {
    case STEP_OPERATION:
        pop(trace, lower_operand_count(step->value));
        push(trace, step->value);
        reserve(trace, step->value->op == IR_INIT_CLASS ? 2 : 0);
        break;
    case STEP_CONSTANT:
    case STEP_LOAD:
        push(trace, step->value);
        break;
    case STEP_STORE:
    case STEP_POP:
        reserve(trace, reloads(trace->lowering, step) * ir_type_size(step->value->type));
        pop(trace, 1);
        break;
    case STEP_DUP_PAIR:
        assert(trace->stack.count >= 2);
        for (int i = 0; i < 2; i++)
            push(trace, trace->stack.items[trace->stack.count - 2]);
        break;
    case STEP_DUP: {
        assert(trace->stack.count > step->depth);
        push(trace, step->value);
        IrValue **tucked = trace->stack.items + trace->stack.count - 2;
        uint32_t count = step->depth;
        for (step->depth = 0; count > 0; count--, tucked--) {
            *tucked = tucked[-1];
            step->depth += ir_type_size((*tucked)->type);
        }
        *tucked = step->value;
        break;
    }
    default:
        reserve(trace, step->kind == STEP_CLEAR);
    }
}

/* Moves into phis go by way of the stack. */
static void reserve_moves(Trace *trace, const IrBlock *to, uint32_t pred)
{
    uint32_t extra = 0;
    IR_EACH_PHI (phi, to)
        extra += lower_needs_move(trace->lowering, phi, pred) ? ir_type_size(phi->type) : 0;
    reserve(trace, extra);
}

static void trace_stack(Trace *trace, LowBlock *low)
{
    const IrBlock *block = low->block;
    pop(trace, trace->stack.count);
    IrValue *exception = ir_block_catch(block);
    if (exception != NULL)
        VEC_PUSH(trace->lowering->arena, low->stack, exception);
    for (uint32_t i = 0; i < low->stack.count; i++)
        push(trace, low->stack.items[i]);
    for (uint32_t i = 0; exception != NULL && i < block->preds.count; i++)
        reserve_moves(trace, block, i);
    for (Step *step = low->start; step != low->end->next; step = step->next)
        trace_step(trace, step);
    for (uint32_t i = 0; i < block->target_count; i++) {
        LowBlock *to = lower_block(trace->lowering, block->succs.items[i].block);
        reserve_moves(trace, to->block, block->succs.items[i].index);
        for (uint32_t k = to->stack.count; k < trace->stack.count; k++) {
            bool is_phi = to->stack_phi != NULL && k + 1 == trace->stack.count;
            VEC_PUSH(trace->lowering->arena, to->stack,
                     is_phi ? to->stack_phi : trace->stack.items[k]);
        }
    }
}

bool lower_trace_frames(Lowering *lowering)
{
    Trace trace = {.lowering = lowering};
    for (uint32_t index = 0; index < lowering->block_count; index++)
        trace_stack(&trace, &lowering->blocks[index]);
    if (lowering->max_stack > LOWER_LIMIT)
        return error_set(lowering->err, "needs more than %d stack slots", LOWER_LIMIT);
    return trace_pending(lowering);
}

FrameType lower_frame_type(const Lowering *lowering, const Pending *pending, const IrValue *value)
{
    static const FrameTag primitives[] = {FRAME_INTEGER, FRAME_LONG, FRAME_FLOAT, FRAME_DOUBLE};
    if (value->type != IR_REF)
        return (FrameType){.tag = primitives[value->type]};
    if (value->op == IR_PARAM && is_pending(pending, value))
        return (FrameType){.tag = FRAME_UNINITIALIZED_THIS};
    if (value->op == IR_NEW && is_pending(pending, value))
        return (FrameType){.tag = FRAME_UNINITIALIZED, .offset = value->id};
    Symbol name = lowering->types[value->id];
    return (FrameType){.tag = name != NULL ? FRAME_OBJECT : FRAME_NULL, .name = name};
}

static void declare(const Lowering *lowering, const LowBlock *low, const IrValue *value,
                    FrameType *locals, uint32_t *count)
{
    uint32_t slot = lower_slot(lowering, value);
    if (slot == NO_SLOT)
        return;
    locals[slot] = lower_frame_type(lowering, low->pending, value);
    if (slot + ir_type_size(value->type) > *count)
        *count = slot + ir_type_size(value->type);
}

CodeFrame lower_frame(const Lowering *lowering, const LowBlock *low, const Pad *pad)
{
    FrameType *locals = ARENA_ARRAY(lowering->arena, FrameType, lowering->occupied.count);
    FrameType *stack = ARENA_ARRAY(lowering->arena, FrameType, low->stack.count);
    CodeFrame frame = {.locals = locals, .stack = stack, .stack_count = low->stack.count};
    if (lower_receiver(lowering) != NULL)
        declare(lowering, low, lower_receiver(lowering), locals, &frame.local_count);
    for (uint32_t i = 0; i < low->live_in.count; i++)
        declare(lowering, low, low->live_in.items[i]->value, locals, &frame.local_count);
    IR_EACH_PHI (phi, low->block)
        declare(lowering, low, pad != NULL && pad->moves ? ir_arg(phi, pad->pred) : phi, locals,
                &frame.local_count);
    for (uint32_t i = 0; i < low->stack.count; i++)
        stack[i] = lower_frame_type(lowering, low->pending, low->stack.items[i]);
    return frame;
}
