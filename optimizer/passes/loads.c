/* Reads of what was just read or written. Nothing is carried past a barrier, into a handler or
 * around a loop, so a loop that waits for another thread still reads each time. */
#include "optimizer/ir/narrowing.h"
#include "optimizer/passes/memory.h"
#include "optimizer/passes/reuse.h"

enum {
    MAX_CELLS = 16
};

typedef struct Cell {
    const void *place;
    const IrValue *object, *index; /* NULL where the access has none. */
    IrValue *content;
    const IrValue *access; /* That showed it. */
} Cell;

/* What memory is known to hold, oldest first. */
typedef struct Memory {
    uint32_t count;
    Cell cells[MAX_CELLS];
} Memory;

static const Cell *find_cell(const Memory *memory, Cell wanted)
{
    for (uint32_t i = 0; i < memory->count; i++) {
        const Cell *cell = &memory->cells[i];
        if (cell->place == wanted.place && cell->object == wanted.object &&
            cell->index == wanted.index)
            return cell;
    }
    return NULL;
}

static void remember(Memory *memory, Cell cell)
{
    if (memory->count == MAX_CELLS)
        memmove(memory->cells, memory->cells + 1, sizeof(Cell) * --memory->count);
    memory->cells[memory->count++] = cell;
}

static void forget(Memory *memory, const void *place)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < memory->count; i++)
        if (memory->cells[i].place != place)
            memory->cells[kept++] = memory->cells[i];
    memory->count = kept;
}

static void intersect(Memory *memory, const Memory *other)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < memory->count; i++) {
        const Cell *twin = find_cell(other, memory->cells[i]);
        if (twin != NULL && twin->access == memory->cells[i].access)
            memory->cells[kept++] = memory->cells[i];
    }
    memory->count = kept;
}

/* What a read would give after `store`, or NULL. The verifier does not check what goes into an
 * array of references, and a byte array may be one of booleans. */
static IrValue *stored_content(const IrValue *store)
{
    IrValue *content = ir_arg(store, store->args.count - 1);
    if (store->op != IR_ARRAY_STORE)
        return ir_is_narrow(content, store->constant->descriptor[0]) ? content : NULL;
    char letter = (char)(store->detail == 'B' ? 'Z' : store->detail);
    return letter != 'A' && ir_is_narrow(content, letter) ? content : NULL;
}

static void visit(Reuse *reuse, Memory *memory, IrValue *value)
{
    MemoryAccess access = memory_access(reuse->context, value);
    uint32_t operands = access.place != NULL ? value->args.count - access.writes : 0;
    Cell cell = {.place = access.place,
                 .access = value,
                 .object = operands > 0 ? reuse_leader(reuse, ir_arg(value, 0)) : NULL,
                 .index = operands > 1 ? reuse_leader(reuse, ir_arg(value, 1)) : NULL};
    /* If a static field is known, its class has been initialized. */
    const Cell *known = access.place != NULL ? find_cell(memory, cell) : NULL;
    if (known != NULL && !access.writes) {
        /* Two reads that both stayed could see different objects, if another thread writes. */
        for (uint32_t i = 0; i < operands; i++) {
            if (ir_arg(value, i) == ir_arg(known->access, i))
                continue;
            reuse_insist(reuse, ir_arg(value, i));
            reuse_insist(reuse, ir_arg(known->access, i));
        }
        reuse_note(reuse, value, known->content);
        return;
    }
    if (access.is_barrier && known == NULL)
        memory->count = 0;
    if (access.place == NULL)
        return;
    if (access.writes)
        forget(memory, access.place);
    cell.content = access.writes ? stored_content(value) : value;
    if (cell.content != NULL)
        remember(memory, cell);
}

static void enter(Memory *memory, const IrBlock *block, const Memory *const *on_exit)
{
    memory->count = 0;
    for (uint32_t i = 0; i < block->preds.count; i++) {
        IrEdge edge = block->preds.items[i];
        const Memory *before = on_exit[edge.block->id];
        if (before == NULL || edge.index >= edge.block->target_count) {
            memory->count = 0;
            return;
        }
        if (i == 0)
            memcpy(memory, before, offsetof(Memory, cells) + sizeof(Cell) * before->count);
        else
            intersect(memory, before);
    }
}

PassResult pass_loads(PassContext *context)
{
    const IrOrder *order = &pass_dominators(context)->order;
    const Memory **on_exit =
        ARENA_ARRAY(context->scratch, const Memory *, context->function->block_limit);
    Reuse reuse = reuse_start(context);
    Memory memory;
    for (uint32_t i = 0; i < order->count; i++) {
        IrBlock *block = order->blocks[i];
        enter(&memory, block, on_exit);
        IR_EACH_VALUE (value, block)
            if (ir_ops[value->op].effects != 0)
                visit(&reuse, &memory, value);
        if (memory.count > 0) /* Only the cells in use are kept. */
            on_exit[block->id] = arena_copy(context->scratch, &memory,
                                            offsetof(Memory, cells) + sizeof(Cell) * memory.count);
    }
    return reuse_finish(&reuse) ? PASS_IMPROVED : PASS_UNCHANGED;
}
