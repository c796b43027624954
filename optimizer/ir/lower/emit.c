/* Turning steps into code, with its jumps, frames and lines. A jump that turns out too far for two
 * bytes is marked, and the method is emitted again. */
#include "optimizer/classfile/opcodes.h"
#include "optimizer/ir/lower/coverage.h"
#include "optimizer/ir/lower/encode.h"

typedef struct Jump {
    uint32_t instruction, operand;
    bool is_wide;
    const Label *label;
    LowBlock *from;
} Jump;

typedef struct Emitter {
    Lowering *lowering;
    Encoder encoder;
    Coverage coverage;
    VEC(Jump) jumps;
    uint32_t *new_offset; /* By value id. */
    uint32_t iload_end;   /* Just past the last iload of two bytes, or 0. */
    LowBlock *low;
    const Pending *pending;
} Emitter;

static uint32_t here(const Emitter *emitter)
{
    return (uint32_t)emitter->encoder.bytes.size;
}

/* Of two frames or lines at one offset, the later stands. */
static void add_frame(Emitter *emitter, CodeFrame frame)
{
    Code *code = &emitter->encoder.code;
    frame.offset = here(emitter);
    if (code->frames.count > 0 && code->frames.items[code->frames.count - 1].offset == frame.offset)
        code->frames.count--;
    VEC_PUSH(emitter->lowering->arena, code->frames, frame);
    coverage_frame(&emitter->coverage, &frame);
}

static void set_line(Emitter *emitter, uint32_t line)
{
    Code *code = &emitter->encoder.code;
    if (line == 0)
        return;
    if (code->lines.count > 0 && code->lines.items[code->lines.count - 1].start_pc == here(emitter))
        code->lines.count--;
    if (code->lines.count == 0 || code->lines.items[code->lines.count - 1].line_number != line)
        VEC_PUSH(emitter->lowering->arena, code->lines, (CodeLine){here(emitter), line});
}

static void bind(Emitter *emitter, Label *label)
{
    label->offset = here(emitter);
    if (label->used)
        add_frame(emitter, label->frame);
}

static void put_offset(Emitter *emitter, uint32_t instruction, const Label *label, bool is_wide)
{
    VEC_PUSH(emitter->lowering->arena, emitter->jumps,
             (Jump){instruction, here(emitter), is_wide, label, emitter->low});
    buffer_extend(&emitter->encoder.bytes, is_wide ? 4 : 2);
}

static void put_jump(Emitter *emitter, unsigned opcode, const Label *label)
{
    buffer_u1(&emitter->encoder.bytes, opcode);
    put_offset(emitter, here(emitter) - 1, label, opcode == OP_GOTO_W);
}

static void put_goto(Emitter *emitter, const LowBlock *to)
{
    put_jump(emitter, emitter->low->far ? OP_GOTO_W : OP_GOTO, &to->label);
}

static void put_store(Emitter *emitter, const IrValue *value)
{
    uint32_t slot = lower_slot(emitter->lowering, value);
    encode_store(&emitter->encoder, value->type, slot);
    coverage_store(&emitter->coverage, slot,
                   lower_frame_type(emitter->lowering, emitter->pending, value));
}

/* All arguments are pushed before any phi is stored, since one's slot may be another's source. */
static void put_moves(Emitter *emitter, const IrBlock *to, uint32_t pred)
{
    const IrValue *last = NULL;
    IR_EACH_PHI (phi, to) {
        if (!lower_needs_move(emitter->lowering, phi, pred))
            continue;
        const IrValue *arg = ir_arg(phi, pred);
        if (lower_is_literal(arg))
            encode_operation(&emitter->encoder, arg);
        else
            encode_load(&emitter->encoder, arg->type, lower_slot(emitter->lowering, arg));
        last = phi;
    }
    for (; last != NULL; last = last->previous) {
        if (lower_needs_move(emitter->lowering, last, pred))
            put_store(emitter, last);
    }
}

