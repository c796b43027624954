#include "runner/job.h"

#include "runner/cores.h"
#include "runner/interrupt.h"
#include "support/cursor.h"
#include "support/file.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A job is a Launch, the current folder, and each command's count of words and those. An answer is
 * each Run, followed by its output and its errors. No pointer in either is ever followed. */

static void put_bytes(Buffer *out, const char *bytes, size_t size)
{
    buffer_u4(out, (uint32_t)size);
    buffer_append(out, bytes, size);
}

static void take_bytes(Cursor *in, Buffer *out)
{
    size_t size = cursor_u4(in);
    const uint8_t *bytes = cursor_take(in, size);
    if (bytes != NULL)
        buffer_append(out, bytes, size);
}

static const char *take_text(Arena *arena, Cursor *in)
{
    Buffer text = {0};
    take_bytes(in, &text);
    const char *copy = arena_strdup(arena, buffer_text(&text));
    buffer_free(&text);
    return copy;
}

static void take_struct(Cursor *in, void *place, size_t size)
{
    const uint8_t *bytes = cursor_take(in, size);
    if (bytes != NULL)
        memcpy(place, bytes, size);
}

bool job_write(const char *path, const Launch *launch, Error *err)
{
    char here[PATH_MAX];
    if (getcwd(here, sizeof here) == NULL)
        return error_set(err, "cannot find the current folder: %s", strerror(errno));
    Buffer out = {0};
    buffer_append(&out, launch, sizeof *launch);
    put_bytes(&out, here, strlen(here));
    for (int i = 0; i < launch->count; i++) {
        uint32_t count = 0;
        while (launch->commands[i][count] != NULL)
            count++;
        buffer_u4(&out, count);
        for (uint32_t k = 0; k < count; k++)
            put_bytes(&out, launch->commands[i][k], strlen(launch->commands[i][k]));
    }
    bool ok = file_write_scratch(path, out.data, out.size, err);
    buffer_free(&out);
    return ok;
}

static bool parse_job(Arena *arena, const Buffer *file, Launch *launch, const char **folder,
                      Error *err)
{
    Cursor in = cursor_over(file->data, 0, file->size, err);
    take_struct(&in, launch, sizeof *launch);
    *folder = take_text(arena, &in);
    if (launch->count < 1 || launch->count > LAUNCH_MAX_RUNS || launch->core < LAUNCH_UNPINNED)
        return error_set(err, "it is not a job");
    for (int i = 0; i < launch->count; i++) {
        uint32_t count = cursor_u4(&in);
        if (count == 0 || !cursor_expect(&in, count, 4))
            return error_set(err, "it is not a job");
        const char **words = ARENA_ARRAY(arena, const char *, count + 1);
        for (uint32_t k = 0; k < count; k++)
            words[k] = take_text(arena, &in);
        launch->commands[i] = words;
    }
    return cursor_finish(&in, "the job");
}

static bool load_job(Arena *arena, const char *path, Launch *launch, Error *err)
{
    Buffer file = {0};
    const char *folder = NULL;
    bool ok = file_read(path, &file, err) &&
              (parse_job(arena, &file, launch, &folder, err) || error_add_context(err, "%s", path));
    buffer_free(&file);
    if (ok && folder != NULL && chdir(folder) != 0)
        return error_set(err, "cannot enter %s: %s; every node must see the same folders", folder,
                         strerror(errno));
    return ok;
}

static bool write_answer(const char *path, const Run *runs, int count, Error *err)
{
    Buffer out = {0};
    for (int i = 0; i < count; i++) {
        buffer_append(&out, &runs[i], sizeof runs[i]);
        put_bytes(&out, buffer_text(&runs[i].output), runs[i].output.size);
        put_bytes(&out, buffer_text(&runs[i].errors), runs[i].errors.size);
    }
    bool ok = file_write_scratch(path, out.data, out.size, err);
    buffer_free(&out);
    return ok;
}

static bool answer(Arena *arena, const char *path, Launch *launch, Error *err)
{
    if (launch->core != LAUNCH_UNPINNED) {
        Cores cores = cores_find(arena, false);
        launch->core = cores.ids.items[(uint32_t)launch->core % cores.ids.count];
    }
    Launcher launcher;
    if (!launcher_open(&launcher, NULL, err))
        return false;
    Run runs[LAUNCH_MAX_RUNS] = {0};
    bool ok = launcher.launch(launcher.context, launch, runs, err);
    launcher.close(&launcher);
    /* A scheduler that ends the job also signals the JVMs, which is no fault of theirs. */
    ok = ok && (!interrupt_requested() || error_set(err, "interrupted")) &&
         write_answer(arena_printf(arena, "%s.answer", path), runs, launch->count, err);
    for (int i = 0; i < LAUNCH_MAX_RUNS; i++)
        run_free(&runs[i]);
    return ok;
}

bool job_run(const char *path, Error *err)
{
    Arena arena = {0};
    Launch launch = {0};
    bool ok = load_job(&arena, path, &launch, err);
    /* Making a folder is atomic on network file systems too. */
    if (ok && mkdir(arena_printf(&arena, "%s.taken", path), 0700) == 0)
        ok = answer(&arena, path, &launch, err);
    else if (ok && errno != EEXIST)
        ok = error_set(err, "cannot write beside %s: %s", path, strerror(errno));
    arena_destroy(&arena);
    return ok;
}

bool job_read_answer(const char *path, Run *runs, int count, Error *err)
{
    Buffer name = {0};
    Buffer file = {0};
    buffer_printf(&name, "%s.answer", path);
    bool ok = file_read(buffer_text(&name), &file, err);
    Cursor in = cursor_over(file.data, 0, file.size, err);
    for (int i = 0; ok && i < count; i++) {
        take_struct(&in, &runs[i], sizeof runs[i]);
        runs[i].output = runs[i].errors = (Buffer){0};
        take_bytes(&in, &runs[i].output);
        take_bytes(&in, &runs[i].errors);
    }
    ok = ok && cursor_finish(&in, "the answer");
    buffer_free(&file);
    buffer_free(&name);
    return ok;
}
