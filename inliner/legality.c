#include "inliner/legality.h"

#include "inliner/move.h"
#include "optimizer/classfile/descriptor.h"
#include "optimizer/classfile/frames.h"
#include "optimizer/ir/monitors.h"
#include "optimizer/program/hierarchy.h"
#include "optimizer/program/resolve.h"

enum {
    FIRST_VERSION_WITH_CLASS_LITERALS = 49,
    FIRST_VERSION_WITH_STRICT_FINALS = 53,
    FIRST_VERSION_ALWAYS_STRICT = 61
};

/* A class with this minor version loads only under --enable-preview (JVMS 4.1). */
static bool brings_preview(const ProgramClass *type, const ProgramClass *host)
{
    return type->file->minor_version == UINT16_MAX && host->file->minor_version != UINT16_MAX;
}

/* What would throw IllegalAccessError must go on doing so. Whether a protected member may be used
 * depends on the receiver, which the verifier has checked. */
static bool links(const Rules *rules, const ClassMember *user, const Constant *reference,
                  const ClassMember *resolved)
{
    const ProgramClass *from = program_owner(rules->program, user);
    WideningList none = {0};
    if (resolved->access_flags & ACC_PROTECTED) {
        const ProgramClass *owner = program_owner(rules->program, resolved);
        return access_class(rules->plain_access, from, reference->text, NULL, &none) &&
               (owner->file->package == from->file->package || hierarchy_is_subtype(from, owner));
    }
    return access_member(rules->plain_access, from, reference, NULL, &none);
}

/* `name` is a class, an array or NULL. */
static bool is_hidden_from(const Program *program, const ClassMember *method, Symbol name)
{
    Symbol innermost = descriptor_innermost_class(name);
    const ProgramClass *type = innermost != NULL ? program_class(program, innermost) : NULL;
    return type != NULL && !(type->file->access_flags & ACC_PUBLIC) &&
           type->file->package != method->owner->package;
}

/* JVMS 6.5, putfield and putstatic. */
static bool writes_final_illegally(const ClassMember *method, const IrValue *value,
                                   const ClassMember *field)
{
    if ((value->op != IR_PUT_FIELD && value->op != IR_PUT_STATIC) ||
        !(field->access_flags & ACC_FINAL))
        return false;
    return field->owner != method->owner ||
           (method->owner->major_version >= FIRST_VERSION_WITH_STRICT_FINALS &&
            strcmp(method->name, value->op == IR_PUT_FIELD ? "<init>" : "<clinit>") != 0);
}

static bool oversteps(const Rules *rules, const ClassMember *method, const IrValue *value)
{
    const Program *program = rules->program;
    if (ir_ops[value->op].payload != IR_PAYLOAD_CONSTANT)
        return ir_ops[value->op].payload == IR_PAYLOAD_CLASS &&
               is_hidden_from(program, method, value->name);
    const Constant *constant = value->constant;
    if (!classfile_is_member_reference(constant))
        return constant->tag == CONSTANT_CLASS && is_hidden_from(program, method, constant->text);
    if (is_hidden_from(program, method, constant->text))
        return true;
    const ClassMember *member = resolve_member(program, constant);
    if (member == NULL || program_owner(program, member)->origin != ORIGIN_INPUT)
        return false;
    return writes_final_illegally(method, value, member) ||
           (member->owner != method->owner && !links(rules, method, constant, member));
}

bool legality_oversteps(const Rules *rules, const ClassMember *method, const IrFunction *function)
{
    IR_EACH_BLOCK (block, function) {
        IR_EACH_VALUE (value, block)
            if (oversteps(rules, method, value))
                return true;
        for (uint32_t i = block->target_count; i < block->succs.count; i++)
            if (is_hidden_from(rules->program, method, block->succs.items[i].catch_type))
                return true;
    }
    return false;
}

