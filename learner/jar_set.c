#include "learner/jar_set.h"

#include "support/file.h"

#include <stdlib.h>
#include <string.h>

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

const char *jar_set_path(Arena *arena, const Program *program, size_t index, const char *folder,
                         Error *err)
{
    const char *path = arena_printf(arena, "%s/%s", folder, program->places[index]);
    const char *parent = arena_printf(arena, "%.*s", (int)(strrchr(path, '/') - path), path);
    return file_make_folders(parent, err) ? path : NULL;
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
    return true;
}

bool jar_set_is_input(const Program *program, const Subject *subject)
{
    for (size_t i = 0; i < program->jar_count; i++)
        if (!file_holds(i == 0 ? subject->jar : subject->further_jars.items[i - 1],
                        program->jars[i]->bytes, program->jars[i]->size))
            return false;
    return true;
}
