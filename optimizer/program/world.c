#include "optimizer/program/world.h"

#include "optimizer/program/hierarchy.h"
#include "optimizer/program/loader.h"
#include "optimizer/program/reflection.h"
#include "optimizer/program/resolve.h"
#include "support/pool.h"
#include "support/words.h"

#include <stdlib.h>
#include <string.h>

/* Facts about an input class. Each holds for its supertypes too. */
typedef enum WorldFact {
    FACT_OPEN = 1,
    FACT_REFLECTED = 2,
} WorldFact;

struct World {
    const Program *program;
    Arena arena;
    ClassList classes;    /* The input's, then the libraries'. */
    ClassFileList strays; /* Both's. */
    Table children;       /* A ClassList of direct subtypes, by class. */
    uint8_t *facts;       /* WorldFact bits, by ProgramClass.id. */
    Reflection *reflection;
    Cache *sole_targets;
};

static bool is_input(const ProgramClass *type)
{
    return type != NULL && type->origin == ORIGIN_INPUT;
}

static bool has_fact(const World *world, const ProgramClass *type, WorldFact fact)
{
    return (world->facts[type->id] & fact) != 0;
}

static void add_library_class(World *world, Symbol path, Table *seen)
{
    Arena *arena = &world->arena;
    if (table_get(seen, TABLE_KEY(path, 0)) != NULL)
        return;
    table_put(arena, seen, TABLE_KEY(path, 0), path);
    if (!word_starts_with(path, VERSIONS_FOLDER)) {
        const ProgramClass *type = program_class(world->program, path);
        if (type != NULL && type->origin == ORIGIN_LIBRARY)
            VEC_PUSH(arena, world->classes, type);
        return;
    }
    const ClassFile *file = libraries_parse(arena, &world->program->loader->libraries, path);
    if (file != NULL)
        VEC_PUSH(arena, world->strays, file);
}

static void gather_classes(World *world)
{
    const Program *program = world->program;
    for (size_t i = 0; i < program->class_count; i++)
        VEC_PUSH(&world->arena, world->classes, program->classes[i]);
    for (uint32_t i = 0; i < program->strays.count; i++)
        VEC_PUSH(&world->arena, world->strays, program->strays.items[i]);
    SymbolList paths = libraries_list(&world->arena, &program->loader->libraries);
    Table seen = {0};
    for (uint32_t i = 0; i < paths.count; i++)
        add_library_class(world, paths.items[i], &seen);
}

static void add_child(World *world, const ProgramClass *parent, const ProgramClass *child)
{
    if (parent == NULL || parent->origin == ORIGIN_JDK)
        return;
    ClassList *children =
        table_entry(&world->arena, &world->children, TABLE_KEY(parent, 0), sizeof *children);
    VEC_PUSH(&world->arena, *children, child);
}

static void link_children(World *world)
{
    for (uint32_t i = 0; i < world->classes.count; i++) {
        const ProgramClass *type = world->classes.items[i];
        add_child(world, type->super, type);
        for (uint32_t j = 0; j < type->file->interface_count; j++)
            add_child(world, type->interfaces[j], type);
    }
}

static void scan_class(void *context, size_t index, int worker)
{
    (void)worker;
    const World *world = context;
    size_t count = world->classes.count;
    reflection_scan_class(world->reflection, index < count ? world->classes.items[index]->file
                                                           : world->strays.items[index - count]);
}

static void scan_everything(World *world, int threads)
{
    const Program *program = world->program;
    world->reflection = reflection_create(&world->arena, program);
    pool_run(threads, (size_t)world->classes.count + world->strays.count, scan_class, world);
    for (size_t i = 0; i < program->jar_count; i++)
        reflection_scan_resources(world->reflection, program->jars[i]);
    const Libraries *libraries = &program->loader->libraries;
    for (uint32_t i = 0; i < libraries->list.count; i++)
        if (libraries->list.items[i].jar != NULL && !libraries->list.items[i].is_input)
            reflection_scan_resources(world->reflection, libraries->list.items[i].jar);
}

static void add_fact(World *world, const ProgramClass *type, WorldFact fact)
{
    if (type == NULL)
        return;
    for (uint32_t i = 0; i < type->superinterfaces.count; i++)
        if (is_input(type->superinterfaces.items[i]))
            world->facts[type->superinterfaces.items[i]->id] |= fact;
    for (; type != NULL; type = type->super) {
        if (!is_input(type))
            continue;
        if (has_fact(world, type, fact))
            break;
        world->facts[type->id] |= fact;
    }
}

static bool has_visible_annotations(const ClassFile *file)
{
    static const char name[] = "RuntimeVisibleAnnotations";
    bool found = classfile_attribute(file->attributes, file->attribute_count, name) != NULL;
    for (uint32_t i = 0; i < file->method_count && !found; i++) {
        const ClassMember *method = &file->methods[i];
        found = classfile_attribute(method->attributes, method->attribute_count, name) != NULL;
    }
    return found;
}

/* A proxy needs only an interface's Class, which getInterfaces() gives without naming it. A
 * generated class has to spell the name of what it extends, unless a framework finds that by its
 * annotations. */
