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

/* 0 if no bit has that name. */
static Modifier bit_named(const char *name)
{
    for (size_t bit = 0; bit < modifier_bit_count(); bit++)
        if (strcasecmp(name, bit_name(bit)) == 0)
            return (Modifier)1 << bit;
    return 0;
}

bool modifier_named(Arena *arena, const char *names, Modifier *modifier)
{
    Words words = words_split(arena, names, " ");
    *modifier = 0;
    for (uint32_t i = 0; i < words.count; i++) {
        Modifier bit = bit_named(words.items[i]);
        if (bit == 0)
            return false;
        *modifier |= bit;
    }
    return true;
}

bool modifier_order_named(Arena *arena, const char *names, BitOrder *order)
{
    Words words = words_split(arena, names, " ");
    Modifier seen = 0;
    order->count = 0;
    for (uint32_t i = 0; i < words.count; i++) {
        Modifier bit = bit_named(words.items[i]);
        if (bit == 0 || (seen & bit))
            return false;
        seen |= bit;
        order->bits[order->count++] = bit;
    }
    return order->count > 0;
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

bool modifier_parse_in(const BitOrder *order, const char *text, Modifier *modifier)
{
    *modifier = 0;
    if (text == NULL || strspn(text, "01") != order->count || text[order->count] != '\0')
        return false;
    for (size_t place = 0; place < order->count; place++)
        *modifier |= text[place] == '1' ? order->bits[place] : 0;
    return true;
}

bool modifier_parse(const char *text, Modifier *modifier)
{
    BitOrder today = {.count = modifier_bit_count()};
    for (size_t bit = 0; bit < today.count; bit++)
        today.bits[bit] = (Modifier)1 << bit;
    return modifier_parse_in(&today, text, modifier);
}
