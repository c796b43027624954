/* Where the parts of a zip file lie (PKWARE's APPNOTE, 4.3). Not for other modules. */
#ifndef OPTIMIZER_JAR_LAYOUT_H
#define OPTIMIZER_JAR_LAYOUT_H
#include "optimizer/jar/jar.h"

#define MIB (UINT64_C(1) << 20)

enum {
    ZIP_STORED = 0,
    ZIP_DEFLATED = 8,
    ZIP_ENCRYPTED_FLAG = 1,
    ZIP_DESCRIPTOR_FLAG = 8
};

enum {
    LOCAL_SIGNATURE = 0x04034B50,
    DESCRIPTOR_SIGNATURE = 0x08074B50,
    CENTRAL_SIGNATURE = 0x02014B50,
    END64_SIGNATURE = 0x06064B50,
    LOCATOR_SIGNATURE = 0x07064B50,
    END_SIGNATURE = 0x06054B50,
    ZIP64_EXTRA = 1,
    LOCAL_SIZE = 30,
    CENTRAL_SIZE = 46,
    END64_SIZE = 56,
    LOCATOR_SIZE = 20,
    END_SIZE = 22,
    MAX_COMMENT = 65535
};

/* A number in the file, with its place, so that it can be changed. A width of 0 means absent. */
typedef struct ZipField {
    uint64_t value;
    size_t position, width;
} ZipField;

/* What an entry states up to three times. */
typedef struct ZipSums {
    ZipField crc, stored_size, size;
} ZipSums;

typedef struct ZipEntry {
    uint16_t flags, method;
    size_t header_start, data_start;
    size_t central_start, central_end;
    ZipField header_offset;
    ZipSums central;           /* The ones that count. */
    ZipSums local, descriptor; /* Absent where they do not agree with those. */
} ZipEntry;

typedef struct JarLayout {
    Arena arena;
    Buffer file; /* Empty if the bytes are mapped or borrowed. */
    bool mapped;
    ZipEntry *entries;        /* Like Jar.entries. */
    const ZipEntry **in_file; /* In the order of their data. */
    JarEntry **by_name;       /* Equal names are in the order of the directory. */
    /* The offsets of the directory and of the zip64 end record, wherever they are stated. */
    ZipField end_offsets[3];
    ZipField end_sizes[2], end_counts[4]; /* The directory's, likewise. */
} JarLayout;

/* Fills in the jar's entries, and all of its layout but `by_name`, from its bytes. */
bool layout_read(Jar *jar, Error *err);
/* Changes a field that has moved by `shift` from its place in the input. Unsigned arithmetic
 * wraps, so that also serves for a move backward. */
void layout_put(uint8_t *output, size_t shift, ZipField field, uint64_t value);
/* Like jar_open_bytes(), but takes over `file`. */
Jar *layout_adopt(const char *path, Buffer file, Error *err);
/* Like jar_read(), but a stored entry is not copied, and may have any size. No NUL follows. */
const uint8_t *layout_contents(Arena *arena, const Jar *jar, const JarEntry *entry, Error *err);
/* The jar's bytes without each entry i for which `unwanted[i]` holds. The caller frees them. */
Buffer layout_without(const Jar *jar, const bool *unwanted);

/* Fills the empty `out` with a zip of the folder's files, stored, in a fixed order. */
bool folder_pack(const char *folder, Buffer *out, Error *err);
/* The manifest that Java would read, or NULL. */
const JarEntry *manifest_find(const Jar *jar);
#endif
