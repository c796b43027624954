/* Reads the container as java.util.zip.ZipFile does: from its end, trusting the directory. */
#include "optimizer/jar/layout.h"

#include "support/cursor.h"

#include <stdlib.h>
#include <string.h>

enum {
    DEFLATE_BLOCK_HEADER_SIZE = 5 /* Of a block that is not compressed (RFC 1951, 3.2.4). */
};

typedef struct Directory {
    size_t start, end;
    size_t base; /* Stated offsets count from here, which is past any launch script. */
} Directory;

static ZipField read_field(Cursor *in, size_t width)
{
    size_t position = in->offset;
    return (ZipField){cursor_little(in, width), position, width};
}

/* Absent if it lies outside the file. */
static ZipField field_at(const Jar *jar, size_t position, size_t width)
{
    Error ignored;
    Cursor in = cursor_over(jar->bytes, position, jar->size, &ignored);
    return cursor_left(&in) < width ? (ZipField){0} : read_field(&in, width);
}

static bool has_signature(const Jar *jar, size_t position, uint32_t signature)
{
    return field_at(jar, position, 4).value == signature;
}

/* Whether the true value is in a zip64 record. */
static bool is_escaped(ZipField field)
{
    return field.width == 4 && field.value == UINT32_MAX;
}

/* The position of the zip64 end record that belongs to the end record at `end`, or else `end`. */
static size_t find_end64(const Jar *jar, size_t end)
{
    if (end < END64_SIZE + LOCATOR_SIZE ||
        !has_signature(jar, end - LOCATOR_SIZE, LOCATOR_SIGNATURE))
        return end;
    size_t latest = end - LOCATOR_SIZE - END64_SIZE;
    uint64_t stated = field_at(jar, end - LOCATOR_SIZE + 8, 8).value;
    if (stated <= latest && has_signature(jar, stated, END64_SIGNATURE))
        return stated;
    return has_signature(jar, latest, END64_SIGNATURE) ? latest : end;
}

static ZipField unless_escaped(ZipField field, bool has_end64)
{
    bool escaped = has_end64 && field.value == (field.width == 2 ? UINT16_MAX : UINT32_MAX);
    return escaped ? (ZipField){0} : field;
}

static void find_totals(const Jar *jar, size_t end, size_t end64)
{
    JarLayout *layout = jar->layout;
    bool has_end64 = end64 != end;
    layout->end_sizes[0] = unless_escaped(field_at(jar, end + 12, 4), has_end64);
    layout->end_sizes[1] = has_end64 ? field_at(jar, end64 + 40, 8) : (ZipField){0};
    for (size_t i = 0; i < 2; i++) {
        layout->end_counts[i] = unless_escaped(field_at(jar, end + 8 + 2 * i, 2), has_end64);
        layout->end_counts[2 + i] =
            has_end64 ? field_at(jar, end64 + 24 + 8 * i, 8) : (ZipField){0};
    }
}

/* A comment or a nested jar may hold what looks like an end record, so each is checked. */
static bool try_end_record(const Jar *jar, size_t end, Directory *directory)
{
    ZipField *offsets = jar->layout->end_offsets;
    ZipField size = field_at(jar, end + 12, 4);
    ZipField offset = field_at(jar, end + 16, 4);
    offsets[0] = is_escaped(offset) ? (ZipField){0} : offset;
    offsets[1] = offsets[2] = (ZipField){0};
    directory->end = find_end64(jar, end);
    find_totals(jar, end, directory->end);
    if (directory->end != end) {
        size = field_at(jar, directory->end + 40, 8);
        offset = offsets[1] = field_at(jar, directory->end + 48, 8);
        offsets[2] = field_at(jar, end - LOCATOR_SIZE + 8, 8);
    }
    if (size.value > directory->end || offset.value > directory->end - size.value)
        return false;
    directory->start = directory->end - size.value;
    directory->base = directory->start - offset.value;
    if (end + END_SIZE + field_at(jar, end + 20, 2).value == jar->size)
        return true;
    return has_signature(jar, directory->start, CENTRAL_SIGNATURE) &&
           has_signature(jar, directory->base, LOCAL_SIGNATURE);
}

/* A jar that is cut short may end in a whole jar that was one of its entries. What precedes that
 * one is then no launch script, but ends in the entry's header. */
