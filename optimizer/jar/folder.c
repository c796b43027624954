/* A folder of classes, packed into a zip in memory so that all else can treat it as a jar. */
#include "optimizer/jar/layout.h"

#include <errno.h>
#include <fts.h>
#include <libdeflate.h>
#include <string.h>
#include <sys/stat.h>

enum {
    ZIP_VERSION = 45,
    UTF8_FLAG = 1 << 11,
    FIXED_DATE = 2 << 5 | 1, /* February 1980, which is still a date in every time zone. */
    HEADERS_SIZE = LOCAL_SIZE + CENTRAL_SIZE
};

typedef struct Listing {
    Arena arena;
    Words names; /* Those of folders end in a slash. */
    uint64_t size;
} Listing;

/* JarInputStream finds a manifest only at the start. */
static int rank(const char *name)
{
    return strcmp(name, "META-INF") != 0 && strcmp(name, "MANIFEST.MF") != 0;
}

static int compare_files(const FTSENT **first, const FTSENT **second)
{
    int order = rank((*first)->fts_name) - rank((*second)->fts_name);
    return order != 0 ? order : strcmp((*first)->fts_name, (*second)->fts_name);
}

static bool list_file(Listing *listing, const FTSENT *file, size_t prefix_length, Error *err)
{
    bool is_folder = file->fts_info == FTS_D;
    if (file->fts_info == FTS_DP || (is_folder && file->fts_level == FTS_ROOTLEVEL))
        return true;
    if (!is_folder && file->fts_info != FTS_F)
        return error_set(err, "cannot read %s: %s", file->fts_path,
                         file->fts_errno != 0 ? strerror(file->fts_errno)
                                              : "a broken or circular link, or a special file");
    const char *inner = file->fts_path + prefix_length;
    const char *name =
        arena_printf(&listing->arena, "%s%s", inner + strspn(inner, "/"), is_folder ? "/" : "");
    VEC_PUSH(&listing->arena, listing->names, name);
    listing->size += HEADERS_SIZE + 2 * strlen(name);
    listing->size += is_folder ? 0 : (uint64_t)file->fts_statp->st_size;
    if (listing->names.count > JAR_MAX_ENTRIES)
        return error_set(err, "%s: the folder passes the limit of %d entries", file->fts_path,
                         JAR_MAX_ENTRIES);
    return listing->size <= JAR_MAX_FILE_MIB * MIB ||
           error_set(err, "%s: the folder passes the limit of %d MiB", file->fts_path,
                     JAR_MAX_FILE_MIB);
}

static bool list_files(Listing *listing, const char *folder, Error *err)
{
    FTS *walk = fts_open((char *[]){(char *)folder, NULL}, FTS_LOGICAL, compare_files);
    if (walk == NULL)
        return error_set(err, "cannot read %s: %s", folder, strerror(errno));
    bool ok = true;
    for (const FTSENT *file; ok && (file = fts_read(walk)) != NULL;)
        ok = list_file(listing, file, strlen(folder), err);
    if (ok && errno != 0)
        ok = error_set(err, "cannot read %s: %s", folder, strerror(errno));
    fts_close(walk);
    return ok;
}

static void put(Buffer *out, size_t width, uint64_t value)
{
    layout_put(buffer_extend(out, width), 0, (ZipField){.width = width}, value);
}

/* The fields that both of an entry's headers have (APPNOTE 4.3.7, 4.3.12). */
static void put_description(Buffer *out, const char *name, const Buffer *data)
{
    put(out, 2, ZIP_VERSION);
    put(out, 2, UTF8_FLAG);
    put(out, 2, ZIP_STORED);
    put(out, 2, 0); /* Time. */
    put(out, 2, FIXED_DATE);
    put(out, 4, libdeflate_crc32(0, buffer_text(data), data->size));
    put(out, 4, data->size);
    put(out, 4, data->size);
    put(out, 2, strlen(name));
    put(out, 2, 0); /* Extra field. */
}

