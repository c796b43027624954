/* Null checks and null tests that cannot fail, and checks that a dereference is about to repeat. */
#include "optimizer/passes/nonnull.h"

static bool has_null_questions(const PassContext *context)
{
    IR_EACH_BLOCK (block, context->function)
        if (nonnull_tested(block->last) != NULL)
            return true;
    return pass_collect(context, IR_NULL_CHECK).count > 0;
}

static bool remove_if_safe(IrValue *value, const bool *safe)
{
    if (safe[value->id] && value->op == IR_NULL_CHECK)
        ir_remove(value);
    else if (safe[value->id] && value->op == IR_IF)
        pass_keep_target(value->block, value->detail == IR_NE ? 0 : 1);
    else
        return false;
    return true;
}

/* A linkage error would come before the NullPointerException. */
static bool fails_on_null(const Program *program, const IrValue *value)
{
    return ir_ops[value->op].payload != IR_PAYLOAD_CONSTANT ||
           pass_linked_member(program, value) != NULL;
}

/* Whether, for a null operand, the code after `check` throws the same before it does anything. */
static bool is_repeated(const Program *program, const IrValue *check)
{
    const IrValue *root = ir_skip_casts(ir_arg(check, 0));
    int budget = PASS_LOOKAHEAD;
    for (IrValue *value = pass_next_effect(check, &budget); value != NULL;
         value = pass_next_effect(value, &budget)) {
        bool on_root = value->args.count > 0 && ir_skip_casts(ir_arg(value, 0)) == root;
        if (on_root && value->op == IR_CHECK_CAST)
            continue;
        if (!pass_same_handlers(check->block, value->block))
            return false;
        if (on_root && (ir_effects(value) & IR_DEREFERENCES))
            return fails_on_null(program, value) && pass_hand_over_line(check, value);
        /* If this fails instead, it is with the same exception from the same line. */
        if (value->line != check->line ||
            (value->op != IR_NULL_CHECK && !pass_is_plain_read(program, value)))
            return false;
    }
    return false;
}

PassResult pass_nulls(PassContext *context)
{
    if (!has_null_questions(context))
        return PASS_UNCHANGED;
    const bool *safe = nonnull_study(context)->safe;
    bool changed = false;
    IR_EACH_BLOCK (block, context->function)
        IR_EACH_VALUE (value, block)
            changed |= remove_if_safe(value, safe);
    IR_EACH_BLOCK (block, context->function) {
        IR_EACH_VALUE (value, block) {
            if (value->op == IR_NULL_CHECK && is_repeated(context->program, value)) {
                ir_remove(value);
                changed = true;
            }
        }
    }
    return changed ? PASS_IMPROVED : PASS_UNCHANGED;
}
