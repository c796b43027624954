#include "optimizer/program/program.h"

#include "optimizer/classfile/descriptor.h"
#include "optimizer/classfile/text.h"
#include "optimizer/jar/nested.h"
#include "optimizer/program/coverage.h"
#include "optimizer/program/escape.h"
#include "optimizer/program/exclude.h"
#include "optimizer/program/hierarchy.h"
#include "optimizer/program/jmh.h"
#include "optimizer/program/screen.h"
#include "support/file.h"
#include "support/pool.h"
#include "support/words.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct Input {
    Program *program;
    Arena *arena; /* The loader's. */
    VEC(InputEntry) entries;
    VEC(ProgramClass *) classes;
    atomic_size_t failed_index; /* Of some malformed entry, once there is one. */
} Input;

/* Entries that get one warning between them. */
typedef struct Tally {
    const InputEntry *first;
    size_t count;
} Tally;

static const char *read_jdk_version(Arena *arena, const char *java_home)
{
    static const char key[] = "JAVA_VERSION=\"";
    Buffer release = {0};
    Error ignored;
    const char *version = "unknown";
    if (file_read(arena_printf(arena, "%s/release", java_home), &release, &ignored)) {
        const char *line = strstr(buffer_text(&release), key);
        if (line != NULL) {
            const char *value = line + strlen(key);
            version = arena_printf(arena, "%.*s", (int)strcspn(value, "\"\n"), value);
        }
    }
    buffer_free(&release);
    return version;
}

static Jar *open_unsigned(const char *path, bool may_strip, Error *err)
{
    Jar *jar = jar_open(path, err);
    if (jar == NULL || !jar_is_signed(jar))
        return jar;
    Jar *stripped = may_strip ? jar_strip_signatures(jar, err) : NULL;
    jar_close(jar);
    if (!may_strip)
        error_set(err,
                  "%s: the jar is signed, and any change would break its signature; optimize it "
                  "before signing, give --strip-signatures, or put it on --cp",
                  path);
    return stripped;
}

static void list_entries(Input *input, uint32_t jar_index, const char *root)
{
    const Jar *jar = input->program->jars[jar_index];
    for (uint32_t i = 0; i < jar->entry_count; i++) {
        const char *path = jar->entries[i].name;
        bool outside = !word_starts_with(path, root);
        Symbol name = libraries_class_name(outside ? path : path + strlen(root));
        if (name != NULL && !jar->entries[i].shadowed)
            VEC_PUSH(input->arena, input->entries,
                     (InputEntry){.jar_index = jar_index,
                                  .entry_index = i,
                                  .stored_name = name,
                                  .outside = outside});
    }
}

static bool open_jars(Input *input, const ProgramOptions *options, Error *err)
{
    Program *program = input->program;
    program->jars = ARENA_ARRAY(input->arena, Jar *, options->jar_count);
    for (uint32_t i = 0; i < options->jar_count; i++) {
        Jar *jar = open_unsigned(options->jars[i], options->strip_signatures, err);
        if (jar == NULL)
            return false;
        program->jars[program->jar_count++] = jar;
        const char *root = nested_class_root(jar);
        if (*root != '\0' && options->jar_count > 1)
            return error_set(err,
                             "%s: the classes in %s get a class loader of their own, so they "
                             "cannot be one program with other jars; optimize it alone",
                             jar->path, root);
        list_entries(input, i, root);
    }
    return true;
}

static void find_lineup(Program *program, const ProgramOptions *options)
{
    Arena *arena = &program->loader->arena;
    program->lineup = lineup_find(arena, options->jars, options->jar_count, options->jar_count > 1);
    for (uint32_t i = 0; i < program->lineup.order.count; i++) {
        const LineupEntry *entry = &program->lineup.order.items[i];
        if (entry->input >= 0 && entry->is_far)
            VEC_PUSH(arena, program->warnings,
                     arena_printf(arena,
                                  "a manifest will not find the optimized %s; put that where its "
                                  "Class-Path looks",
                                  options->jars[entry->input]));
    }
}

