/* Short lists of names, written as one string with a space between them. */
#ifndef SUPPORT_WORDS_H
#define SUPPORT_WORDS_H
#include <stdbool.h>
#include <string.h>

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

static inline bool word_starts_with(const char *word, const char *prefix)
{
    while (*prefix != '\0' && *prefix == *word++)
        prefix++;
    return *prefix == '\0';
}
#endif
