/* Which values need a local, and at which points. */
#include "optimizer/ir/lower/lowering.h"

/* A block that defines a variable at `point`, or that reads it before doing so. */
typedef struct Mention {
    LowBlock *low;
    uint32_t point;
    const struct Mention *next;
} Mention;

typedef struct VariableState {
    const Mention *definitions, *reads;
    uint32_t position;   /* In Liveness.live, if it is there. */
    uint32_t live_until; /* Likewise. */
} VariableState;

typedef struct BlockState {
    uint32_t throws_at;      /* The point just after what its handlers cover, or 0. */
    const Variable *defines; /* The latest variable that was followed and is defined here. */
    uint32_t defines_at;
} BlockState;

/* Sets are lists, so that the work grows with what is live, not with blocks times variables. */
typedef struct Liveness {
    Lowering *lowering;
    VariableState *variables;
    BlockState *blocks;
    Variable **live;
    uint32_t live_count;
    VEC(const LowBlock *) pending;
    bool makes_ranges; /* Once `live_in` is known. Until then, mentions are collected. */
} Liveness;

static Variable *variable_for(Lowering *lowering, IrValue *value)
{
    Variable **variable = &lowering->variable_of[value->id];
    if (*variable == NULL) {
        *variable = ARENA_NEW(lowering->arena, Variable);
        **variable =
            (Variable){.value = value, .index = lowering->variables.count, .slot = NO_SLOT};
        VEC_PUSH(lowering->arena, lowering->variables, *variable);
    }
    return *variable;
}

static bool same_load(const Step *first, const Step *second)
{
    return first->kind == STEP_LOAD && second->kind == STEP_LOAD && first->value == second->value;
}

/* Turns `load a; load b; load a; load b` into a dup2. */
static void pair_loads(const LowBlock *low)
{
    for (Step *step = low->start->next; step != low->end; step = step->next) {
        Step *second = step->next;
        if (same_load(step->previous->previous, step) && same_load(step->previous, second) &&
            ir_type_size(step->value->type) + ir_type_size(second->value->type) == 2) {
            step->kind = STEP_DUP_PAIR;
            lower_remove_step(second);
        }
    }
}

static void create_variables(Lowering *lowering, const LowBlock *low)
{
    enum {
        MAX_COUNTED_DEPTH = 6
    };
    uint32_t depth = low->loop_depth < MAX_COUNTED_DEPTH ? low->loop_depth : MAX_COUNTED_DEPTH;
    IR_EACH_VALUE (value, low->block) {
        if (value->op == IR_PARAM || (value->op == IR_PHI && value != low->stack_phi))
            variable_for(lowering, value);
    }
    for (Step *step = low->start; step != low->end->next; step = step->next) {
        step->point = lowering->point_count++;
        if (step->kind == STEP_LOAD || step->kind == STEP_STORE)
            variable_for(lowering, step->value)->weight += 1U << depth;
    }
}

static void use(Liveness *liveness, Variable *variable, uint32_t point)
{
    VariableState *state = &liveness->variables[variable->index];
    if (state->position < liveness->live_count && liveness->live[state->position] == variable)
        return;
    state->live_until = point;
    state->position = liveness->live_count;
    liveness->live[liveness->live_count++] = variable;
}

static void mention(Liveness *liveness, const Mention **list, LowBlock *low, uint32_t point)
{
    Mention *added = ARENA_NEW(liveness->lowering->arena, Mention);
    *added = (Mention){low, point, *list};
    *list = added;
}

/* Ranges are found from the last point to the first. */
static void add_range(Liveness *liveness, Variable *variable, uint32_t first, uint32_t last)
{
    if (variable->ranges != NULL && variable->ranges->first <= last + 1) {
        variable->ranges->first = first;
        return;
    }
    Range *range = ARENA_NEW(liveness->lowering->arena, Range);
    *range = (Range){first, last, variable->ranges};
    variable->ranges = range;
    variable->range_count++;
}

static void define(Liveness *liveness, LowBlock *low, const IrValue *value, uint32_t point)
{
    Variable *variable = liveness->lowering->variable_of[value->id];
    VariableState *state = &liveness->variables[variable->index];
    use(liveness, variable, point);
    if (liveness->makes_ranges)
        add_range(liveness, variable, point, state->live_until);
    else
        mention(liveness, &state->definitions, low, point);
    Variable *last = liveness->live[--liveness->live_count];
    liveness->live[state->position] = last;
    liveness->variables[last->index].position = state->position;
}

static void use_edges(Liveness *liveness, const IrEdge *edges, uint32_t count, uint32_t point)
{
    const Lowering *lowering = liveness->lowering;
    for (uint32_t i = 0; i < count; i++) {
        const LowBlock *to = lower_block(lowering, edges[i].block);
        for (uint32_t k = 0; k < to->live_in.count; k++)
            use(liveness, to->live_in.items[k], point);
        IR_EACH_PHI (phi, to->block) {
            if (phi != to->stack_phi)
                use(liveness, lowering->variable_of[ir_arg(phi, edges[i].index)->id], point);
        }
    }
}

