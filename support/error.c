#include "support/error.h"

#include "support/arena.h"
#include "support/utf8.h"

#include <stdlib.h>
#include <string.h>

enum {
    ESCAPE_LENGTH = 4
};

/* The length of the first character, or 0 if its first byte must be escaped. */
static size_t printable_length(const char *text)
{
    const uint8_t *at = (const uint8_t *)text;
    if (at[0] == '\t' || strncmp(text, "\n  ", 3) == 0)
        return 1;
    bool control = at[0] < ' ' || at[0] == 0x7F || (at[0] == 0xC2 && at[1] < 0xA0);
    return control ? 0 : utf8_length(at);
}

/* Copies as many whole characters and escapes as fit. */
static void escape(char *out, size_t room, const char *text)
{
    size_t used = 0;
    while (*text != '\0') {
        size_t length = printable_length(text);
        size_t needed = length > 0 ? length : ESCAPE_LENGTH;
        if (used + needed >= room)
            break;
        if (length > 0)
            memcpy(out + used, text, length);
        else
            (void)snprintf(out + used, room - used, "\\x%02x", (uint8_t)*text);
        used += needed;
        text += length > 0 ? length : 1;
    }
    out[used] = '\0';
}

bool error_set(Error *err, const char *format, ...)
{
    char text[sizeof err->message + ESCAPE_LENGTH]; /* A character cut here fits no message. */
    va_list args;
    va_start(args, format);
    (void)vsnprintf(text, sizeof text, format, args);
    va_end(args);
    escape(err->message, sizeof err->message, text);
    return false;
}

bool error_add_context(Error *err, const char *format, ...)
{
    char context[sizeof err->message + ESCAPE_LENGTH];
    va_list args;
    va_start(args, format);
    (void)vsnprintf(context, sizeof context, format, args);
    va_end(args);
    return error_set(err, "%s: %s", context, err->message);
}

void error_vprint(FILE *out, const char *format, va_list args)
{
    char *text = NULL;
    int length = vasprintf(&text, format, args);
    if (length < 0)
        return;
    size_t room = (size_t)length * ESCAPE_LENGTH + 1;
    char *escaped = memory_resize(NULL, room);
    escape(escaped, room, text);
    (void)fputs(escaped, out);
    free(escaped);
    free(text);
}
