#include "optimizer/program/resolve.h"

#include "optimizer/program/hierarchy.h"
#include "optimizer/program/loader.h"

#include <string.h>

/* One search for a name and descriptor through a hierarchy. */
typedef struct Search {
    Symbol name, descriptor;
    bool doubtful; /* A missing class, or another version of one, could change the answer. */
} Search;

static bool has_flags(const ClassMember *member, uint16_t flags)
{
    return (member->access_flags & flags) != 0;
}

static const ClassMember *find_in_file(const Search *search, const ClassFile *file)
{
    if (search->descriptor[0] == '(')
        return classfile_method(file, search->name, search->descriptor);
    return classfile_field(file, search->name, search->descriptor);
}

static const ClassMember *find_declared(Search *search, const ProgramClass *type)
{
    const ClassMember *member = find_in_file(search, type->file);
    for (uint32_t i = 0; i < type->versions.count; i++) {
        const ClassFile *version = type->versions.items[i];
        const ClassMember *other = find_in_file(search, version);
        if (member != NULL)
            search->doubtful |= other == NULL || other->access_flags != member->access_flags;
        else
            search->doubtful |= other != NULL || !classfile_same_supertypes(type->file, version);
    }
    return member;
}

static const ProgramClass *superclass(Search *search, const ProgramClass *type)
{
    search->doubtful |= type->super == NULL && type->file->super_name != NULL;
    return type->super;
}

static const ClassMember *certain(const Search *search, const ClassMember *member)
{
    return search->doubtful ? NULL : member;
}

/* JVMS 5.4.3.2. `superinterfaces` is in the order of the lookup. */
static const ClassMember *find_interface_field(Search *search, const ProgramClass *type)
{
    for (uint32_t i = 0; i < type->file->interface_count; i++) {
        const ProgramClass *direct = type->interfaces[i];
        const ClassMember *field = direct == NULL ? NULL : find_declared(search, direct);
        if (field != NULL)
            return field;
        if (direct == NULL || !direct->complete) {
            search->doubtful = true;
            return NULL;
        }
        for (uint32_t j = 0; field == NULL && j < direct->superinterfaces.count; j++)
            field = find_declared(search, direct->superinterfaces.items[j]);
        if (field != NULL)
            return field;
    }
    return NULL;
}

static const ClassMember *find_field(Search *search, const ProgramClass *type)
{
    for (; type != NULL; type = superclass(search, type)) {
        const ClassMember *field = find_declared(search, type);
        if (field == NULL)
            field = find_interface_field(search, type);
        if (field != NULL)
            return field;
    }
    return NULL;
}

static const ClassMember *find_inheritable(Search *search, const ProgramClass *type)
{
    const ClassMember *method = find_declared(search, type);
    return method == NULL || has_flags(method, ACC_PRIVATE | ACC_STATIC) ? NULL : method;
}

/* The one maximally specific superinterface method that has a body (JVMS 5.4.3.3). Failing that,
 * with `or_any`, some superinterface method. */
static const ClassMember *find_default(Search *search, const ProgramClass *type, bool or_any)
{
    ClassList supers = type->superinterfaces;
    const ClassMember *any = NULL;
    const ClassMember *chosen = NULL;
    unsigned chosen_count = 0;
    search->doubtful |= !type->complete;
    for (uint32_t i = 0; i < supers.count; i++) {
        const ClassMember *method = find_inheritable(search, supers.items[i]);
        any = any != NULL ? any : method;
        bool wins = method != NULL && !has_flags(method, ACC_ABSTRACT);
        for (uint32_t j = 0; wins && j < supers.count; j++)
            wins = j == i || !hierarchy_is_subtype(supers.items[j], supers.items[i]) ||
                   find_inheritable(search, supers.items[j]) == NULL;
        if (wins) {
            chosen = method;
            chosen_count++;
        }
    }
    if (chosen_count == 1)
        return chosen;
    return or_any ? any : NULL;
}

/* JVMS 2.9.3 */
static const ClassMember *find_signature_polymorphic(const Search *search, const ClassFile *file)
{
    if (strcmp(file->name, "java/lang/invoke/MethodHandle") != 0 &&
        strcmp(file->name, "java/lang/invoke/VarHandle") != 0)
        return NULL;
    for (uint32_t i = 0; i < file->method_count; i++) {
        const ClassMember *method = &file->methods[i];
        if (method->name == search->name && has_flags(method, ACC_NATIVE) &&
            has_flags(method, ACC_VARARGS))
            return method;
    }
    return NULL;
}

/* In the type and its superclasses. An interface has only the public methods of Object. */
static const ClassMember *find_in_classes(Search *search, const ProgramClass *start)
{
    for (const ProgramClass *type = start; type != NULL; type = superclass(search, type)) {
        const ClassMember *method = find_declared(search, type);
        if (method == NULL && type->origin == ORIGIN_JDK)
            method = find_signature_polymorphic(search, type->file);
        if (method == NULL)
            continue;
        bool inherited = !program_is_interface(start) ||
                         (has_flags(method, ACC_PUBLIC) && !has_flags(method, ACC_STATIC));
        return type == start || inherited ? method : NULL;
    }
    return NULL;
}

