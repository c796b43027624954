#include "cli/suggestion.h"

#include "support/words.h"

#include <ctype.h>
#include <sys/param.h>

enum {
    LONGEST_WORD = 31
};

/* How many letters added, dropped, changed or swapped turn one word into the other. */
static size_t count_slips(const char *a, const char *b)
{
    size_t rows = strnlen(a, LONGEST_WORD);
    size_t columns = strnlen(b, LONGEST_WORD);
    size_t slips[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}}; /* By the lengths of two prefixes. */
    for (size_t i = 0; i <= rows; i++) {
        for (size_t k = 0; k <= columns; k++) {
            size_t least = i + k;
            if (i > 0 && k > 0)
                least = MIN(slips[i - 1][k - 1] + (tolower((unsigned char)a[i - 1]) != b[k - 1]),
                            MIN(slips[i - 1][k], slips[i][k - 1]) + 1);
            if (i > 1 && k > 1 && a[i - 1] == b[k - 2] && a[i - 2] == b[k - 1])
                least = MIN(least, slips[i - 2][k - 2] + 1);
            slips[i][k] = least;
        }
    }
    return slips[rows][columns];
}

void suggestion_consider(Suggestion *suggestion, const char *known)
{
    const char *typed = suggestion->typed;
    size_t allowed = strlen(typed) > 5 ? 2 : 1;
    size_t distance = MIN(count_slips(typed, known), allowed + 1);
    bool is_near =
        distance <= allowed ||
        (*typed != '\0' && (word_starts_with(known, typed) || word_starts_with(typed, known)));
    if (is_near && (suggestion->best == NULL || distance < suggestion->distance))
        *suggestion = (Suggestion){typed, known, distance};
}