static unsigned branch_opcode(const IrValue *test, unsigned condition)
{
    bool against_zero = lower_operand_count(test) == 1;
    if (ir_arg(test, 0)->type == IR_REF)
        return (against_zero ? OP_IFNULL : OP_IF_ACMPEQ) + condition;
    return (against_zero ? OP_IFEQ : OP_IF_ICMPEQ) + condition;
}

static void put_branch(Emitter *emitter, const IrValue *test)
{
    const LowBlock *low = emitter->low;
    bool inverted = lower_target(emitter->lowering, low, 0) == low->next;
    const LowBlock *taken = lower_target(emitter->lowering, low, inverted);
    const LowBlock *other = lower_target(emitter->lowering, low, !inverted);
    unsigned condition = test->detail ^ (unsigned)inverted;
    if (low->far) {
        enum {
            PAST_GOTO_W = 3 + 5
        };
        buffer_u1(&emitter->encoder.bytes, branch_opcode(test, condition ^ 1));
        buffer_u2(&emitter->encoder.bytes, PAST_GOTO_W);
        put_goto(emitter, taken);
        add_frame(emitter, other->label.frame);
    } else {
        put_jump(emitter, branch_opcode(test, condition), &taken->label);
    }
    if (other != low->next)
        put_goto(emitter, other);
}

static void put_case(Emitter *emitter, uint32_t instruction, uint32_t successor)
{
    put_offset(emitter, instruction,
               &lower_target(emitter->lowering, emitter->low, successor)->label, true);
}

static void put_switch(Emitter *emitter, const IrCases *cases)
{
    Buffer *bytes = &emitter->encoder.bytes;
    uint32_t start = here(emitter);
    int64_t low = cases->count > 0 ? cases->items[0].key : 0;
    int64_t high = cases->count > 0 ? cases->items[cases->count - 1].key : 0;
    /* A table is faster, so it may take two and a half times the room of the sorted pairs. */
    bool is_table = cases->count > 0 && high - low + 11 <= 5 * (int64_t)cases->count;
    buffer_u1(bytes, is_table ? OP_TABLESWITCH : OP_LOOKUPSWITCH);
    while (here(emitter) % 4 != 0)
        buffer_u1(bytes, 0);
    put_case(emitter, start, 0);
    buffer_u4(bytes, is_table ? (uint32_t)low : cases->count);
    if (is_table)
        buffer_u4(bytes, (uint32_t)high);
    for (uint32_t i = 0; i < cases->count; i++) {
        for (; is_table && low < cases->items[i].key; low++)
            put_case(emitter, start, 0);
        if (!is_table)
            buffer_u4(bytes, (uint32_t)cases->items[i].key);
        put_case(emitter, start, cases->items[i].successor);
        low++;
    }
}

static void put_fall_through(Emitter *emitter)
{
    const LowBlock *low = emitter->low;
    IrEdge edge = low->block->succs.items[0];
    const LowBlock *to = lower_target(emitter->lowering, low, 0);
    put_moves(emitter, edge.block, edge.index);
    if (to != low->next && lower_is_lone_return(to))
        encode_operation(&emitter->encoder, to->end->value);
    else if (to != low->next)
        put_goto(emitter, to);
}

/* Returns the first offset at which the operation may be seen to throw. HotSpot's interpreter fuses
 * an iload with a caload after it, and then goes by the iload's handlers and line. */
static uint32_t start_operation(Emitter *emitter, const IrValue *value)
{
    const Code *code = &emitter->encoder.code;
    uint32_t start = here(emitter);
    if (value->op != IR_ARRAY_LOAD || value->detail != 'C' || start != emitter->iload_end)
        return start;
    if ((code->lines.count == 0 || code->lines.items[code->lines.count - 1].start_pc != start) &&
        (code->frames.count == 0 || code->frames.items[code->frames.count - 1].offset != start))
        return start - 2;
    buffer_u1(&emitter->encoder.bytes, OP_NOP);
    return here(emitter);
}

