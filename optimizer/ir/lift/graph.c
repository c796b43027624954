/* Cutting bytecode into blocks, and joining them. */
#include "optimizer/classfile/jumps.h"
#include "optimizer/classfile/opcodes.h"
#include "optimizer/ir/lift/lifter.h"

enum {
    STARTS_INSTRUCTION = 1,
    STARTS_BLOCK = 2,
    STARTS_HANDLER = 4,
    THROWS_TO_HANDLERS = 8
};

/* What a block's last instruction throws to. */
typedef struct Thrower {
    uint32_t pc;
    uint32_t next; /* Its own id while it takes handlers, and else a later one. */
    VEC(const CodeHandler *) handlers;
} Thrower;

typedef struct Graph {
    Lifter *lifter;
    uint8_t *marks;               /* By pc, and one past the end. */
    IrBlock **blocks, **handlers; /* By pc. */
    Thrower *throwers;            /* By block, and one past the end. */
} Graph;

static bool can_throw(const Lifter *lifter, const uint8_t *at)
{
    uint8_t opcode = *at;
    if (opcode >= OP_LDC && opcode <= OP_LDC2_W) {
        const Constant *constant = lift_ldc_constant(lifter, at);
        return constant == NULL || !lift_is_literal(constant) || lifter->function->has_monitors;
    }
    return (opcode >= OP_IALOAD && opcode <= OP_SALOAD) ||
           (opcode >= OP_IASTORE && opcode <= OP_SASTORE) || opcode == OP_IDIV ||
           opcode == OP_LDIV || opcode == OP_IREM || opcode == OP_LREM ||
           (opcode >= OP_GETSTATIC && opcode <= OP_MONITOREXIT) || opcode == OP_MULTIANEWARRAY;
}

static bool mark_instructions(Graph *graph)
{
    Lifter *lifter = graph->lifter;
    const Code *code = &lifter->code;
    for (uint32_t pc = 0, size = 0; pc < code->length; pc += size) {
        size = opcode_size(code->bytes, code->length, pc);
        if (size == 0)
            return error_set(lifter->err, "malformed instruction at offset %u", pc);
        uint8_t opcode = code->bytes[pc + (code->bytes[pc] == OP_WIDE)];
        if (opcode == OP_JSR || opcode == OP_JSR_W || opcode == OP_RET)
            return error_set(lifter->err, "uses jsr or ret");
        if (opcode == OP_MONITORENTER || opcode == OP_MONITOREXIT)
            lifter->function->has_monitors = true;
        graph->marks[pc] = STARTS_INSTRUCTION;
    }
    return code->length > 0 || error_set(lifter->err, "has no instructions");
}

static bool mark_target(Graph *graph, int64_t pc, unsigned marks)
{
    if (pc < 0 || pc >= graph->lifter->code.length || !(graph->marks[pc] & STARTS_INSTRUCTION))
        return error_set(graph->lifter->err, "refers to offset %lld, where no instruction starts",
                         (long long)pc);
    graph->marks[pc] |= (uint8_t)marks;
    return true;
}

static bool mark_blocks(Graph *graph)
{
    Lifter *lifter = graph->lifter;
    const Code *code = &lifter->code;
    int32_t *opened = ARENA_ARRAY(lifter->scratch, int32_t, code->length + 1);
    for (uint32_t i = 0; i < code->handlers.count; i++) {
        const CodeHandler *handler = &code->handlers.items[i];
        if (handler->start_pc >= handler->end_pc || handler->end_pc > code->length)
            return error_set(lifter->err, "a handler's range is outside the code");
        if (!mark_target(graph, handler->start_pc, STARTS_BLOCK) ||
            !mark_target(graph, handler->handler_pc, STARTS_BLOCK | STARTS_HANDLER))
            return false;
        opened[handler->start_pc]++;
        opened[handler->end_pc]--;
    }
    graph->marks[0] |= STARTS_BLOCK;
    int32_t covering = 0;
    for (uint32_t pc = 0; pc < code->length; pc++) {
        covering += opened[pc];
        if (!(graph->marks[pc] & STARTS_INSTRUCTION))
            continue;
        Jumps jumps = jumps_of(code->bytes, pc);
        for (uint32_t i = 0; i < jumps.count; i++) {
            if (!mark_target(graph, jumps_target(code->bytes, pc, &jumps, i), STARTS_BLOCK))
                return false;
        }
        if (covering > 0 && can_throw(lifter, code->bytes + pc))
            graph->marks[pc] |= THROWS_TO_HANDLERS;
        if (jumps.count > 0 || !jumps.falls_through || (graph->marks[pc] & THROWS_TO_HANDLERS))
            graph->marks[pc + opcode_size(code->bytes, code->length, pc)] |= STARTS_BLOCK;
    }
    return true;
}

