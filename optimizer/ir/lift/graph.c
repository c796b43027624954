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

enum {
    HANDLERS_PER_GROUP = 64
};

typedef struct Graph {
    Lifter *lifter;
    uint8_t *marks;               /* By pc, and one past the end. */
    IrBlock **blocks, **handlers; /* By pc. */
    /* For each run of HANDLERS_PER_GROUP in the table, the offsets that any of them covers. */
    CodeHandler *groups;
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

static void group_handlers(Graph *graph)
{
    const Code *code = &graph->lifter->code;
    graph->groups = ARENA_ARRAY(graph->lifter->scratch, CodeHandler,
                                code->handlers.count / HANDLERS_PER_GROUP + 1);
    for (uint32_t i = 0; i < code->handlers.count; i++) {
        const CodeHandler *handler = &code->handlers.items[i];
        CodeHandler *group = &graph->groups[i / HANDLERS_PER_GROUP];
        if (i % HANDLERS_PER_GROUP == 0 || handler->start_pc < group->start_pc)
            group->start_pc = handler->start_pc;
        if (handler->end_pc > group->end_pc)
            group->end_pc = handler->end_pc;
    }
}

static bool covers(const CodeHandler *handler, uint32_t pc)
{
    return handler->start_pc <= pc && pc < handler->end_pc;
}

static void join_handlers(Graph *graph, IrBlock *block, uint32_t pc)
{
    const Code *code = &graph->lifter->code;
    for (uint32_t i = 0; i < code->handlers.count; i++) {
        const CodeHandler *handler = &code->handlers.items[i];
        if (!covers(&graph->groups[i / HANDLERS_PER_GROUP], pc))
            i |= HANDLERS_PER_GROUP - 1;
        if (!covers(handler, pc))
            continue;
        ir_add_handler(graph->lifter->function, block, graph->handlers[handler->handler_pc],
                       handler->catch_type);
        if (handler->catch_type == NULL)
            break;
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
    uint32_t pc = span->end - 1;
    while (!(graph->marks[pc] & STARTS_INSTRUCTION))
        pc--;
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
        join_handlers(graph, block, pc);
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
    group_handlers(&graph);
    IR_EACH_BLOCK (block, lifter->function) {
        if (!join_block(&graph, block))
            return false;
    }
    return true;
}
