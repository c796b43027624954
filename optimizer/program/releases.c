/* An entry is named like 9AB/java.base/java/lang/Module.sig, with a digit in base 36 for each
 * release in which the class looks as it does there. */
#include "optimizer/program/releases.h"

#include "optimizer/jar/jar.h"
#include "support/words.h"

enum {
    VERSION_OF_RELEASE_ZERO = 44,
    RELEASE_DIGITS = 36
};

static uint16_t oldest_version(const char *digits, const char *end)
{
    int oldest = RELEASE_DIGITS;
    for (const char *at = digits; at < end; at++) {
        int release = *at <= '9' ? *at - '0' : *at - 'A' + 10;
        oldest = release < oldest ? release : oldest;
    }
    return (uint16_t)(oldest + VERSION_OF_RELEASE_ZERO);
}

static void add_entry(Arena *arena, Releases *releases, const char *path)
{
    static const char module[] = "/java.base/";
    const char *slash = strchr(path, '/');
    if (slash == NULL || !word_starts_with(slash, module))
        return;
    const char *name = slash + strlen(module);
    const char *extension = strrchr(name, '.');
    if (extension == NULL)
        return;
    TableKey key = TABLE_KEY(symbol_intern(name, (size_t)(extension - name)), 0);
    uint16_t version = oldest_version(path, slash);
    const uint16_t *known = table_get(&releases->first_versions, key);
    if (known == NULL || version < *known)
        table_put(arena, &releases->first_versions, key,
                  arena_copy(arena, &version, sizeof version));
}

Releases releases_read(Arena *arena, const char *path)
{
    Releases releases = {0};
    Error ignored;
    Jar *jar = jar_open(path, &ignored);
    if (jar == NULL)
        return releases;
    for (size_t i = 0; i < jar->entry_count; i++)
        add_entry(arena, &releases, jar->entries[i].name);
    jar_close(jar);
    return releases;
}

uint16_t releases_first_version(const Releases *releases, const ClassFile *file)
{
    if (releases->first_versions.count == 0)
        return RELEASES_OLDEST_VERSION;
    const uint16_t *version = table_get(&releases->first_versions, TABLE_KEY(file->name, 0));
    /* A class that the table lacks is internal, or came with the JDK's own release. */
    return version != NULL ? *version : file->major_version;
}
