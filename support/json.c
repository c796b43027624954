#include "support/json.h"

#include "support/decimal.h"
#include "support/utf8.h"

#include <inttypes.h>

static void put_quoted(Buffer *out, const char *text)
{
    buffer_u1(out, '"');
    for (const uint8_t *at = (const uint8_t *)text; *at != '\0';) {
        size_t length = utf8_length(at);
        if (length == 0)
            buffer_printf(out, "\\ufffd");
        else if (*at == '"' || *at == '\\')
            buffer_printf(out, "\\%c", *at);
        else if (*at == '\n')
            buffer_printf(out, "\\n");
        else if (*at < 0x20 || *at == 0x7F)
            buffer_printf(out, "\\u%04x", *at);
        else
            buffer_append(out, at, length);
        at += length == 0 ? 1 : length;
    }
    buffer_u1(out, '"');
}

static void begin_value(Json *json, const char *key)
{
    if (json->follows_value)
        buffer_printf(&json->text, ", ");
    if (key != NULL) {
        put_quoted(&json->text, key);
        buffer_printf(&json->text, ": ");
    }
    json->follows_value = true;
}

static void open_bracket(Json *json, const char *key, char bracket)
{
    begin_value(json, key);
    buffer_u1(&json->text, (uint8_t)bracket);
    json->depth++;
    json->follows_value = false;
}

static void close_bracket(Json *json, char bracket)
{
    buffer_u1(&json->text, (uint8_t)bracket);
    json->follows_value = --json->depth > 0;
    if (json->depth == 0)
        buffer_u1(&json->text, '\n');
}

void json_begin_object(Json *json, const char *key)
{
    open_bracket(json, key, '{');
}

void json_end_object(Json *json)
{
    close_bracket(json, '}');
}

void json_begin_array(Json *json, const char *key)
{
    open_bracket(json, key, '[');
}

void json_end_array(Json *json)
{
    close_bracket(json, ']');
}

void json_string(Json *json, const char *key, const char *value)
{
    begin_value(json, key);
    if (value == NULL)
        buffer_printf(&json->text, "null");
    else
        put_quoted(&json->text, value);
}

void json_integer(Json *json, const char *key, int64_t value)
{
    begin_value(json, key);
    buffer_printf(&json->text, "%" PRId64, value);
}

void json_number(Json *json, const char *key, double value)
{
    begin_value(json, key);
    buffer_printf(&json->text, "%s", isfinite(value) ? decimal_of(value).text : "null");
}

void json_bool(Json *json, const char *key, bool value)
{
    begin_value(json, key);
    buffer_printf(&json->text, "%s", value ? "true" : "false");
}