static bool may_gain_subtypes(const World *world, const ProgramClass *type)
{
    const Reflection *reflection = world->reflection;
    unsigned uses = reflection->uses[type->id];
    if (type->versions.count > 0 || world->program->has_unreadable)
        return true;
    if ((type->file->access_flags & ACC_FINAL) != 0)
        return false;
    if (reflection->defines_classes &&
        ((uses & USE_NAMED) != 0 || has_visible_annotations(type->file)))
        return true;
    return program_is_interface(type) &&
           (reflection->makes_proxies || (uses & (USE_LAMBDA | USE_REFLECTED)) != 0 ||
            (type->file->access_flags & ACC_ANNOTATION) != 0);
}

static void derive_class_facts(World *world, const ProgramClass *type)
{
    unsigned uses = world->reflection->uses[type->id];
    if (may_gain_subtypes(world, type))
        add_fact(world, type, FACT_OPEN);
    if ((uses & USE_REFLECTED) != 0)
        add_fact(world, type, FACT_REFLECTED);
    if ((uses & USE_SELF_REFLECTED) != 0) {
        Arena scratch = {0};
        ClassList subtypes = world_subtypes(&scratch, world, type);
        for (uint32_t i = 0; i < subtypes.count; i++)
            add_fact(world, subtypes.items[i], FACT_REFLECTED);
        arena_destroy(&scratch);
    }
}

static void derive_facts(World *world)
{
    const Program *program = world->program;
    world->facts = ARENA_ARRAY(&world->arena, uint8_t, program->class_count);
    for (size_t i = 0; i < program->class_count; i++)
        derive_class_facts(world, program->classes[i]);
    for (uint32_t i = 0; i < world->strays.count; i++) {
        const ClassFile *stray = world->strays.items[i];
        add_fact(world, program_class(program, stray->super_name), FACT_OPEN);
        for (uint32_t j = 0; j < stray->interface_count; j++)
            add_fact(world, program_class(program, stray->interfaces[j]), FACT_OPEN);
    }
    /* Lambdas and proxies of a library's interface are not tracked. */
    for (size_t i = program->class_count; i < world->classes.count; i++)
        if (program_is_interface(world->classes.items[i]))
            add_fact(world, world->classes.items[i], FACT_OPEN);
}

World *world_create(const Program *program, int threads)
{
    World *world = memory_resize(NULL, sizeof(World));
    *world = (World){.program = program, .sole_targets = cache_create()};
    gather_classes(world);
    link_children(world);
    scan_everything(world, threads);
    derive_facts(world);
    return world;
}

void world_free(World *world)
{
    if (world == NULL)
        return;
    cache_free(world->sole_targets);
    arena_destroy(&world->arena);
    free(world);
}

ClassFileList world_strays(const World *world)
{
    return world->strays;
}

ClassList world_subtypes(Arena *arena, const World *world, const ProgramClass *type)
{
    ClassList found = {0};
    Table seen = {0};
    VEC_PUSH(arena, found, type);
    for (uint32_t i = 0; i < found.count; i++) {
        const ClassList *children = table_get(&world->children, TABLE_KEY(found.items[i], 0));
        for (uint32_t j = 0; children != NULL && j < children->count; j++) {
            const ProgramClass *child = children->items[j];
            if (table_get(&seen, TABLE_KEY(child, 0)) != NULL)
                continue;
            table_put(arena, &seen, TABLE_KEY(child, 0), child);
            VEC_PUSH(arena, found, child);
        }
    }
    return found;
}

bool world_is_open(const World *world, const ProgramClass *type)
{
    return !is_input(type) || has_fact(world, type, FACT_OPEN);
}

static const ClassMember *common_target(const World *world, ClassList receivers,
                                        const ClassMember *resolved)
{
    const ClassMember *common = NULL;
    for (uint32_t i = 0; i < receivers.count; i++) {
        const ProgramClass *receiver = receivers.items[i];
        if (!receiver->complete)
            return NULL;
        if ((receiver->file->access_flags & (ACC_ABSTRACT | ACC_INTERFACE)) != 0)
            continue;
        const ClassMember *target = resolve_select(world->program, receiver, resolved);
        if (target == NULL || (common != NULL && target != common) ||
            ((target->owner->access_flags & ACC_INTERFACE) && hierarchy_may_gain_methods(receiver)))
            return NULL;
        common = target;
    }
    return common;
}

const ClassMember *world_sole_target(const World *world, const ProgramClass *type,
                                     const ClassMember *resolved)
{
    if (world_is_open(world, type))
        return NULL;
    CacheKey key = {.first = type, .second = resolved};
    const void *answer = NULL;
    if (resolved == NULL || cache_get(world->sole_targets, key, &answer))
        return answer;
    Arena scratch = {0};
    answer = common_target(world, world_subtypes(&scratch, world, type), resolved);
    arena_destroy(&scratch);
    return cache_put(world->sole_targets, key, answer);
}

bool world_is_reflected(const World *world, const ProgramClass *type)
{
    return !is_input(type) || has_fact(world, type, FACT_REFLECTED);
}

const ProgramClass *world_class_definer(const World *world)
{
    for (uint32_t i = 0; world->reflection->defines_classes && i < world->classes.count; i++)
        if (reflection_defines_classes(world->classes.items[i]->file))
            return world->classes.items[i];
    return NULL;
}
