/* Whole files: reading them, and replacing them atomically. Errors name the path. */
#ifndef SUPPORT_FILE_H
#define SUPPORT_FILE_H
#include "support/arena.h"
#include "support/buffer.h"
#include "support/error.h"

/* Appends the file's bytes to `out`. */
bool file_read(const char *path, Buffer *out, Error *err);
/* Writes beside `path`, syncs and renames, so that a failure or a kill leaves an earlier file
 * whole. An earlier file's permissions are kept. */
bool file_write_atomic(const char *path, const void *data, size_t size, Error *err);
/* Writes in place with no sync, for files that nobody needs after a crash. */
bool file_write_scratch(const char *path, const void *data, size_t size, Error *err);
/* Fails where file_write_atomic() plainly would, so that long work need not be done in vain. */
bool file_check_writable(const char *path, Error *err);
/* Whether both paths lead to one existing file. */
bool file_is_same(const char *first, const char *second);
bool file_is_folder(const char *path);
bool file_is_program(const char *path);
/* The first program of that name on PATH, or NULL. */
const char *file_find_program(Arena *arena, const char *name);
/* Whether `path` is a file with just these bytes. */
bool file_holds(const char *path, const void *data, size_t size);
/* Creates the folder and any missing parents. */
bool file_make_folders(const char *path, Error *err);
/* Removes a file or a folder with its contents, without following links. Absence is no error. */
bool file_remove_tree(const char *path, Error *err);
/* Returns a descriptor that holds a lock on the file, which it creates. The lock ends with the
 * process however that ends. Returns -1 with `err` set, to `if_taken` if another process has it. */
int file_lock(const char *path, const char *if_taken, Error *err);

/* Files that belong together: none is replaced before all are written. Empty when zeroed. */
typedef struct FileBatch {
    Arena arena;
    VEC(struct StagedFile) files;
} FileBatch;

/* Writes beside `path`. A new file is executable if the file `source`, which may be NULL, is. */
bool file_batch_add(FileBatch *batch, const char *path, const char *source, const void *data,
                    size_t size, Error *err);
/* Has `path`, if it exists, removed when the others are replaced. */
void file_batch_remove(FileBatch *batch, const char *path);
/* If `ok`, puts every file in its place, and else discards them. Frees the batch, and returns
 * whether the files are in place. */
bool file_batch_finish(FileBatch *batch, bool ok, Error *err);
#endif