static bool check_outermost(const Jar *jar, size_t base, Error *err)
{
    size_t farthest = LOCAL_SIZE + 2 * (size_t)UINT16_MAX + DEFLATE_BLOCK_HEADER_SIZE;
    for (size_t back = LOCAL_SIZE; back <= base && back <= farthest; back++) {
        size_t header = base - back;
        if (!has_signature(jar, header, LOCAL_SIGNATURE))
            continue;
        size_t name_length = field_at(jar, header + 26, 2).value;
        size_t size = LOCAL_SIZE + name_length + field_at(jar, header + 28, 2).value;
        bool is_deflated = field_at(jar, header + 8, 2).value == ZIP_DEFLATED;
        if (back == size + (is_deflated ? DEFLATE_BLOCK_HEADER_SIZE : 0))
            return error_set(err, "cut short at offset %zu, after the entry %.*s", jar->size,
                             (int)name_length, (const char *)jar->bytes + header + LOCAL_SIZE);
    }
    return true;
}

static bool find_directory(const Jar *jar, Directory *directory, Error *err)
{
    for (size_t back = END_SIZE; back <= jar->size && back <= END_SIZE + MAX_COMMENT; back++) {
        size_t end = jar->size - back;
        if (has_signature(jar, end, END_SIGNATURE) && try_end_record(jar, end, directory))
            return check_outermost(jar, directory->base, err);
    }
    return error_set(err, "not a jar, or cut short: no zip directory ends near offset %zu",
                     jar->size);
}

static ZipSums read_sums(Cursor *in, size_t size_width)
{
    ZipSums sums;
    sums.crc = read_field(in, 4);
    sums.stored_size = read_field(in, size_width);
    sums.size = read_field(in, size_width);
    return sums;
}

/* Steps over an extra field, and takes from it the values that are escaped (APPNOTE 4.5.3). */
static void read_extra(Cursor *in, size_t length, ZipSums *sums, ZipField *header_offset)
{
    Cursor extra = cursor_over(in->bytes, in->offset, in->offset + length, in->err);
    if (cursor_take(in, length) == NULL)
        return;
    while (cursor_left(&extra) >= 4) {
        uint64_t kind = cursor_little(&extra, 2);
        size_t size = cursor_little(&extra, 2);
        if (kind == ZIP64_EXTRA && size <= cursor_left(&extra)) {
            extra.end = extra.offset + size;
            ZipField *fields[] = {&sums->size, &sums->stored_size, header_offset};
            for (size_t i = 0; i < COUNT_OF(fields); i++)
                if (fields[i] != NULL && is_escaped(*fields[i]) && cursor_left(&extra) >= 8)
                    *fields[i] = read_field(&extra, 8);
            return;
        }
        extra.offset += size;
    }
}

static bool read_central_header(Arena *arena, Cursor *in, JarEntry *entry, ZipEntry *zip)
{
    size_t start = in->offset;
    if (cursor_little(in, 4) != CENTRAL_SIGNATURE)
        return cursor_fail(in, start, "the zip directory is damaged");
    cursor_take(in, 4); /* Versions. */
    zip->flags = (uint16_t)cursor_little(in, 2);
    zip->method = (uint16_t)cursor_little(in, 2);
    cursor_take(in, 4); /* Time and date. */
    zip->central = read_sums(in, 4);
    size_t name_length = cursor_little(in, 2);
    size_t extra_length = cursor_little(in, 2);
    size_t comment_length = cursor_little(in, 2);
    cursor_take(in, 8); /* Disk and attributes. */
    zip->header_offset = read_field(in, 4);
    const uint8_t *name = cursor_take(in, name_length);
    read_extra(in, extra_length, &zip->central, &zip->header_offset);
    cursor_take(in, comment_length);
    if (name == NULL || in->failed)
        return false;
    if (memchr(name, 0, name_length) != NULL)
        return cursor_fail(in, start, "an entry's name holds a zero byte");
    entry->name = memcpy(arena_alloc(arena, name_length + 1), name, name_length);
    entry->size = zip->central.size.value;
    zip->central_start = start;
    zip->central_end = in->offset;
    return true;
}

static bool sums_agree(const ZipSums *first, const ZipSums *second)
{
    return first->crc.value == second->crc.value && first->size.value == second->size.value &&
           first->stored_size.value == second->stored_size.value;
}

/* A data descriptor may lack its signature, and has sizes of either width (APPNOTE 4.3.9). */
static ZipSums find_descriptor(const Cursor *after_data, const ZipSums *central)
{
    for (int form = 0; form < 4; form++) {
        Error ignored;
        Cursor in = cursor_over(after_data->bytes, after_data->offset, after_data->end, &ignored);
        if (form < 2 && cursor_little(&in, 4) != DESCRIPTOR_SIGNATURE)
            continue;
        ZipSums sums = read_sums(&in, form % 2 == 0 ? 8 : 4);
        if (!in.failed && sums_agree(&sums, central))
            return sums;
    }
    return (ZipSums){0};
}

/* With a descriptor, the local header may give any of its sums as 0. */
static void keep_if_stated(ZipField *field, ZipField central, bool has_descriptor)
{
    if (field->value != central.value || (has_descriptor && field->value == 0))
        *field = (ZipField){0};
}

