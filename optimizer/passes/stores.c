/* Writes to a field that are overwritten before anything can read it, throw or synchronize. */
#include "optimizer/passes/memory.h"

static const IrValue *object_of(const IrValue *access)
{
    return (ir_ops[access->op].effects & IR_DEREFERENCES) ? ir_arg(access, 0) : NULL;
}

/* The field that `value` accesses, if that can fail only for a null object; else NULL. */
static const void *quiet_field(const PassContext *context, const IrValue *value)
{
    if (value->op < IR_GET_FIELD || value->op > IR_PUT_STATIC)
        return NULL;
    MemoryAccess access = memory_access(context, value);
    const ClassMember *field = access.place;
    bool may_be_illegal = access.writes && field != NULL && (field->access_flags & ACC_FINAL);
    return access.is_barrier || may_be_illegal || !pass_surely_links(context, value) ? NULL : field;
}

/* Given that the object of `store` is not null. */
static bool is_overwritten(const PassContext *context, const IrValue *store)
{
    const void *field = NULL;
    int budget = PASS_LOOKAHEAD;
    for (const IrValue *next = pass_next_effect(store, &budget); next != NULL;
         next = pass_next_effect(next, &budget)) {
        const void *other = quiet_field(context, next);
        if (other == NULL || (object_of(next) != NULL && object_of(next) != object_of(store)))
            return false;
        field = field != NULL ? field : quiet_field(context, store);
        if (other == field)
            return next->op == store->op;
    }
    return false;
}

PassResult pass_stores(PassContext *context)
{
    ValueList dead = {0};
    IR_EACH_BLOCK (block, context->function)
        IR_EACH_VALUE (value, block)
            if ((value->op == IR_PUT_FIELD || value->op == IR_PUT_STATIC) &&
                is_overwritten(context, value))
                VEC_PUSH(context->scratch, dead, value);
    for (uint32_t i = 0; i < dead.count; i++) {
        IrValue *store = dead.items[i];
        if (store->op == IR_PUT_STATIC) {
            ir_remove(store);
        } else { /* Only its null check stays. */
            store->op = IR_NULL_CHECK;
            store->args.count = 1;
            store->constant = NULL;
        }
    }
    return dead.count > 0 ? PASS_IMPROVED : PASS_UNCHANGED;
}
