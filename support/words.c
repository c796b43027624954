#include "support/words.h"

Words words_split(Arena *arena, const char *text, const char *separators)
{
    Words words = {0};
    while (text != NULL && *(text += strspn(text, separators)) != '\0') {
        int length = (int)strcspn(text, separators);
        VEC_PUSH(arena, words, arena_printf(arena, "%.*s", length, text));
        text += length;
    }
    return words;
}
