#include "optimizer/jar/place.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* A folder may be given as `classes/` or as `.`. */
static const char *own_name(Arena *arena, const char *path)
{
    char resolved[PATH_MAX];
    if (file_is_folder(path) && realpath(path, resolved) != NULL)
        return arena_strdup(arena, basename(resolved));
    return basename(path);
}

const char *jar_place(Arena *arena, const Jar *first, const char *path, bool *is_lost)
{
    JarPaths named = {0};
    Error ignored;
    char folder[PATH_MAX];
    if (first == NULL || file_is_same(first->path, path) ||
        !jar_class_path(arena, first, &named, &ignored) || realpath(first->path, folder) == NULL)
        return own_name(arena, path);
    size_t length = (size_t)(strrchr(folder, '/') + 1 - folder);
    for (uint32_t i = 0; i < named.count; i++) {
        const char *entry = named.items[i];
        if (!file_is_same(entry, path))
            continue;
        if (strncmp(entry, folder, length) == 0 && strstr(entry + length - 1, "/..") == NULL &&
            !file_is_folder(path))
            return entry + length;
        if (is_lost != NULL)
            *is_lost = true;
    }
    return own_name(arena, path);
}
