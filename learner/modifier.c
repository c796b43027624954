#include "learner/modifier.h"

#include "support/words.h"

#include <strings.h>

const char *const level_names[LEVEL_COUNT + 1] = {"cold", "warm", "hot", NULL};

static const char *const switch_names[SWITCH_COUNT] = {"inlining", "c2", "c2-inlining", "early",
                                                       "late"};

Level level_named(const char *name)
{
    return (Level)words_find(level_names, LEVEL_COUNT, name);
}

Modifier modifier_simplify(Modifier modifier)
{
    Modifier both = modifier_switch(SWITCH_EARLY) | modifier_switch(SWITCH_LATE);
    if ((modifier & both) == both)
        modifier &= ~both;
    if (modifier & modifier_switch(SWITCH_C2))
        modifier &= ~modifier_switch(SWITCH_C2_INLINING);
    return modifier;
}

static const char *bit_name(size_t bit)
{
    return bit < passes_count() ? passes_name(bit) : switch_names[bit - passes_count()];
}

bool modifier_named(const char *names, Modifier *modifier)
{
    *modifier = 0;
    for (size_t length; *(names += strspn(names, " ")) != '\0'; names += length) {
        length = strcspn(names, " ");
        size_t bit = 0;
        while (bit < modifier_bit_count() &&
               (strlen(bit_name(bit)) != length || strncasecmp(names, bit_name(bit), length) != 0))
            bit++;
        if (bit == modifier_bit_count())
            return false;
        *modifier |= (Modifier)1 << bit;
    }
    return true;
}

const char *modifier_describe(Arena *arena, Modifier modifier)
{
    const char *names = "";
    for (size_t bit = 0; bit < modifier_bit_count(); bit++)
        if (modifier >> bit & 1)
            names = arena_printf(arena, "%s%s%s", names, *names == '\0' ? "" : " ", bit_name(bit));
    return names;
}

const char *modifier_bit_list(Arena *arena)
{
    return modifier_describe(arena, modifier_switch(SWITCH_COUNT) - 1);
}

ModifierText modifier_text(Modifier modifier)
{
    ModifierText result = {""};
    for (size_t bit = 0; bit < modifier_bit_count(); bit++)
        result.text[bit] = (modifier >> bit & 1) ? '1' : '0';
    return result;
}

bool modifier_parse(const char *text, Modifier *modifier)
{
    *modifier = 0;
    if (text == NULL || strspn(text, "01") != modifier_bit_count() ||
        text[modifier_bit_count()] != '\0')
        return false;
    for (size_t bit = 0; bit < modifier_bit_count(); bit++)
        *modifier |= (Modifier)(text[bit] - '0') << bit;
    return true;
}
