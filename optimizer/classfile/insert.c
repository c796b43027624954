#include "optimizer/classfile/insert.h"

enum {
    MAX_U2 = 65535
};

/* What became of one offset in the old code. */
typedef struct Place {
    bool is_start, is_loop_head;
    uint32_t label;       /* Where jumps now go: what was inserted before the instruction. */
    uint32_t instruction; /* Where the instruction itself is. */
} Place;

/* Offsets in the old code. The operand counts from the start of the instruction. */
typedef struct Jump {
    uint32_t from, operand, width;
    int64_t target;
} Jump;

static uint32_t switch_operands(uint32_t pc)
{
    return (pc + 4) & ~3U;
}

static bool is_switch(uint8_t opcode)
{
    return opcode == OP_TABLESWITCH || opcode == OP_LOOKUPSWITCH;
}

static void add_jump(Inserter *inserter, uint32_t pc, uint32_t position, uint32_t width)
{
    const uint8_t *at = inserter->old.bytes + position;
    int64_t target = (int64_t)pc + (width == 2 ? (int16_t)opcode_u2(at) : opcode_s4(at));
    VEC_PUSH(inserter->arena, inserter->jumps, (Jump){pc, position - pc, width, target});
    uint8_t opcode = inserter->old.bytes[pc];
    if (target >= 0 && target <= pc && opcode != OP_JSR && opcode != OP_JSR_W)
        inserter->places[target].is_loop_head = true;
}

static void find_jumps(Inserter *inserter, uint32_t pc, uint32_t size)
{
    uint8_t opcode = inserter->old.bytes[pc];
    if (is_switch(opcode)) {
        /* In both kinds the first case's offset is the fourth word. */
        uint32_t operands = switch_operands(pc);
        add_jump(inserter, pc, operands, 4);
        for (uint32_t at = operands + 12; at < pc + size; at += opcode == OP_TABLESWITCH ? 4 : 8)
            add_jump(inserter, pc, at, 4);
    } else if ((opcode >= OP_IFEQ && opcode <= OP_JSR) || opcode >= OP_IFNULL) {
        add_jump(inserter, pc, pc + 1, size - 1);
    }
}

bool insert_begin(Inserter *inserter, Arena *arena, const ClassMember *method)
{
    *inserter = (Inserter){.arena = arena};
    Code *old = &inserter->old;
    Error ignored;
    if (!code_read(arena, method, CODE_LINES | CODE_FRAMES | CODE_VARIABLES, old, &ignored))
        return false;
    inserter->code = arena_copy(arena, old, sizeof *old);
    inserter->places = ARENA_ARRAY(arena, Place, old->length + 1);
    for (uint32_t pc = 0, size = 0; pc < old->length; pc += size) {
        size = opcode_size(old->bytes, old->length, pc);
        if (size == 0)
            return false;
        inserter->places[pc].is_start = true;
        find_jumps(inserter, pc, size);
    }
    inserter->places[old->length].is_start = true;
    return true;
}

static void emit_with_constant(Inserter *inserter, Opcode opcode, Constant constant)
{
    buffer_u1(&inserter->out, opcode);
    VEC_PUSH(inserter->arena, inserter->code->fixups,
             (CodeFixup){(uint32_t)inserter->out.size, constant});
    buffer_u2(&inserter->out, 0);
}

void insert_call(Inserter *inserter, uint32_t number, const char *owner, const char *name,
                 const char *descriptor)
{
    if (number <= INT16_MAX) {
        buffer_u1(&inserter->out, OP_SIPUSH);
        buffer_u2(&inserter->out, number);
    } else {
        emit_with_constant(inserter, OP_LDC_W, (Constant){.tag = CONSTANT_INTEGER, .bits = number});
    }
    emit_with_constant(inserter, OP_INVOKESTATIC,
                       (Constant){.tag = CONSTANT_METHODREF,
                                  .text = symbol_of(owner),
                                  .name = symbol_of(name),
                                  .descriptor = symbol_of(descriptor)});
}

static void copy_instruction(Inserter *inserter, uint32_t pc, uint32_t size)
{
    const uint8_t *bytes = inserter->old.bytes;
    inserter->places[pc].instruction = (uint32_t)inserter->out.size;
    buffer_u1(&inserter->out, bytes[pc]);
    while (is_switch(bytes[pc]) && inserter->out.size % 4 != 0)
        buffer_u1(&inserter->out, 0);
    uint32_t operands = is_switch(bytes[pc]) ? switch_operands(pc) : pc + 1;
    buffer_append(&inserter->out, bytes + operands, pc + size - operands);
}

