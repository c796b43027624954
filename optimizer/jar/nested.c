#include "optimizer/jar/nested.h"

#include "optimizer/jar/layout.h"
#include "support/words.h"

#include <string.h>
#include <strings.h>

static bool is_file_in(const JarEntry *entry, const char *folder, const char *extension)
{
    const char *dot = strrchr(entry->name, '.');
    return word_starts_with(entry->name, folder) && dot != NULL &&
           strcasecmp(dot, extension) == 0 && !entry->shadowed;
}

const char *nested_class_root(const Jar *jar)
{
    static const char *const roots[] = {"BOOT-INF/classes/", "WEB-INF/classes/"};
    for (size_t root = 0; root < COUNT_OF(roots); root++)
        for (size_t i = 0; i < jar->entry_count; i++)
            if (is_file_in(&jar->entries[i], roots[root], ".class"))
                return roots[root];
    return "";
}

static bool is_library(const JarEntry *entry)
{
    static const char *const folders[] = {"BOOT-INF/lib/", "WEB-INF/lib/", "WEB-INF/lib-provided/"};
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (is_file_in(entry, folders[i], ".jar"))
            return true;
    return false;
}

static bool check_sizes(const Jar *jar, Error *err)
{
    uint64_t room = NESTED_MAX_INFLATED_MIB * MIB;
    for (size_t i = 0; i < jar->entry_count; i++) {
        const JarEntry *entry = &jar->entries[i];
        if (!is_library(entry) || jar->layout->entries[i].method == ZIP_STORED)
            continue;
        if (entry->size > room)
            return error_set(err,
                             "%s: %s: the compressed libraries pass the limit of %d MiB in all",
                             jar->path, entry->name, NESTED_MAX_INFLATED_MIB);
        room -= entry->size;
    }
    return true;
}

bool nested_open_libraries(Arena *arena, const Jar *jar, JarList *out, Error *err)
{
    if (!check_sizes(jar, err))
        return false;
    size_t entry_count = jar->entry_count;
    for (size_t i = 0; i < jar->entry_count; i++) {
        const JarEntry *entry = &jar->entries[i];
        if (!is_library(entry))
            continue;
        const char *path = arena_printf(arena, "%s: %s", jar->path, entry->name);
        const uint8_t *bytes = layout_contents(arena, jar, entry, err);
        Jar *library = bytes == NULL ? NULL : jar_open_bytes(path, bytes, entry->size, err);
        if (library == NULL)
            return false;
        VEC_PUSH(arena, *out, library);
        entry_count += library->entry_count;
        if (entry_count > JAR_MAX_ENTRIES)
            return error_set(err, "%s: the jar and its libraries pass the limit of %d entries",
                             path, JAR_MAX_ENTRIES);
    }
    return true;
}
