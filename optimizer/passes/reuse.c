#include "optimizer/passes/reuse.h"

#include "optimizer/passes/fold.h"

/* In instructions. Keeping a value takes a store and a load, and a reference may need clearing. */
enum {
    COST_OF_A_LOCAL = 2,
    COST_OF_CLEARING = 1,
    COST_OF_A_SLOW_OPERATION = 3,
    MAX_COST = 100
};

Reuse reuse_start(PassContext *context)
{
    uint32_t limit = context->function->value_limit;
    return (Reuse){.context = context,
                   .source = ARENA_ARRAY(context->scratch, IrValue *, limit),
                   .insisted = ARENA_ARRAY(context->scratch, bool, limit)};
}

void reuse_insist(Reuse *reuse, const IrValue *value)
{
    reuse->insisted[value->id] = true;
}

void reuse_note(Reuse *reuse, IrValue *value, IrValue *source)
{
    reuse->source[value->id] =
        reuse->source[source->id] != NULL ? reuse->source[source->id] : source;
    VEC_PUSH(reuse->context->scratch, reuse->repeats, value);
}

IrValue *reuse_leader(Reuse *reuse, IrValue *value)
{
    value = reuse->source[value->id] != NULL ? reuse->source[value->id] : value;
    if (value->op != IR_CONST)
        return value;
    Literal literal = fold_literal(value);
    TableKey key =
        TABLE_KEY(value->type, value->type == IR_REF ? (intptr_t)literal.string : literal.bits);
    if (table_get(&reuse->constants, key) == NULL)
        table_put(reuse->context->scratch, &reuse->constants, key, value);
    return table_get(&reuse->constants, key);
}

/* By the id of a source: the instructions that its repeats take beyond one load each. */
static uint32_t *count_savings(const Reuse *reuse)
{
    uint32_t limit = reuse->context->function->value_limit;
    uint32_t *extra = ARENA_ARRAY(reuse->context->scratch, uint32_t, limit);
    uint32_t *savings = ARENA_ARRAY(reuse->context->scratch, uint32_t, limit);
    for (uint32_t i = 0; i < reuse->repeats.count; i++) {
        const IrValue *value = reuse->repeats.items[i];
        bool is_slow = value->op == IR_INSTANCE_OF || value->op == IR_DIV || value->op == IR_REM;
        uint32_t cost = is_slow ? COST_OF_A_SLOW_OPERATION : 0;
        for (uint32_t k = 0; k < value->args.count; k++)
            cost += 1 + extra[ir_arg(value, k)->id];
        extra[value->id] = cost < MAX_COST ? cost : MAX_COST;
        savings[reuse->source[value->id]->id] += extra[value->id];
    }
    return savings;
}

/* A constant or a fresh object is worth forwarding for what other passes learn from it. */
static bool is_at_hand(const IrValue *source, uint32_t uses)
{
    return uses > 1 || source->op == IR_CONST || source->op == IR_PARAM || source->op == IR_NEW;
}

bool reuse_finish(const Reuse *reuse)
{
    if (reuse->repeats.count == 0)
        return false;
    uint32_t *uses = pass_count_uses(reuse->context);
    const uint32_t *savings = count_savings(reuse);
    bool changed = false;
    for (uint32_t i = reuse->repeats.count; i-- > 0;) {
        IrValue *value = reuse->repeats.items[i];
        IrValue *source = reuse->source[value->id];
        uint32_t cost = COST_OF_A_LOCAL + (value->type == IR_REF ? COST_OF_CLEARING : 0);
        if (uses[value->id] > 0 && !reuse->insisted[value->id] && savings[source->id] < cost &&
            !is_at_hand(source, uses[source->id]))
            continue;
        for (uint32_t k = 0; k < value->args.count; k++)
            uses[ir_arg(value, k)->id]--;
        /* The input held it only on the paths through `value`. */
        if ((value->flags & IR_HELD) && !(source->flags & IR_HELD))
            value->flags |= IR_RELEASED;
        ir_make_copy(reuse->context->function, value, source);
        changed = true;
    }
    return changed;
}
