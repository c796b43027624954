#include "optimizer/ir/variable.h"

typedef VEC(IrValue *) PhiList;

void ir_variable_assign(IrVariable *variable, const IrBlock *block, IrValue *value)
{
    table_put(variable->arena, &variable->assigned, TABLE_KEY(block, 0), value);
}

IrValue *ir_variable_assigned(const IrVariable *variable, const IrBlock *block)
{
    return table_get(&variable->assigned, TABLE_KEY(block, 0));
}

/* Goes up to an assignment or a merge. A new phi is added to `unfilled`, with no arguments yet. */
static IrValue *look_up(IrVariable *variable, IrBlock *start, PhiList *unfilled)
{
    IrBlock *top = start;
    IrValue *found = table_get(&variable->entering, TABLE_KEY(top, 0));
    while (found == NULL && top->preds.count == 1) {
        IrBlock *pred = top->preds.items[0].block;
        found = ir_variable_assigned(variable, pred);
        if (found != NULL)
            break;
        top = pred;
        found = table_get(&variable->entering, TABLE_KEY(top, 0));
    }
    if (found == NULL) {
        found =
            ir_insert_operation(variable->function, top->first, IR_PHI, variable->type, NULL, NULL);
        found->name = variable->bound;
        VEC_PUSH(variable->arena, *unfilled, found);
    }
    for (IrBlock *block = start;; block = block->preds.items[0].block) {
        table_put(variable->arena, &variable->entering, TABLE_KEY(block, 0), found);
        if (block == top)
            return found;
    }
}

IrValue *ir_variable_on_entry(IrVariable *variable, IrBlock *block)
{
    PhiList unfilled = {0};
    IrValue *found = look_up(variable, block, &unfilled);
    while (unfilled.count > 0) {
        IrValue *phi = unfilled.items[--unfilled.count];
        for (uint32_t i = 0; i < phi->block->preds.count; i++) {
            IrBlock *pred = phi->block->preds.items[i].block;
            IrValue *arg = ir_variable_assigned(variable, pred);
            ir_add_arg(variable->function, phi,
                       arg != NULL ? arg : look_up(variable, pred, &unfilled));
        }
    }
    return found;
}
