#include "cli/progress.h"

#include "runner/clock.h"

#include <math.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static const double LOG_INTERVAL = 5;

enum {
    RED = 31,
    YELLOW = 33
};

/* The process has one stderr, so it has one of these. */
static struct {
    pthread_mutex_t lock;
    bool quiet, warnings_muted;
    bool status_shown;
    double next_log_time;
} screen = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* 0 where stderr is a log, or a terminal that cannot erase a line. */
static int terminal_width(void)
{
    const char *kind = getenv("TERM");
    if (!isatty(STDERR_FILENO) || (kind != NULL && strcmp(kind, "dumb") == 0))
        return 0;
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 1 ? size.ws_col : 80;
}

/* `colour` is an SGR code. */
static void print_label(const char *label, int colour)
{
    const char *refusal = getenv("NO_COLOR");
    if (terminal_width() > 0 && (refusal == NULL || refusal[0] == '\0'))
        fprintf(stderr, "\033[1;%dm%s\033[0m ", colour, label);
    else
        fprintf(stderr, "%s ", label);
}

static void erase_status(void)
{
    if (screen.status_shown)
        fputs("\r\033[K", stderr);
    screen.status_shown = false;
}

static void show_status(const char *text)
{
    int width = terminal_width();
    if (width > 0) {
        /* A line that wraps could not be erased. */
        fprintf(stderr, "\r%.*s\033[K", width - 1, text);
        screen.status_shown = true;
    } else if (clock_seconds() >= screen.next_log_time) {
        fprintf(stderr, "%s\n", text);
        screen.next_log_time = clock_seconds() + LOG_INTERVAL;
    }
}

__attribute__((format(printf, 2, 0))) static void print_line(bool warning, const char *format,
                                                             va_list args)
{
    pthread_mutex_lock(&screen.lock);
    if (warning ? !screen.warnings_muted : !screen.quiet) {
        erase_status();
        if (warning)
            print_label("inline-learn: warning:", YELLOW);
        error_vprint(stderr, format, args);
        fputc('\n', stderr);
    }
    pthread_mutex_unlock(&screen.lock);
}

void progress_set_quiet(bool quiet)
{
    pthread_mutex_lock(&screen.lock);
    screen.quiet = quiet;
    pthread_mutex_unlock(&screen.lock);
}

void progress_mute_warnings(bool muted)
{
    pthread_mutex_lock(&screen.lock);
    screen.warnings_muted = muted;
    pthread_mutex_unlock(&screen.lock);
}

void progress_update(const char *format, ...)
{
    char text[512];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    pthread_mutex_lock(&screen.lock);
    if (!screen.quiet)
        show_status(text);
    pthread_mutex_unlock(&screen.lock);
}

void progress_say(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    print_line(false, format, args);
    va_end(args);
}

void progress_warn(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    print_line(true, format, args);
    va_end(args);
}

void progress_clear(void)
{
    pthread_mutex_lock(&screen.lock);
    erase_status();
    pthread_mutex_unlock(&screen.lock);
}

void progress_begin_error(void)
{
    progress_clear();
    print_label("inline-learn:", RED);
}

static void show_stage(void *context, const char *stage, int done, int total)
{
    (void)context;
    progress_update("%s: %d of %d", stage, done, total);
}

static void show_notice(void *context, const char *text)
{
    (void)context;
    progress_warn("%s", text);
}

HarnessListener progress_listener(void)
{
    return (HarnessListener){.progress = show_stage, .notice = show_notice};
}

DurationText progress_duration(double seconds)
{
    DurationText result;
    double minutes = round(seconds / 60);
    if (seconds < 9.995)
        snprintf(result.text, sizeof result.text, "%.2f s", fmax(seconds, 0));
    else if (seconds < 119.5)
        snprintf(result.text, sizeof result.text, "%.0f s", seconds);
    else if (minutes < 60)
        snprintf(result.text, sizeof result.text, "%.0f min", minutes);
    else
        snprintf(result.text, sizeof result.text, "%.0f h %02.0f min", floor(minutes / 60),
                 fmod(minutes, 60));
    return result;
}