static bool open_surroundings(Program *program, const ProgramOptions *options, Error *err)
{
    ProgramLoader *loader = program->loader;
    const char *path = arena_printf(&loader->arena, "%s/lib/modules", options->java_home);
    loader->image = image_open(path, err);
    if (loader->image == NULL)
        return false;
    size_t size = 0;
    if (image_class(loader->image, loader->object_name, &size) == NULL)
        return error_set(err, "%s: the JDK image lacks java.lang.Object", path);
    loader->releases = releases_read(
        &loader->arena, arena_printf(&loader->arena, "%s/lib/ct.sym", options->java_home));
    program->jdk_version = read_jdk_version(&loader->arena, options->java_home);
    return libraries_open(&loader->libraries, program->jars, program->jar_count,
                          options->class_path, err);
}

/* Only the first failure is reported, so no later entry is worth its time and memory. */
static void parse_entry(void *context, size_t index, int worker)
{
    Input *input = context;
    InputEntry *entry = &input->entries.items[index];
    if (index > input->failed_index)
        return;
    if (!screen_read_entry(&input->program->loader->worker_arenas[worker], input->program, entry))
        input->failed_index = index;
}

static bool is_version(const InputEntry *entry)
{
    return word_starts_with(entry->stored_name, VERSIONS_FOLDER);
}

static void count_entry(Tally *tally, const InputEntry *entry)
{
    if (tally->count++ == 0)
        tally->first = entry;
}

static void warn(Input *input, Tally tally, const char *reason)
{
    if (tally.count == 0)
        return;
    const Jar *jar = input->program->jars[tally.first->jar_index];
    const char *others =
        tally.count == 1 ? "" : arena_printf(input->arena, " and %zu more", tally.count - 1);
    VEC_PUSH(input->arena, input->program->warnings,
             arena_printf(input->arena, "%s: %s%s left unchanged: %s", jar->path,
                          jar->entries[tally.first->entry_index].name, others, reason));
}

static bool define_class(Input *input, const InputEntry *entry, Tally *probed)
{
    ProgramClass *type = loader_define(input->program->loader, entry->file);
    if (type == NULL)
        return false;
    type->id = input->classes.count;
    type->jar_index = entry->jar_index;
    type->entry_index = entry->entry_index;
    /* Moving or sharing probes would falsify the coverage that they report. */
    bool has_probes = coverage_has_probes(entry->file);
    if (has_probes)
        count_entry(probed, entry);
    type->frozen = has_probes || entry->version > CLASS_NEWEST_VERSION;
    VEC_PUSH(input->arena, input->classes, type);
    return true;
}

static bool define_classes(Input *input, Error *err)
{
    Program *program = input->program;
    Tally too_new = {0};
    Tally misplaced = {0};
    Tally hidden = {0};
    Tally repeated = {0};
    Tally probed = {0};
    for (uint32_t i = 0; i < input->entries.count; i++) {
        const InputEntry *entry = &input->entries.items[i];
        if (entry->version > CLASS_NEWEST_VERSION)
            count_entry(&too_new, entry);
        else if (entry->file == NULL)
            return error_set(err, "%s", entry->error);
        if (entry->file == NULL) {
            program->has_unreadable = true;
            continue;
        }
        if (entry->outside || entry->file->name != entry->stored_name) {
            if (!entry->outside && !is_version(entry))
                count_entry(&misplaced, entry);
        } else if (image_owns_package_of(program->loader->image, entry->file->name)) {
            count_entry(&hidden, entry);
        } else if (define_class(input, entry, &probed)) {
            continue;
        } else {
            count_entry(&repeated, entry);
        }
        VEC_PUSH(input->arena, program->strays, entry->file);
    }
    warn(input, too_new,
         arena_printf(input->arena, "newer than class file version %d", CLASS_NEWEST_VERSION));
    warn(input, misplaced, "the path does not match the class's name");
    warn(input, hidden, "the JDK has the same package");
    warn(input, repeated, "an earlier jar has the same class");
    warn(input, probed, "instrumented for coverage; optimize a build that is not");
    return true;
}

