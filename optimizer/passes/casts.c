/* Casts that the operand's type already proves, and casts that repeat an earlier one. */
#include "optimizer/classfile/descriptor.h"
#include "optimizer/ir/types.h"
#include "optimizer/passes/facts.h"
#include "optimizer/program/hierarchy.h"

typedef struct Casts {
    const Symbol *types; /* By value id; NULL if they depend on a missing class. */
    PassResult result;
} Casts;

/* The verifier lets any object pass for an interface. */
static bool is_verified(const Program *program, Symbol type)
{
    Symbol innermost = descriptor_innermost_class(type);
    if (innermost == NULL)
        return true;
    const ProgramClass *found = program_class(program, innermost);
    return found != NULL && !(found->file->access_flags & ACC_INTERFACE);
}

static bool is_proven(const PassContext *context, const IrValue *operand, Symbol from, Symbol to)
{
    const Program *program = context->program;
    if (from == NULL || (operand->op != IR_CHECK_CAST && !is_verified(program, from)))
        return false;
    if (from == to)
        return true;
    const ProgramClass *host = program_class(program, context->function->class_name);
    /* The users will see `from`. The verifier must accept it wherever it accepted `to`, which for
     * an array is not so in place of an interface, and must be able to load both to compare them.
     */
    return (from[0] != '[' || to[0] == '[') && hierarchy_loads_with(program, from, host) &&
           hierarchy_loads_with(program, to, host) && hierarchy_is_assignable(program, from, to);
}

static void visit(FactWalk *walk, IrValue *value)
{
    if (value->op != IR_CHECK_CAST)
        return;
    Casts *casts = walk->data;
    IrValue *operand = ir_skip_copies(ir_arg(value, 0));
    IrValue *source = operand;
    if (casts->types == NULL ||
        !is_proven(walk->context, operand, casts->types[operand->id], value->name))
        source = facts_find(walk, TABLE_KEY(operand, value->name), walk->block);
    if (source != NULL) {
        ir_make_copy(walk->context->function, value, source);
        casts->result = PASS_IMPROVED;
    }
}

static void learn(FactWalk *walk, IrValue *value, uint32_t successor)
{
    (void)successor;
    if (value->op == IR_CHECK_CAST)
        facts_add(walk, TABLE_KEY(ir_skip_copies(ir_arg(value, 0)), value->name), value);
}

PassResult pass_casts(PassContext *context)
{
    Error missing; /* Lowering meets the same class, and reports it. */
    Casts casts = {ir_infer_types(context->scratch, context->function, context->program, &missing),
                   PASS_UNCHANGED};
    facts_walk(&(FactWalk){.context = context, .data = &casts, .visit = visit, .learn = learn});
    return casts.result;
}