static void put_entry(Buffer *out, Buffer *directory, const char *name, const Buffer *data)
{
    put(directory, 4, CENTRAL_SIGNATURE);
    put(directory, 2, ZIP_VERSION);
    put_description(directory, name, data);
    put(directory, 2, 0); /* Comment. */
    put(directory, 8, 0); /* Disk and attributes. */
    put(directory, 4, out->size);
    buffer_append(directory, name, strlen(name));

    put(out, 4, LOCAL_SIGNATURE);
    put_description(out, name, data);
    buffer_append(out, name, strlen(name));
    buffer_append(out, buffer_text(data), data->size);
}

/* The count twice, then the directory's size and offset, as both end records have them. */
static void put_totals(Buffer *out, size_t count_width, size_t width, const uint64_t totals[3])
{
    put(out, count_width, totals[0]);
    put(out, count_width, totals[0]);
    put(out, width, totals[1]);
    put(out, width, totals[2]);
}

static void put_end(Buffer *out, const Buffer *directory, size_t count)
{
    uint64_t totals[] = {count, directory->size, out->size};
    buffer_append(out, buffer_text(directory), directory->size);
    if (count >= UINT16_MAX) {
        size_t end64 = out->size;
        put(out, 4, END64_SIGNATURE);
        put(out, 8, END64_SIZE - 12);
        put(out, 4, ZIP_VERSION << 16 | ZIP_VERSION);
        put(out, 8, 0); /* Disks. */
        put_totals(out, 8, 8, totals);
        put(out, 4, LOCATOR_SIGNATURE);
        put(out, 4, 0);
        put(out, 8, end64);
        put(out, 4, 1); /* The number of disks. */
        totals[0] = UINT16_MAX;
    }
    put(out, 4, END_SIGNATURE);
    put(out, 4, 0); /* Disks. */
    put_totals(out, 2, 4, totals);
    put(out, 2, 0); /* Comment. */
}

bool folder_pack(const char *folder, Buffer *out, Error *err)
{
    Listing listing = {0};
    Buffer directory = {0};
    bool ok = list_files(&listing, folder, err);
    for (uint32_t i = 0; ok && i < listing.names.count; i++) {
        const char *name = listing.names.items[i];
        Buffer data = {0};
        ok = name[strlen(name) - 1] == '/' ||
             file_read(arena_printf(&listing.arena, "%s/%s", folder, name), &data, err);
        put_entry(out, &directory, name, &data);
        buffer_free(&data);
    }
    put_end(out, &directory, listing.names.count);
    buffer_free(&directory);
    arena_destroy(&listing.arena);
    return ok;
}

static bool unpack_entry(const Jar *jar, const JarEntry *entry, const char *folder,
                         FileBatch *batch, Error *err)
{
    const char *path = arena_printf(&batch->arena, "%s/%s", folder, entry->name);
    if (path[strlen(path) - 1] == '/')
        return file_make_folders(path, err);
    Arena scratch = {0};
    const uint8_t *data = layout_contents(&scratch, jar, entry, err);
    const char *source = arena_printf(&scratch, "%s/%s", jar->path, entry->name);
    bool ok = data != NULL && (file_holds(path, data, entry->size) ||
                               file_batch_add(batch, path, source, data, entry->size, err));
    arena_destroy(&scratch);
    return ok;
}

bool jar_unpack(const Jar *input, const Buffer *written, const char *folder, FileBatch *batch,
                Error *err)
{
    Jar *jar = jar_open_bytes(input->path, written->data, written->size, err);
    bool ok = jar != NULL && file_make_folders(folder, err);
    for (size_t i = 0; ok && i < jar->entry_count; i++)
        ok = unpack_entry(jar, &jar->entries[i], folder, batch, err);
    for (uint32_t i = 0; ok && i < input->stripped.count; i++)
        file_batch_remove(batch,
                          arena_printf(&batch->arena, "%s/%s", folder, input->stripped.items[i]));
    jar_close(jar);
    return ok;
}
