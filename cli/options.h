/* Options as rows of a table, and the parsing of their values. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H
#include "runner/workload.h"

/* Each kind stores into a field of the type named here. */
typedef enum OptionKind {
    OPTION_FLAG,     /* bool */
    OPTION_TEXT,     /* const char *; never empty */
    OPTION_LIST,     /* ArgumentList; the option may be repeated */
    OPTION_INTEGER,  /* int, from `min` to `max` */
    OPTION_SEED,     /* uint64_t */
    OPTION_NUMBER,   /* double, from `min` to `max` */
    OPTION_DURATION, /* double: seconds above zero, written as 90, 500ms, 30s, 5m or 2h */
    OPTION_CHOICE    /* int or an enum: an index into `choices` */
} OptionKind;

/* A table ends with a zeroed row. */
typedef struct Option {
    const char *name; /* Without the dashes. */
    char letter;      /* The short form, or 0. */
    OptionKind kind;
    size_t offset;     /* Of the field, in the table's settings. */
    const char *value; /* What help calls the value. Flags and choices need none. */
    const char *help;  /* Wrapped when printed. */
    double min, max;
    const char *const *choices; /* Ended by NULL. */
} Option;

/* Appends such as "-o, --output OUT". */
void option_describe(const Option *option, Buffer *out);
/* Checks `text`, which is NULL for a flag, and stores it in `settings`. */
bool option_store(Arena *arena, const Option *option, const char *text, void *settings, Error *err);
#endif
