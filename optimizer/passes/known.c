#include "optimizer/passes/known.h"

#include "optimizer/ir/types.h"
#include "optimizer/program/hierarchy.h"

enum {
    MAX_SOURCES = 24
};

/* The verifier lets any object pass for an interface. A version may drop `final`. */
static KnownClass stated_class(const Program *program, const IrFunction *function,
                               const IrValue *value)
{
    const ProgramClass *type = program_class(program, ir_stated_type(function, value));
    if (type == NULL || program_is_interface(type))
        return (KnownClass){0};
    bool is_final = (type->file->access_flags & ACC_FINAL) && type->origin != ORIGIN_LIBRARY &&
                    type->versions.count == 0;
    return (KnownClass){type, is_final || value->op == IR_NEW || (value->flags & IR_EXACT)};
}

static KnownClass either(KnownClass first, KnownClass second)
{
    if (first.type == second.type)
        return (KnownClass){first.type, first.exact && second.exact};
    if (hierarchy_is_subtype(first.type, second.type) && first.type->self_contained)
        return (KnownClass){second.type, false};
    if (hierarchy_is_subtype(second.type, first.type) && second.type->self_contained)
        return (KnownClass){first.type, false};
    return (KnownClass){0};
}

/* Strips the casts from `*value`, and returns the most that they and their operand state. */
static KnownClass narrowest(const Program *program, const IrFunction *function, IrValue **value)
{
    KnownClass best = {0};
    for (int step = 0; step < MAX_SOURCES; step++) {
        *value = ir_skip_copies(*value);
        KnownClass own = stated_class(program, function, *value);
        if (!best.exact && (best.type == NULL || hierarchy_is_subtype(own.type, best.type)))
            best = own;
        if ((*value)->op != IR_CHECK_CAST)
            break;
        *value = ir_arg(*value, 0);
    }
    return best;
}

static KnownClass merged_class(const Program *program, const IrFunction *function, IrValue *phi)
{
    IrValue *phis[MAX_SOURCES] = {phi};
    size_t count = 1;
    KnownClass merged = {0};
    for (size_t next = 0; next < count; next++) {
        if (phis[next]->args.count > MAX_SOURCES)
            return (KnownClass){0};
        for (uint32_t i = 0; i < phis[next]->args.count; i++) {
            IrValue *source = ir_arg(phis[next], i);
            KnownClass own = narrowest(program, function, &source);
            size_t seen = 0;
            while (seen < count && phis[seen] != source)
                seen++;
            if (seen < count || (source->op == IR_CONST && source->name == NULL))
                continue;
            if (own.type == NULL && source->op == IR_PHI && count < MAX_SOURCES) {
                phis[count++] = source;
                continue;
            }
            merged = merged.type == NULL ? own : either(merged, own);
            if (merged.type == NULL)
                return merged;
        }
    }
    return merged;
}

KnownClass known_class(const Program *program, const IrFunction *function, IrValue *value)
{
    KnownClass stated = narrowest(program, function, &value);
    if (stated.exact || value->op != IR_PHI)
        return stated;
    KnownClass merged = merged_class(program, function, value);
    return stated.type == NULL || hierarchy_is_subtype(merged.type, stated.type) ? merged : stated;
}