static bool read_local_header(const Jar *jar, const Directory *directory, ZipEntry *zip, Error *err)
{
    Cursor in = cursor_over(jar->bytes, directory->base, directory->start, err);
    if (zip->header_offset.value >= cursor_left(&in))
        return cursor_fail(&in, zip->header_offset.position, "the entry lies outside the jar");
    zip->header_start = in.offset += zip->header_offset.value;
    if (cursor_little(&in, 4) != LOCAL_SIGNATURE)
        return cursor_fail(&in, zip->header_start, "the entry's header is damaged");
    cursor_take(&in, 2); /* Version. */
    bool has_descriptor = (cursor_little(&in, 2) & ZIP_DESCRIPTOR_FLAG) != 0;
    cursor_take(&in, 6); /* Method, time and date. */
    zip->local = read_sums(&in, 4);
    size_t name_length = cursor_little(&in, 2);
    size_t extra_length = cursor_little(&in, 2);
    cursor_take(&in, name_length);
    read_extra(&in, extra_length, &zip->local, NULL);
    keep_if_stated(&zip->local.crc, zip->central.crc, has_descriptor);
    keep_if_stated(&zip->local.stored_size, zip->central.stored_size, has_descriptor);
    keep_if_stated(&zip->local.size, zip->central.size, has_descriptor);
    zip->data_start = in.offset;
    if (cursor_take(&in, zip->central.stored_size.value) == NULL)
        return false;
    if (has_descriptor)
        zip->descriptor = find_descriptor(&in, &zip->central);
    return true;
}

/* Goes by the directory's size, since the stated count wraps in some jars of 65536 entries. */
static bool count_entries(const Jar *jar, const Directory *directory, size_t *count, Error *err)
{
    Cursor in = cursor_over(jar->bytes, directory->start, directory->end, err);
    for (*count = 0; cursor_left(&in) > 0; ++*count) {
        Arena scratch = {0};
        JarEntry entry = {0};
        ZipEntry zip = {0};
        bool ok = read_central_header(&scratch, &in, &entry, &zip);
        if (ok && *count == JAR_MAX_ENTRIES)
            ok = error_set(err, "%s: at offset %zu: more than the limit of %d entries", entry.name,
                           zip.central_start, JAR_MAX_ENTRIES);
        arena_destroy(&scratch);
        if (!ok)
            return false;
    }
    return true;
}

static bool read_entries(Jar *jar, const Directory *directory, Error *err)
{
    Arena *arena = &jar->layout->arena;
    if (!count_entries(jar, directory, &jar->entry_count, err))
        return false;
    jar->entries = ARENA_ARRAY(arena, JarEntry, jar->entry_count);
    jar->layout->entries = ARENA_ARRAY(arena, ZipEntry, jar->entry_count);
    Cursor in = cursor_over(jar->bytes, directory->start, directory->end, err);
    for (size_t i = 0; i < jar->entry_count; i++) {
        ZipEntry *zip = &jar->layout->entries[i];
        if (!read_central_header(arena, &in, &jar->entries[i], zip))
            return false;
        if (!read_local_header(jar, directory, zip, err))
            return error_add_context(err, "%s", jar->entries[i].name);
    }
    return true;
}

static int compare_starts(const void *left, const void *right)
{
    const ZipEntry *first = *(const ZipEntry *const *)left;
    const ZipEntry *second = *(const ZipEntry *const *)right;
    if (first->header_start != second->header_start)
        return first->header_start < second->header_start ? -1 : 1;
    return (first > second) - (first < second);
}

/* Entries that share bytes could not be replaced one by one, and are how zip bombs are made. */
static bool order_entries(Jar *jar, Error *err)
{
    JarLayout *layout = jar->layout;
    layout->in_file = ARENA_ARRAY(&layout->arena, const ZipEntry *, jar->entry_count);
    for (size_t i = 0; i < jar->entry_count; i++)
        layout->in_file[i] = &layout->entries[i];
    qsort(layout->in_file, jar->entry_count, sizeof *layout->in_file, compare_starts);
    size_t used = 0;
    for (size_t i = 0; i < jar->entry_count; i++) {
        const ZipEntry *zip = layout->in_file[i];
        if (zip->header_start < used)
            return error_set(err, "%s: at offset %zu: the entry overlaps another",
                             jar->entries[zip - layout->entries].name, zip->header_start);
        ZipField last = zip->descriptor.size;
        used = last.width > 0 ? last.position + last.width
                              : zip->data_start + zip->central.stored_size.value;
    }
    return true;
}

bool layout_read(Jar *jar, Error *err)
{
    Directory directory = {0};
    return find_directory(jar, &directory, err) && read_entries(jar, &directory, err) &&
           order_entries(jar, err);
}
