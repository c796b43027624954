/* The lineup of a program's jars: the order in which the JVM searches them and what their manifests
 * name, and where each goes when they are written into one folder. */
#ifndef OPTIMIZER_JAR_LINEUP_H
#define OPTIMIZER_JAR_LINEUP_H
#include "support/arena.h"

#include <stdbool.h>

typedef struct LineupEntry {
    const char *path;  /* With links followed. */
    const char *place; /* Where a manifest looks for it, from the first jar's folder; or NULL. */
    long input;        /* Its index among the jars, or -1 if only a manifest names it. */
    bool is_far;       /* A manifest looks for it outside that folder. */
} LineupEntry;

typedef struct Lineup {
    VEC(LineupEntry) order; /* What exists, once each. */
    const char **places;    /* By input: its entry's place, or else just its name. */
} Lineup;

/* The jars may be folders. One that cannot be read is taken to name nothing. With `follows` false,
 * none is opened. */
Lineup lineup_find(Arena *arena, const char *const *jars, size_t count, bool follows);
#endif
