/* Short lists of names: one string with a space between them, or an array. */
#ifndef SUPPORT_WORDS_H
#define SUPPORT_WORDS_H
#include "support/arena.h"

#include <stdbool.h>
#include <string.h>
#include <strings.h>

typedef VEC(const char *) Words;

/* Copies what lies between any of the `separators`. None is empty, and `text` may be NULL. */
Words words_split(Arena *arena, const char *text, const char *separators);

static inline bool words_contain(const char *words, const char *word)
{
    size_t length = strlen(word);
    if (length == 0)
        return false;
    for (const char *at = strstr(words, word); at != NULL; at = strstr(at + 1, word))
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    return false;
}

/* The index of `name` in any letter case, or `count`. */
static inline size_t words_find(const char *const *names, size_t count, const char *name)
{
    size_t index = 0;
    while (index < count && strcasecmp(names[index], name) != 0)
        index++;
    return index;
}

static inline bool word_starts_with(const char *word, const char *prefix)
{
    while (*prefix != '\0' && *prefix == *word++)
        prefix++;
    return *prefix == '\0';
}
#endif
