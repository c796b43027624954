#include "learner/plan/pipes_private.h"
#include "runner/interrupt.h"
#include "support/words.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* For reading and writing both, so that neither pipe ends when a client leaves. */
static bool make_pipe(Arena *arena, const char *folder, const char *name, int *descriptor,
                      Error *err)
{
    const char *path = arena_printf(arena, "%s/%s", folder, name);
    if (mkfifo(path, 0666) == 0 || errno == EEXIST)
        *descriptor = pipes_open(folder, name, O_RDWR);
    return *descriptor >= 0 ||
           error_set(err, "cannot make the pipe %s: %s", path,
                     errno == EINVAL ? "another kind of file is there" : strerror(errno));
}

static bool parse_request(char *line, Level *level, Features *features)
{
    char *rest = NULL;
    const char *word = strtok_r(line, " ", &rest);
    *level = level_named(word == NULL ? "" : word);
    for (Feature f = 0; f < FEATURE_COUNT; f++) {
        word = strtok_r(NULL, " ", &rest);
        if (word == NULL || word[strspn(word, "0123456789")] != '\0' ||
            strtoul(word, NULL, 10) > UINT16_MAX)
            return false;
        features->values[f] = (uint16_t)strtoul(word, NULL, 10);
    }
    return *level < LEVEL_COUNT && strtok_r(NULL, " ", &rest) == NULL;
}

static const char *answer_greeting(const char *line, const char *greeting)
{
    if (!word_starts_with(line, PIPES_HELLO " " PIPES_VERSION " "))
        return PIPES_ERROR " this server speaks version " PIPES_VERSION " of the protocol";
    return strcmp(line, greeting) == 0 ? PIPES_OK
                                       : PIPES_ERROR
               " its model is for another list of passes or features";
}

static void answer(Pipes *pipes, const Planner *planner, const char *greeting)
{
    Level level;
    Features features;
    ModifierText modifier;
    const char *response = PIPES_ERROR " a request is a level and 71 numbers up to 65535";
    if (word_starts_with(pipes->line, PIPES_HELLO)) {
        response = answer_greeting(pipes->line, greeting);
    } else if (parse_request(pipes->line, &level, &features)) {
        modifier = modifier_text(planner_predict(planner, level, &features));
        response = modifier.text;
    }
    pipes_write_line(pipes->responses, response); /* A client that never reads loses answers. */
}

bool pipes_serve(const char *folder, const Planner *planner, PipesReady *ready, Error *err)
{
    Arena arena = {0};
    Pipes pipes = {.requests = -1, .responses = -1};
    interrupt_install();
    int lock = -1;
    if (file_make_folders(folder, err))
        lock = file_lock(arena_printf(&arena, "%s/.server", folder),
                         arena_printf(&arena, "another server is using %s", folder), err);
    bool ok = lock >= 0 && make_pipe(&arena, folder, "responses", &pipes.responses, err) &&
              make_pipe(&arena, folder, "requests", &pipes.requests, err);
    if (ok)
        ready(folder);
    const char *greeting = pipes_greeting(&arena);
    while (ok && !interrupt_requested()) {
        LineEnd end = pipes_read_line(&pipes, pipes.requests, INFINITY);
        if (end == LINE_READ)
            answer(&pipes, planner, greeting);
        ok = end != LINE_CLOSED || error_set(err, "cannot read from %s/requests", folder);
    }
    pipes_close(&pipes);
    if (lock >= 0)
        close(lock);
    arena_destroy(&arena);
    return ok;
}
