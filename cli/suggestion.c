#include "cli/suggestion.h"

#include "support/words.h"

#include <ctype.h>

enum {
    MOST_SLIPS = 2
};

/* Whether so many letters added, dropped, changed or swapped turn one word into the other. */
static bool is_within(const char *a, const char *b, size_t slips)
{
    for (; *a != '\0' && tolower((unsigned char)*a) == *b; a++)
        b++;
    if (*a == '\0' || *b == '\0')
        return strlen(a) + strlen(b) <= slips;
    if (slips-- == 0)
        return false;
    return is_within(a + 1, b, slips) || is_within(a, b + 1, slips) ||
           is_within(a + 1, b + 1, slips) ||
           (a[0] == b[1] && a[1] == b[0] && is_within(a + 2, b + 2, slips));
}

void suggestion_consider(Suggestion *suggestion, const char *known)
{
    const char *typed = suggestion->typed;
    size_t allowed = strlen(typed) > 5 ? MOST_SLIPS : 1;
    size_t distance = 0;
    while (distance <= allowed && !is_within(typed, known, distance))
        distance++;
    bool is_near =
        distance <= allowed ||
        (*typed != '\0' && (word_starts_with(known, typed) || word_starts_with(typed, known)));
    if (is_near && (suggestion->best == NULL || distance < suggestion->distance))
        *suggestion = (Suggestion){typed, known, distance};
}
