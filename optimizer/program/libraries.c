#include "optimizer/program/libraries.h"

#include "optimizer/classfile/text.h"
#include "optimizer/jar/nested.h"
#include "support/file.h"
#include "support/words.h"

#include <dirent.h>
#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    LARGE_CLASS = 1 << 20
};

/* The path with links followed, or NULL with errno set. */
static Symbol real_path(const char *path)
{
    char *resolved = realpath(path, NULL);
    if (resolved == NULL)
        return NULL;
    Symbol symbol = symbol_of(resolved);
    free(resolved);
    return symbol;
}

/* Pushes the jar's Class-Path in reverse, so that its first entry is popped first. */
static bool push_manifest_paths(Arena *arena, const Jar *jar, Words *pending, Error *err)
{
    Words paths = {0};
    if (!jar_class_path(arena, jar, &paths, err))
        return false;
    while (paths.count > 0)
        VEC_PUSH(arena, *pending, paths.items[--paths.count]);
    return true;
}

static bool add_library(Libraries *libraries, const char *path, Words *pending, Error *err)
{
    Arena *arena = &libraries->arena;
    Symbol real = real_path(path);
    struct stat status;
    if (real == NULL || stat(real, &status) != 0)
        return error_set(err, "%s: %s", path, strerror(errno));
    if (table_get(&libraries->seen, TABLE_KEY(real, 0)) != NULL)
        return true;
    Library library = {.path = real};
    if (S_ISREG(status.st_mode))
        library.jar = jar_open(path, err);
    else if (!S_ISDIR(status.st_mode))
        return error_set(err, "%s: neither a jar nor a folder", path);
    if (S_ISREG(status.st_mode) && library.jar == NULL)
        return false;
    table_put(arena, &libraries->seen, TABLE_KEY(real, 0), real);
    VEC_PUSH(arena, libraries->list, library);
    return library.jar == NULL || push_manifest_paths(arena, library.jar, pending, err);
}

static void follow_manifests(Libraries *libraries, Words *pending)
{
    Error ignored;
    while (pending->count > 0)
        add_library(libraries, pending->items[--pending->count], pending, &ignored);
}

static bool add_named(Libraries *libraries, const char *path, Error *err)
{
    Words pending = {0};
    if (!add_library(libraries, path, &pending, err))
        return false;
    follow_manifests(libraries, &pending);
    return true;
}

static int is_jar_name(const struct dirent *entry)
{
    const char *dot = strrchr(entry->d_name, '.');
    return dot != NULL && (strcmp(dot, ".jar") == 0 || strcmp(dot, ".JAR") == 0);
}

static int compare_entries(const struct dirent **first, const struct dirent **second)
{
    return strcmp((*first)->d_name, (*second)->d_name);
}

/* As for java -cp, a last component of `*` stands for the folder's jars. */
static bool add_class_path_entry(Libraries *libraries, const char *path, Error *err)
{
    const char *slash = strrchr(path, '/');
    const char *last = slash == NULL ? path : slash + 1;
    if (strcmp(last, "*") != 0)
        return add_named(libraries, path, err);
    const char *folder = arena_printf(&libraries->arena, "%.*s.", (int)(last - path), path);
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_jar_name, compare_entries);
    if (count < 0)
        return error_set(err, "%s: %s", path, strerror(errno));
    bool good = true;
    for (int i = 0; i < count; i++) {
        const char *jar = arena_printf(&libraries->arena, "%s/%s", folder, entries[i]->d_name);
        good = good && add_named(libraries, jar, err);
        free(entries[i]);
    }
    free(entries);
    return good;
}

static bool add_nested(Libraries *libraries, Jar *input, Error *err)
{
    Arena *arena = &libraries->arena;
    if (*nested_class_root(input) != '\0')
        VEC_PUSH(arena, libraries->list, (Library){input->path, input, .is_input = true});
    JarList nested = {0};
    bool ok = nested_open_libraries(arena, input, &nested, err);
    for (uint32_t i = 0; i < nested.count; i++)
        VEC_PUSH(arena, libraries->list,
                 (Library){.path = nested.items[i]->path, .jar = nested.items[i]});
    return ok;
}

bool libraries_open(Libraries *libraries, Jar *const *inputs, size_t input_count,
                    const char *class_path, Error *err)
{
    Arena *arena = &libraries->arena;
    Words pending = {0};
    for (size_t i = 0; i < input_count; i++)
        if (!add_nested(libraries, inputs[i], err))
            return false;
    for (size_t i = input_count; i-- > 0;) {
        Symbol real = real_path(inputs[i]->path);
        if (real != NULL)
            table_put(arena, &libraries->seen, TABLE_KEY(real, 0), real);
        if (!push_manifest_paths(arena, inputs[i], &pending, err))
            return false;
    }
    follow_manifests(libraries, &pending);
    Words paths = words_split(arena, class_path, ":");
    for (uint32_t i = 0; i < paths.count; i++)
        if (!add_class_path_entry(libraries, paths.items[i], err))
            return error_add_context(err, "in --cp");
    return true;
}

