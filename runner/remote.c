#include "runner/remote.h"

#include "runner/failure.h"
#include "runner/job.h"
#include "support/file.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>

/* A killed srun would leave its job running, and a terminated one cancels it. */
static const double SECONDS_TO_CANCEL = 5;

typedef struct Remote {
    Arena arena;
    RemoteOptions options;
    Launcher local;
    const char *starter, *tool;
    atomic_uint jobs;
} Remote;

static const char **job_command(Arena *arena, const Remote *remote, const char *job)
{
    Words words = {0};
    VEC_PUSH(arena, words, remote->starter);
    for (uint32_t i = 1; i < remote->options.command.count; i++)
        VEC_PUSH(arena, words, remote->options.command.items[i]);
    const char *own[] = {remote->tool, JOB_COMMAND, job, NULL};
    for (size_t i = 0; i < COUNT_OF(own); i++)
        VEC_PUSH(arena, words, own[i]);
    return words.items;
}

static bool fetch_answer(const Launch *errand, const Run *run, const char *job, Run *runs,
                         int count, Error *why)
{
    if (run->end == RUN_TIMED_OUT)
        return error_set(why,
                         "it gave no answer in %.0f s; if jobs queue for longer, raise "
                         "--queue-timeout",
                         errand->timeout);
    return failure_judge(run, "the launcher", errand->commands[0], errand->timeout, why) ==
               OUTCOME_OK &&
           (job_read_answer(job, runs, count, why) ||
            error_add_context(why, "the launcher must wait for its job, and it left no answer"));
}

static bool hand_over(Arena *arena, const Remote *remote, const char *job, const Launch *launch,
                      Run *runs, Error *err)
{
    Launch errand = {.commands = {job_command(arena, remote, job)},
                     .count = 1,
                     .core = LAUNCH_UNPINNED,
                     .timeout = launch->timeout * (launch->in_turn ? launch->count : 1) +
                                ldexp(remote->options.patience, launch->attempt),
                     .grace = SECONDS_TO_CANCEL};
    Run run = {0};
    if (!job_write(job, launch, err) ||
        !remote->local.launch(remote->local.context, &errand, &run, err))
        return false;
    Error why;
    if (!fetch_answer(&errand, &run, job, runs, launch->count, &why)) {
        for (int i = 0; i < launch->count; i++) {
            run_free(&runs[i]);
            runs[i] = (Run){.end = run.end == RUN_INTERRUPTED ? RUN_INTERRUPTED : RUN_LOST};
        }
        buffer_printf(&runs[0].errors, "%s", why.message);
    }
    run_free(&run);
    return true;
}

/* Each attempt has a folder of its own, so a late answer has nowhere to go. */
static bool launch_remotely(void *context, const Launch *launch, Run *runs, Error *err)
{
    Remote *remote = context;
    Arena arena = {0};
    const char *folder = arena_printf(&arena, "%s/job-%08u", remote->local.scratch,
                                      atomic_fetch_add(&remote->jobs, 1));
    bool ok = file_make_folders(folder, err) &&
              hand_over(&arena, remote, arena_printf(&arena, "%s/job", folder), launch, runs, err);
    Error ignored; /* What stays is tried again with the whole scratch folder. */
    file_remove_tree(folder, &ignored);
    arena_destroy(&arena);
    return ok;
}

static void close_remote(Launcher *launcher)
{
    Remote *remote = launcher->context;
    if (remote->local.close != NULL)
        remote->local.close(&remote->local);
    arena_destroy(&remote->arena);
    free(remote);
}

/* The nodes may not have this program, or may have another version. */
static bool share_tool(Remote *remote, Error *err)
{
    Buffer bytes = {0};
    remote->tool = arena_printf(&remote->arena, "%s/inline-learn", remote->local.scratch);
    bool ok = file_read("/proc/self/exe", &bytes, err) &&
              file_write_scratch(remote->tool, bytes.data, bytes.size, err) &&
              (chmod(remote->tool, S_IRWXU) == 0 ||
               error_set(err, "cannot make %s executable", remote->tool));
    buffer_free(&bytes);
    return ok;
}

bool remote_open(Launcher *launcher, const RemoteOptions *options, Error *err)
{
    Remote *remote = memory_resize(NULL, sizeof *remote);
    *remote = (Remote){.options = *options};
    *launcher = (Launcher){.launch = launch_remotely, .close = close_remote, .context = remote};
    const char *name = options->command.items[0];
    remote->starter = strchr(name, '/') != NULL ? name : file_find_program(&remote->arena, name);
    if ((remote->starter != NULL || error_set(err, "--launcher: no %s on PATH", name)) &&
        launcher_open(&remote->local, options->folder, err) && share_tool(remote, err)) {
        launcher->scratch = remote->local.scratch;
        return true;
    }
    close_remote(launcher);
    return false;
}
