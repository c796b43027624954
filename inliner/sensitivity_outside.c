#include "inliner/sensitivity_outside.h"

#include "inliner/sensitivity_sources.h"
#include "optimizer/classfile/bytecode.h"
#include "optimizer/program/hierarchy.h"
#include "optimizer/program/resolve.h"

void outside_add_stray(Outside *outside, const ClassMember *method)
{
    MethodList *list = table_entry(outside->arena, &outside->strays,
                                   TABLE_KEY(method->name, method->descriptor), sizeof *list);
    VEC_PUSH(outside->arena, *list, method);
}

bool outside_is_stray(const Outside *outside, const ClassMember *method)
{
    const ProgramClass *type = program_class(outside->program, method->owner->name);
    return type == NULL || type->file != method->owner;
}

bool outside_may_run_stray(const Outside *outside, const Constant *reference,
                           const ClassMember *stray)
{
    if (reference->text == stray->owner->name)
        return true;
    if ((stray->access_flags & ACC_PRIVATE) != 0 || stray->name[0] == '<')
        return false;
    const ProgramClass *named = program_class(outside->program, reference->text);
    const ProgramClass *base = program_class(outside->program, stray->owner->name);
    return (stray->access_flags & ACC_STATIC) == 0 || named == NULL ||
           (base != NULL && hierarchy_is_subtype(named, base));
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than `calls_left`. */
static unsigned frames_from(Outside *outside, const ClassMember *method, unsigned calls_left)
{
    TableKey key = TABLE_KEY(method, calls_left);
    unsigned *frames = table_get(&outside->frames, key);
    if (frames != NULL)
        return *frames;
    frames = table_entry(outside->arena, &outside->frames, key, sizeof *frames);
    *frames = sensitivity_frames_inspected(outside->program, method);
    Bytecode code = bytecode_of(method);
    for (uint32_t pc = 0; calls_left > 0 && pc < code.length; pc = bytecode_next(&code, pc)) {
        const Constant *callee = bytecode_callee(&code, pc);
        if (callee == NULL)
            continue;
        unsigned below = outside_frames_observed(
            outside, callee, resolve_member(outside->program, callee), calls_left - 1);
        if (below > *frames + 1)
            *frames = below - 1;
    }
    return *frames;
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than `calls_left`. */
unsigned outside_frames_observed(Outside *outside, const Constant *reference,
                                 const ClassMember *callee, unsigned calls_left)
{
    unsigned most = 0;
    if (callee != NULL && program_owner(outside->program, callee)->origin == ORIGIN_LIBRARY)
        most = frames_from(outside, callee, calls_left);
    const MethodList *strays =
        table_get(&outside->strays, TABLE_KEY(reference->name, reference->descriptor));
    for (uint32_t i = 0; strays != NULL && i < strays->count; i++) {
        if (!outside_may_run_stray(outside, reference, strays->items[i]))
            continue;
        unsigned frames = frames_from(outside, strays->items[i], calls_left);
        most = frames > most ? frames : most;
    }
    return most;
}
