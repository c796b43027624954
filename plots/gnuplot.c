#include "plots/gnuplot.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    STREAMS = 3, /* Files in memory stand for stdin, stdout and stderr, so nothing can block. */
    POLL_MICROSECONDS = 2000,
    LIMIT_SECONDS = 60
};

static void read_stream(int descriptor, Buffer *out)
{
    char bytes[8192];
    ssize_t count;
    for (off_t at = 0; (count = pread(descriptor, bytes, sizeof bytes, at)) > 0; at += count)
        buffer_append(out, bytes, (size_t)count);
}

static bool await(pid_t pid, int errors, Error *err)
{
    int status = 0;
    pid_t ended = 0;
    for (int i = 0; ended == 0 && i < LIMIT_SECONDS * (1000000 / POLL_MICROSECONDS); i++) {
        usleep(POLL_MICROSECONDS);
        ended = waitpid(pid, &status, WNOHANG);
    }
    if (ended == 0) {
        kill(pid, SIGKILL);
        waitpid(pid, NULL, 0);
        return error_set(err, "gnuplot did not end within %d s", LIMIT_SECONDS);
    }
    if (status == 0)
        return true;
    Buffer text = {0};
    read_stream(errors, &text);
    error_set(err, "gnuplot failed: %.300s", buffer_text(&text));
    buffer_free(&text);
    return false;
}

static bool spawn(const int streams[STREAMS], Error *err)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < STREAMS; i++)
        posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    char *command[] = {"gnuplot", "--default-settings", NULL};
    pid_t pid;
    int failure = posix_spawnp(&pid, command[0], &actions, NULL, command, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure == ENOENT)
        return error_set(err, "gnuplot is not installed");
    if (failure != 0)
        return error_set(err, "cannot start gnuplot: %s", strerror(failure));
    return await(pid, streams[STDERR_FILENO], err);
}

bool gnuplot_run(const Buffer *script, Buffer *out, Error *err)
{
    int streams[STREAMS];
    bool ok = true;
    for (int i = 0; i < STREAMS; i++) {
        streams[i] = memfd_create("gnuplot", MFD_CLOEXEC);
        ok = ok && streams[i] >= 0;
    }
    if (!ok || pwrite(streams[0], script->data, script->size, 0) != (ssize_t)script->size)
        ok = error_set(err, "cannot hand gnuplot its script: %s", strerror(errno));
    ok = ok && spawn(streams, err);
    if (ok)
        read_stream(streams[STDOUT_FILENO], out);
    for (int i = 0; i < STREAMS; i++) {
        if (streams[i] >= 0)
            close(streams[i]);
    }
    return ok;
}
