/* Loop-invariant motion. What moves can neither throw nor be seen to have run, or else is the first
 * thing that the loop does anyway. */
#include "optimizer/ir/clone.h"
#include "optimizer/ir/loops.h"
#include "optimizer/passes/fold.h"
#include "optimizer/passes/memory.h"
#include "optimizer/passes/nonnull.h"

enum {
    MOST_BOUND_PARTS = 16
};

typedef struct Hoister {
    PassContext *context;
    IrLoop *loop;
    const NonNull *nonnull;
    uint32_t number;  /* Of the loop, which keys the tables. */
    Table written;    /* Places. */
    Table flags;      /* Values that decide an exit which does not count. */
    bool flags_merge; /* One is a phi, so the loop's other branches decide the exit too. */
    bool flags_load;  /* One reads what the loop writes, so its branches and stores do. */
    bool may_move_reads;
    IrValue *position; /* Where values go; NULL until the first does. */
} Hoister;

static bool is_invariant(const IrLoop *loop, const IrValue *value)
{
    return (value->op == IR_CONST && !(value->flags & IR_PINNED)) ||
           !ir_loop_contains(loop, value->block);
}

static bool runs_every_turn(const IrLoop *loop, const IrBlock *block)
{
    for (uint32_t i = 0; i < loop->header->preds.count; i++) {
        const IrBlock *pred = loop->header->preds.items[i].block;
        if (ir_loop_contains(loop, pred) && !ir_dominates(loop->dominators, block, pred))
            return false;
    }
    return true;
}

/* Only an odd step is sure to meet the bound. */
static bool is_step_of(const IrValue *value, const IrValue *phi, bool must_meet)
{
    return (value->op == IR_ADD || value->op == IR_SUB) && ir_arg(value, 0) == phi &&
           ir_arg(value, 1)->op == IR_CONST && ir_arg(value, 1)->bits != 0 &&
           (!must_meet || ir_arg(value, 1)->bits % 2 != 0);
}

/* Whether `value` is an int that every turn steps, before or after the step. */
static bool is_counter(const IrLoop *loop, const IrValue *value, bool must_meet)
{
    const IrValue *phi = value->op == IR_ADD || value->op == IR_SUB ? ir_arg(value, 0) : value;
    if (phi->op != IR_PHI || phi->block != loop->header || phi->type != IR_INT)
        return false;
    for (uint32_t i = 0; i < phi->args.count; i++)
        if (ir_loop_contains(loop, loop->header->preds.items[i].block) &&
            !is_step_of(ir_arg(phi, i), phi, must_meet))
            return false;
    return true;
}

static bool reads_written(const Hoister *hoister, const IrValue *value)
{
    const void *place = memory_access(hoister->context, value).place;
    return place != NULL && table_get(&hoister->written, TABLE_KEY(place, hoister->number)) != NULL;
}

/* Whether no branch or store of the loop has a say in `value`. */
static bool is_bound(const Hoister *hoister, const IrValue *value)
{
    const IrLoop *loop = hoister->loop;
    const IrValue *parts[MOST_BOUND_PARTS] = {value};
    for (uint32_t next = 0, count = 1; next < count; next++) {
        const IrValue *part = parts[next];
        if (is_invariant(loop, part) || is_counter(loop, part, false))
            continue;
        if (part->op == IR_PHI || reads_written(hoister, part) ||
            count + part->args.count > MOST_BOUND_PARTS)
            return false;
        for (uint32_t i = 0; i < part->args.count; i++)
            parts[count++] = ir_arg(part, i);
    }
    return true;
}

static bool counts(const Hoister *hoister, const IrValue *test)
{
    bool must_meet = test->detail == IR_EQ || test->detail == IR_NE;
    for (uint32_t side = 0; test->op == IR_IF && side < 2; side++)
        if (is_counter(hoister->loop, ir_arg(test, side), must_meet) &&
            is_bound(hoister, ir_arg(test, 1 - side)))
            return true;
    return false;
}

/* Marks `flag`, and all that the loop computes it from. */
static void mark_flags(Hoister *hoister, IrValue *flag)
{
    Arena *arena = hoister->context->scratch;
    ValueList pending = {0};
    VEC_PUSH(arena, pending, flag);
    while (pending.count > 0) {
        const IrValue *value = pending.items[--pending.count];
        TableKey key = TABLE_KEY(value, hoister->number);
        if (!ir_loop_contains(hoister->loop, value->block) ||
            table_get(&hoister->flags, key) != NULL)
            continue;
        table_put(arena, &hoister->flags, key, flag);
        hoister->flags_merge |= value->op == IR_PHI && !is_counter(hoister->loop, value, false);
        hoister->flags_load |= reads_written(hoister, value);
        for (uint32_t i = 0; i < value->args.count; i++)
            VEC_PUSH(arena, pending, ir_arg(value, i));
    }
}

static bool may_leave(const IrLoop *loop, const IrBlock *block)
{
    for (uint32_t i = 0; i < block->target_count; i++)
        if (!ir_loop_contains(loop, block->succs.items[i].block))
            return true;
    return false;
}

