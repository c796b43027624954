/* Relocations: packages and classes that shading has moved since an id was stored. */
#ifndef CALLSITE_ATTRS_RELOCATION_H
#define CALLSITE_ATTRS_RELOCATION_H
#include "support/arena.h"
#include "support/error.h"

typedef struct Relocation {
    const char *from, *to; /* With slashes, and none at the end. */
} Relocation;

typedef VEC(Relocation) Relocations;

/* Adds one that is written FROM=TO, with dots or slashes. */
bool relocation_parse(Arena *arena, const char *text, Relocations *list, Error *err);
/* The id of a class, a method or a site, with each class in it moved by the longest match. */
const char *relocation_move_id(Arena *arena, Relocations list, const char *id);
/* The same for a glob over dotted names. */
const char *relocation_move_glob(Arena *arena, Relocations list, const char *glob);
#endif