static void walk_block(Liveness *liveness, uint32_t index)
{
    const Lowering *lowering = liveness->lowering;
    LowBlock *low = &lowering->blocks[index];
    const IrBlock *block = low->block;
    const IrValue *thrower = ir_has_handlers(block) ? ir_last_thrower(block) : NULL;
    liveness->live_count = 0;
    use_edges(liveness, block->succs.items, block->target_count, low->end->point);
    for (const Step *step = low->end; step != low->start; step = step->previous) {
        if (step->kind == STEP_STORE) {
            define(liveness, low, step->value, step->point);
        } else if (step->kind == STEP_LOAD) {
            use(liveness, lowering->variable_of[step->value->id], step->point - 1);
        } else if (step->kind == STEP_OPERATION && step->value == thrower) {
            liveness->blocks[index].throws_at = step->point;
            use_edges(liveness, block->succs.items + block->target_count, ir_handler_count(block),
                      step->point - 1);
        }
    }
    for (const IrValue *value = block->first; value->op == IR_PHI || value->op == IR_PARAM;
         value = value->next) {
        if (value != low->stack_phi)
            define(liveness, low, value, low->start->point);
    }
    for (uint32_t i = 0; i < liveness->live_count; i++) {
        VariableState *state = &liveness->variables[liveness->live[i]->index];
        if (liveness->makes_ranges)
            add_range(liveness, liveness->live[i], low->start->point, state->live_until);
        else
            mention(liveness, &state->reads, low, low->start->point);
    }
}

static void enter_block(Liveness *liveness, LowBlock *low, Variable *variable)
{
    if (low->live_in.count > 0 && low->live_in.items[low->live_in.count - 1] == variable)
        return;
    VEC_PUSH(liveness->lowering->arena, low->live_in, variable);
    VEC_PUSH(liveness->lowering->arena, liveness->pending, low);
}

/* Makes the variable live on every path back from a read to a definition. */
static void follow(Liveness *liveness, Variable *variable)
{
    const Lowering *lowering = liveness->lowering;
    const VariableState *state = &liveness->variables[variable->index];
    for (const Mention *at = state->definitions; at != NULL; at = at->next) {
        BlockState *block = &liveness->blocks[at->low - lowering->blocks];
        if (block->defines != variable || at->point < block->defines_at)
            *block = (BlockState){block->throws_at, variable, at->point};
    }
    for (const Mention *at = state->reads; at != NULL; at = at->next)
        enter_block(liveness, at->low, variable);
    while (liveness->pending.count > 0) {
        const IrBlock *block = liveness->pending.items[--liveness->pending.count]->block;
        for (uint32_t i = 0; i < block->preds.count; i++) {
            IrEdge edge = block->preds.items[i];
            LowBlock *from = lower_block(lowering, edge.block);
            const BlockState *source = &liveness->blocks[from - lowering->blocks];
            uint32_t leaves_at =
                edge.index < edge.block->target_count ? UINT32_MAX : source->throws_at;
            if (leaves_at != 0 && (source->defines != variable || source->defines_at >= leaves_at))
                enter_block(liveness, from, variable);
        }
    }
}

static void walk_backwards(Liveness *liveness)
{
    for (uint32_t index = liveness->lowering->block_count; index-- > 0;)
        walk_block(liveness, index);
}

void lower_find_liveness(Lowering *lowering)
{
    Arena *arena = lowering->arena;
    lowering->variable_of = ARENA_ARRAY(arena, Variable *, lowering->function->value_limit);
    for (uint32_t index = 0; index < lowering->block_count; index++) {
        pair_loads(&lowering->blocks[index]);
        create_variables(lowering, &lowering->blocks[index]);
    }
    Liveness liveness = {
        .lowering = lowering,
        .variables = ARENA_ARRAY(arena, VariableState, lowering->variables.count),
        .blocks = ARENA_ARRAY(arena, BlockState, lowering->block_count),
        .live = ARENA_ARRAY(arena, Variable *, lowering->variables.count),
    };
    walk_backwards(&liveness);
    for (uint32_t i = 0; i < lowering->variables.count; i++)
        follow(&liveness, lowering->variables.items[i]);
    liveness.makes_ranges = true;
    walk_backwards(&liveness);
    /* A constructor's frames need `this` until it is initialized, and debuggers expect it. */
    const IrValue *receiver = lower_receiver(lowering);
    if (receiver != NULL)
        *lowering->variable_of[receiver->id]->ranges = (Range){0, lowering->point_count - 1, NULL};
}