Refusal legality_of_target(const Rules *rules, const CallSite *call, const ClassMember *target)
{
    const ProgramClass *owner = program_owner(rules->program, target);
    if (owner->origin != ORIGIN_INPUT)
        return REFUSAL_OUTSIDE_INPUT;
    if (target->code == NULL)
        return REFUSAL_NO_CODE;
    if (owner->frozen || program_owner(rules->program, call->caller)->frozen)
        return REFUSAL_EXCLUDED;
    bool names_input = program_owner(rules->program, call->resolved)->origin == ORIGIN_INPUT;
    if (rules->opted_out[target->id] || (names_input && rules->opted_out[call->resolved->id]))
        return REFUSAL_ANNOTATED;
    if (rules->sites->methods[call->caller->id].lift_error != NULL)
        return REFUSAL_CALLER_KEPT;
    if (rules->sites->methods[target->id].lift_error != NULL)
        return REFUSAL_CALLEE_KEPT;
    if (!call->reachable)
        return REFUSAL_UNREACHABLE;
    if (target == call->caller)
        return REFUSAL_RECURSIVE;
    if (sensitivity_frame_is_observed(rules->sensitivity, target))
        return REFUSAL_STACK_INSPECTION;
    return links(rules, call->caller, call->reference, call->resolved) ? REFUSAL_NONE
                                                                       : REFUSAL_ACCESS;
}

Refusal legality_of_site(const Rules *rules, size_t site)
{
    const CallSite *call = &rules->sites->sites[site];
    if (call->binding == BINDING_UNRESOLVED)
        return REFUSAL_UNRESOLVED;
    if (call->target != NULL)
        return legality_of_target(rules, call, call->target);
    Refusal outcome = REFUSAL_VIRTUAL;
    for (uint32_t i = 0; i < call->guard_count && outcome != REFUSAL_NONE; i++) {
        Refusal refusal = legality_of_target(rules, call, call->guards[i].target);
        outcome = i == 0 || refusal == REFUSAL_NONE ? refusal : outcome;
    }
    return outcome;
}

static bool is_strict(const ClassMember *method)
{
    return (method->access_flags & ACC_STRICT) ||
           method->owner->major_version >= FIRST_VERSION_ALWAYS_STRICT;
}

/* If possible, one that needs no widening. */
const Constant *legality_initializer(const Rules *rules, const ProgramClass *host,
                                     const ProgramClass *owner)
{
    const ClassHandles *handles = &rules->handles[owner->id];
    const Constant *best = NULL;
    uint32_t least = UINT32_MAX;
    Arena scratch = {0};
    for (uint32_t i = 0; i < handles->static_fields.count && least > 0; i++) {
        const Constant *field = &handles->static_fields.items[i];
        WideningList needs = {0};
        if (move_may_mention(rules, host, field->descriptor) &&
            access_member(rules->access, host, field, &scratch, &needs) && needs.count < least) {
            best = field;
            least = needs.count;
        }
    }
    arena_destroy(&scratch);
    return best;
}

/* A copied call cannot count on the class that it came from being initialized: the passes may have
 * left that to this very call. */
static Refusal plan_initialization(const Rules *rules, const CallPlace *place, SplicePlan *plan)
{
    const Program *program = rules->program;
    const ProgramClass *host = program_owner(program, place->host);
    const ProgramClass *owner = program_owner(program, plan->body->method);
    if (!hierarchy_needs_initialization(owner, host, place->function->is_static))
        return REFUSAL_NONE;
    plan->initializer = legality_initializer(rules, host, owner);
    return plan->initializer != NULL ? REFUSAL_NONE : REFUSAL_CLASS_INIT;
}

/* Whether `type` is there wherever the host runs this call. Any other input jar may be optional. */
static bool is_at_hand(const ProgramClass *type, const ProgramClass *host,
                       const ProgramClass *named)
{
    return type->origin != ORIGIN_INPUT || type->jar_index == host->jar_index ||
           (named->origin == ORIGIN_INPUT && type->jar_index == named->jar_index) ||
           hierarchy_is_subtype(named, type);
}

/* A guard loads its class whatever the receiver is, so that must not fail. */
static Refusal check_guard(const Rules *rules, const CallPlace *place, const ProgramClass *host)
{
    const ProgramClass *guarded = place->guard->type;
    const ProgramClass *named = program_class(rules->program, place->call->constant->text);
    if ((place->guard->exact && host->file->major_version < FIRST_VERSION_WITH_CLASS_LITERALS) ||
        brings_preview(guarded, host))
        return REFUSAL_CLASS_VERSION;
    bool loads = !hierarchy_overrides_final(guarded);
    for (const ProgramClass *type = guarded; type != NULL; type = type->super)
        loads &= is_at_hand(type, host, named);
    for (uint32_t i = 0; i < guarded->superinterfaces.count; i++)
        loads &= is_at_hand(guarded->superinterfaces.items[i], host, named);
    return loads ? move_check_class(rules, host, guarded->file->name) : REFUSAL_MISSING_CLASS;
}