void insert_old_code(Inserter *inserter, InsertBefore *before, void *context)
{
    const Code *old = &inserter->old;
    for (uint32_t pc = 0, size = 0; pc < old->length; pc += size) {
        size = opcode_size(old->bytes, old->length, pc);
        inserter->places[pc].label = (uint32_t)inserter->out.size;
        if (before != NULL)
            before(inserter, pc, inserter->places[pc].is_loop_head, context);
        copy_instruction(inserter, pc, size);
    }
    inserter->places[old->length].label = (uint32_t)inserter->out.size;
}

static Place place_of(Inserter *inserter, int64_t pc)
{
    if (pc >= 0 && pc <= inserter->old.length && inserter->places[pc].is_start)
        return inserter->places[pc];
    inserter->failed = true;
    return (Place){0};
}

static void move_jumps(Inserter *inserter)
{
    for (uint32_t i = 0; i < inserter->jumps.count; i++) {
        Jump jump = inserter->jumps.items[i];
        uint32_t from = inserter->places[jump.from].instruction;
        int64_t distance = (int64_t)place_of(inserter, jump.target).label - from;
        uint32_t position = from + jump.operand;
        if (is_switch(inserter->old.bytes[jump.from]))
            position =
                switch_operands(from) + jump.from + jump.operand - switch_operands(jump.from);
        if (jump.width == 2 && (distance < INT16_MIN || distance > INT16_MAX))
            inserter->failed = true;
        (jump.width == 2 ? buffer_patch_u2 : buffer_patch_u4)(&inserter->out, position,
                                                              (uint32_t)distance);
    }
}

/* Frames share their arrays, so this copies one that must change. */
static const FrameType *move_types(Inserter *inserter, const FrameType *types, uint32_t count)
{
    FrameType *moved = NULL;
    for (uint32_t i = 0; i < count; i++) {
        if (types[i].tag != FRAME_UNINITIALIZED)
            continue;
        if (moved == NULL)
            moved = arena_copy(inserter->arena, types, count * sizeof *types);
        moved[i].offset = place_of(inserter, types[i].offset).instruction;
    }
    return moved != NULL ? moved : types;
}

/* Debugging information that starts with the method still does. It need not be exact: the JVM
 * allows a line to start inside an instruction. */
static uint32_t move_debug_offset(const Inserter *inserter, uint32_t pc)
{
    while (!inserter->places[pc].is_start)
        pc++;
    return pc == 0 ? 0 : inserter->places[pc].label;
}

static void move_tables(Inserter *inserter)
{
    Code *code = inserter->code;
    for (uint32_t i = 0; i < code->handlers.count; i++) {
        CodeHandler *handler = &code->handlers.items[i];
        handler->start_pc = place_of(inserter, handler->start_pc).label;
        handler->end_pc = place_of(inserter, handler->end_pc).label;
        handler->handler_pc = place_of(inserter, handler->handler_pc).label;
    }
    for (uint32_t i = 0; i < code->frames.count; i++) {
        CodeFrame *frame = &code->frames.items[i];
        frame->offset = place_of(inserter, frame->offset).label;
        frame->locals = move_types(inserter, frame->locals, frame->local_count);
        frame->stack = move_types(inserter, frame->stack, frame->stack_count);
    }
    for (uint32_t i = 0; i < code->lines.count; i++) {
        CodeLine *line = &code->lines.items[i];
        line->start_pc = move_debug_offset(inserter, line->start_pc);
        inserter->failed |= line->start_pc >= code->length;
    }
    for (uint32_t i = 0; i < code->variables.count; i++) {
        CodeVariable *variable = &code->variables.items[i];
        uint32_t end = move_debug_offset(inserter, variable->start_pc + variable->length);
        variable->start_pc = move_debug_offset(inserter, variable->start_pc);
        variable->length = end - variable->start_pc;
    }
}

Code *insert_finish(Inserter *inserter)
{
    Code *code = inserter->code;
    code->length = (uint32_t)inserter->out.size;
    move_jumps(inserter);
    move_tables(inserter);
    code->bytes = arena_copy(inserter->arena, inserter->out.data, inserter->out.size);
    buffer_free(&inserter->out);
    bool fits = code->length <= MAX_U2 && code->max_stack <= MAX_U2 && code->max_locals <= MAX_U2;
    return fits && !inserter->failed ? code : NULL;
}
