/* What the client and the server share: the protocol's words, and lines on a pipe. */
#ifndef LEARNER_PLAN_PIPES_PRIVATE_H
#define LEARNER_PLAN_PIPES_PRIVATE_H
#include "learner/plan/pipes.h"

#include <limits.h>

#define PIPES_HELLO "hello"
#define PIPES_VERSION "1"
#define PIPES_OK "ok"
#define PIPES_ERROR "error"

/* Both descriptors never block. A line fits into PIPE_BUF, so it is written whole or not at all. */
typedef struct Pipes {
    int requests, responses; /* -1 unless open. */
    char unread[PIPE_BUF];
    size_t unread_size;
    char line[PIPE_BUF]; /* The last that was read, without its end. */
} Pipes;

typedef enum LineEnd {
    LINE_READ,
    LINE_TIMED_OUT,
    LINE_CLOSED,
    LINE_TOO_LONG,
    LINE_INTERRUPTED
} LineEnd;

/* The client's first line. */
const char *pipes_greeting(Arena *arena);
/* Opens the named pipe `name` of the folder. Returns -1 with errno set, to EINVAL for another kind
 * of file. */
int pipes_open(const char *folder, const char *name, int mode);
void pipes_close(Pipes *pipes);
/* `deadline` is by clock_monotonic_seconds(), and may be infinite. */
LineEnd pipes_read_line(Pipes *pipes, int descriptor, double deadline);
/* Adds the line's end. Fails if nobody reads, or the pipe is full. */
bool pipes_write_line(int descriptor, const char *line);
#endif
