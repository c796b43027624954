#include "optimizer/program/hierarchy.h"

#include "optimizer/classfile/descriptor.h"
#include "optimizer/program/loader.h"

#include <string.h>

static bool is_array(Symbol name)
{
    return name[0] == '[';
}

static const ProgramClass *ancestor_at(const ProgramClass *type, uint32_t depth)
{
    while (type->depth > depth)
        type = type->super;
    return type;
}

static bool is_object(const ProgramClass *type)
{
    return type->file->super_name == NULL && type->complete;
}

bool hierarchy_is_subtype(const ProgramClass *sub, const ProgramClass *super)
{
    if (sub == NULL || super == NULL)
        return false;
    if (sub == super || is_object(super))
        return true;
    if (!program_is_interface(super))
        return ancestor_at(sub, super->depth) == super;
    for (uint32_t i = 0; i < sub->superinterfaces.count; i++)
        if (sub->superinterfaces.items[i] == super)
            return true;
    return false;
}

bool hierarchy_is_assignable(const Program *program, Symbol from, Symbol to)
{
    while (from != to && is_array(from) && is_array(to)) {
        from = descriptor_class(from + 1);
        to = descriptor_class(to + 1);
        if (from == NULL || to == NULL)
            return false;
    }
    if (from == to || to == program->loader->object_name)
        return true;
    if (is_array(from))
        return strcmp(to, "java/lang/Cloneable") == 0 || strcmp(to, "java/io/Serializable") == 0;
    return hierarchy_is_subtype(program_class(program, from), program_class(program, to));
}

static Symbol merge_classes(const Program *program, Symbol first_name, Symbol second_name)
{
    Symbol object = program->loader->object_name;
    if (first_name == object || second_name == object || is_array(first_name) ||
        is_array(second_name))
        return object;
    const ProgramClass *first = program_class(program, first_name);
    const ProgramClass *second = program_class(program, second_name);
    if ((first != NULL && program_is_interface(first)) ||
        (second != NULL && program_is_interface(second)))
        return object;
    if (first == NULL || second == NULL)
        return NULL;
    first = ancestor_at(first, second->depth);
    second = ancestor_at(second, first->depth);
    while (first != second) {
        first = first->super;
        second = second->super;
    }
    return first == NULL ? NULL : first->file->name;
}

Symbol hierarchy_merge(const Program *program, Symbol first, Symbol second)
{
    if (first == second)
        return first;
    unsigned dimensions = 0;
    for (; is_array(first) && is_array(second); dimensions++) {
        Symbol first_element = descriptor_class(first + 1);
        Symbol second_element = descriptor_class(second + 1);
        if (first_element == NULL || second_element == NULL)
            break;
        first = first_element;
        second = second_element;
    }
    Symbol merged = merge_classes(program, first, second);
    for (; merged != NULL && dimensions > 0; dimensions--)
        merged = descriptor_array_of(merged);
    return merged;
}

bool hierarchy_loads_with(const Program *program, Symbol name, const ProgramClass *user)
{
    uint16_t version = user != NULL ? user->first_version : RELEASES_OLDEST_VERSION;
    Symbol innermost = descriptor_innermost_class(name);
    if (innermost == NULL)
        return true;
    const ProgramClass *type = program_class(program, innermost);
    return type != NULL && type->self_contained && type->first_version <= version;
}

/* Superinterfaces of the host are not taken as initialized: a superclass's initializer may call
 * into the host before their turn has come. */
static bool initializes_an_interface(const ProgramClass *type)
{
    for (uint32_t i = 0; i < type->superinterfaces.count; i++) {
        const ProgramClass *super = type->superinterfaces.items[i];
        if (super->has_defaults && super->init_runs_or_fails)
            return true;
    }
    return false;
}

/* Whether code of `type` or of a subclass can run though the initialization of `type` has failed,
 * or is still going on in another thread. */
static bool may_be_unfinished(const ProgramClass *type)
{
    for (uint32_t i = 0; i < type->superinterfaces.count; i++) {
        const ProgramClass *super = type->superinterfaces.items[i];
        if (super->has_defaults && super->init_escapes)
            return true;
    }
    while (type != NULL && !type->init_escapes)
        type = type->super;
    return type != NULL;
}

bool hierarchy_needs_initialization(const ProgramClass *target, const ProgramClass *host,
                                    bool is_static)
{
    if (target == NULL)
        return true;
    /* The call of a static method has waited for its class, unless this thread initializes it. */
    const ProgramClass *awaited = is_static ? host : NULL;
    if (program_is_interface(target))
        return target != awaited && (target->init_runs_or_fails || !target->complete);
    const ProgramClass *started = host;
    for (const ProgramClass *type = target; type != NULL && !is_object(type); type = type->super) {
        started = started == NULL ? NULL : ancestor_at(started, type->depth);
        if (type == started)
            return target != awaited && may_be_unfinished(type);
        if (type->init_runs_or_fails || !type->complete ||
            (type->file->interface_count > 0 && initializes_an_interface(type)))
            return true;
    }
    return false;
}

bool hierarchy_has_finalizer(const ProgramClass *type)
{
    Symbol name = symbol_of("finalize");
    Symbol descriptor = symbol_of("()V");
    for (; type != NULL && !is_object(type); type = type->super)
        if (type->versions.count > 0 || classfile_method(type->file, name, descriptor) != NULL)
            return true;
    return type == NULL;
}

static bool redeclares_final(const ClassFile *file, const ClassFile *super)
{
    for (uint32_t i = 0; i < super->method_count; i++) {
        const ClassMember *method = &super->methods[i];
        if ((method->access_flags & (ACC_FINAL | ACC_PRIVATE | ACC_STATIC)) == ACC_FINAL &&
            classfile_method(file, method->name, method->descriptor) != NULL)
            return true;
    }
    return false;
}

bool hierarchy_overrides_final(const ProgramClass *type)
{
    for (; type != NULL && type->origin != ORIGIN_JDK; type = type->super)
        for (const ProgramClass *super = type->super; super != NULL; super = super->super)
            if (redeclares_final(type->file, super->file))
                return true;
    return false;
}

bool hierarchy_may_gain_methods(const ProgramClass *type)
{
    while (type != NULL && type->origin != ORIGIN_JDK)
        type = type->super;
    return type != NULL && type->super != NULL;
}
