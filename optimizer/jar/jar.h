/* Jars: reading the zip container, and writing it back with some entries replaced. */
#ifndef OPTIMIZER_JAR_JAR_H
#define OPTIMIZER_JAR_JAR_H
#include "support/file.h"
#include "support/words.h"

/* Limits that keep a damaged or hostile jar from taking all memory. */
enum {
    JAR_MAX_ENTRIES = 1000000,
    JAR_MAX_FILE_MIB = 2048,
    JAR_MAX_CLASSES_MIB = 2048, /* All its classes together, once inflated. */
    JAR_MAX_CLASS_MIB = 16,
    JAR_MAX_ENTRY_MIB = 256 /* For jar_read(). Larger entries can still be copied. */
};

typedef struct JarEntry {
    const char *name;
    uint64_t size; /* Once inflated. */
    bool shadowed; /* A later entry has the same name, and Java reads that one. */
} JarEntry;

typedef struct Jar {
    const char *path;
    const uint8_t *bytes; /* The whole file. */
    size_t size;
    JarEntry *entries; /* In the order of the central directory. */
    size_t entry_count;
    bool is_folder; /* `bytes` are then its files, packed into a zip. */
    Words stripped; /* The names that jar_strip_signatures() took out. */
    struct JarLayout *layout;
} Jar;

/* New contents for an entry, compressed by that entry's own method. */
typedef struct JarContent {
    Buffer stored; /* A zeroed one keeps the entry as it is. */
    uint64_t size;
    uint32_t crc;
} JarContent;

/* Opens a file or a folder. Returns NULL with `err` set if it is missing or malformed. */
Jar *jar_open(const char *path, Error *err);
/* The same for a jar in memory, which it borrows. `path` is for messages. */
Jar *jar_open_bytes(const char *path, const uint8_t *bytes, size_t size, Error *err);
void jar_close(Jar *jar);
/* The entry that Java would read under this name, or NULL. */
const JarEntry *jar_find(const Jar *jar, const char *name);
/* Returns the entry's `size` bytes and a NUL, checked against its CRC, or NULL with `err` set.
 * Threads may read at the same time into separate arenas. */
uint8_t *jar_read(Arena *arena, const Jar *jar, const JarEntry *entry, Error *err);
/* Sets `*value` to an attribute of the manifest's main section, or to NULL if there is none. */
bool jar_manifest_value(Arena *arena, const Jar *jar, const char *key, const char **value,
                        Error *err);
/* Appends the manifest's Class-Path as absolute paths, which need not exist. As in Java, entries
 * are URLs relative to where the jar really is, and a folder has none. */
bool jar_class_path(Arena *arena, const Jar *jar, Words *paths, Error *err);
/* Whether the jar holds a signature file, which any change to a class would invalidate. */
bool jar_is_signed(const Jar *jar);
/* Opens a copy that lacks the signature files and the manifest's digests. */
Jar *jar_strip_signatures(const Jar *jar, Error *err);

/* Any thread may compress. The caller frees `stored`. Equal input gives equal bytes. */
JarContent jar_compress(const Jar *jar, const JarEntry *entry, const uint8_t *data, size_t size);
/* Appends the jar to `out`, with `contents[i]` in place of entry i. Order, times, methods,
 * comments and any launch script stay; with nothing replaced, the bytes are the input's. */
bool jar_write(const Jar *jar, const JarContent *contents, Buffer *out, Error *err);
/* `written` is what jar_write() made of the folder `input`. Adds to `batch` those of its files
 * that `folder` does not have already. */
bool jar_unpack(const Jar *input, const Buffer *written, const char *folder, FileBatch *batch,
                Error *err);
#endif
