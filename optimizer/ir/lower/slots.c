/* Packing variables into slots. Those that would otherwise be copied into each other share one
 * where their lives allow, and the busiest get the first four, which have one-byte instructions. */
#include "optimizer/ir/lower/lowering.h"
#include "support/bitset.h"

#include <stdlib.h>

typedef struct Affinity {
    Variable *first, *second;
    uint32_t strength, order;
} Affinity;

typedef VEC(Affinity) Affinities;

static Variable *leader_of(Variable *variable)
{
    Variable *leader = variable;
    while (leader->leader != NULL)
        leader = leader->leader;
    while (variable != leader) {
        Variable *next = variable->leader;
        variable->leader = leader;
        variable = next;
    }
    return leader;
}

/* The bits of `range` that fall in one word of a set. */
static uint64_t range_bits(const Range *range, uint32_t word)
{
    uint64_t bits = UINT64_MAX;
    if (word == range->first / 64)
        bits &= UINT64_MAX << (range->first % 64);
    if (word == range->last / 64)
        bits &= UINT64_MAX >> (63 - range->last % 64);
    return bits;
}

static bool touches(const uint64_t *points, const Range *range)
{
    for (; range != NULL; range = range->next) {
        for (uint32_t word = range->first / 64; word <= range->last / 64; word++) {
            if (points[word] & range_bits(range, word))
                return true;
        }
    }
    return false;
}

static void add_points(uint64_t *points, const Range *range)
{
    for (; range != NULL; range = range->next) {
        for (uint32_t word = range->first / 64; word <= range->last / 64; word++)
            points[word] |= range_bits(range, word);
    }
}

static bool overlap(const Lowering *lowering, Variable *longer, const Range *others)
{
    enum {
        FEW_RANGES = 16
    };
    if (longer->points == NULL && longer->range_count > FEW_RANGES) {
        longer->points = bitset_create(lowering->arena, lowering->point_count);
        add_points(longer->points, longer->ranges);
    }
    if (longer->points != NULL)
        return touches(longer->points, others);
    for (const Range *range = longer->ranges; range != NULL; range = range->next) {
        for (const Range *other = others; other != NULL; other = other->next) {
            if (range->first <= other->last && other->first <= range->last)
                return true;
        }
    }
    return false;
}

/* Only the shorter list is walked, so that a long chain of phis takes linear time. */
static void coalesce(const Lowering *lowering, Variable *first, Variable *second)
{
    first = leader_of(first);
    second = leader_of(second);
    Variable *longer = first->range_count < second->range_count ? second : first;
    Range *others = longer == first ? second->ranges : first->ranges;
    if (first == second || overlap(lowering, longer, others))
        return;
    if (longer->points != NULL)
        add_points(longer->points, others);
    Range **end = &others;
    while (*end != NULL)
        end = &(*end)->next;
    *end = longer->ranges;
    second->leader = first;
    first->ranges = others;
    first->range_count += second->range_count;
    first->points = longer->points;
    first->weight += second->weight;
    if (second->slot != NO_SLOT) /* Parameters all overlap, so only one has a slot. */
        first->slot = second->slot;
}

static void add_affinity(Lowering *lowering, Affinities *affinities, const IrValue *first,
                         const IrValue *second, uint32_t strength)
{
    Affinity affinity = {lowering->variable_of[first->id], lowering->variable_of[second->id],
                         strength, affinities->count};
    if (affinity.first != NULL && affinity.second != NULL)
        VEC_PUSH(lowering->arena, *affinities, affinity);
}

static int by_strength(const void *left, const void *right)
{
    const Affinity *first = left;
    const Affinity *second = right;
    if (first->strength != second->strength)
        return first->strength > second->strength ? -1 : 1;
    return first->order < second->order ? -1 : 1;
}

/* A constant is as cheap to push again as to store, so it goes last. */
static void coalesce_all(Lowering *lowering)
{
    Affinities affinities = {0};
    for (uint32_t index = 0; index < lowering->variables.count; index++) {
        const IrValue *value = lowering->variables.items[index]->value;
        int32_t amount = 0;
        if (lower_is_increment(value, &amount) && !lower_is_literal(ir_arg(value, 0)))
            add_affinity(lowering, &affinities, value, ir_arg(value, 0),
                         1 + 2 * lower_block(lowering, value->block)->loop_depth);
        for (uint32_t i = 0; value->op == IR_PHI && i < value->args.count; i++) {
            const LowBlock *from = lower_block(lowering, value->block->preds.items[i].block);
            add_affinity(lowering, &affinities, value, ir_arg(value, i),
                         lower_is_literal(ir_arg(value, i)) ? 0 : 2 + 2 * from->loop_depth);
        }
    }
    if (affinities.count > 0)
        qsort(affinities.items, affinities.count, sizeof(Affinity), by_strength);
    for (uint32_t i = 0; i < affinities.count; i++)
        coalesce(lowering, affinities.items[i].first, affinities.items[i].second);
}