static const ClassMember *look_up(const Program *program, const Constant *reference)
{
    Search search = {.name = reference->name, .descriptor = reference->descriptor};
    bool is_array = reference->text[0] == '[';
    const ProgramClass *type =
        program_class(program, is_array ? program->loader->object_name : reference->text);
    if (type == NULL)
        return NULL;
    const ClassMember *member = NULL;
    if (reference->tag == CONSTANT_FIELDREF) {
        member = find_field(&search, type);
    } else if (program_is_interface(type) != (reference->tag == CONSTANT_INTERFACE_METHODREF)) {
        return NULL;
    } else if (reference->name[0] == '<') {
        member = find_declared(&search, type);
    } else {
        member = find_in_classes(&search, type);
        if (member == NULL)
            member = find_default(&search, type, true);
    }
    return certain(&search, member);
}

const ClassMember *resolve_member(const Program *program, const Constant *reference)
{
    if (!classfile_is_member_reference(reference))
        return NULL;
    /* A field's descriptor is never a method's, so the two can share a cache. */
    Cache *cache = reference->tag == CONSTANT_INTERFACE_METHODREF
                       ? program->loader->interface_members
                       : program->loader->class_members;
    CacheKey key = {reference->text, reference->name, reference->descriptor};
    const void *answer = NULL;
    if (cache_get(cache, key, &answer))
        return answer;
    return cache_put(cache, key, look_up(program, reference));
}

/* The lowest method of a class that overrides `resolved` or is it (JVMS 5.4.5). One with package
 * access is overridden from outside its package only through a wider override inside it. */
static const ClassMember *find_override(Search *search, const ProgramClass *receiver,
                                        const ClassMember *resolved)
{
    const ClassMember *lowest = NULL;
    const ClassMember *lowest_in_package = NULL;
    for (const ProgramClass *type = receiver; type != NULL; type = superclass(search, type)) {
        const ClassMember *method = find_inheritable(search, type);
        if (method == NULL)
            continue;
        lowest = lowest != NULL ? lowest : method;
        if (has_flags(resolved, ACC_PUBLIC | ACC_PROTECTED))
            return lowest;
        if (type->file->package != resolved->owner->package)
            continue;
        if (has_flags(method, ACC_PUBLIC | ACC_PROTECTED))
            return lowest;
        lowest_in_package = lowest_in_package != NULL ? lowest_in_package : method;
        if (method == resolved)
            break;
    }
    return lowest_in_package;
}

static const ClassMember *runnable(const Search *search, const ClassMember *method)
{
    if (method == NULL || has_flags(method, ACC_ABSTRACT | ACC_STATIC))
        return NULL;
    return certain(search, method);
}

static const ClassMember *select_method(const Program *program, const ProgramClass *receiver,
                                        const ClassMember *resolved)
{
    Search search = {.name = resolved->name, .descriptor = resolved->descriptor};
    const ProgramClass *owner = program_owner(program, resolved);
    if (!hierarchy_is_subtype(receiver, owner) || has_flags(resolved, ACC_STATIC))
        return NULL;
    if (has_flags(resolved, ACC_PRIVATE))
        return runnable(&search, resolved);
    const ClassMember *method = find_override(&search, receiver, resolved);
    if (method == NULL)
        method = find_default(&search, receiver, false);
    else if (program_is_interface(owner) && !has_flags(method, ACC_PUBLIC))
        return NULL;
    return runnable(&search, method);
}

const ClassMember *resolve_select(const Program *program, const ProgramClass *receiver,
                                  const ClassMember *resolved)
{
    if (receiver == NULL || resolved == NULL)
        return NULL;
    CacheKey key = {.first = receiver, .second = resolved};
    const void *answer = NULL;
    if (cache_get(program->loader->selections, key, &answer))
        return answer;
    return cache_put(program->loader->selections, key, select_method(program, receiver, resolved));
}

const ClassMember *resolve_special(const Program *program, const ProgramClass *caller,
                                   const Constant *reference)
{
    const ClassMember *resolved = resolve_member(program, reference);
    const ProgramClass *start = program_class(program, reference->text);
    if (resolved == NULL || start == NULL || reference->tag == CONSTANT_FIELDREF ||
        has_flags(resolved, ACC_STATIC))
        return NULL;
    if (reference->name[0] == '<')
        return resolved;
    if (!hierarchy_is_subtype(caller, start))
        return NULL;
    /* Whichever superclass is named, the search starts at the nearest (JVMS 6.5). */
    if (start != caller && !program_is_interface(start))
        start = caller->super;
    if (start == NULL)
        return NULL;
    Search search = {.name = reference->name, .descriptor = reference->descriptor};
    const ClassMember *method = find_in_classes(&search, start);
    if (method == NULL)
        method = find_default(&search, start, false);
    return runnable(&search, method);
}