/* Returns false if the loop has a barrier, so that anything may change. */
static bool find_writes(Hoister *hoister, ValueList *writes)
{
    Arena *arena = hoister->context->scratch;
    for (uint32_t i = 0; i < hoister->loop->count; i++) {
        IR_EACH_VALUE (value, hoister->loop->blocks[i]) {
            MemoryAccess access = memory_access(hoister->context, value);
            if (access.is_barrier)
                return false;
            if (!access.writes)
                continue;
            table_put(arena, &hoister->written, TABLE_KEY(access.place, hoister->number), value);
            VEC_PUSH(arena, *writes, value);
        }
    }
    return true;
}

/* The memory model would let a read leave any loop. But programs do wait for a plain field, and
 * in the interpreter that works. So the loop must end by counting, and a flag stays. */
static void study_loop(Hoister *hoister)
{
    const IrLoop *loop = hoister->loop;
    ValueList writes = {0};
    hoister->may_move_reads = hoister->flags_merge = hoister->flags_load = false;
    if (!find_writes(hoister, &writes))
        return;
    for (uint32_t i = 0; i < loop->count; i++) {
        const IrBlock *block = loop->blocks[i];
        if (!may_leave(loop, block))
            continue;
        if (counts(hoister, block->last))
            hoister->may_move_reads |= runs_every_turn(loop, block);
        else
            mark_flags(hoister, block->last);
    }
    for (uint32_t i = 0; i < loop->count && (hoister->flags_merge || hoister->flags_load); i++)
        if (!may_leave(loop, loop->blocks[i]))
            mark_flags(hoister, loop->blocks[i]->last);
    for (uint32_t i = 0; i < writes.count && hoister->flags_load; i++)
        mark_flags(hoister, ir_arg(writes.items[i], writes.items[i]->args.count - 1));
}

static bool is_steady(const Hoister *hoister, const IrValue *read)
{
    if (read->op == IR_ARRAY_LENGTH)
        return true;
    if (read->op != IR_GET_FIELD || !hoister->may_move_reads)
        return false;
    return read->constant->descriptor[0] != 'Z' && !reads_written(hoister, read) &&
           table_get(&hoister->flags, TABLE_KEY(read, hoister->number)) == NULL &&
           pass_surely_links(hoister->context, read);
}

/* Under a lock, whatever counts as throwing needs its handler. */
static bool may_move(const Hoister *hoister, IrValue *value, bool comes_first)
{
    for (uint32_t i = 0; i < value->args.count; i++)
        if (!is_invariant(hoister->loop, ir_arg(value, i)))
            return false;
    if (ir_effects(value) == 0)
        return fold_is_arithmetic(value);
    if (hoister->context->function->has_monitors)
        return false;
    bool is_covered = ir_has_handlers(value->block);
    if (value->flags & IR_GUARD)
        return !is_covered;
    return is_steady(hoister, value) &&
           ((comes_first && !is_covered) ||
            nonnull_at_end(hoister->nonnull, ir_arg(value, 0), hoister->loop->entry.block));
}

static void move(Hoister *hoister, IrValue *value)
{
    IrFunction *function = hoister->context->function;
    if (hoister->position == NULL)
        hoister->position = pass_edge_end(function, hoister->loop->entry);
    for (uint32_t i = 0; i < value->args.count; i++) {
        if (!ir_loop_contains(hoister->loop, ir_arg(value, i)->block))
            continue;
        value->args.items[i] = ir_clone_value(function, ir_arg(value, i));
        ir_insert_before(hoister->position, ir_arg(value, i));
    }
    if (value->flags & IR_HELD) /* The input did not hold it unless the loop got that far. */
        value->flags |= IR_RELEASED;
    ir_remove(value);
    ir_insert_before(hoister->position, value);
}

/* Only a guard is worth moving out of a branch, which may never run. */
static bool hoist_loop(Hoister *hoister)
{
    const IrLoop *loop = hoister->loop;
    hoister->number++;
    hoister->position = NULL;
    study_loop(hoister);
    for (uint32_t i = 0; i < loop->count; i++) {
        IrBlock *block = loop->blocks[i];
        bool always_runs = runs_every_turn(loop, block);
        bool comes_first = block == loop->header;
        IR_EACH_VALUE (value, block) {
            if ((always_runs || (value->flags & IR_GUARD)) && may_move(hoister, value, comes_first))
                move(hoister, value);
            else
                comes_first &= ir_effects(value) == 0;
        }
    }
    return hoister->position != NULL;
}

PassResult pass_hoist(PassContext *context)
{
    const IrDominators *dominators = pass_dominators(context);
    Hoister hoister = {.context = context,
                       .loop = ir_loop_create(context->scratch, context->function, dominators),
                       .nonnull = nonnull_study(context)};
    bool changed = false;
    for (uint32_t i = dominators->order.count; i-- > 0;) /* Inner loops first. */
        if (ir_loop_find(hoister.loop, dominators->order.blocks[i]))
            changed |= hoist_loop(&hoister);
    return changed ? PASS_IMPROVED : PASS_UNCHANGED;
}
