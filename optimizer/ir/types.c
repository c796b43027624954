#include "optimizer/ir/types.h"

#include "optimizer/classfile/descriptor.h"
#include "optimizer/ir/cfg.h"
#include "optimizer/program/hierarchy.h"

typedef struct Inference {
    const IrFunction *function;
    const Program *program;
    Symbol *types;
    bool *disputed; /* By value id: the inputs of a phi or a catch have disagreed. */
    Error *err;
} Inference;

static Symbol parameter_type(const IrFunction *function, int64_t position)
{
    if (!function->is_static && position-- == 0)
        return function->class_name;
    const char *type = function->descriptor + 1;
    for (; position > 0; position--)
        type = descriptor_skip(type);
    return descriptor_class(type);
}

static Symbol loaded_type(const Constant *constant)
{
    switch (constant->tag) {
    case CONSTANT_CLASS:
        return symbol_of("java/lang/Class");
    case CONSTANT_METHOD_TYPE:
        return symbol_of("java/lang/invoke/MethodType");
    case CONSTANT_METHOD_HANDLE:
        return symbol_of("java/lang/invoke/MethodHandle");
    default:
        return descriptor_class(constant->descriptor);
    }
}

Symbol ir_stated_type(const IrFunction *function, const IrValue *value)
{
    switch (value->op) {
    case IR_PARAM:
        return parameter_type(function, value->bits);
    case IR_CONST:
        return value->name != NULL ? symbol_of("java/lang/String") : NULL;
    case IR_LDC:
        return loaded_type(value->constant);
    case IR_NEW:
    case IR_NEW_ARRAY:
    case IR_CHECK_CAST:
        return value->name;
    case IR_GET_FIELD:
    case IR_GET_STATIC:
        return descriptor_class(value->constant->descriptor);
    default:
        if (ir_is_call(value) || value->op == IR_INVOKE_DYNAMIC)
            return descriptor_class(descriptor_result(value->constant->descriptor));
        return NULL;
    }
}

static Symbol merged_input(const Inference *inference, const IrValue *value, uint32_t index)
{
    if (value->op == IR_PHI)
        return inference->types[ir_arg(value, index)->id];
    IrEdge from = value->block->preds.items[index];
    Symbol caught = from.block->succs.items[from.index].catch_type;
    return caught != NULL ? caught : symbol_of("java/lang/Throwable");
}

static bool merge_inputs(Inference *inference, const IrValue *value, Symbol *out)
{
    Symbol type = inference->disputed[value->id] ? inference->types[value->id] : NULL;
    for (uint32_t i = 0; i < value->block->preds.count; i++) {
        Symbol input = merged_input(inference, value, i);
        if (input == NULL || input == type)
            continue;
        if (type == NULL) {
            type = input;
            continue;
        }
        inference->disputed[value->id] = true;
        Symbol merged =
            value->name != NULL ? value->name : hierarchy_merge(inference->program, type, input);
        if (merged == NULL)
            return error_set(inference->err, "merging %s and %s needs a missing class", type,
                             input);
        type = merged;
    }
    *out = type;
    return true;
}

static bool derive_type(Inference *inference, const IrValue *value, Symbol *out)
{
    if (value->op == IR_PHI || value->op == IR_CATCH)
        return merge_inputs(inference, value, out);
    Symbol source = inference->types[ir_arg(value, 0)->id];
    if (value->op == IR_COPY || source == NULL) {
        *out = source;
        return true;
    }
    *out = source[0] == '[' ? descriptor_class(source + 1) : NULL;
    return *out != NULL || error_set(inference->err, "%s is no array of references", source);
}

Symbol *ir_infer_types(Arena *arena, IrFunction *function, const Program *program, Error *err)
{
    Inference inference = {
        .function = function,
        .program = program,
        .types = ARENA_ARRAY(arena, Symbol, function->value_limit),
        .disputed = ARENA_ARRAY(arena, bool, function->value_limit),
        .err = err,
    };
    VEC(IrValue *) derived = {0};
    IrOrder order = ir_order(arena, function);
    for (uint32_t i = 0; i < order.count; i++) {
        IR_EACH_VALUE (value, order.blocks[i]) {
            if (value->type != IR_REF)
                continue;
            if (value->op == IR_PHI || value->op == IR_CATCH || value->op == IR_COPY ||
                value->op == IR_ARRAY_LOAD)
                VEC_PUSH(arena, derived, value);
            else
                inference.types[value->id] = ir_stated_type(function, value);
        }
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = 0; i < derived.count; i++) {
            Symbol type = NULL;
            if (!derive_type(&inference, derived.items[i], &type))
                return NULL;
            changed |= type != inference.types[derived.items[i]->id];
            inference.types[derived.items[i]->id] = type;
        }
    }
    for (uint32_t i = 0; i < derived.count; i++) {
        IrValue *value = derived.items[i];
        if (ir_ops[value->op].payload == IR_PAYLOAD_BOUND && inference.types[value->id] != NULL)
            value->name = inference.types[value->id];
    }
    return inference.types;
}
