#include "support/shell.h"

#include <stdbool.h>
#include <string.h>

static bool is_plain(const char *word, bool first)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789_-+=.,/:@%";
    /* A first word with `=` would be an assignment, and zsh expands any that starts with it. */
    if (word[0] == '=' || (first && strchr(word, '=') != NULL))
        return false;
    return word[0] != '\0' && word[strspn(word, plain)] == '\0';
}

void shell_append(Buffer *command, const char *word)
{
    bool first = command->size == 0;
    if (!first)
        buffer_u1(command, ' ');
    if (is_plain(word, first)) {
        buffer_append(command, word, strlen(word));
        return;
    }
    buffer_u1(command, '\'');
    for (; *word != '\0'; word++) {
        if (*word == '\'')
            buffer_printf(command, "'\\''");
        else
            buffer_append(command, word, 1);
    }
    buffer_u1(command, '\'');
}

/* Reads up to the closing `quote`, and returns what follows it, or NULL if there is none. */
static const char *read_quoted(const char *text, char quote, char **out)
{
    for (; *text != quote; text++) {
        if (*text == '\0')
            return NULL;
        if (quote == '"' && text[0] == '\\' && text[1] != '\0' && strchr("$`\"\\", text[1]) != NULL)
            text++;
        *(*out)++ = *text;
    }
    return text + 1;
}

bool shell_split(Arena *arena, const char *text, Words *words, Error *err)
{
    static const char blanks[] = " \t\r\n";
    *words = (Words){0};
    char *out = ARENA_ARRAY(arena, char, strlen(text) + 1);
    while (*(text += strspn(text, blanks)) != '\0') {
        VEC_PUSH(arena, *words, out);
        while (*text != '\0' && strchr(blanks, *text) == NULL) {
            char next = *text++;
            if (next == '\'' || next == '"')
                text = read_quoted(text, next, &out);
            else if (next == '\\' && *text != '\0')
                *out++ = *text++;
            else
                *out++ = next;
            if (text == NULL)
                return error_set(err, "a %c is never closed", next);
        }
        *out++ = '\0';
    }
    return true;
}
