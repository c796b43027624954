#include "inliner/access.h"

#include "inliner/access_limits.h"
#include "inliner/modules.h"
#include "optimizer/classfile/descriptor.h"
#include "optimizer/program/cache.h"
#include "optimizer/program/hierarchy.h"
#include "optimizer/program/resolve.h"

#include <stdlib.h>
#include <string.h>

struct Access {
    const Program *program;
    const World *world;
    bool may_widen;
    Arena arena;
    const ProgramClass **nest_hosts; /* By ProgramClass.id. */
    Modules modules;
    Cache *widenable; /* By class or member: itself if so, else NULL. */
};

/* One question, and the list that its answer adds to. */
typedef struct Query {
    const Access *access;
    const ProgramClass *from;
    Arena *arena;
    WideningList *needs;
} Query;

/* A claim to a nest holds only if the host confirms it (JVMS 5.4.4). */
static void find_nest_hosts(Access *access)
{
    const Program *program = access->program;
    access->nest_hosts =
        arena_copy(&access->arena, program->classes, program->class_count * sizeof(void *));
    for (size_t i = 0; i < program->class_count; i++) {
        const ProgramClass *host = program->classes[i];
        if (host->file->nest_host != NULL || host->versions.count > 0 || !host->complete)
            continue;
        for (uint32_t j = 0; j < host->file->nest_member_count; j++) {
            const ProgramClass *member = program_class(program, host->file->nest_members[j]);
            if (member != NULL && member->origin == ORIGIN_INPUT && member->versions.count == 0 &&
                member->file->nest_host == host->file->name &&
                member->file->package == host->file->package)
                access->nest_hosts[member->id] = host;
        }
    }
}

Access *access_create(const Program *program, const World *world, bool may_widen)
{
    Access *access = memory_resize(NULL, sizeof(Access));
    *access = (Access){
        .program = program, .world = world, .may_widen = may_widen, .widenable = cache_create()};
    if (program->class_count > 0)
        find_nest_hosts(access);
    access->modules = modules_find(&access->arena, program);
    return access;
}

void access_free(Access *access)
{
    if (access == NULL)
        return;
    cache_free(access->widenable);
    arena_destroy(&access->arena);
    free(access);
}

static bool is_widenable(const Access *access, const ProgramClass *type, const ClassMember *member)
{
    CacheKey key = {.first = type, .second = member};
    const void *answer = NULL;
    if (!cache_get(access->widenable, key, &answer)) {
        bool allowed = member == NULL ? access_may_widen_class(access->world, type)
                                      : access_may_widen_member(access->world, type, member);
        answer = cache_put(access->widenable, key, allowed ? type : NULL);
    }
    return answer != NULL;
}

static bool widen(const Query *query, Widening widening)
{
    if (!query->access->may_widen || !is_widenable(query->access, widening.type, widening.member))
        return false;
    VEC_PUSH(query->arena, *query->needs, widening);
    return true;
}

static bool share_package(const ProgramClass *first, const ProgramClass *second)
{
    return first->file->package == second->file->package;
}

static bool is_public_class(const ProgramClass *type)
{
    unsigned flags = type->file->access_flags;
    for (uint32_t i = 0; i < type->versions.count; i++)
        flags &= type->versions.items[i]->access_flags;
    return (flags & ACC_PUBLIC) != 0;
}

static bool grant_class(const Query *query, Symbol name)
{
    name = descriptor_innermost_class(name);
    if (name == NULL)
        return true;
    const ProgramClass *type = program_class(query->access->program, name);
    if (type == NULL || !modules_allow(&query->access->modules, query->from, type))
        return false;
    return share_package(type, query->from) || is_public_class(type) ||
           widen(query, (Widening){.type = type, .to_public = true});
}

bool access_class(const Access *access, const ProgramClass *from, Symbol name, Arena *arena,
                  WideningList *needs)
{
    return grant_class(&(Query){access, from, arena, needs}, name);
}

/* The verifier wants the receiver of a protected member to be of the accessing class
 * (JVMS 4.10.1.8). Only a reference to that class, or to one below it, makes that certain. */
static bool allows_protected(const Query *query, const ProgramClass *owner,
                             const ClassMember *member, Symbol named)
{
    if (named[0] == '[')
        return strcmp(member->name, "clone") == 0;
    if (program_is_interface(query->from) || !hierarchy_is_subtype(query->from, owner))
        return false;
    return (member->access_flags & ACC_STATIC) != 0 ||
           hierarchy_is_subtype(program_class(query->access->program, named), query->from);
}

/* The JVM loads the nest's host to answer this, and says no if that fails. */
static bool are_nestmates(const Access *access, const ProgramClass *owner, const ProgramClass *from)
{
    if (owner->origin != ORIGIN_INPUT || from->origin != ORIGIN_INPUT)
        return false;
    const ProgramClass *host = access->nest_hosts[owner->id];
    return host == access->nest_hosts[from->id] &&
           (owner == from || host == owner || host == from ||
            hierarchy_loads_with(access->program, host->file->name, from));
}

static bool grant_member(const Query *query, const ClassMember *member, Symbol named)
{
    uint16_t flags = member->access_flags;
    if ((flags & ACC_PUBLIC) != 0)
        return true;
    const ProgramClass *owner = program_owner(query->access->program, member);
    bool near = share_package(owner, query->from);
    if ((flags & ACC_PRIVATE) != 0 ? are_nestmates(query->access, owner, query->from) : near)
        return true;
    if ((flags & ACC_PROTECTED) != 0 && allows_protected(query, owner, member, named))
        return true;
    /* An interface's methods are either private or public. */
    bool to_public = !near || program_is_interface(owner);
    return widen(query, (Widening){.type = owner, .member = member, .to_public = to_public});
}

/* Linking a signature-polymorphic call resolves each class in its descriptor (JVMS 5.4.3.3). */
static bool grant_descriptor(const Query *query, Symbol descriptor)
{
    for (const char *type = descriptor + 1; *type != ')'; type = descriptor_skip(type))
        if (!grant_class(query, descriptor_class(type)))
            return false;
    return grant_class(query, descriptor_class(descriptor_result(descriptor)));
}

bool access_member(const Access *access, const ProgramClass *from, const Constant *reference,
                   Arena *arena, WideningList *needs)
{
    const Query query = {access, from, arena, needs};
    const ClassMember *member = resolve_member(access->program, reference);
    uint32_t count_before = needs->count;
    if (member != NULL && grant_class(&query, reference->text) &&
        grant_member(&query, member, reference->text) &&
        (member->descriptor == reference->descriptor ||
         grant_descriptor(&query, reference->descriptor)))
        return true;
    needs->count = count_before;
    return false;
}

uint16_t access_widen(uint16_t flags, const Widening *widening)
{
    const ClassMember *member = widening->member;
    if (member == NULL)
        return flags | ACC_PUBLIC;
    /* Final, so that the JVM still binds its calls without a table. */
    if (member->descriptor[0] == '(' && member->name[0] != '<' &&
        (member->access_flags & (ACC_PRIVATE | ACC_STATIC)) == ACC_PRIVATE)
        flags |= ACC_FINAL;
    if (widening->to_public)
        return (uint16_t)((flags & ~(ACC_PRIVATE | ACC_PROTECTED)) | ACC_PUBLIC);
    return (uint16_t)(flags & ~ACC_PRIVATE);
}
