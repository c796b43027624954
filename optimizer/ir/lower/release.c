/* The interpreter keeps alive whatever a local holds, dead or not. So a local whose object the
 * input did not hold, such as an inlined callee's, is cleared before the next call or array
 * allocation, where a collection could tell the difference. */
#include "optimizer/ir/calls.h"
#include "optimizer/ir/lower/lowering.h"
#include "optimizer/program/resolve.h"
#include "support/bitset.h"

#include <string.h>

typedef struct Release {
    Lowering *lowering;
    size_t words;
    uint64_t *stale;    /* The slots that may hold such an object. */
    uint64_t *on_entry; /* The same for each block, one set after another. */
    bool changed;
    bool inserting;
} Release;

static bool is_held(const IrValue *value)
{
    return (value->flags & (IR_HELD | IR_RELEASED)) == IR_HELD;
}

static bool reads_final(const Lowering *lowering, const IrValue *value)
{
    if (value->op != IR_GET_FIELD && value->op != IR_GET_STATIC)
        return false;
    const ClassMember *field = resolve_member(lowering->program, value->constant);
    return field != NULL && (field->access_flags & ACC_FINAL) != 0;
}

/* An object stays alive anyway if final fields lead to it from a class or a held parameter. */
static bool is_transient(const Lowering *lowering, const IrValue *value)
{
    enum {
        MAX_STEPS = 8
    };
    if (value->type != IR_REF || is_held(value))
        return false;
    for (int step = 0; step < MAX_STEPS; step++, value = ir_arg(value, 0)) {
        if (value->op != IR_CHECK_CAST && !reads_final(lowering, value))
            return value->op != IR_CONST && value->op != IR_LDC &&
                   (value->op != IR_PARAM || !is_held(value));
        if (value->op == IR_GET_STATIC)
            return false;
    }
    return true;
}

static bool may_notice_garbage(const IrValue *value)
{
    return (ir_is_call(value) && ir_known_call(value) == IR_CALL_UNKNOWN) ||
           value->op == IR_INVOKE_DYNAMIC || value->op == IR_NEW_ARRAY;
}

static void overwrite(Release *release, const IrValue *value)
{
    uint32_t slot = lower_slot(release->lowering, value);
    if (slot == NO_SLOT)
        return;
    bitset_remove(release->stale, slot + ir_type_size(value->type) - 1);
    bitset_remove(release->stale, slot);
    if (is_transient(release->lowering, value))
        bitset_add(release->stale, slot);
}

static bool holds_argument(const Lowering *lowering, uint32_t slot, const Step *call)
{
    for (uint32_t i = 0; i < call->value->args.count; i++) {
        const IrValue *arg = ir_arg(call->value, i);
        if (arg->op != IR_CONST && lower_slot(lowering, arg) == slot)
            return true;
    }
    return false;
}

static void clear_dead_slots(Release *release, Step *call)
{
    Lowering *lowering = release->lowering;
    for (size_t word = 0; word < release->words; word++) {
        for (uint64_t bits = release->stale[word]; bits != 0; bits &= bits - 1) {
            uint32_t slot = (uint32_t)(word * 64 + __builtin_ctzll(bits));
            if (bitset_has(lowering->occupied.items[slot], call->point - 1) ||
                holds_argument(lowering, slot, call))
                continue;
            bitset_remove(release->stale, slot);
            if (release->inserting)
                lower_insert_step(lowering, call, STEP_CLEAR, NULL)->depth = slot;
        }
    }
}

static void flow_to(Release *release, const IrBlock *block, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end; i++) {
        size_t index = release->lowering->block_index[block->succs.items[i].block->id];
        uint64_t *set = release->on_entry + index * release->words;
        for (size_t word = 0; word < release->words; word++) {
            release->changed |= (release->stale[word] & ~set[word]) != 0;
            set[word] |= release->stale[word];
        }
    }
}

static void walk_block(Release *release, const LowBlock *low)
{
    const IrBlock *block = low->block;
    size_t index = release->lowering->block_index[block->id];
    memcpy(release->stale, release->on_entry + index * release->words,
           sizeof(uint64_t) * release->words);
    for (const IrValue *value = block->first; value->op == IR_PHI || value->op == IR_PARAM;
         value = value->next)
        overwrite(release, value);
    const IrValue *thrower = ir_has_handlers(block) ? ir_last_thrower(block) : NULL;
    for (Step *step = low->start; step != low->end->next; step = step->next) {
        if (step->kind == STEP_STORE)
            overwrite(release, step->value);
        if (step->kind != STEP_OPERATION)
            continue;
        if (may_notice_garbage(step->value))
            clear_dead_slots(release, step);
        if (step->value == thrower)
            flow_to(release, block, block->target_count, block->succs.count);
    }
    flow_to(release, block, 0, block->target_count);
}

void lower_release_objects(Lowering *lowering)
{
    bool any = false;
    for (uint32_t i = 0; i < lowering->variables.count; i++)
        any |= is_transient(lowering, lowering->variables.items[i]->value);
    if (!any)
        return;
    size_t words = bitset_words(lowering->occupied.count);
    Release release = {
        .lowering = lowering,
        .words = words,
        .stale = ARENA_ARRAY(lowering->arena, uint64_t, words),
        .on_entry = ARENA_ARRAY(lowering->arena, uint64_t, words * lowering->block_count),
        .changed = true,
    };
    const IrOrder *order = &lowering->dominators.order;
    while (!release.inserting) {
        release.inserting = !release.changed;
        release.changed = false;
        for (uint32_t i = 0; i < order->count; i++)
            walk_block(&release, lower_block(lowering, order->blocks[i]));
    }
}
