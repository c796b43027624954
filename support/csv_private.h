/* What the reader and the writer of CSV agree on. */
#ifndef SUPPORT_CSV_PRIVATE_H
#define SUPPORT_CSV_PRIVATE_H
#include <stdbool.h>
#include <string.h>

/* One property opens a file and closes it. A count of rows would not survive an edit. */
#define END_MARK_KEY "end mark"
#define END_MARK_PROMISED "required"
#define END_MARK_REACHED "here"

/* Whether text that starts with this character is written behind an apostrophe. */
static inline bool csv_needs_guard(char first)
{
    return first != '\0' && strchr("=+-@#' \t\r\n", first) != NULL;
}
#endif