static Refusal plan_receiver(const Rules *rules, const CallPlace *place, SplicePlan *plan)
{
    const IrValue *call = place->call;
    const ClassFile *owner = plan->body->method->owner;
    const ProgramClass *host = program_owner(rules->program, place->host);
    if (ir_is_constructor_call(call)) { /* Only as this(...), or on an object that must vanish. */
        const IrValue *receiver = ir_skip_copies(ir_arg(call, 0));
        bool delegates = classfile_is_constructor(place->host->name) &&
                         receiver == place->function->first->first && owner == host->file;
        bool vanishes = place->is_tentative && (receiver->flags & IR_VANISHING);
        return delegates || vanishes ? REFUSAL_NONE : REFUSAL_CONSTRUCTOR;
    }
    if (place->guard != NULL) {
        plan->cast = plan->body->uses_receiver ? place->guard->type->file->name : NULL;
        return check_guard(rules, place, host);
    }
    if (call->op == IR_INVOKE_SPECIAL || !plan->body->uses_receiver ||
        (owner->access_flags & ACC_INTERFACE) ||
        hierarchy_is_assignable(rules->program, call->constant->text, owner->name))
        return REFUSAL_NONE;
    plan->cast = owner->name;
    return place->is_tentative ? REFUSAL_NONE : move_check_class(rules, host, owner->name);
}

/* HotSpot compiles no method that takes a lock twice, and taking it again would do nothing. */
static Refusal plan_lock(const Rules *rules, const CallPlace *place, SplicePlan *plan)
{
    const ClassMember *callee = plan->body->method;
    bool is_static = (callee->access_flags & ACC_STATIC) != 0;
    plan->locks = (callee->access_flags & ACC_SYNCHRONIZED) != 0;
    if (plan->locks && !is_static)
        plan->locks = !ir_holds_lock(place->function, place->call, ir_arg(place->call, 0));
    if (!plan->locks && !plan->body->function->has_monitors)
        return REFUSAL_NONE;
    if (!place->may_lock || !plan->body->monitors_paired)
        return REFUSAL_SYNCHRONIZED;
    if (!plan->locks || !is_static)
        return REFUSAL_NONE;
    if (place->host->owner->major_version < FIRST_VERSION_WITH_CLASS_LITERALS)
        return REFUSAL_CLASS_VERSION;
    plan->class_lock = &rules->handles[program_owner(rules->program, callee)->id].self;
    return move_check_class(rules, program_owner(rules->program, place->host), callee->owner->name);
}

static Refusal check_classes(const Rules *rules, const CallPlace *place, const Body *body)
{
    const ProgramClass *host = program_owner(rules->program, place->host);
    const ProgramClass *owner = program_owner(rules->program, body->method);
    /* A newer class may use newer instructions, and may be meant to load on newer JVMs only. */
    if (owner->file->major_version > host->file->major_version || brings_preview(owner, host))
        return REFUSAL_CLASS_VERSION;
    return move_check(rules, host, body->function, place->is_tentative);
}

Refusal legality_of_splice(const Rules *rules, const CallPlace *place, const Body *body,
                           SplicePlan *plan)
{
    *plan = (SplicePlan){.body = body,
                         .guard = place->guard,
                         .changes_jar = program_owner(rules->program, body->method)->jar_index !=
                                        program_owner(rules->program, place->host)->jar_index};
    if (body->rounds && is_strict(body->method) && !is_strict(place->host))
        return REFUSAL_STRICTFP;
    if (body->jumps_backwards && place->amid_construction &&
        place->host->owner->major_version < FIRST_VERSION_WITH_LOOPS_AMID_CONSTRUCTION)
        return REFUSAL_UNINITIALIZED;
    Refusal refusal = place->call->op == IR_INVOKE_STATIC ? plan_initialization(rules, place, plan)
                                                          : plan_receiver(rules, place, plan);
    if (refusal == REFUSAL_NONE)
        refusal = plan_lock(rules, place, plan);
    if (refusal == REFUSAL_NONE)
        refusal = check_classes(rules, place, body);
    return refusal;
}
