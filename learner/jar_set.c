#include "learner/jar_set.h"

#include "support/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

JarSet jar_set_create(const Program *program)
{
    size_t size = program->jar_count * sizeof(Buffer);
    return (JarSet){program, memset(memory_resize(NULL, size), 0, size)};
}

void jar_set_free(JarSet *set)
{
    for (size_t i = 0; i < set->program->jar_count; i++)
        buffer_free(&set->jars[i]);
    free(set->jars);
}

void jar_set_copy_input(JarSet *set)
{
    for (size_t i = 0; i < set->program->jar_count; i++)
        buffer_append(&set->jars[i], set->program->jars[i]->bytes, set->program->jars[i]->size);
}

bool jar_set_write_build(JarSet *set, const Inliner *inliner, Error *err)
{
    for (size_t i = 0; i < set->program->jar_count; i++)
        if (!inliner_write(inliner, i, &set->jars[i], err))
            return false;
    return true;
}

static const char *make_way(Arena *arena, const char *folder, const char *place, Error *err)
{
    const char *path = arena_printf(arena, "%s/%s", folder, place);
    const char *parent = arena_printf(arena, "%.*s", (int)(strrchr(path, '/') - path), path);
    return file_make_folders(parent, err) ? path : NULL;
}

const char *jar_set_path(Arena *arena, const Program *program, size_t index, const char *folder,
                         Error *err)
{
    return make_way(arena, folder, program->lineup.places[index], err);
}

/* So that manifests put the libraries that are no inputs at the same place in the order. */
static bool link_companions(Arena *arena, const Lineup *lineup, const char *folder, Error *err)
{
    for (uint32_t i = 0; i < lineup->order.count; i++) {
        const LineupEntry *entry = &lineup->order.items[i];
        if (entry->input >= 0 || entry->place == NULL)
            continue;
        const char *path = make_way(arena, folder, entry->place, err);
        if (path == NULL)
            return false;
        if (symlink(entry->path, path) != 0 && errno != EEXIST)
            return error_set(err, "cannot link %s: %s", path, strerror(errno));
    }
    return true;
}

bool jar_set_place(Arena *arena, const JarSet *set, const char *folder, Subject *subject,
                   Error *err)
{
    subject->further_jars = (ArgumentList){0};
    for (size_t i = 0; i < set->program->jar_count; i++) {
        const char *path = jar_set_path(arena, set->program, i, folder, err);
        if (path == NULL || !file_write_scratch(path, set->jars[i].data, set->jars[i].size, err))
            return false;
        if (i == 0)
            subject->jar = path;
        else
            VEC_PUSH(arena, subject->further_jars, path);
    }
    return link_companions(arena, &set->program->lineup, folder, err);
}

bool jar_set_place_input(Arena *arena, const Program *program, const char *folder, Subject *subject,
                         Error *err)
{
    JarSet set = jar_set_create(program);
    jar_set_copy_input(&set);
    bool ok = jar_set_place(arena, &set, folder, subject, err);
    jar_set_free(&set);
    return ok;
}

bool jar_set_is_input(const Program *program, const Subject *subject)
{
    for (size_t i = 0; i < program->jar_count; i++)
        if (!file_holds(i == 0 ? subject->jar : subject->further_jars.items[i - 1],
                        program->jars[i]->bytes, program->jars[i]->size))
            return false;
    return true;
}
