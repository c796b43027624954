#include "optimizer/passes/nonnull.h"

#include "optimizer/ir/calls.h"

IrValue *nonnull_tested(const IrValue *value)
{
    for (uint32_t i = 0; value->op == IR_IF && i < 2; i++) {
        const IrValue *other = ir_arg(value, 1 - i);
        if (other->op == IR_CONST && other->type == IR_REF && other->name == NULL)
            return ir_arg(value, i);
    }
    return NULL;
}

static bool is_never_null(const IrFunction *function, const IrValue *value)
{
    switch (value->op) {
    case IR_PARAM:
        return value->bits == 0 && !function->is_static;
    case IR_CONST:
        return value->name != NULL;
    case IR_LDC:
        return value->constant->tag != CONSTANT_DYNAMIC;
    default:
        return value->op == IR_NEW || value->op == IR_NEW_ARRAY || value->op == IR_CATCH ||
               (value->op == IR_INVOKE_STATIC && ir_known_call(value) == IR_CALL_BOX);
    }
}

static bool is_known(const FactWalk *walk, IrValue *value, const IrBlock *block)
{
    const IrValue *root = ir_skip_casts(value);
    return is_never_null(walk->context->function, root) ||
           facts_find(walk, TABLE_KEY(root, 0), block) != NULL;
}

static IrValue *dereferenced(const IrValue *value)
{
    return (ir_ops[value->op].effects & IR_DEREFERENCES) ? ir_arg(value, 0) : NULL;
}

static void visit(FactWalk *walk, IrValue *value)
{
    bool *safe = walk->data;
    IrValue *operand = value->op == IR_IF ? nonnull_tested(value) : dereferenced(value);
    safe[value->id] = operand != NULL && is_known(walk, operand, walk->block);
}

/* The reference that is not null if the `if` goes to `successor`. */
static IrValue *shown_by_branch(const IrValue *branch, uint32_t successor)
{
    if ((branch->detail ^ successor) != IR_NE)
        return NULL;
    const IrValue *left = ir_arg(branch, 0);
    const IrValue *right = ir_arg(branch, 1);
    if (left->op == IR_INSTANCE_OF && right->op == IR_CONST && right->bits == 0)
        return ir_arg(left, 0);
    return nonnull_tested(branch);
}

static bool merges_only_objects(const FactWalk *walk, const IrValue *phi)
{
    for (uint32_t i = 0; i < phi->args.count; i++)
        if (!is_known(walk, ir_arg(phi, i), phi->block->preds.items[i].block))
            return false;
    return true;
}

static void learn(FactWalk *walk, IrValue *value, uint32_t successor)
{
    IrValue *object = dereferenced(value);
    if (value->op == IR_IF)
        object = shown_by_branch(value, successor);
    else if (value->op == IR_PHI && value->type == IR_REF && merges_only_objects(walk, value))
        object = value;
    if (object != NULL && !is_never_null(walk->context->function, object))
        facts_add(walk, TABLE_KEY(ir_skip_casts(object), 0), value);
}

const NonNull *nonnull_study(PassContext *context)
{
    NonNull *study = ARENA_NEW(context->scratch, NonNull);
    study->safe = ARENA_ARRAY(context->scratch, bool, context->function->value_limit);
    study->walk =
        (FactWalk){.context = context, .data = study->safe, .visit = visit, .learn = learn};
    facts_walk(&study->walk);
    return study;
}

bool nonnull_at_end(const NonNull *study, IrValue *value, const IrBlock *block)
{
    return is_known(&study->walk, value, block);
}
