/* Block layout from the profile. Of two arms that meet again, the first ends with a goto and the
 * second does not. So a cold arm goes first. Both stay where they were in the method, since moving
 * one away would take an expression's operands off the stack. */
#include "optimizer/passes/pass.h"

/* The blocks from `first` on that it dominates. */
typedef struct Arm {
    IrBlock *first, *last;
} Arm;

static bool find_arm(const IrDominators *dominators, const IrBlock *head, IrBlock *first, Arm *arm)
{
    if (first == NULL || first->preds.count != 1 || first->preds.items[0].block != head)
        return false;
    uint32_t size = dominators->leave[first->id] - dominators->enter[first->id];
    *arm = (Arm){first, first};
    for (uint32_t count = 1; count < size; count++) {
        arm->last = arm->last->next;
        if (count == PASS_LOOKAHEAD || arm->last == NULL ||
            !ir_dominates(dominators, first, arm->last))
            return false;
    }
    return true;
}

/* Whether a rare call lies on the straight line that starts the arm. */
static bool is_cold(Arm arm)
{
    int budget = PASS_LOOKAHEAD;
    const IrValue *value = arm.first->first;
    while (value != NULL && !(value->flags & (IR_COLD | IR_FALLBACK)))
        value = pass_next_effect(value, &budget);
    return value != NULL;
}

static bool ends_at(Arm arm, const IrBlock *join)
{
    return arm.last->last->op == IR_GOTO && arm.last->succs.items[0].block == join;
}

PassResult pass_cold(PassContext *context)
{
    const IrDominators *dominators = pass_dominators(context);
    PassResult result = PASS_UNCHANGED;
    for (IrBlock *head = context->function->first; head != NULL; head = head->next) {
        Arm first;
        Arm second;
        if (head->last->op != IR_IF || !find_arm(dominators, head, head->next, &first) ||
            !find_arm(dominators, head, first.last->next, &second) ||
            !ends_at(first, second.last->next) || !is_cold(second) || is_cold(first))
            continue;
        ir_move_blocks(context->function, first.first, first.last, second.last);
        result = PASS_IMPROVED;
    }
    return result;
}
