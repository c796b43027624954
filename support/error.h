/* Errors: a message that each caller adds its own context to.
 *
 * Messages quote their input, so control characters and bytes that are not UTF-8 become \xNN. Tabs
 * stay, and so does a line break that two spaces follow: that is how a message continues. */
#ifndef SUPPORT_ERROR_H
#define SUPPORT_ERROR_H
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

/* Holds its own text, so it outlives any arena. Overlong text is cut. */
typedef struct Error {
    char message[2048];
} Error;

/* Replaces the message. Returns false, so that a failure is `return error_set(...)`. */
bool error_set(Error *err, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Turns the message into "<context>: <message>". Returns false. */
bool error_add_context(Error *err, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Like vfprintf(), with a message's escapes and no limit on length. */
void error_vprint(FILE *out, const char *format, va_list args)
    __attribute__((format(printf, 2, 0)));
#endif
