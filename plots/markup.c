#include "plots/markup.h"

#include "support/utf8.h"

#include <string.h>

void markup_escape(Buffer *out, const char *text, size_t most)
{
    const uint8_t *at = (const uint8_t *)text;
    for (size_t count = 0; *at != '\0' && count < most; count++) {
        size_t length = utf8_length(at);
        if (length == 0 || *at < ' ' || *at == 0x7F)
            buffer_printf(out, "&#xFFFD;");
        else if (strchr("&<>\"'", *at) != NULL)
            buffer_printf(out, "&#%d;", *at);
        else
            buffer_append(out, at, length);
        at += length == 0 ? 1 : length;
    }
    if (*at != '\0')
        buffer_printf(out, "&#x2026;");
}
