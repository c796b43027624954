#include "learner/plan/pipes_private.h"
#include "runner/clock.h"
#include "support/shell.h"
#include "support/words.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

enum {
    RETRY_MICROSECONDS = 20000
};

typedef struct Client {
    Arena arena;
    const char *folder;
    double timeout;
    Pipes pipes;
} Client;

/* Clients take turns by a lock on the folder. */
static bool wait_for_turn(const Client *client, int folder, Error *err)
{
    if (folder < 0) {
        const char *cause = strerror(errno);
        Buffer command = {0};
        buffer_printf(&command, "inline-learn plan serve MODEL --pipes");
        shell_append(&command, client->folder);
        error_set(err, "%s; start `%s`", cause, buffer_text(&command));
        buffer_free(&command);
        return false;
    }
    for (double deadline = clock_monotonic_seconds() + client->timeout;
         flock(folder, LOCK_EX | LOCK_NB) != 0; usleep(RETRY_MICROSECONDS)) {
        if (errno != EWOULDBLOCK)
            return error_set(err, "cannot lock the folder: %s", strerror(errno));
        if (clock_monotonic_seconds() > deadline)
            return error_set(err,
                             "another client has kept it for %g s; --plan-timeout waits longer",
                             client->timeout);
    }
    return true;
}

static bool fail_to_read(const Client *client, LineEnd end, Error *err)
{
    if (end == LINE_TIMED_OUT)
        return error_set(err, "no answer in %g s; --plan-timeout waits longer", client->timeout);
    if (end == LINE_TOO_LONG)
        return error_set(err, "its answer is longer than %d bytes", PIPE_BUF);
    return error_set(err,
                     end == LINE_INTERRUPTED ? "interrupted" : "it ended before it had answered");
}

static bool is_refusal(const Client *client, Error *err)
{
    if (!word_starts_with(client->pipes.line, PIPES_ERROR))
        return false;
    error_set(err, "it refuses:%s", client->pipes.line + strlen(PIPES_ERROR));
    return true;
}

/* The server may be starting, or reopening its pipes after the last client. */
static bool send_greeting(Client *client, double deadline, Error *err)
{
    Pipes *pipes = &client->pipes;
    for (const char *greeting = pipes_greeting(&client->arena);; usleep(RETRY_MICROSECONDS)) {
        pipes_close(pipes);
        pipes->responses = pipes_open(client->folder, "responses", O_RDONLY);
        if (pipes->responses >= 0)
            pipes->requests = pipes_open(client->folder, "requests", O_WRONLY);
        if (pipes->requests < 0 && errno != ENXIO && errno != ENOENT)
            return error_set(err, "cannot open its pipes: %s",
                             errno == EINVAL ? "`requests` or `responses` is no named pipe"
                                             : strerror(errno));
        /* What a client that was killed has left unread. */
        while (pipes->requests >= 0 &&
               read(pipes->responses, pipes->unread, sizeof pipes->unread) > 0 &&
               clock_monotonic_seconds() < deadline)
            continue;
        if (pipes->requests >= 0 && pipes_write_line(pipes->requests, greeting))
            return true;
        if (clock_monotonic_seconds() > deadline)
            return error_set(err,
                             "none has been listening for %g s; start `inline-learn plan serve "
                             "MODEL --pipes %s`",
                             client->timeout, client->folder);
    }
}

static bool greet(Client *client, Error *err)
{
    double deadline = clock_monotonic_seconds() + client->timeout;
    LineEnd end = LINE_CLOSED;
    for (; end == LINE_CLOSED && clock_monotonic_seconds() < deadline;
         usleep(end == LINE_CLOSED ? RETRY_MICROSECONDS : 0)) {
        if (!send_greeting(client, deadline, err))
            return false;
        Modifier late; /* An answer to a client that has given up. */
        do
            end = pipes_read_line(&client->pipes, client->pipes.responses, deadline);
        while (end == LINE_READ && modifier_parse(client->pipes.line, &late));
    }
    if (end != LINE_READ)
        return fail_to_read(client, end, err);
    return !is_refusal(client, err) &&
           (strcmp(client->pipes.line, PIPES_OK) == 0 ||
            error_set(err, "it answers the greeting with '%.80s', and not with " PIPES_OK,
                      client->pipes.line));
}

static bool ask(Client *client, PlanSubject *subject, Error *err)
{
    Buffer request = {0};
    buffer_printf(&request, "%s", level_names[subject->level]);
    for (Feature f = 0; f < FEATURE_COUNT; f++)
        buffer_printf(&request, " %u", subject->features.values[f]);
    LineEnd end = LINE_CLOSED;
    if (pipes_write_line(client->pipes.requests, buffer_text(&request)))
        end = pipes_read_line(&client->pipes, client->pipes.responses,
                              clock_monotonic_seconds() + client->timeout);
    buffer_free(&request);
    if (end != LINE_READ)
        return fail_to_read(client, end, err);
    return !is_refusal(client, err) &&
           (modifier_parse(client->pipes.line, &subject->modifier) ||
            error_set(err, "it answers '%.80s', and not %zu digits that are 0 or 1",
                      client->pipes.line, modifier_bit_count()));
}

bool pipes_ask(const char *folder, double timeout, PlanSubjects subjects, Error *err)
{
    Client client = {
        .folder = folder, .timeout = timeout, .pipes = {.requests = -1, .responses = -1}};
    int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool ok = wait_for_turn(&client, lock, err) && greet(&client, err);
    for (uint32_t i = 0; ok && i < subjects.count; i++)
        ok = ask(&client, &subjects.items[i], err);
    pipes_close(&client.pipes);
    if (lock >= 0)
        close(lock);
    arena_destroy(&client.arena);
    return ok || error_add_context(err, "the plan server in %s", folder);
}
