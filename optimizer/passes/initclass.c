/* Class initializations that have already happened, or that the next operation performs. */
#include "optimizer/passes/facts.h"

/* The class that `value` initializes (JVMS 5.5), or NULL. */
static const ProgramClass *initialized_by(const Program *program, const IrValue *value)
{
    if (value->op == IR_NEW)
        return (value->flags & IR_VANISHING) ? NULL : program_class(program, value->name);
    if (value->op != IR_GET_STATIC && value->op != IR_PUT_STATIC && value->op != IR_INIT_CLASS &&
        value->op != IR_INVOKE_STATIC)
        return NULL;
    const ClassMember *member = pass_linked_member(program, value);
    return member != NULL ? program_owner(program, member) : NULL;
}

static bool is_redundant(const FactWalk *walk, const IrValue *value)
{
    const Program *program = walk->context->program;
    const ProgramClass *type = initialized_by(program, value);
    if (type == NULL)
        return false;
    if (facts_find(walk, TABLE_KEY(type, 0), walk->block) != NULL ||
        !pass_may_initialize(walk->context, type))
        return true;
    int budget = PASS_LOOKAHEAD;
    IrValue *next = pass_next_effect(value, &budget);
    return next != NULL && initialized_by(program, next) == type &&
           pass_same_handlers(value->block, next->block) && pass_hand_over_line(value, next);
}

static void visit(FactWalk *walk, IrValue *value)
{
    if (value->op == IR_INIT_CLASS && is_redundant(walk, value)) {
        ir_remove(value);
        *(PassResult *)walk->data = PASS_IMPROVED;
    }
}

static void learn(FactWalk *walk, IrValue *value, uint32_t successor)
{
    (void)successor;
    const ProgramClass *type = initialized_by(walk->context->program, value);
    if (type != NULL)
        facts_add(walk, TABLE_KEY(type, 0), value);
}

PassResult pass_initclass(PassContext *context)
{
    PassResult result = PASS_UNCHANGED;
    facts_walk(&(FactWalk){.context = context, .data = &result, .visit = visit, .learn = learn});
    return result;
}
