/* Lifting block by block, in reverse postorder, with phis where the frames of predecessors differ
 * or are not known yet. Until its arguments are filled in, a phi's `bits` is its slot, counting
 * the locals and then the stack. */
#include "optimizer/ir/lift.h"

#include "optimizer/classfile/descriptor.h"
#include "optimizer/classfile/opcodes.h"
#include "optimizer/ir/cfg.h"
#include "optimizer/ir/cleanup.h"
#include "optimizer/ir/lift/lifter.h"

enum {
    /* Before this version the JVM falls back to inference where frames are wrong. */
    FIRST_VERSION_WITH_TRUE_FRAMES = 51,
    /* Edges times locals, which bounds the memory that frames and phis take. */
    MAX_STATE_SLOTS = 1 << 24
};

static IrValue *state_slot(const Lifter *lifter, const LiftState *state, uint32_t slot)
{
    if (slot < lifter->code.max_locals)
        return state->locals[slot];
    slot -= lifter->code.max_locals;
    return slot < state->depth ? state->stack[slot] : NULL;
}

static const LiftSpan *predecessor(const Lifter *lifter, const IrBlock *block, uint32_t index)
{
    return &lifter->spans[block->preds.items[index].block->id];
}

static bool add_parameter(Lifter *lifter, IrType type, uint32_t *slot, int64_t position)
{
    if (*slot + ir_type_size(type) > lifter->code.max_locals)
        return error_set(lifter->err, "has fewer locals than parameters");
    IrValue *parameter = lift_append(lifter, IR_PARAM, type);
    parameter->bits = position;
    lift_hold(lifter, *slot, parameter);
    lifter->state.locals[*slot] = parameter;
    *slot += ir_type_size(type);
    return true;
}

static bool enter_method(Lifter *lifter)
{
    lifter->state.locals = ARENA_ARRAY(lifter->scratch, IrValue *, lifter->code.max_locals);
    uint32_t slot = 0;
    int64_t position = 0;
    if (!lifter->function->is_static && !add_parameter(lifter, IR_REF, &slot, position++))
        return false;
    for (const char *type = lifter->method->descriptor + 1; *type != ')';
         type = descriptor_skip(type)) {
        if (!add_parameter(lifter, ir_type_of(*type), &slot, position++))
            return false;
    }
    return true;
}

/* What `slot` holds on entering the block, given what it holds in one predecessor. */
static IrValue *merge_slot(Lifter *lifter, uint32_t slot, IrValue *known, const FrameType *declared)
{
    if (known == NULL || (declared != NULL && declared->tag == FRAME_TOP))
        return NULL;
    bool differs = false;
    for (uint32_t i = 0; i < lifter->block->preds.count; i++) {
        const LiftSpan *from = predecessor(lifter, lifter->block, i);
        const IrValue *other = from->done ? state_slot(lifter, &from->exit, slot) : known;
        if (other == NULL || other->type != known->type)
            return NULL;
        differs |= !from->done || other != known;
    }
    if (!differs)
        return known;
    IrValue *phi = lift_append(lifter, IR_PHI, known->type);
    phi->bits = slot;
    if (known->type == IR_REF && declared != NULL)
        phi->name = declared->name;
    if (slot < lifter->code.max_locals)
        lift_hold(lifter, slot, phi);
    return phi;
}

static void merge_frames(Lifter *lifter, const LiftState *known, const CodeFrame *frame)
{
    static const FrameType top = {FRAME_TOP, 0, NULL};
    LiftState *state = &lifter->state;
    uint32_t max_locals = lifter->code.max_locals;
    state->locals = ARENA_ARRAY(lifter->scratch, IrValue *, max_locals);
    lifter->owns_locals = true;
    for (uint32_t slot = 0; slot < max_locals; slot++) {
        const FrameType *declared = NULL;
        if (frame != NULL)
            declared = slot < frame->local_count ? &frame->locals[slot] : &top;
        state->locals[slot] = merge_slot(lifter, slot, known->locals[slot], declared);
    }
    for (uint32_t slot = 0, entry = 0; slot < state->depth; slot++) {
        IrValue *value = known->stack[slot];
        const FrameType *declared =
            frame != NULL && entry < frame->stack_count ? &frame->stack[entry] : NULL;
        state->stack[slot] = merge_slot(lifter, max_locals + slot, value, declared);
        entry += value != NULL;
    }
}

