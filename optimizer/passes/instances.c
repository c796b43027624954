/* Type tests that the operand's known class decides. */
#include "optimizer/ir/fork.h"
#include "optimizer/passes/known.h"
#include "optimizer/passes/pass.h"
#include "optimizer/program/hierarchy.h"

typedef enum Verdict {
    VERDICT_OPEN,
    VERDICT_NEVER,
    VERDICT_UNLESS_NULL
} Verdict;

/* The JDK's classes gain interfaces from release to release, and a library may be another version.
 */
static bool is_settled(const PassContext *context, const ProgramClass *type,
                       const ProgramClass *tested)
{
    const ProgramClass *host = program_class(context->program, context->function->class_name);
    return type != NULL && tested != NULL &&
           (tested->origin == ORIGIN_INPUT || !program_is_interface(tested)) &&
           hierarchy_loads_with(context->program, type->file->name, host) &&
           hierarchy_loads_with(context->program, tested->file->name, host);
}

static Verdict judge(const PassContext *context, IrValue *test)
{
    KnownClass known = known_class(context->program, context->function, ir_arg(test, 0));
    const ProgramClass *tested = program_class(context->program, test->name);
    if (!is_settled(context, known.type, tested))
        return VERDICT_OPEN;
    bool is_exact = (test->flags & IR_EXACT) != 0;
    if (is_exact ? known.exact && known.type == tested : hierarchy_is_subtype(known.type, tested))
        return VERDICT_UNLESS_NULL;
    bool may_be_below = program_is_interface(tested) || hierarchy_is_subtype(tested, known.type);
    return known.exact || !may_be_below ? VERDICT_NEVER : VERDICT_OPEN;
}

PassResult pass_instances(PassContext *context)
{
    PassResult result = PASS_UNCHANGED;
    ValueList tests = pass_collect(context, IR_INSTANCE_OF);
    for (uint32_t i = tests.count; i-- > 0;) {
        IrValue *test = tests.items[i];
        Verdict verdict = judge(context, test);
        if (verdict == VERDICT_NEVER)
            ir_make_constant(test, 0, NULL);
        else if (verdict == VERDICT_UNLESS_NULL)
            ir_fork_to_boolean(ir_fork_on_zero(context->function, test, IR_NE, ir_arg(test, 0)));
        result = verdict != VERDICT_OPEN ? PASS_IMPROVED : result;
    }
    return result;
}