static void put_operation(Emitter *emitter, const IrValue *value)
{
    uint32_t start = start_operation(emitter, value);
    if (value->op == IR_GOTO)
        put_fall_through(emitter);
    else if (value->op == IR_IF)
        put_branch(emitter, value);
    else if (value->op == IR_SWITCH)
        put_switch(emitter, value->cases);
    else
        encode_operation(&emitter->encoder, value);
    if (ir_effects(value) & IR_THROWS)
        coverage_thrower(&emitter->coverage, value->block, start, here(emitter));
    emitter->new_offset[value->id] = start;
    emitter->pending = lower_pending_after(emitter->lowering, emitter->pending, value);
}

static const Step *put_local_access(Emitter *emitter, const Step *step)
{
    const IrValue *value = step->value;
    uint32_t slot = lower_slot(emitter->lowering, value);
    int32_t amount = 0;
    if (step->kind == STEP_LOAD && lower_starts_increment(emitter->lowering, step, &amount)) {
        encode_increment(&emitter->encoder, slot, amount);
        return step->next->next->next;
    }
    uint32_t start = here(emitter);
    if (step->kind == STEP_LOAD)
        encode_load(&emitter->encoder, value->type, slot);
    if (value->type == IR_INT && here(emitter) == start + 2)
        emitter->iload_end = here(emitter);
    const Step *last = step;
    for (; lower_dup_serves_next(emitter->lowering, last); last = last->next)
        encode_dup(&emitter->encoder, ir_type_size(value->type), 0);
    if (step->kind == STEP_STORE)
        put_store(emitter, value);
    return last;
}

/* Returns the last of the steps that it has emitted. */
static const Step *put_step(Emitter *emitter, const Step *step)
{
    Encoder *encoder = &emitter->encoder;
    switch (step->kind) {
    case STEP_OPERATION:
        put_operation(emitter, step->value);
        break;
    case STEP_CONSTANT:
        encode_operation(encoder, step->value);
        break;
    case STEP_POP:
        encode_pop(encoder, step->value->type);
        break;
    case STEP_DUP:
        encode_dup(encoder, ir_type_size(step->value->type), step->depth);
        break;
    case STEP_DUP_PAIR:
        encode_dup(encoder, 2, 0);
        break;
    case STEP_CLEAR:
        buffer_u1(&encoder->bytes, OP_ACONST_NULL);
        encode_store(encoder, IR_REF, step->depth);
        coverage_store(&emitter->coverage, step->depth, (FrameType){.tag = FRAME_NULL});
        break;
    default:
        return put_local_access(emitter, step);
    }
    return step;
}

static void put_pads(Emitter *emitter)
{
    const LowBlock *low = emitter->low;
    for (uint32_t i = 0; i < low->pads.count; i++) {
        Pad *pad = low->pads.items[i];
        bind(emitter, &pad->label);
        put_moves(emitter, low->block, pad->pred);
        if (i + 1 < low->pads.count || !pad->moves)
            put_goto(emitter, low);
    }
}

/* A line starts with the code that pushes its operands. */
static void start_line(Emitter *emitter, const Step *step)
{
    while (step->kind != STEP_OPERATION)
        step = step->next;
    if (step->value->op != IR_GOTO)
        set_line(emitter, step->value->line);
}

static void put_block(Emitter *emitter, LowBlock *low)
{
    emitter->low = low;
    emitter->pending = low->pending;
    bool is_handler = ir_block_catch(low->block) != NULL;
    if (is_handler) { /* C1 gives up on a handler that covers its own ldc. */
        emitter->coverage.open = false;
        put_pads(emitter);
    }
    bind(emitter, &low->label);
    uint32_t start = here(emitter);
    bool line_due = true;
    for (const Step *step = low->start->next; step != low->end->next; step = step->next) {
        bool ends_statement = step->kind == STEP_STORE || step->kind == STEP_POP;
        if ((line_due && !ends_statement) || step->kind == STEP_OPERATION)
            start_line(emitter, step);
        line_due = ends_statement || step->kind == STEP_OPERATION;
        step = put_step(emitter, step);
    }
    /* C1 also gives up on a handler's first instruction being jumped to. */
    if (is_handler && low->pads.count == 0 && here(emitter) == start && low->next->label.used)
        buffer_u1(&emitter->encoder.bytes, OP_NOP);
}