static void create_blocks(Graph *graph, uint32_t site)
{
    Lifter *lifter = graph->lifter;
    const Code *code = &lifter->code;
    uint32_t count = 1;
    for (uint32_t pc = 0; pc < code->length; pc++)
        count += !!(graph->marks[pc] & STARTS_BLOCK) + !!(graph->marks[pc] & STARTS_HANDLER);
    lifter->spans = ARENA_ARRAY(lifter->scratch, LiftSpan, count);
    LiftSpan *span = &lifter->spans[ir_block_create(lifter->function, NULL)->id];
    for (uint32_t pc = 0; pc < code->length; pc++) {
        if (graph->marks[pc] & STARTS_HANDLER) {
            graph->handlers[pc] = ir_block_create(lifter->function, NULL);
            lifter->spans[graph->handlers[pc]->id] =
                (LiftSpan){.start = pc, .end = pc, .is_handler = true};
        }
        if (graph->marks[pc] & STARTS_BLOCK) {
            graph->blocks[pc] = ir_block_create(lifter->function, NULL);
            span = &lifter->spans[graph->blocks[pc]->id];
            *span = (LiftSpan){.start = pc, .first_site = site};
        }
        span->end = pc + 1;
        if (graph->marks[pc] & STARTS_INSTRUCTION)
            site += code->bytes[pc] >= OP_INVOKEVIRTUAL && code->bytes[pc] <= OP_INVOKEINTERFACE;
    }
    for (uint32_t i = 0; i < code->frames.count; i++) {
        const CodeFrame *frame = &code->frames.items[i];
        if (frame->offset >= code->length)
            continue;
        if (graph->blocks[frame->offset] != NULL)
            lifter->spans[graph->blocks[frame->offset]->id].frame = frame;
        if (graph->handlers[frame->offset] != NULL)
            lifter->spans[graph->handlers[frame->offset]->id].frame = frame;
    }
}

/* The successor of `block` that is `target`, added if it is new. */
static uint32_t switch_successor(IrFunction *function, IrBlock *block, IrBlock *target)
{
    const IrEdge *last =
        target->preds.count > 0 ? &target->preds.items[target->preds.count - 1] : NULL;
    if (last != NULL && last->block == block)
        return last->index;
    ir_add_target(function, block, target);
    return block->target_count - 1;
}

static bool join_switch(Graph *graph, IrBlock *block, uint32_t pc, const Jumps *jumps)
{
    Lifter *lifter = graph->lifter;
    const uint8_t *code = lifter->code.bytes;
    IrCases *cases =
        arena_alloc(lifter->function->arena, sizeof(IrCases) + sizeof(IrCase) * jumps->count);
    for (uint32_t i = 0; i < jumps->count; i++) {
        IrBlock *target = graph->blocks[jumps_target(code, pc, jumps, i)];
        uint32_t successor = switch_successor(lifter->function, block, target);
        if (i > 1 && jumps_case_key(code[pc], jumps, i) <= jumps_case_key(code[pc], jumps, i - 1))
            return error_set(lifter->err, "the switch at offset %u is not sorted", pc);
        if (successor != 0)
            cases->items[cases->count++] = (IrCase){jumps_case_key(code[pc], jumps, i), successor};
    }
    lifter->spans[block->id].cases = cases;
    return true;
}

static uint32_t last_instruction(const Graph *graph, const LiftSpan *span)
{
    uint32_t pc = span->end - 1;
    while (!(graph->marks[pc] & STARTS_INSTRUCTION))
        pc--;
    return pc;
}

