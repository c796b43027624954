/* Finding the word that the user meant. */
#ifndef CLI_SUGGESTION_H
#define CLI_SUGGESTION_H
#include <stddef.h>

typedef struct Suggestion {
    const char *typed;
    const char *best; /* NULL while no word is near enough. */
    size_t distance;
} Suggestion;

/* Takes `known` if it is nearer than the best so far. Of equals, the first stays. */
void suggestion_consider(Suggestion *suggestion, const char *known);
#endif