/* The class that a JVM or a class loader may load this entry in place of, or NULL. */
static Symbol replaced_class(const InputEntry *entry)
{
    if (entry->outside && entry->file != NULL)
        return entry->file->name;
    const char *slash =
        is_version(entry) ? strchr(entry->stored_name + strlen(VERSIONS_FOLDER), '/') : NULL;
    return slash == NULL ? NULL : symbol_of(slash + 1);
}

static void freeze_versioned(Input *input)
{
    for (uint32_t i = 0; i < input->entries.count; i++) {
        const InputEntry *entry = &input->entries.items[i];
        Symbol name = replaced_class(entry);
        ProgramClass *type = name == NULL ? NULL : loader_defined(input->program->loader, name);
        if (type == NULL)
            continue;
        type->frozen = true;
        VEC_PUSH(input->arena, type->versions, entry->file != NULL ? entry->file : type->file);
    }
}

/* What manifests put ahead of that input, though it was not given before it. It is all borrowed. */
static Libraries find_overtakers(Arena *arena, const Program *program, uint32_t jar_index)
{
    const Libraries *libraries = &program->loader->libraries;
    Libraries ahead = {0};
    for (uint32_t i = 0; i < program->lineup.order.count; i++) {
        const LineupEntry *entry = &program->lineup.order.items[i];
        if (entry->input == jar_index)
            break;
        if (entry->input > jar_index)
            VEC_PUSH(arena, ahead.list, (Library){.jar = program->jars[entry->input]});
        for (uint32_t k = 0; entry->input < 0 && k < libraries->list.count; k++)
            if (libraries->list.items[k].path == entry->path)
                VEC_PUSH(arena, ahead.list, libraries->list.items[k]);
    }
    return ahead;
}

/* Which of the two runs depends on how the program is started. */
static void freeze_overtaken(Input *input, uint32_t jar_index)
{
    Arena scratch = {0};
    Libraries ahead = find_overtakers(&scratch, input->program, jar_index);
    for (uint32_t i = 0; ahead.list.count > 0 && i < input->classes.count; i++) {
        ProgramClass *type = input->classes.items[i];
        const ClassFile *rival = type->jar_index == jar_index
                                     ? libraries_parse(input->arena, &ahead, type->file->name)
                                     : NULL;
        type->frozen |= rival != NULL;
        if (rival != NULL)
            VEC_PUSH(input->arena, type->versions, rival);
    }
    arena_destroy(&scratch);
}

static void freeze_excluded(Input *input, const char *glob)
{
    bool matched = false;
    for (uint32_t i = 0; i < input->classes.count; i++) {
        ProgramClass *type = input->classes.items[i];
        if (exclude_matches(text_from_utf8(glob, strlen(glob)), type->file->name))
            type->frozen = matched = true;
    }
    if (!matched)
        VEC_PUSH(input->arena, input->program->warnings,
                 arena_printf(input->arena, "--exclude %s matches no class", glob));
}

static bool link_classes(Input *input, Error *err)
{
    Program *program = input->program;
    VEC(const ClassMember *) methods = {0};
    for (uint32_t i = 0; i < input->classes.count; i++) {
        const ProgramClass *type = input->classes.items[i];
        if (loader_load(program->loader, type->file->name) == NULL)
            return screen_fail_for_cycle(program->jars[type->jar_index], type->entry_index, err);
        for (uint32_t j = 0; j < type->file->method_count; j++) {
            type->file->methods[j].id = methods.count;
            VEC_PUSH(input->arena, methods, &type->file->methods[j]);
        }
    }
    program->classes = (const ProgramClass **)input->classes.items;
    program->class_count = input->classes.count;
    program->methods = methods.items;
    program->method_count = methods.count;
    return true;
}