/* The first from block `id` on that takes handlers. Shortens the way for the next search. */
static Thrower *open_thrower(Thrower *throwers, uint32_t id)
{
    while (throwers[id].next != id) {
        throwers[id].next = throwers[throwers[id].next].next;
        id = throwers[id].next;
    }
    return &throwers[id];
}

/* Visits only the pairs of a block and a handler that become edges. */
static bool find_throwers(Graph *graph)
{
    Lifter *lifter = graph->lifter;
    uint32_t count = lifter->function->block_limit;
    Thrower *throwers = graph->throwers = ARENA_ARRAY(lifter->scratch, Thrower, count + 1);
    for (uint32_t id = 0; id < count; id++) {
        const LiftSpan *span = &lifter->spans[id];
        bool has_code = span->start != span->end;
        uint32_t pc = has_code ? last_instruction(graph, span) : 0;
        bool throws = has_code && (graph->marks[pc] & THROWS_TO_HANDLERS);
        throwers[id] = (Thrower){.pc = pc, .next = throws ? id : id + 1};
    }
    throwers[count] = (Thrower){.pc = lifter->code.length, .next = count};
    uint32_t edges = 0;
    for (uint32_t i = 0; i < lifter->code.handlers.count; i++) {
        const CodeHandler *handler = &lifter->code.handlers.items[i];
        Thrower *thrower = open_thrower(throwers, graph->blocks[handler->start_pc]->id);
        while (thrower->pc < handler->end_pc) {
            if (++edges > IR_MAX_HANDLER_EDGES)
                return error_set(lifter->err, "has too many instructions under too many handlers");
            uint32_t next = thrower->next + 1;
            VEC_PUSH(lifter->scratch, thrower->handlers, handler);
            if (handler->catch_type == NULL)
                thrower->next = next;
            thrower = open_thrower(throwers, next);
        }
    }
    return true;
}

static void join_handlers(Graph *graph, IrBlock *block)
{
    const Thrower *thrower = &graph->throwers[block->id];
    for (uint32_t i = 0; i < thrower->handlers.count; i++) {
        const CodeHandler *handler = thrower->handlers.items[i];
        ir_add_handler(graph->lifter->function, block, graph->handlers[handler->handler_pc],
                       handler->catch_type);
    }
}

static bool join_block(Graph *graph, IrBlock *block)
{
    Lifter *lifter = graph->lifter;
    const LiftSpan *span = &lifter->spans[block->id];
    if (span->start == span->end) {
        ir_add_target(lifter->function, block, graph->blocks[span->start]);
        return true;
    }
    uint32_t pc = last_instruction(graph, span);
    Jumps jumps = jumps_of(lifter->code.bytes, pc);
    if (jumps.table != NULL)
        return join_switch(graph, block, pc, &jumps);
    if (jumps.count > 0)
        ir_add_target(lifter->function, block,
                      graph->blocks[jumps_target(lifter->code.bytes, pc, &jumps, 0)]);
    /* Running off the end is a fault only in a block that is reached. */
    if (jumps.falls_through && span->end < lifter->code.length)
        ir_add_target(lifter->function, block, graph->blocks[span->end]);
    if (graph->marks[pc] & THROWS_TO_HANDLERS)
        join_handlers(graph, block);
    return true;
}

bool lift_graph(Lifter *lifter, uint32_t first_site)
{
    Graph graph = {
        .lifter = lifter,
        .marks = ARENA_ARRAY(lifter->scratch, uint8_t, lifter->code.length + 1),
        .blocks = ARENA_ARRAY(lifter->scratch, IrBlock *, lifter->code.length),
        .handlers = ARENA_ARRAY(lifter->scratch, IrBlock *, lifter->code.length),
    };
    if (!mark_instructions(&graph) || !mark_blocks(&graph))
        return false;
    create_blocks(&graph, first_site);
    if (lifter->code.handlers.count > 0 && !find_throwers(&graph))
        return false;
    IR_EACH_BLOCK (block, lifter->function) {
        if (!join_block(&graph, block))
            return false;
    }
    return true;
}
