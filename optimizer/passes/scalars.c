/* Scalar replacement: an object that never leaves the method becomes a value for each of its
 * fields, and its locks go. */
#include "optimizer/classfile/descriptor.h"
#include "optimizer/ir/cleanup.h"
#include "optimizer/ir/monitors.h"
#include "optimizer/ir/narrowing.h"
#include "optimizer/ir/variable.h"
#include "optimizer/passes/confined.h"
#include "optimizer/passes/pass.h"

typedef VEC(IrVariable *) Fields;

typedef struct Read {
    IrValue *value;
    IrVariable *field;
} Read;

typedef struct Scalars {
    PassContext *context;
    Fields **objects; /* By value id, below `limit`; NULL unless it is replaced. */
    uint32_t limit;
    Table fields; /* By object and field. */
    VEC(Read) from_other_blocks;
} Scalars;

static bool is_confined(const Program *program, const IrUse *uses)
{
    for (const IrUse *use = uses; use != NULL; use = use->next)
        if (!confined_use(program, use))
            return false;
    return true;
}

static IrVariable *field_of(Scalars *scalars, const IrValue *access)
{
    const PassContext *context = scalars->context;
    const ClassMember *member = pass_linked_member(context->program, access);
    TableKey key = TABLE_KEY(ir_arg(access, 0), member);
    IrVariable *field = table_get(&scalars->fields, key);
    if (field != NULL)
        return field;
    field = ARENA_NEW(context->scratch, IrVariable);
    *field = (IrVariable){.arena = context->scratch,
                          .function = context->function,
                          .type = ir_type_of(member->descriptor[0]),
                          .bound = descriptor_class(member->descriptor)};
    table_put(context->scratch, &scalars->fields, key, field);
    VEC_PUSH(context->scratch, *scalars->objects[ir_arg(access, 0)->id], field);
    return field;
}

/* Settles the control flow. Nothing that is done to the object can throw, and it equals no other.
 */
static void detach(Scalars *scalars, IrValue *object, const IrUse *uses)
{
    ir_drop_handlers(object->block);
    for (const IrUse *use = uses; use != NULL; use = use->next) {
        IrValue *user = use->user;
        if (user->op == IR_IF) {
            bool is_same = ir_arg(user, 0) == ir_arg(user, 1);
            pass_keep_target(user->block, is_same == (user->detail == IR_EQ) ? 0 : 1);
        } else if (user->op != IR_GOTO) { /* Which an `if` has become that was met before. */
            ir_drop_handlers(user->block);
        }
        if (user->op == IR_GET_FIELD || user->op == IR_PUT_FIELD)
            field_of(scalars, user);
    }
}

static Fields *fields_if_replaced(const Scalars *scalars, const IrValue *object)
{
    return object->id < scalars->limit ? scalars->objects[object->id] : NULL;
}

static void replace(Scalars *scalars, IrValue *value)
{
    IrFunction *function = scalars->context->function;
    const Fields *fields = fields_if_replaced(scalars, value);
    for (uint32_t i = 0; fields != NULL && i < fields->count; i++)
        ir_variable_assign(fields->items[i], value->block,
                           ir_insert_constant(function, value, fields->items[i]->type, 0));
    if (fields == NULL &&
        (value->args.count == 0 || fields_if_replaced(scalars, ir_arg(value, 0)) == NULL))
        return;
    if (value->op == IR_GET_FIELD) {
        IrVariable *field = field_of(scalars, value);
        IrValue *content = ir_variable_assigned(field, value->block);
        if (content != NULL)
            ir_make_copy(function, value, content);
        else
            VEC_PUSH(scalars->context->scratch, scalars->from_other_blocks, (Read){value, field});
        return;
    }
    if (value->op == IR_PUT_FIELD)
        ir_variable_assign(
            field_of(scalars, value), value->block,
            ir_narrow(function, value, ir_arg(value, 1), value->constant->descriptor[0]));
    ir_remove(value);
}

PassResult pass_scalars(PassContext *context)
{
    IrFunction *function = context->function;
    ValueList objects = pass_collect(context, IR_NEW);
    const IrUse **uses = NULL;
    ValueList confined = {0};
    for (uint32_t i = 0; i < objects.count; i++) {
        if (!confined_is_candidate(objects.items[i]))
            continue;
        uses = uses != NULL ? uses : ir_uses(context->scratch, function);
        if (is_confined(context->program, uses[objects.items[i]->id]))
            VEC_PUSH(context->scratch, confined, objects.items[i]);
    }
    /* A lock that is not paired throws, which removing it would hide. */
    if (confined.count == 0 || !ir_monitors_are_paired(function))
        return PASS_UNCHANGED;
    Scalars scalars = {.context = context,
                       .objects = ARENA_ARRAY(context->scratch, Fields *, function->value_limit),
                       .limit = function->value_limit};
    for (uint32_t i = 0; i < confined.count; i++) {
        IrValue *object = confined.items[i];
        scalars.objects[object->id] = ARENA_NEW(context->scratch, Fields);
        detach(&scalars, object, uses[object->id]);
    }
    ir_remove_unreachable(function);
    IR_EACH_BLOCK (block, function)
        IR_EACH_VALUE (value, block)
            replace(&scalars, value);
    for (uint32_t i = 0; i < scalars.from_other_blocks.count; i++) {
        Read read = scalars.from_other_blocks.items[i];
        ir_make_copy(function, read.value, ir_variable_on_entry(read.field, read.value->block));
    }
    return PASS_IMPROVED;
}
