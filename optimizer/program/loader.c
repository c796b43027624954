#include "optimizer/program/loader.h"

#include "optimizer/classfile/opcodes.h"
#include "support/words.h"

#include <stdlib.h>
#include <string.h>

typedef enum LinkState {
    LINK_WAITING,
    LINK_STARTED,
    LINK_DONE,
    LINK_MISSING,
    LINK_CYCLIC, /* In a cycle, or below one. */
} LinkState;

typedef struct LoadedClass {
    ProgramClass type; /* First, so that a pointer to it also points to the whole. */
    LinkState state;
    uint32_t next_supertype;
    uint32_t stamp;              /* Marks it as present in the list being built. */
    struct LoadedClass *waiting; /* The subtype to go on with once this one is linked. */
} LoadedClass;

ProgramLoader *loader_create(int worker_count)
{
    ProgramLoader *loader = memory_resize(NULL, sizeof(ProgramLoader));
    *loader = (ProgramLoader){
        .object_name = symbol_of("java/lang/Object"),
        .classes = cache_create(),
        .class_members = cache_create(),
        .interface_members = cache_create(),
        .selections = cache_create(),
        .worker_count = worker_count,
    };
    loader->worker_arenas = ARENA_ARRAY(&loader->arena, Arena, worker_count);
    pthread_mutex_init(&loader->lock, NULL);
    return loader;
}

void loader_free(ProgramLoader *loader)
{
    image_close(loader->image);
    libraries_close(&loader->libraries);
    cache_free(loader->classes);
    cache_free(loader->class_members);
    cache_free(loader->interface_members);
    cache_free(loader->selections);
    for (int i = 0; i < loader->worker_count; i++)
        arena_destroy(&loader->worker_arenas[i]);
    pthread_mutex_destroy(&loader->lock);
    arena_destroy(&loader->arena);
    free(loader);
}

static LoadedClass *add_class(ProgramLoader *loader, Symbol name, const ClassFile *file,
                              ClassOrigin origin)
{
    LoadedClass *loaded = ARENA_NEW(&loader->arena, LoadedClass);
    loaded->type = (ProgramClass){.file = file, .origin = origin};
    loaded->state = file != NULL && file->name == name ? LINK_WAITING : LINK_MISSING;
    table_put(&loader->arena, &loader->found, TABLE_KEY(name, 0), loaded);
    return loaded;
}

ProgramClass *loader_defined(const ProgramLoader *loader, Symbol name)
{
    return table_get(&loader->found, TABLE_KEY(name, 0));
}

ProgramClass *loader_define(ProgramLoader *loader, const ClassFile *file)
{
    if (loader_defined(loader, file->name) != NULL)
        return NULL;
    return &add_class(loader, file->name, file, ORIGIN_INPUT)->type;
}

/* The JVM looks for a class of one of the JDK's packages nowhere else. */
static LoadedClass *find_class(ProgramLoader *loader, Symbol name)
{
    LoadedClass *known = table_get(&loader->found, TABLE_KEY(name, 0));
    if (known != NULL)
        return known;
    if (name[0] == '[')
        return add_class(loader, name, NULL, ORIGIN_LIBRARY);
    if (!image_owns_package_of(loader->image, name))
        return add_class(loader, name, libraries_parse(&loader->arena, &loader->libraries, name),
                         ORIGIN_LIBRARY);
    size_t size = 0;
    const uint8_t *bytes = image_class(loader->image, name, &size);
    Error ignored;
    const ClassFile *file =
        bytes == NULL ? NULL : classfile_parse(&loader->arena, bytes, size, &ignored);
    return add_class(loader, name, file, ORIGIN_JDK);
}

static bool permits(const ClassFile *super, Symbol name)
{
    const ClassAttribute *permitted =
        classfile_attribute(super->attributes, super->attribute_count, "PermittedSubclasses");
    for (uint32_t at = 2; permitted != NULL && at + 2 <= permitted->length; at += 2) {
        const Constant *listed = classfile_constant(super, opcode_u2(permitted->info + at));
        if (listed != NULL && listed->text == name)
            return true;
    }
    return permitted == NULL;
}

/* JVMS 5.3.5. Of its packages, java.base exports just those under java and javax. */
static bool may_extend(const ProgramClass *type, const ProgramClass *super)
{
    if (type->origin == ORIGIN_JDK)
        return true;
    const ClassFile *file = super->file;
    return ((file->access_flags & ACC_PUBLIC) || file->package == type->file->package) &&
           (super->origin != ORIGIN_JDK || word_starts_with(file->name, "java")) &&
           permits(file, type->file->name);
}

/* A supertype of the wrong kind fails in the JVM as a missing one does. */
static const ProgramClass *link_supertype(ProgramLoader *loader, ProgramClass *type, Symbol name,
                                          uint16_t kind)
{
    const LoadedClass *loaded = find_class(loader, name);
    const ProgramClass *super = &loaded->type;
    if (loaded->state != LINK_DONE ||
        (super->file->access_flags & (ACC_INTERFACE | ACC_FINAL)) != kind) {
        type->complete = type->self_contained = false;
        return NULL;
    }
    type->complete = type->complete && super->complete;
    type->self_contained = type->self_contained && super->self_contained && may_extend(type, super);
    /* The JDK's classes gain supertypes from release to release. */
    if (type->origin != ORIGIN_JDK && super->first_version > type->first_version)
        type->first_version = super->first_version;
    return super;
}

