/* Modifiers, which say what a method's plan does otherwise, and the levels of hotness. */
#ifndef LEARNER_MODIFIER_H
#define LEARNER_MODIFIER_H
#include "optimizer/passes/pipeline.h"

/* The low bits are a PassSet of passes to leave out, and the switches follow. 0 changes nothing. */
typedef uint32_t Modifier;

typedef enum Switch {
    SWITCH_INLINING,    /* We inline nothing into the method. */
    SWITCH_C2,          /* C2 does not compile it. */
    SWITCH_C2_INLINING, /* C2 inlines nothing into it. */
    SWITCH_EARLY,       /* The JIT's thresholds are lower. */
    SWITCH_LATE,        /* They are higher; with the last, they are as usual. */
    SWITCH_COUNT
} Switch;

_Static_assert(PASSES_MOST + SWITCH_COUNT < 8 * sizeof(Modifier), "a Modifier needs more bits");

typedef enum Level {
    LEVEL_COLD,
    LEVEL_WARM,
    LEVEL_HOT,
    LEVEL_COUNT
} Level;

/* Ended by NULL. */
extern const char *const level_names[LEVEL_COUNT + 1];

typedef struct ModifierText {
    char text[8 * sizeof(Modifier) + 1];
} ModifierText;

typedef struct BitOrder {
    size_t count;
    Modifier bits[8 * sizeof(Modifier)]; /* What each place of a text stands for. */
} BitOrder;

/* LEVEL_COUNT if there is none of that name. */
Level level_named(const char *name);

static inline size_t modifier_bit_count(void)
{
    return passes_count() + SWITCH_COUNT;
}

static inline Modifier modifier_switch(Switch which)
{
    return (Modifier)1 << (passes_count() + which);
}

static inline PassSet modifier_passes(Modifier modifier)
{
    return modifier & (modifier_switch(0) - 1);
}

/* The bits that are HotSpot's to obey. */
static inline Modifier modifier_jit_bits(void)
{
    return modifier_switch(SWITCH_COUNT) - modifier_switch(SWITCH_C2);
}

/* Clears bits that undo each other, or that another makes idle. */
Modifier modifier_simplify(Modifier modifier);
/* The names of its bits, with a space between them. */
const char *modifier_describe(Arena *arena, Modifier modifier);
/* The reverse. Fails for a name that no bit has. */
bool modifier_named(Arena *arena, const char *names, Modifier *modifier);
/* Those of all bits. Stores and models keep it, since a later list may have more. */
const char *modifier_bit_list(Arena *arena);
/* A 0 or 1 for each bit, in the order of that list. */
ModifierText modifier_text(Modifier modifier);
bool modifier_parse(const char *text, Modifier *modifier);
/* Finds today's bit for each name of such a list. Fails for a name that no bit has, or a repeat. */
bool modifier_order_named(Arena *arena, const char *names, BitOrder *order);
/* Reads the text of a modifier that was written for that list. */
bool modifier_parse_in(const BitOrder *order, const char *text, Modifier *modifier);
#endif
