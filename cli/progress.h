/* Telling the user what is going on, on stderr. Any thread may call. Text has no final newline. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H
#include "runner/harness.h"

/* Quiet leaves only warnings. */
void progress_set_quiet(bool quiet);
/* Drops warnings, while work that has given them once is done again. */
void progress_mute_warnings(bool muted);
/* On a terminal, replaces the status line. In a log, prints a plain line, at most one in five
 * seconds. */
void progress_update(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* A line that stays. */
void progress_say(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* `inline-learn: warning: <text>`. */
void progress_warn(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Removes the status line. Call it before printing on stdout. */
void progress_clear(void);
/* Removes it, and prints `inline-learn: `, for a message to follow. */
void progress_begin_error(void);
/* Shows the harness's progress as updates, and its notices as warnings. */
HarnessListener progress_listener(void);

typedef struct DurationText {
    char text[32];
} DurationText;

/* Such as "0.84 s", "42 s", "7 min" or "2 h 05 min". */
DurationText progress_duration(double seconds);
#endif
