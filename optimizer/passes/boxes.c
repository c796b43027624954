/* Unboxing of what was just boxed, and boxes that nothing uses. */
#include "optimizer/ir/calls.h"
#include "optimizer/ir/narrowing.h"
#include "optimizer/ir/uses.h"
#include "optimizer/passes/pass.h"

/* A generic method's result is often unboxed through Number. */
static bool unboxes(const IrValue *call, const IrValue *box)
{
    char letter = box->constant->descriptor[1];
    if (call->op != IR_INVOKE_VIRTUAL || !ir_is_narrow(ir_arg(box, 0), letter))
        return false;
    Constant own = *call->constant;
    if (strcmp(own.text, "java/lang/Number") == 0)
        own.text = box->constant->text;
    IrValue probe = {.op = IR_INVOKE_VIRTUAL, .constant = &own};
    return own.text == box->constant->text && ir_known_call(&probe) == IR_CALL_UNBOX;
}

static bool simplify(IrFunction *function, IrValue *box, const IrUse *uses)
{
    bool is_used = false;
    bool changed = false;
    for (const IrUse *use = uses; use != NULL; use = use->next) {
        bool folds = unboxes(use->user, box);
        if (folds)
            ir_make_copy(function, use->user, ir_arg(box, 0));
        changed |= folds;
        is_used |= !folds;
    }
    if (!is_used)
        ir_remove(box);
    return changed || !is_used;
}

PassResult pass_boxes(PassContext *context)
{
    ValueList calls = pass_collect(context, IR_INVOKE_STATIC);
    const IrUse **uses = NULL;
    bool changed = false;
    for (uint32_t i = 0; i < calls.count; i++) {
        IrValue *box = calls.items[i];
        if (ir_known_call(box) != IR_CALL_BOX)
            continue;
        uses = uses != NULL ? uses : ir_uses(context->scratch, context->function);
        changed |= simplify(context->function, box, uses[box->id]);
    }
    return changed ? PASS_IMPROVED : PASS_UNCHANGED;
}
