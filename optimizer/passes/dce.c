/* Dead code: whatever no effect depends on, cycles of phis included. */
#include "optimizer/passes/nonnull.h"

typedef struct Marker {
    Arena *arena;
    bool *live; /* By value id. */
    VEC(const IrValue *) pending;
} Marker;

static void push(Marker *marker, const IrValue *value)
{
    if (!marker->live[value->id]) {
        marker->live[value->id] = true;
        VEC_PUSH(marker->arena, marker->pending, value);
    }
}

static void mark(Marker *marker, const IrValue *root)
{
    push(marker, root);
    while (marker->pending.count > 0) {
        const IrValue *value = marker->pending.items[--marker->pending.count];
        for (uint32_t i = 0; i < value->args.count; i++)
            push(marker, ir_arg(value, i));
    }
}

static bool is_read(const IrValue *value)
{
    return value->op == IR_GET_FIELD || value->op == IR_ARRAY_LENGTH;
}

/* A pinned constant only counts as throwing, so an unused one may go, as may a guard. */
static bool is_root(const IrValue *value)
{
    return value->op == IR_PARAM || value->op == IR_CATCH ||
           (value->op != IR_CONST && !(value->flags & IR_GUARD) && !is_read(value) &&
            ir_effects(value) != 0);
}

/* Reads come second, because most are used and so need no proof that they cannot throw. */
static void mark_unsafe_reads(PassContext *context, Marker *marker)
{
    const bool *safe = NULL;
    IR_EACH_BLOCK (block, context->function) {
        IR_EACH_VALUE (value, block) {
            if (marker->live[value->id] || !is_read(value))
                continue;
            if (safe == NULL)
                safe = nonnull_study(context)->safe;
            if (!safe[value->id] || !pass_is_plain_read(context->program, value))
                mark(marker, value);
        }
    }
}

PassResult pass_dce(PassContext *context)
{
    IrFunction *function = context->function;
    Marker marker = {.arena = context->scratch,
                     .live = ARENA_ARRAY(context->scratch, bool, function->value_limit)};
    IR_EACH_BLOCK (block, function)
        IR_EACH_VALUE (value, block)
            if (is_root(value))
                mark(&marker, value);
    mark_unsafe_reads(context, &marker);
    PassResult result = PASS_UNCHANGED;
    IR_EACH_BLOCK (block, function) {
        IR_EACH_VALUE (value, block) {
            if (marker.live[value->id])
                continue;
            if (result != PASS_IMPROVED)
                result = value->op == IR_CONST ? PASS_RESHAPED : PASS_IMPROVED;
            ir_remove(value);
        }
    }
    return result;
}