static bool is_free(const Lowering *lowering, uint32_t slot, const Range *ranges)
{
    return slot >= lowering->occupied.count || !touches(lowering->occupied.items[slot], ranges);
}

static void occupy(Lowering *lowering, const Variable *variable)
{
    uint32_t end = variable->slot + ir_type_size(variable->value->type);
    while (lowering->occupied.count < end)
        VEC_PUSH(lowering->arena, lowering->occupied,
                 bitset_create(lowering->arena, lowering->point_count));
    for (uint32_t slot = variable->slot; slot < end; slot++)
        add_points(lowering->occupied.items[slot], variable->ranges);
}

static int by_weight(const void *left, const void *right)
{
    const Variable *first = *(Variable *const *)left;
    const Variable *second = *(Variable *const *)right;
    uint64_t first_share = first->weight * ir_type_size(second->value->type);
    uint64_t second_share = second->weight * ir_type_size(first->value->type);
    if (first_share != second_share)
        return first_share > second_share ? -1 : 1;
    return first->index < second->index ? -1 : 1;
}

/* Removes the stores of constants that share no phi's slot. */
static void drop_unslotted(const Lowering *lowering, const LowBlock *low)
{
    for (Step *step = low->start; step != low->end; step = step->next) {
        if (step->kind == STEP_STORE && lower_slot(lowering, step->value) == NO_SLOT) {
            lower_remove_step(step->previous);
            lower_remove_step(step);
        }
    }
}

bool lower_assign_slots(Lowering *lowering)
{
    uint32_t slot = 0;
    for (const IrValue *value = lowering->function->first->first; value->op == IR_PARAM;
         value = value->next) {
        lowering->variable_of[value->id]->slot = slot;
        slot += ir_type_size(value->type);
    }
    coalesce_all(lowering);
    Variable **waiting = ARENA_ARRAY(lowering->arena, Variable *, lowering->variables.count);
    size_t count = 0;
    for (uint32_t i = 0; i < lowering->variables.count; i++) {
        Variable *variable = lowering->variables.items[i];
        if (variable->leader != NULL || lower_is_literal(variable->value))
            continue;
        if (variable->slot != NO_SLOT)
            occupy(lowering, variable);
        else
            waiting[count++] = variable;
    }
    qsort((void *)waiting, count, sizeof(Variable *), by_weight);
    for (size_t i = 0; i < count; i++) {
        Variable *variable = waiting[i];
        bool is_wide = ir_type_size(variable->value->type) == 2;
        variable->slot = 0;
        while (!is_free(lowering, variable->slot, variable->ranges) ||
               (is_wide && !is_free(lowering, variable->slot + 1, variable->ranges)))
            variable->slot++;
        occupy(lowering, variable);
    }
    for (uint32_t i = 0; i < lowering->variables.count; i++)
        lowering->variables.items[i]->slot = leader_of(lowering->variables.items[i])->slot;
    for (uint32_t index = 0; index < lowering->block_count; index++)
        drop_unslotted(lowering, &lowering->blocks[index]);
    return lowering->occupied.count <= LOWER_LIMIT ||
           error_set(lowering->err, "needs more than %d locals", LOWER_LIMIT);
}

bool lower_starts_increment(const Lowering *lowering, const Step *load, int32_t *amount)
{
    const Step *add = load->next->next;
    return load->next->kind == STEP_CONSTANT && add->kind == STEP_OPERATION &&
           lower_is_increment(add->value, amount) && add->next->kind == STEP_STORE &&
           lower_slot(lowering, add->value) == lower_slot(lowering, load->value);
}

bool lower_dup_serves_next(const Lowering *lowering, const Step *step)
{
    int32_t amount = 0;
    return step->next->kind == STEP_LOAD && step->next->value == step->value &&
           lower_slot(lowering, step->value) >= 4 &&
           !lower_starts_increment(lowering, step->next, &amount);
}
