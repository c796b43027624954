/* Reading JSON, through SQLite's parser. */
#ifndef SUPPORT_JSON_READ_H
#define SUPPORT_JSON_READ_H
#include "support/arena.h"
#include "support/error.h"

typedef struct JsonLeaf {
    const char *path; /* Such as "ci95[0]" or "finalists[2].name". */
    const char *text; /* NULL unless it is a string. */
    double number;    /* NaN unless it is a number or a boolean. */
} JsonLeaf;

typedef VEC(JsonLeaf) JsonDocument;

/* Everything lives in `arena`. Errors name the file. */
bool json_load(Arena *arena, const char *path, JsonDocument *document, Error *err);
/* The value at the path that `format` gives; an absent one reads as null. */
JsonLeaf json_find(JsonDocument document, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
#endif
