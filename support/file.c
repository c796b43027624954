#include "support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    READ_STEP = 64 * 1024,
    OPEN_FOLDERS = 16
};

typedef struct StagedFile {
    const char *path;
    const char *temporary; /* NULL for a file to remove. */
} StagedFile;

static bool fail_with_errno(const char *action, const char *path, Error *err)
{
    return error_set(err, "cannot %s %s: %s", action, path, strerror(errno));
}

/* Closes the descriptor. Where `ok` is false already, errno keeps the first cause. */
static bool finish(int descriptor, bool ok)
{
    int cause = errno;
    bool closed = close(descriptor) == 0;
    if (!ok)
        errno = cause;
    return ok && closed;
}

static bool read_all(int descriptor, Buffer *out)
{
    struct stat status;
    bool sized = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0;
    size_t step = sized ? (size_t)status.st_size + 1 : READ_STEP;
    for (;;) {
        ssize_t count = read(descriptor, buffer_extend(out, step), step);
        size_t filled = count > 0 ? (size_t)count : 0;
        out->size -= step - filled;
        out->data[out->size] = 0;
        if (count == 0 || (count < 0 && errno != EINTR))
            return count == 0;
        step = filled < step ? step - filled : READ_STEP;
    }
}

bool file_read(const char *path, Buffer *out, Error *err)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0 || !finish(descriptor, read_all(descriptor, out)))
        return fail_with_errno("read", path, err);
    return true;
}

static bool write_all(int descriptor, const uint8_t *data, size_t size)
{
    while (size > 0) {
        ssize_t count = write(descriptor, data, size);
        if (count < 0 && errno != EINTR)
            return false;
        if (count > 0) {
            data += count;
            size -= (size_t)count;
        }
    }
    return true;
}

bool file_write_scratch(const char *path, const void *data, size_t size, Error *err)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (descriptor < 0 || !finish(descriptor, write_all(descriptor, data, size)))
        return fail_with_errno("write", path, err);
    return true;
}

/* Not mkstemp(), whose files ignore the umask. */
static int create_beside(Arena *arena, const char *path, unsigned attempt, mode_t mode,
                         const char **temporary)
{
    const char *slash = strrchr(path, '/');
    int folder_length = slash == NULL ? 0 : (int)(slash - path) + 1;
    for (;; attempt++) {
        *temporary = arena_printf(arena, "%.*s.inline-learn-%ld-%u.tmp", folder_length, path,
                                  (long)getpid(), attempt);
        int descriptor = open(*temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (descriptor >= 0 || errno != EEXIST)
            return descriptor;
    }
}

static bool is_executable(const char *path)
{
    struct stat status;
    return path != NULL && stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           (status.st_mode & S_IXUSR) != 0;
}

bool file_batch_add(FileBatch *batch, const char *path, const char *source, const void *data,
                    size_t size, Error *err)
{
    struct stat earlier;
    bool exists = stat(path, &earlier) == 0;
    if (exists && !S_ISREG(earlier.st_mode)) /* Renaming would replace a device or a pipe. */
        return file_write_scratch(path, data, size, err);
    char *resolved = realpath(path, NULL); /* So that a link stays a link. */
    StagedFile file = {.path = arena_strdup(&batch->arena, resolved != NULL ? resolved : path)};
    free(resolved);
    int descriptor = create_beside(&batch->arena, file.path, batch->files.count,
                                   is_executable(source) ? 0777 : 0666, &file.temporary);
    if (descriptor < 0)
        return fail_with_errno("write", path, err);
    VEC_PUSH(&batch->arena, batch->files, file);
    if (exists) /* Fails on file systems without permissions, where it does not matter. */
        (void)fchmod(descriptor, earlier.st_mode & 0777);
    /* Syncing thousands of new files would be slow, and would protect nothing earlier. */
    bool syncs = exists || batch->files.count == 1;
    bool written = write_all(descriptor, data, size) && (!syncs || fsync(descriptor) == 0);
    return finish(descriptor, written) || fail_with_errno("write", path, err);
}

void file_batch_remove(FileBatch *batch, const char *path)
{
    VEC_PUSH(&batch->arena, batch->files, (StagedFile){.path = arena_strdup(&batch->arena, path)});
}

bool file_batch_finish(FileBatch *batch, bool ok, Error *err)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before); /* Ctrl-C must not leave half of each version. */
    for (uint32_t i = 0; i < batch->files.count; i++) {
        const StagedFile *file = &batch->files.items[i];
        if (file->temporary == NULL) {
            ok = ok && file_remove_tree(file->path, err);
            continue;
        }
        if (ok && rename(file->temporary, file->path) != 0)
            ok = fail_with_errno("write", file->path, err);
        if (!ok)
            unlink(file->temporary);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    arena_destroy(&batch->arena);
    *batch = (FileBatch){0};
    return ok;
}

