#include "optimizer/passes/memory.h"

#include "optimizer/ir/calls.h"

static MemoryAccess field_access(const PassContext *context, const IrValue *value)
{
    const ClassMember *field = pass_linked_member(context->program, value);
    if (field == NULL || (field->access_flags & ACC_VOLATILE))
        return (MemoryAccess){.is_barrier = true};
    /* Another version of its class may make the field volatile, or move it. */
    const ProgramClass *owner = program_owner(context->program, field);
    if (owner->origin != ORIGIN_INPUT)
        return (MemoryAccess){.is_barrier = true};
    bool is_static = (field->access_flags & ACC_STATIC) != 0;
    return (MemoryAccess){.is_barrier = is_static && pass_may_initialize(context, owner),
                          .writes = (ir_ops[value->op].effects & IR_WRITES) != 0,
                          .place = field};
}

MemoryAccess memory_access(const PassContext *context, const IrValue *value)
{
    static const char elements[] = "IJFDABCS";
    switch (value->op) {
    case IR_GET_FIELD:
    case IR_PUT_FIELD:
    case IR_GET_STATIC:
    case IR_PUT_STATIC:
        return field_access(context, value);
    case IR_ARRAY_LOAD:
    case IR_ARRAY_STORE:
        return (MemoryAccess){.writes = value->op == IR_ARRAY_STORE,
                              .place = strchr(elements, value->detail)};
    default:
        return (MemoryAccess){
            .is_barrier = (ir_ops[value->op].effects & (IR_INITIALIZES | IR_SYNCHRONIZES)) != 0 &&
                          ir_known_call(value) == IR_CALL_UNKNOWN};
    }
}