void libraries_close(Libraries *libraries)
{
    for (uint32_t i = 0; i < libraries->list.count; i++)
        if (!libraries->list.items[i].is_input)
            jar_close(libraries->list.items[i].jar);
    arena_destroy(&libraries->arena);
    *libraries = (Libraries){0};
}

static const uint8_t *read_from_folder(Arena *arena, const char *folder, const char *file,
                                       size_t *size)
{
    Buffer path = {0};
    Buffer contents = {0};
    Error ignored;
    const uint8_t *bytes = NULL;
    buffer_printf(&path, "%s/%s", folder, file);
    if (file_read(buffer_text(&path), &contents, &ignored) && contents.size > 0) {
        bytes = arena_copy(arena, contents.data, contents.size);
        *size = contents.size;
    }
    buffer_free(&contents);
    buffer_free(&path);
    return bytes;
}

static const uint8_t *read_class(Arena *arena, const Libraries *libraries, const char *name,
                                 size_t *size)
{
    if (strstr(name, "..") != NULL) /* No class has such a name, and it could leave a folder. */
        return NULL;
    Buffer spelled = {0};
    text_append_utf8(&spelled, name);
    const char *file = arena_printf(arena, "%s.class", buffer_text(&spelled));
    buffer_free(&spelled);
    for (uint32_t i = 0; i < libraries->list.count; i++) {
        const Library *library = &libraries->list.items[i];
        if (library->jar == NULL) {
            const uint8_t *bytes = read_from_folder(arena, library->path, file, size);
            if (bytes != NULL)
                return bytes;
            continue;
        }
        const JarEntry *entry = jar_find(library->jar, file);
        if (entry != NULL) {
            Error ignored;
            *size = entry->size;
            return jar_read(arena, library->jar, entry, &ignored);
        }
    }
    return NULL;
}

static const ClassFile *parse_class(Arena *arena, const uint8_t *bytes, size_t size)
{
    Error ignored;
    return classfile_parse(arena, bytes, size, &ignored);
}

const ClassFile *libraries_parse(Arena *arena, const Libraries *libraries, const char *name)
{
    Arena scratch = {0};
    size_t size = 0;
    const uint8_t *bytes = read_class(&scratch, libraries, name, &size);
    const ClassFile *file = NULL;
    /* A large one is tried first, so that a jar full of rubbish takes no lasting memory. */
    if (bytes != NULL && (size < LARGE_CLASS || parse_class(&scratch, bytes, size) != NULL))
        file = parse_class(arena, arena_copy(arena, bytes, size), size);
    arena_destroy(&scratch);
    return file;
}

Symbol libraries_class_name(const char *path)
{
    const char *dot = strrchr(path, '.');
    const char *slash = strrchr(path, '/');
    const char *name = slash == NULL ? path : slash + 1;
    /* Archivers on macOS keep the metadata of A.class in ._A.class. */
    if (dot == NULL || strcmp(dot, ".class") != 0 || strcmp(name, "module-info.class") == 0 ||
        strncmp(name, "._", 2) == 0)
        return NULL;
    return text_from_utf8(path, (size_t)(dot - path));
}

static void add_class_name(Arena *arena, const char *path, SymbolList *names)
{
    Symbol name = libraries_class_name(path);
    if (name != NULL)
        VEC_PUSH(arena, *names, name);
}

static int compare_files(const FTSENT **first, const FTSENT **second)
{
    return strcmp((*first)->fts_name, (*second)->fts_name);
}

static void list_folder(Arena *arena, const char *folder, SymbolList *names)
{
    FTS *walk = fts_open((char *[]){(char *)folder, NULL}, FTS_LOGICAL, compare_files);
    if (walk == NULL)
        return;
    for (const FTSENT *file = fts_read(walk); file != NULL; file = fts_read(walk)) {
        const char *inner = file->fts_path + strlen(folder);
        if (file->fts_info == FTS_F)
            add_class_name(arena, inner + (*inner == '/'), names);
    }
    fts_close(walk);
}

SymbolList libraries_list(Arena *arena, const Libraries *libraries)
{
    SymbolList names = {0};
    for (uint32_t i = 0; i < libraries->list.count; i++) {
        const Library *library = &libraries->list.items[i];
        if (library->is_input)
            continue;
        if (library->jar == NULL)
            list_folder(arena, library->path, &names);
        for (size_t j = 0; library->jar != NULL && j < library->jar->entry_count; j++)
            add_class_name(arena, library->jar->entries[j].name, &names);
    }
    return names;
}