bool file_write_atomic(const char *path, const void *data, size_t size, Error *err)
{
    FileBatch batch = {0};
    return file_batch_finish(&batch, file_batch_add(&batch, path, NULL, data, size, err), err);
}

bool file_check_writable(const char *path, Error *err)
{
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        errno = EISDIR;
        return !S_ISDIR(status.st_mode) || fail_with_errno("write", path, err);
    }
    Arena arena = {0};
    char *resolved = realpath(path, NULL);
    const char *temporary = NULL;
    int descriptor = create_beside(&arena, resolved != NULL ? resolved : path, 0, 0666, &temporary);
    if (descriptor < 0) {
        fail_with_errno("write", path, err);
    } else {
        close(descriptor);
        unlink(temporary);
    }
    free(resolved);
    arena_destroy(&arena);
    return descriptor >= 0;
}

bool file_is_same(const char *first, const char *second)
{
    struct stat one;
    struct stat other;
    return stat(first, &one) == 0 && stat(second, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

bool file_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool file_holds(const char *path, const void *data, size_t size)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || (size_t)status.st_size != size)
        return false;
    Buffer contents = {0};
    Error ignored;
    bool same = file_read(path, &contents, &ignored) && contents.size == size &&
                memcmp(buffer_text(&contents), data, size) == 0;
    buffer_free(&contents);
    return same;
}

static bool make_folder(const char *path, Error *err)
{
    if (mkdir(path, 0777) == 0)
        return true;
    int cause = errno;
    if (file_is_folder(path))
        return true;
    errno = cause == EEXIST ? ENOTDIR : cause;
    return fail_with_errno("create the folder", path, err);
}

bool file_make_folders(const char *path, Error *err)
{
    Arena arena = {0};
    char *parent = arena_strdup(&arena, path);
    bool ok = true;
    for (char *at = parent; ok && *at != '\0'; at++) {
        if (*at != '/' || at == parent)
            continue;
        *at = '\0';
        ok = make_folder(parent, err);
        *at = '/';
    }
    arena_destroy(&arena);
    return ok && make_folder(path, err);
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    return remove(path) == 0 || errno == ENOENT ? 0 : -1;
}

bool file_remove_tree(const char *path, Error *err)
{
    if (nftw(path, remove_one, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) != 0 && errno != ENOENT)
        return fail_with_errno("remove", path, err);
    return true;
}

int file_lock(const char *path, const char *if_taken, Error *err)
{
    struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (descriptor >= 0 && fcntl(descriptor, F_SETLK, &lock) == 0)
        return descriptor;
    if (descriptor >= 0 && (errno == EAGAIN || errno == EACCES))
        error_set(err, "%s", if_taken);
    else
        error_set(err, "cannot lock %s: %s", path, strerror(errno));
    if (descriptor >= 0)
        close(descriptor);
    return -1;
}

bool file_is_program(const char *path)
{
    return access(path, X_OK) == 0 && !file_is_folder(path);
}

const char *file_find_program(Arena *arena, const char *name)
{
    for (const char *rest = getenv("PATH"); rest != NULL;) {
        int length = (int)strcspn(rest, ":");
        const char *path = length == 0 ? arena_printf(arena, "./%s", name)
                                       : arena_printf(arena, "%.*s/%s", length, rest, name);
        if (file_is_program(path))
            return path;
        rest = rest[length] == ':' ? rest + length + 1 : NULL;
    }
    return NULL;
}