/* Returns false if a jump is too far, after marking its block. */
static bool patch_jumps(Emitter *emitter)
{
    bool fits = true;
    for (uint32_t i = 0; i < emitter->jumps.count; i++) {
        const Jump *jump = &emitter->jumps.items[i];
        int64_t distance = (int64_t)jump->label->offset - jump->instruction;
        if (jump->is_wide) {
            buffer_patch_u4(&emitter->encoder.bytes, jump->operand, (uint32_t)distance);
        } else if (distance >= INT16_MIN && distance <= INT16_MAX) {
            buffer_patch_u2(&emitter->encoder.bytes, jump->operand, (uint16_t)distance);
        } else {
            jump->from->far = true;
            fits = false;
        }
    }
    return fits;
}

static FrameType *finish_types(const Emitter *emitter, Arena *out, const FrameType *types,
                               uint32_t count)
{
    FrameType *copy = arena_copy(out, types, sizeof(FrameType) * count);
    for (uint32_t i = 0; i < count; i++) {
        if (copy[i].tag == FRAME_UNINITIALIZED)
            copy[i].offset = emitter->new_offset[copy[i].offset];
    }
    return copy;
}

#define COPY_ITEMS(out, vec)                                                                       \
    ((vec).capacity = (vec).count,                                                                 \
     (vec).items = arena_copy(out, (vec).items, sizeof(*(vec).items) * (vec).count))

static Code *finish(const Emitter *emitter, Arena *out)
{
    Code *code = arena_copy(out, &emitter->encoder.code, sizeof(Code));
    code->max_stack = emitter->lowering->max_stack;
    code->max_locals = emitter->lowering->occupied.count;
    code->length = here(emitter);
    code->bytes = arena_copy(out, emitter->encoder.bytes.data, code->length);
    if (emitter->encoder.owner->major_version < FIRST_VERSION_WITH_FRAMES)
        code->frames.count = 0;
    COPY_ITEMS(out, code->lines);
    COPY_ITEMS(out, code->fixups);
    COPY_ITEMS(out, code->frames);
    for (uint32_t i = 0; i < code->frames.count; i++) {
        CodeFrame *frame = &code->frames.items[i];
        frame->locals = finish_types(emitter, out, frame->locals, frame->local_count);
        frame->stack = finish_types(emitter, out, frame->stack, frame->stack_count);
    }
    coverage_finish(&emitter->coverage, out, code);
    return code;
}

Code *lower_emit(Lowering *lowering, Arena *out)
{
    Code *code = NULL;
    for (bool too_large = false; code == NULL && !too_large;) {
        lower_lay_out(lowering);
        Emitter emitter = {
            .lowering = lowering,
            .encoder = {.arena = lowering->arena, .owner = lowering->method->owner},
            .coverage.lowering = lowering,
            .new_offset = ARENA_ARRAY(lowering->arena, uint32_t, lowering->function->value_limit),
        };
        for (LowBlock *low = lowering->blocks; low != NULL; low = low->next)
            put_block(&emitter, low);
        too_large = here(&emitter) > LOWER_LIMIT;
        if (!too_large && patch_jumps(&emitter))
            code = finish(&emitter, out);
        buffer_free(&emitter.encoder.bytes);
    }
    if (code != NULL && code->handlers.count <= LOWER_LIMIT)
        return code;
    error_set(lowering->err, "exceeds the size limit of a method");
    return NULL;
}
