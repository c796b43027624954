#include "runner/stamp.h"

#include <sys/stat.h>

typedef struct Stamp {
    const char *path;
    struct stat status; /* Zeros if there was no such file. */
} Stamp;

static Stamp stamp_take(const char *path)
{
    Stamp stamp = {.path = path};
    if (stat(path, &stamp.status) != 0)
        stamp.status = (struct stat){0};
    return stamp;
}

static bool stamp_check(const Stamp *stamp, Error *err)
{
    /* Not the inode, whose number some network file systems do not keep. */
    struct stat then = stamp->status;
    struct stat now = stamp_take(stamp->path).status;
    if (now.st_size == then.st_size && now.st_mtim.tv_sec == then.st_mtim.tv_sec &&
        now.st_mtim.tv_nsec == then.st_mtim.tv_nsec)
        return true;
    return error_set(err,
                     "%s was changed or removed while it was being timed; use a copy that no build "
                     "touches",
                     stamp->path);
}

Stamps stamps_take(Arena *arena, const Subject *subject)
{
    Stamps stamps = {0};
    VEC_PUSH(arena, stamps, stamp_take(subject->jar));
    for (uint32_t i = 0; i < subject->further_jars.count; i++)
        VEC_PUSH(arena, stamps, stamp_take(subject->further_jars.items[i]));
    return stamps;
}

bool stamps_check(Stamps stamps, Error *err)
{
    for (uint32_t i = 0; i < stamps.count; i++)
        if (!stamp_check(&stamps.items[i], err))
            return false;
    return true;
}