static void add_superinterface(ProgramLoader *loader, ProgramClass *type, const ProgramClass *added)
{
    LoadedClass *loaded = (LoadedClass *)added;
    if (loaded->stamp != loader->stamp)
        VEC_PUSH(&loader->arena, type->superinterfaces, added);
    loaded->stamp = loader->stamp;
}

static void inherit_superinterfaces(ProgramLoader *loader, ProgramClass *type,
                                    const ProgramClass *super)
{
    for (uint32_t i = 0; i < super->superinterfaces.count; i++)
        add_superinterface(loader, type, super->superinterfaces.items[i]);
}

static void link_interfaces(ProgramLoader *loader, ProgramClass *type)
{
    const ClassFile *file = type->file;
    type->interfaces = ARENA_ARRAY(&loader->arena, const ProgramClass *, file->interface_count);
    loader->stamp++;
    for (uint32_t i = 0; i < file->interface_count; i++) {
        type->interfaces[i] = link_supertype(loader, type, file->interfaces[i], ACC_INTERFACE);
        if (type->interfaces[i] != NULL) {
            add_superinterface(loader, type, type->interfaces[i]);
            inherit_superinterfaces(loader, type, type->interfaces[i]);
        }
    }
    if (type->super != NULL && type->superinterfaces.count == 0)
        type->superinterfaces = type->super->superinterfaces;
    else if (type->super != NULL)
        inherit_superinterfaces(loader, type, type->super);
}

/* A version that could not be parsed is listed as the class's own file. */
static bool keeps_its_supertypes(const ProgramClass *type)
{
    for (uint32_t i = 0; i < type->versions.count; i++) {
        const ClassFile *version = type->versions.items[i];
        if (version == type->file || !classfile_same_supertypes(type->file, version))
            return false;
    }
    return true;
}

static void finish_linking(ProgramLoader *loader, ProgramClass *type)
{
    const ClassFile *file = type->file;
    /* Only the JDK's loaders may define a class under java/. */
    type->complete = (file->super_name != NULL || file->name == loader->object_name) &&
                     (type->origin == ORIGIN_JDK || !word_starts_with(file->name, "java/"));
    type->self_contained =
        type->complete && keeps_its_supertypes(type) &&
        (type->origin == ORIGIN_INPUT || image_is_in_base(loader->image, file->name));
    type->first_version = type->origin == ORIGIN_JDK
                              ? releases_first_version(&loader->releases, file)
                              : file->major_version;
    if (type->first_version < RELEASES_OLDEST_VERSION)
        type->first_version = RELEASES_OLDEST_VERSION;
    if (file->super_name != NULL)
        type->super = link_supertype(loader, type, file->super_name, 0);
    type->depth = type->super == NULL ? 0 : type->super->depth + 1;
    link_interfaces(loader, type);

    /* What runs may be another version of a library or of a multi-release class. */
    bool may_differ = type->origin == ORIGIN_LIBRARY || type->versions.count > 0;
    bool has_bodies = may_differ;
    type->init_runs_or_fails = may_differ;
    for (uint32_t i = 0; i < file->method_count; i++) {
        const ClassMember *method = &file->methods[i];
        if (method->name[0] == '<' && strcmp(method->name, "<clinit>") == 0)
            type->init_runs_or_fails = true;
        else if ((method->access_flags & (ACC_ABSTRACT | ACC_STATIC)) == 0)
            has_bodies = true;
    }
    type->has_defaults = has_bodies && program_is_interface(type);
}

/* Depth first, with the stack threaded through the classes: a hierarchy may be very deep. */
static void link_class(ProgramLoader *loader, LoadedClass *current)
{
    current->state = LINK_STARTED;
    while (current != NULL) {
        const ClassFile *file = current->type.file;
        uint32_t index = current->next_supertype++;
        if (index > file->interface_count) {
            finish_linking(loader, &current->type);
            current->state = LINK_DONE;
            current = current->waiting;
            continue;
        }
        Symbol name = index == 0 ? file->super_name : file->interfaces[index - 1];
        if (name == NULL)
            continue;
        LoadedClass *super = find_class(loader, name);
        if (super->state == LINK_WAITING) {
            super->state = LINK_STARTED;
            super->waiting = current;
            current = super;
        } else if (super->state == LINK_STARTED || super->state == LINK_CYCLIC) {
            for (; current != NULL; current = current->waiting)
                current->state = LINK_CYCLIC;
        }
    }
}

const ProgramClass *loader_load(ProgramLoader *loader, Symbol name)
{
    CacheKey key = {.first = name};
    const void *answer = NULL;
    if (name == NULL || cache_get(loader->classes, key, &answer))
        return answer;
    pthread_mutex_lock(&loader->lock);
    LoadedClass *loaded = find_class(loader, name);
    if (loaded->state == LINK_WAITING)
        link_class(loader, loaded);
    answer = loaded->state == LINK_DONE ? &loaded->type : NULL;
    pthread_mutex_unlock(&loader->lock);
    return cache_put(loader->classes, key, answer);
}
