/* The manifest, whose name Java matches in any letter case. */
#include "optimizer/jar/layout.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const JarEntry *manifest_find(const Jar *jar)
{
    for (size_t i = jar->entry_count; i > 0; i--)
        if (strcasecmp(jar->entries[i - 1].name, "META-INF/MANIFEST.MF") == 0)
            return &jar->entries[i - 1];
    return NULL;
}

/* Joins a line with those that continue it, in place, and steps past them. Returns NULL for a last
 * line with no line break, which Java ignores too. */
static const char *next_line(char **text)
{
    char *line = *text;
    char *joined = line;
    for (char *at = line;; at++) {
        size_t length = strcspn(at, "\r\n");
        if (at[length] == '\0')
            return NULL;
        char *next = at + length + (strncmp(at + length, "\r\n", 2) == 0 ? 2 : 1);
        memmove(joined, at, length);
        joined += length;
        at = next;
        if (*at != ' ' || joined == line) {
            *joined = '\0';
            *text = at;
            return line;
        }
    }
}

static const char *find_value(char *text, const char *key)
{
    const char *value = NULL;
    size_t length = strlen(key);
    for (const char *line = next_line(&text); line != NULL && *line != '\0';
         line = next_line(&text))
        if (strncasecmp(line, key, length) == 0 && strncmp(line + length, ": ", 2) == 0)
            value = line + length + 2;
    return value;
}

bool jar_manifest_value(Arena *arena, const Jar *jar, const char *key, const char **value,
                        Error *err)
{
    *value = NULL;
    const JarEntry *manifest = manifest_find(jar);
    if (manifest == NULL)
        return true;
    Arena scratch = {0};
    char *text = (char *)jar_read(&scratch, jar, manifest, err);
    bool ok = text != NULL;
    const char *found = ok ? find_value(text, key) : NULL;
    if (found != NULL)
        *value = arena_strdup(arena, found);
    arena_destroy(&scratch);
    return ok;
}

/* Decodes in place. Returns NULL for a scheme that Java ignores. */
static const char *url_to_path(char *url)
{
    if (strncasecmp(url, "file:", strlen("file:")) == 0)
        url += strlen("file:");
    else if (url[strcspn(url, ":/")] == ':')
        return NULL;
    char *out = url;
    for (const char *in = url; *in != '\0'; in++) {
        if (in[0] == '%' && isxdigit((unsigned char)in[1]) && isxdigit((unsigned char)in[2])) {
            *out++ = (char)strtol((char[]){in[1], in[2], '\0'}, NULL, 16);
            in += 2;
        } else {
            *out++ = *in;
        }
    }
    *out = '\0';
    return url;
}

bool jar_class_path(Arena *arena, const Jar *jar, Words *paths, Error *err)
{
    const char *value = NULL;
    if (!jar_manifest_value(arena, jar, "Class-Path", &value, err))
        return false;
    char folder[PATH_MAX];
    if (value == NULL || jar->is_folder || realpath(jar->path, folder) == NULL)
        return true;
    *strrchr(folder, '/') = '\0';
    Words urls = words_split(arena, value, " \t");
    for (uint32_t i = 0; i < urls.count; i++) {
        const char *path = url_to_path(arena_strdup(arena, urls.items[i]));
        if (path != NULL)
            VEC_PUSH(arena, *paths,
                     path[0] == '/' ? path : arena_printf(arena, "%s/%s", folder, path));
    }
    return true;
}