static bool enter_block(Lifter *lifter, const LiftSpan *span)
{
    const IrBlock *block = lifter->block;
    LiftState *state = &lifter->state;
    uint32_t first = 0;
    while (!predecessor(lifter, block, first)->done)
        first++;
    const LiftState *known = &predecessor(lifter, block, first)->exit;
    state->locals = known->locals;
    state->depth = span->is_handler ? 0 : known->depth;
    for (uint32_t slot = 0; slot < state->depth; slot++)
        state->stack[slot] = known->stack[slot];
    if (block->preds.count > 1)
        merge_frames(lifter, known, span->frame);
    if (span->is_handler) {
        if (lifter->code.max_stack == 0)
            return error_set(lifter->err, "has no room on the stack for an exception");
        IrValue *exception = lift_append(lifter, IR_CATCH, IR_REF);
        if (span->frame != NULL && span->frame->stack_count == 1)
            exception->name = span->frame->stack[0].name;
        state->stack[state->depth++] = exception;
    }
    return true;
}

/* How many entries of the table start before `pc`. */
static uint32_t lines_before(const Code *code, uint32_t pc)
{
    uint32_t low = 0;
    uint32_t high = code->lines.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (code->lines.items[middle].start_pc < pc)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Brings `*before`, which was lines_before() for this or an earlier offset, up to date. */
static uint32_t line_at(const Code *code, uint32_t pc, uint32_t *before)
{
    while (*before < code->lines.count && code->lines.items[*before].start_pc < pc)
        ++*before;
    /* Of several entries for this very instruction, HotSpot reports the first. */
    if (*before < code->lines.count && code->lines.items[*before].start_pc == pc)
        return code->lines.items[*before].line_number;
    return *before > 0 ? code->lines.items[*before - 1].line_number : 0;
}

static bool lift_block(Lifter *lifter, IrBlock *block)
{
    LiftSpan *span = &lifter->spans[block->id];
    const Code *code = &lifter->code;
    lifter->block = block;
    lifter->owns_locals = false;
    lifter->site = span->first_site;
    uint32_t lines = lines_before(code, span->start);
    lifter->line = line_at(code, span->start, &lines);
    if (!(block->preds.count == 0 ? enter_method(lifter) : enter_block(lifter, span)))
        return false;
    for (lifter->pc = span->start; lifter->pc < span->end;
         lifter->pc += opcode_size(code->bytes, code->length, lifter->pc)) {
        lifter->line = line_at(code, lifter->pc, &lines);
        lift_instruction(lifter);
        if (lifter->failed)
            return false;
    }
    if (block->last == NULL || !(ir_ops[block->last->op].effects & IR_ENDS_BLOCK)) {
        if (block->target_count == 0)
            return error_set(lifter->err, "the code runs off its end");
        lift_append(lifter, IR_GOTO, IR_VOID);
    }
    span->exit = lifter->state;
    span->exit.stack =
        arena_copy(lifter->scratch, lifter->state.stack, sizeof(IrValue *) * lifter->state.depth);
    span->done = true;
    return true;
}

/* Marks the arguments of `user` as seen, and queues the phis that were not yet. */
static void queue_phis(Lifter *lifter, const IrValue *user, bool *seen, ValueList *queue)
{
    for (uint32_t i = 0; i < user->args.count; i++) {
        IrValue *arg = ir_arg(user, i);
        if (arg->op == IR_PHI && !seen[arg->id])
            VEC_PUSH(lifter->scratch, *queue, arg);
        seen[arg->id] = true;
    }
}

/* Overwriting a local lets go of whatever had flowed into it, even through a phi that nothing
 * reads.
 */
static void spread_releases(Lifter *lifter)
{
    ValueList queue = {0};
    IR_EACH_BLOCK (block, lifter->function) {
        IR_EACH_PHI (phi, block) {
            if (phi->flags & IR_RELEASED)
                VEC_PUSH(lifter->scratch, queue, phi);
        }
    }
    while (queue.count > 0) {
        const IrValue *phi = queue.items[--queue.count];
        for (uint32_t i = 0; i < phi->block->preds.count; i++) {
            const LiftState *from = &predecessor(lifter, phi->block, i)->exit;
            IrValue *input = state_slot(lifter, from, (uint32_t)phi->bits);
            if (input == NULL || input->type != IR_REF || (input->flags & IR_RELEASED))
                continue;
            input->flags |= IR_RELEASED;
            if (input->op == IR_PHI)
                VEC_PUSH(lifter->scratch, queue, input);
        }
    }
}

/* Gives arguments to the phis that are used, and removes the others, whose slots may well hold
 * different types on different paths. */
static bool fill_phis(Lifter *lifter)
{
    IrFunction *function = lifter->function;
    bool *used = ARENA_ARRAY(lifter->scratch, bool, function->value_limit);
    ValueList queue = {0};
    IR_EACH_BLOCK (block, function) {
        IR_EACH_VALUE (value, block)
            queue_phis(lifter, value, used, &queue);
    }
    while (queue.count > 0) {
        IrValue *phi = queue.items[--queue.count];
        for (uint32_t i = 0; i < phi->block->preds.count; i++) {
            const LiftState *from = &predecessor(lifter, phi->block, i)->exit;
            IrValue *arg = state_slot(lifter, from, (uint32_t)phi->bits);
            if (arg == NULL || arg->type != phi->type)
                return error_set(lifter->err, "types disagree at offset %u",
                                 lifter->spans[phi->block->id].start);
            ir_add_arg(function, phi, arg);
        }
        phi->bits = 0;
        queue_phis(lifter, phi, used, &queue);
    }
    IR_EACH_BLOCK (block, function) {
        IR_EACH_PHI (phi, block) {
            if (!used[phi->id])
                ir_remove(phi);
        }
    }
    lift_release_cleared(lifter, used);
    return true;
}

static void finish(IrFunction *function)
{
    IR_EACH_BLOCK (block, function) {
        IR_EACH_VALUE (value, block) {
            if (function->has_monitors && ir_needs_pin(value))
                value->flags |= IR_PINNED;
        }
        ir_drop_idle_handlers(block);
    }
    ir_tidy(function);
}

static bool lift(Lifter *lifter, uint32_t first_site)
{
    bool has_frames = lifter->method->owner->major_version >= FIRST_VERSION_WITH_TRUE_FRAMES;
    if (!code_read(lifter->scratch, lifter->method, CODE_LINES | (has_frames ? CODE_FRAMES : 0),
                   &lifter->code, lifter->err) ||
        !lift_graph(lifter, first_site))
        return false;
    ir_remove_unreachable(lifter->function);
    IrOrder order = ir_order(lifter->scratch, lifter->function);
    uint64_t edges = 0;
    IR_EACH_BLOCK (block, lifter->function)
        edges += block->succs.count;
    if (edges * (lifter->code.max_locals + lifter->code.max_stack) > MAX_STATE_SLOTS)
        return error_set(lifter->err, "has too many paths for its number of locals");
    lifter->state.stack = ARENA_ARRAY(lifter->scratch, IrValue *, lifter->code.max_stack);
    for (uint32_t i = 0; i < order.count; i++) {
        if (!lift_block(lifter, order.blocks[i]))
            return false;
    }
    spread_releases(lifter);
    if (!fill_phis(lifter))
        return false;
    finish(lifter->function);
    return true;
}

IrFunction *ir_lift(Arena *arena, const ClassMember *method, uint32_t first_site, Error *err)
{
    IrFunction *function = ARENA_NEW(arena, IrFunction);
    *function = (IrFunction){
        .arena = arena,
        .class_name = method->owner->name,
        .name = method->name,
        .descriptor = method->descriptor,
        .is_static = (method->access_flags & ACC_STATIC) != 0,
    };
    Arena scratch = {0};
    Lifter lifter = {.scratch = &scratch, .method = method, .function = function, .err = err};
    bool lifted = lift(&lifter, first_site);
    arena_destroy(&scratch);
    return lifted ? function : NULL;
}