/* Programs probe for a library by calling a class that cannot be verified without it. */
static bool names_optional_class(const Program *program, const ProgramClass *type)
{
    for (uint32_t i = 1; i < type->file->constant_count; i++) {
        const Constant *constant = &type->file->constants[i];
        if (constant->tag == CONSTANT_CLASS && !hierarchy_loads_with(program, constant->text, type))
            return true;
    }
    return false;
}

static void study_initialization(void *context, size_t index, int worker)
{
    (void)worker;
    const Program *program = context;
    ProgramClass *type = (ProgramClass *)program->classes[index];
    type->init_escapes = type->versions.count > 0 || escape_from_initializer(program, type->file);
    type->init_runs_or_fails = type->init_runs_or_fails || names_optional_class(program, type);
}

static void find_missing(Program *program)
{
    Arena scratch = {0};
    Table seen = {0};
    for (size_t i = 0; i < program->class_count; i++) {
        const ClassFile *file = program->classes[i]->file;
        for (uint32_t j = 1; j < file->constant_count; j++) {
            Symbol name = file->constants[j].tag == CONSTANT_CLASS ? file->constants[j].text : NULL;
            name = descriptor_innermost_class(name);
            if (name == NULL || program_class(program, name) != NULL ||
                table_get(&seen, TABLE_KEY(name, 0)) != NULL)
                continue;
            table_put(&scratch, &seen, TABLE_KEY(name, 0), name);
            VEC_PUSH(&program->loader->arena, program->missing, name);
        }
    }
    arena_destroy(&scratch);
}

static bool load_input(Program *program, const ProgramOptions *options, Error *err)
{
    Input input = {.program = program, .arena = &program->loader->arena, .failed_index = SIZE_MAX};
    if (!open_jars(&input, options, err) || !open_surroundings(program, options, err) ||
        !screen_input(program, input.entries.items, input.entries.count, err))
        return false;
    pool_run(program->loader->worker_count, input.entries.count, parse_entry, &input);
    if (!define_classes(&input, err))
        return false;
    find_lineup(program, options);
    freeze_versioned(&input);
    for (uint32_t i = 1; i < program->jar_count; i++)
        freeze_overtaken(&input, i);
    jmh_freeze(input.classes.items, input.classes.count);
    for (size_t i = 0; i < options->exclude_count; i++)
        freeze_excluded(&input, options->excludes[i]);
    if (!link_classes(&input, err))
        return false;
    pool_run(program->loader->worker_count, program->class_count, study_initialization, program);
    find_missing(program);
    return true;
}

Program *program_load(const ProgramOptions *options, Error *err)
{
    Program *program = memory_resize(NULL, sizeof(Program));
    *program = (Program){.loader = loader_create(options->threads > 1 ? options->threads : 1)};
    if (load_input(program, options, err))
        return program;
    program_free(program);
    return NULL;
}

void program_free(Program *program)
{
    if (program == NULL)
        return;
    for (size_t i = 0; i < program->jar_count; i++)
        jar_close(program->jars[i]);
    loader_free(program->loader);
    free(program);
}

const ProgramClass *program_class(const Program *program, Symbol name)
{
    return loader_load(program->loader, name);
}

const ProgramClass *program_owner(const Program *program, const ClassMember *member)
{
    return loader_load(program->loader, member->owner->name);
}

bool program_has_library(const Program *program, const char *path)
{
    const Libraries *libraries = &program->loader->libraries;
    for (uint32_t i = 0; i < libraries->list.count; i++) {
        const Library *library = &libraries->list.items[i];
        if (library->jar != NULL && !library->is_input && file_is_same(library->path, path))
            return true;
    }
    return false;
}
