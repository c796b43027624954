#include "inliner/move.h"

#include "optimizer/classfile/descriptor.h"
#include "optimizer/program/hierarchy.h"
#include "optimizer/program/resolve.h"

typedef struct Move {
    const Rules *rules;
    const ProgramClass *host;
    Arena *arena;
    WideningList needs;
    bool is_tentative;
} Move;

/* Whether the host's own code named `constant`, and so linked to it as it will again. */
static bool is_native(const Move *move, const Constant *constant)
{
    return constant->index != 0 &&
           constant == classfile_constant(move->host->file, constant->index);
}

/* The verifier may load any class that code mentions, long before that code runs. */
static bool is_safe_to_mention(const Move *move, Symbol name)
{
    const Program *program = move->rules->program;
    Symbol innermost = descriptor_innermost_class(name);
    if (innermost == NULL)
        return true;
    const ProgramClass *type = program_class(program, innermost);
    if (hierarchy_loads_with(program, innermost, move->host) &&
        rules_jar_sees(move->rules, move->host, type))
        return true;
    return hierarchy_is_subtype(move->host, type);
}

static bool is_descriptor_safe(const Move *move, const char *descriptor)
{
    for (const char *type = descriptor; *type != '\0';) {
        if (*type == '(' || *type == ')' || *type == 'V') {
            type++;
            continue;
        }
        if (!is_safe_to_mention(move, descriptor_class(type)))
            return false;
        type = descriptor_skip(type);
    }
    return true;
}

static Refusal check_class(Move *move, Symbol name)
{
    if (!is_safe_to_mention(move, name))
        return REFUSAL_MISSING_CLASS;
    bool granted = access_class(move->rules->access, move->host, name, move->arena, &move->needs);
    return granted ? REFUSAL_NONE : REFUSAL_ACCESS;
}

static bool writes_final(const Move *move, const IrValue *value)
{
    if (value->op != IR_PUT_FIELD && value->op != IR_PUT_STATIC)
        return false;
    const ClassMember *field = resolve_member(move->rules->program, value->constant);
    return field != NULL && (field->access_flags & ACC_FINAL) != 0;
}

static Refusal check_member(Move *move, const IrValue *value)
{
    const Rules *rules = move->rules;
    const Constant *reference = value->constant;
    const ClassMember *member = resolve_member(rules->program, reference);
    if (!is_safe_to_mention(move, reference->text) ||
        !is_descriptor_safe(move, reference->descriptor))
        return REFUSAL_MISSING_CLASS;
    if (member == NULL)
        return REFUSAL_UNRESOLVED;
    if (writes_final(move, value))
        return REFUSAL_FINAL_WRITE;
    if (value->op == IR_INVOKE_SPECIAL && !ir_is_constructor_call(value) &&
        !(member->access_flags & ACC_PRIVATE))
        return REFUSAL_SUPER_CALL;
    if (value->site != IR_NO_SITE && sensitivity_depends_on_caller(rules->sensitivity, value->site))
        return REFUSAL_CALLER_SENSITIVE;
    bool granted = access_member(rules->access, move->host, reference, move->arena, &move->needs);
    return granted ? REFUSAL_NONE : REFUSAL_ACCESS;
}

static Refusal check_value(Move *move, const IrValue *value)
{
    switch (ir_ops[value->op].payload) {
    case IR_PAYLOAD_BOUND:
        return is_safe_to_mention(move, value->name) ? REFUSAL_NONE : REFUSAL_MISSING_CLASS;
    case IR_PAYLOAD_CLASS:
        return check_class(move, value->name);
    case IR_PAYLOAD_CONSTANT:
        if (is_native(move, value->constant))
            return REFUSAL_NONE;
        if (value->op == IR_LDC && value->constant->tag == CONSTANT_CLASS)
            return check_class(move, value->constant->text);
        if (value->op == IR_LDC || value->op == IR_INVOKE_DYNAMIC)
            return REFUSAL_DYNAMIC;
        return check_member(move, value);
    default:
        return REFUSAL_NONE;
    }
}

/* Returns the first refusal. */
static Refusal check_function(Move *move, const IrFunction *function, bool stop_early)
{
    Refusal first = REFUSAL_NONE;
    IR_EACH_BLOCK (block, function) {
        IR_EACH_VALUE (value, block) {
            Refusal refusal = check_value(move, value);
            bool can_wait = refusal == REFUSAL_ACCESS || refusal == REFUSAL_FINAL_WRITE;
            first = first != REFUSAL_NONE || (move->is_tentative && can_wait) ? first : refusal;
        }
        for (uint32_t i = block->target_count; i < block->succs.count; i++) {
            Symbol caught = block->succs.items[i].catch_type;
            Refusal refusal = caught != NULL ? check_class(move, caught) : REFUSAL_NONE;
            first = first != REFUSAL_NONE ? first : refusal;
        }
        if (stop_early && first != REFUSAL_NONE)
            break;
    }
    return first;
}

Refusal move_check(const Rules *rules, const ProgramClass *host, const IrFunction *function,
                   bool is_tentative)
{
    if (function->class_name == host->file->name)
        return REFUSAL_NONE;
    Arena scratch = {0};
    Move move = {.rules = rules, .host = host, .arena = &scratch, .is_tentative = is_tentative};
    Refusal refusal = REFUSAL_MISSING_CLASS;
    if (is_safe_to_mention(&move, function->class_name) &&
        is_descriptor_safe(&move, function->descriptor))
        refusal = check_function(&move, function, true);
    arena_destroy(&scratch);
    return refusal;
}

/* Not even the host's own final fields may be written by what is left of a constructor. */
Refusal move_check_since(const Rules *rules, const ProgramClass *host, const IrFunction *function,
                         uint32_t first)
{
    Arena scratch = {0};
    Move move = {.rules = rules, .host = host, .arena = &scratch};
    Refusal refusal = REFUSAL_NONE;
    IR_EACH_BLOCK (block, function)
        IR_EACH_VALUE (value, block)
            if (value->id >= first && refusal == REFUSAL_NONE)
                refusal =
                    writes_final(&move, value) ? REFUSAL_FINAL_WRITE : check_value(&move, value);
    arena_destroy(&scratch);
    return refusal;
}

Refusal move_check_class(const Rules *rules, const ProgramClass *host, Symbol name)
{
    Arena scratch = {0};
    Move move = {.rules = rules, .host = host, .arena = &scratch};
    Refusal refusal = check_class(&move, name);
    arena_destroy(&scratch);
    return refusal;
}

bool move_may_mention(const Rules *rules, const ProgramClass *host, const char *descriptor)
{
    return is_descriptor_safe(&(Move){.rules = rules, .host = host}, descriptor);
}

WideningList move_widenings(Arena *arena, const Rules *rules, const ProgramClass *host,
                            const IrFunction *function)
{
    Move move = {.rules = rules, .host = host, .arena = arena};
    if (rules->sites->whole_program)
        check_function(&move, function, false);
    return move.needs;
}
