#include "learner/plan/pipes_private.h"
#include "runner/clock.h"
#include "runner/interrupt.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

const char *pipes_greeting(Arena *arena)
{
    return arena_printf(arena, PIPES_HELLO " " PIPES_VERSION " bits %s features %s",
                        modifier_bit_list(arena), features_list(arena));
}

int pipes_open(const char *folder, const char *name, int mode)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISFIFO(status.st_mode)) {
        errno = EINVAL;
        return -1;
    }
    return open(path, mode | O_NONBLOCK | O_CLOEXEC);
}

void pipes_close(Pipes *pipes)
{
    if (pipes->requests >= 0)
        close(pipes->requests);
    if (pipes->responses >= 0)
        close(pipes->responses);
    *pipes = (Pipes){.requests = -1, .responses = -1};
}

static bool take_line(Pipes *pipes)
{
    const char *end = memchr(pipes->unread, '\n', pipes->unread_size);
    if (end == NULL)
        return false;
    size_t length = (size_t)(end - pipes->unread);
    memcpy(pipes->line, pipes->unread, length);
    pipes->line[length > 0 && end[-1] == '\r' ? length - 1 : length] = '\0';
    pipes->unread_size -= length + 1;
    memmove(pipes->unread, end + 1, pipes->unread_size);
    return true;
}

LineEnd pipes_read_line(Pipes *pipes, int descriptor, double deadline)
{
    while (!take_line(pipes)) {
        if (pipes->unread_size == sizeof pipes->unread) {
            pipes->unread_size = 0;
            return LINE_TOO_LONG;
        }
        double left = deadline - clock_monotonic_seconds();
        if (interrupt_requested())
            return LINE_INTERRUPTED;
        if (left <= 0)
            return LINE_TIMED_OUT;
        struct pollfd waits[] = {{descriptor, POLLIN, 0}, {interrupt_descriptor(), POLLIN, 0}};
        if (poll(waits, COUNT_OF(waits), (int)fmin(ceil(1000 * left), INT_MAX)) <= 0 ||
            waits[0].revents == 0)
            continue;
        ssize_t size = read(descriptor, pipes->unread + pipes->unread_size,
                            sizeof pipes->unread - pipes->unread_size);
        if (size == 0 || (size < 0 && errno != EAGAIN && errno != EINTR))
            return LINE_CLOSED;
        pipes->unread_size += size > 0 ? (size_t)size : 0;
    }
    return LINE_READ;
}

bool pipes_write_line(int descriptor, const char *line)
{
    struct iovec parts[] = {{(void *)line, strlen(line)}, {"\n", 1}};
    struct sigaction before;
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = SIG_IGN}, &before);
    bool ok = writev(descriptor, parts, COUNT_OF(parts)) > 0;
    sigaction(SIGPIPE, &before, NULL);
    return ok;
}
