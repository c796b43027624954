/* Writes a jar as a copy of its input, with new data spliced in and the numbers put right. */
#include "optimizer/jar/layout.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

enum {
    COMPRESSION_LEVEL = 6
};

static void deflate(const uint8_t *data, size_t size, Buffer *out)
{
    struct libdeflate_compressor *deflater = libdeflate_alloc_compressor(COMPRESSION_LEVEL);
    if (deflater == NULL)
        memory_exhausted();
    size_t room = libdeflate_deflate_compress_bound(deflater, size);
    uint8_t *stored = buffer_extend(out, room);
    out->size = libdeflate_deflate_compress(deflater, data, size, stored, room);
    stored[out->size] = 0;
    libdeflate_free_compressor(deflater);
}

JarContent jar_compress(const Jar *jar, const JarEntry *entry, const uint8_t *data, size_t size)
{
    JarContent content = {.size = size, .crc = libdeflate_crc32(0, data, size)};
    if (jar->layout->entries[entry - jar->entries].method == ZIP_STORED)
        memcpy(buffer_extend(&content.stored, size), data, size);
    else
        deflate(data, size, &content.stored);
    return content;
}

void layout_put(uint8_t *output, size_t shift, ZipField field, uint64_t value)
{
    for (size_t i = 0; i < field.width; i++)
        output[field.position + shift + i] = (uint8_t)(value >> (8 * i));
}

static void put_sums(uint8_t *output, size_t shift, const ZipSums *sums, const JarContent *content)
{
    layout_put(output, shift, sums->crc, content->crc);
    layout_put(output, shift, sums->stored_size, content->stored.size);
    layout_put(output, shift, sums->size, content->size);
}

static const JarContent *replacement(const Jar *jar, const JarContent *contents,
                                     const ZipEntry *zip)
{
    const JarContent *content = contents == NULL ? NULL : &contents[zip - jar->layout->entries];
    return content != NULL && content->stored.data != NULL ? content : NULL;
}

static void copy_with_contents(const Jar *jar, const JarContent *contents, Buffer *out)
{
    size_t copied = 0;
    for (size_t i = 0; i < jar->entry_count; i++) {
        const ZipEntry *zip = jar->layout->in_file[i];
        const JarContent *content = replacement(jar, contents, zip);
        if (content == NULL)
            continue;
        buffer_append(out, jar->bytes + copied, zip->data_start - copied);
        buffer_append(out, content->stored.data, content->stored.size);
        copied = zip->data_start + zip->central.stored_size.value;
    }
    buffer_append(out, jar->bytes + copied, jar->size - copied);
}

static void correct_numbers(const Jar *jar, const JarContent *contents, uint8_t *output,
                            size_t directory_shift)
{
    const JarLayout *layout = jar->layout;
    size_t shift = 0;
    for (size_t i = 0; i < jar->entry_count; i++) {
        const ZipEntry *zip = layout->in_file[i];
        layout_put(output, directory_shift, zip->header_offset, zip->header_offset.value + shift);
        const JarContent *content = replacement(jar, contents, zip);
        if (content == NULL)
            continue;
        put_sums(output, shift, &zip->local, content);
        shift += content->stored.size - zip->central.stored_size.value;
        put_sums(output, shift, &zip->descriptor, content);
        put_sums(output, directory_shift, &zip->central, content);
    }
    for (size_t i = 0; i < COUNT_OF(layout->end_offsets); i++)
        layout_put(output, shift, layout->end_offsets[i], layout->end_offsets[i].value + shift);
}

bool jar_write(const Jar *jar, const JarContent *contents, Buffer *out, Error *err)
{
    size_t start = out->size;
    copy_with_contents(jar, contents, out);
    size_t size = out->size - start;
    /* Below this limit every number fits the field that the input gave it. */
    if (size > JAR_MAX_FILE_MIB * MIB) {
        out->size = start;
        return error_set(err, "%s: the output would be larger than the limit of %d MiB", jar->path,
                         JAR_MAX_FILE_MIB);
    }
    correct_numbers(jar, contents, out->data + start, size - jar->size);
    return true;
}
