#include "inliner/modules.h"

#include <string.h>

/* For any release. */
static bool is_descriptor(const JarEntry *entry)
{
    const char *slash = strrchr(entry->name, '/');
    return strcmp(slash == NULL ? entry->name : slash + 1, "module-info.class") == 0;
}

/* A descriptor that cannot be read exports nothing. */
static SymbolList read_exports(Arena *arena, const Jar *jar, const JarEntry *descriptor)
{
    Error ignored;
    const uint8_t *bytes = jar_read(arena, jar, descriptor, &ignored);
    const ClassFile *file =
        bytes == NULL ? NULL : classfile_parse(arena, bytes, descriptor->size, &ignored);
    return file == NULL ? (SymbolList){0} : classfile_exports(arena, file);
}

static void record_concealed(Arena *arena, Modules *modules, const Program *program, size_t jar,
                             const JarEntry *descriptor)
{
    Arena scratch = {0};
    Table exported = {0};
    SymbolList exports = read_exports(&scratch, program->jars[jar], descriptor);
    for (uint32_t i = 0; i < exports.count; i++)
        table_put(&scratch, &exported, TABLE_KEY(exports.items[i], 0), descriptor);
    for (size_t i = 0; i < program->class_count; i++) {
        const ProgramClass *type = program->classes[i];
        Symbol package = type->file->package;
        if (type->jar_index == jar && table_get(&exported, TABLE_KEY(package, 0)) == NULL)
            table_put(arena, &modules->concealed, TABLE_KEY(jar, package), type);
    }
    arena_destroy(&scratch);
}

static void record_named(Arena *arena, Modules *modules, const Program *program,
                         const ProgramClass *type)
{
    for (uint32_t i = 1; i < type->file->constant_count; i++) {
        const Constant *constant = &type->file->constants[i];
        if (!classfile_is_member_reference(constant))
            continue;
        const ProgramClass *named = program_class(program, constant->text);
        if (named != NULL)
            table_put(arena, &modules->named, TABLE_KEY(type->jar_index, named->file->package),
                      named);
    }
}

Modules modules_find(Arena *arena, const Program *program)
{
    Modules modules = {0};
    for (size_t jar = 0; program->jar_count > 1 && jar < program->jar_count; jar++) {
        for (size_t i = 0; i < program->jars[jar]->entry_count; i++) {
            const JarEntry *entry = &program->jars[jar]->entries[i];
            if (!is_descriptor(entry))
                continue;
            modules.matter = true;
            record_concealed(arena, &modules, program, jar, entry);
        }
    }
    for (size_t i = 0; modules.matter && i < program->class_count; i++)
        record_named(arena, &modules, program, program->classes[i]);
    return modules;
}

/* That a jar uses a package shows that it requires the module. It does not show an export, since a
 * compiler ignores descriptors on the class path. */
bool modules_allow(const Modules *modules, const ProgramClass *from, const ProgramClass *type)
{
    bool is_input = type->origin == ORIGIN_INPUT;
    if (!modules->matter || (is_input && type->jar_index == from->jar_index))
        return true;
    Symbol package = type->file->package;
    return table_get(&modules->named, TABLE_KEY(from->jar_index, package)) != NULL &&
           (!is_input ||
            table_get(&modules->concealed, TABLE_KEY(type->jar_index, package)) == NULL);
}
