#include "callsite-attrs/binding.h"

#include "optimizer/classfile/opcodes.h"
#include "optimizer/program/hierarchy.h"
#include "optimizer/program/resolve.h"

/* A library's class, or one with versions, may declare the method itself at run time, and so cut
 * off a target that the input's classes inherit through it. So may a newer JDK's. */
static bool is_stable(const Program *program, const ProgramClass *start, const ClassMember *target)
{
    const ProgramClass *owner = program_owner(program, target);
    if (owner == NULL || owner->origin != ORIGIN_INPUT)
        return true;
    if (program_is_interface(owner) && hierarchy_may_gain_methods(start))
        return false;
    for (const ProgramClass *type = start; type != NULL && type != owner; type = type->super)
        if (type->frozen || type->origin == ORIGIN_LIBRARY)
            return false;
    return true;
}

static void bind(const Program *program, CallSite *site, Binding binding, const ProgramClass *start,
                 const ClassMember *target)
{
    if (target == NULL) {
        site->binding = BINDING_UNRESOLVED;
    } else if (is_stable(program, start, target)) {
        site->binding = binding;
        site->target = target;
    }
}

void binding_find(const SiteTable *table, CallSite *site, Symbol exact)
{
    const Program *program = table->program;
    const ClassMember *resolved = resolve_member(program, site->reference);
    site->resolved = resolved;
    site->target = NULL;
    site->binding = BINDING_UNRESOLVED;
    bool is_static = site->opcode == OP_INVOKESTATIC;
    if (resolved == NULL || is_static != ((resolved->access_flags & ACC_STATIC) != 0))
        return;
    site->binding = BINDING_VIRTUAL;
    const ProgramClass *named = program_class(program, site->reference->text);
    const ProgramClass *receiver = exact != NULL ? program_class(program, exact) : NULL;
    if (site->opcode == OP_INVOKESPECIAL) {
        const ProgramClass *caller = program_owner(program, site->caller);
        bind(program, site, BINDING_DIRECT, named,
             resolve_special(program, caller, site->reference));
    } else if (is_static || (resolved->access_flags & (ACC_PRIVATE | ACC_FINAL))) {
        bind(program, site, BINDING_DIRECT, named, resolved);
    } else if (named != NULL && (named->file->access_flags & ACC_FINAL)) {
        bind(program, site, BINDING_DIRECT, named, resolve_select(program, named, resolved));
    } else if (named != NULL && receiver != NULL && hierarchy_is_subtype(receiver, named)) {
        bind(program, site, BINDING_EXACT, receiver, resolve_select(program, receiver, resolved));
    } else if (table->whole_program) {
        site->target = world_sole_target(table->world, named, resolved);
        site->binding = site->target != NULL ? BINDING_HIERARCHY : BINDING_VIRTUAL;
    }
    site->likely = site->target;
}

const ClassMember *binding_for_class(const SiteTable *table, const CallSite *site,
                                     const ProgramClass *type, bool exact)
{
    const Program *program = table->program;
    if (type == NULL || type->origin != ORIGIN_INPUT || !type->self_contained || type->frozen ||
        site->opcode == OP_INVOKESPECIAL || site->opcode == OP_INVOKESTATIC ||
        !hierarchy_is_subtype(type, program_class(program, site->reference->text)))
        return NULL;
    const ClassMember *target = resolve_select(program, type, site->resolved);
    bool is_settled = exact || (type->file->access_flags & ACC_FINAL) ||
                      (target != NULL && (target->access_flags & ACC_FINAL));
    if (!is_settled)
        target =
            table->whole_program ? world_sole_target(table->world, type, site->resolved) : NULL;
    return target != NULL && program_owner(program, target)->origin == ORIGIN_INPUT &&
                   is_stable(program, type, target)
               ? target
               : NULL;
}
