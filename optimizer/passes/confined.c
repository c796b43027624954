#include "optimizer/passes/confined.h"

#include "optimizer/ir/calls.h"
#include "optimizer/passes/nonnull.h"
#include "optimizer/program/hierarchy.h"

bool confined_is_candidate(const IrValue *value)
{
    return value->op == IR_NEW &&
           ((value->flags & IR_VANISHING) || strcmp(value->name, "java/lang/Object") == 0);
}

/* An object may be kept in a field only so that it is finalized after its holder (JLS 12.6.1). */
static bool is_guardian(const Program *program, IrValue *stored)
{
    stored = ir_skip_casts(stored);
    return stored->op == IR_NEW && hierarchy_has_finalizer(program_class(program, stored->name));
}

bool confined_use(const Program *program, const IrUse *use)
{
    const IrValue *user = use->user;
    switch (user->op) {
    case IR_PUT_FIELD:
        return use->index == 0 && pass_linked_member(program, user) != NULL &&
               !is_guardian(program, ir_arg(user, 1));
    case IR_GET_FIELD:
        return pass_linked_member(program, user) != NULL;
    case IR_MONITOR_ENTER:
    case IR_MONITOR_EXIT:
    case IR_NULL_CHECK:
    case IR_IF:
        return true;
    default:
        return ir_known_call(user) == IR_CALL_EMPTY_CONSTRUCTOR;
    }
}

bool confined_merged_use(const Program *program, const IrUse *use)
{
    const IrValue *user = use->user;
    return user->op == IR_NULL_CHECK || nonnull_tested(user) != NULL ||
           (user->op == IR_GET_FIELD && confined_use(program, use));
}
