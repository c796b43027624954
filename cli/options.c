#include "cli/options.h"

#include "support/buffer.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double LONGEST_DURATION = 365 * 24 * 3600.0;

static bool is_digits(const char *text)
{
    return text[0] != '\0' && text[strspn(text, "0123456789")] == '\0';
}

/* Reads a finite decimal number, and returns what follows it, or NULL. */
static const char *read_number(const char *text, double *value)
{
    char *end;
    *value = strtod(text, &end);
    bool decimal = end > text && (size_t)(end - text) <= strspn(text, "0123456789+-.eE");
    return decimal && isfinite(*value) ? end : NULL;
}

static bool store_integer(const Option *option, const char *text, int *field, Error *err)
{
    double value = is_digits(text + (text[0] == '-')) ? strtod(text, NULL) : NAN;
    if (!(value >= option->min && value <= option->max))
        return error_set(err, "--%s takes a whole number from %.0f to %.0f, not '%s'", option->name,
                         option->min, option->max, text);
    *field = (int)value;
    return true;
}

static bool store_seed(const Option *option, const char *text, uint64_t *field, Error *err)
{
    errno = 0;
    uint64_t value = strtoull(text, NULL, 10);
    if (!is_digits(text) || errno != 0)
        return error_set(err, "--%s takes a whole number from 0 to 2^64 - 1, not '%s'",
                         option->name, text);
    *field = value;
    return true;
}

static bool store_number(const Option *option, const char *text, double *field, Error *err)
{
    double value;
    const char *rest = read_number(text, &value);
    if (rest == NULL || *rest != '\0' || value < option->min || value > option->max)
        return error_set(err, "--%s takes a number from %g to %g, not '%s'", option->name,
                         option->min, option->max, text);
    *field = value;
    return true;
}

static bool store_duration(const Option *option, const char *text, double *field, Error *err)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"", 1}, {"ms", 0.001}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}};

    double value;
    const char *unit = read_number(text, &value);
    for (size_t i = 0; unit != NULL && i < COUNT_OF(units); i++) {
        double seconds = value * units[i].seconds;
        if (strcmp(unit, units[i].name) == 0 && seconds > 0 && seconds <= LONGEST_DURATION) {
            *field = seconds;
            return true;
        }
    }
    return error_set(err,
                     "--%s takes a time above zero and up to a year, such as 500ms, 30s, 5m or "
                     "2h, not '%s'",
                     option->name, text);
}

static bool store_choice(const Option *option, const char *text, int *field, Error *err)
{
    const char *const *choices = option->choices;
    for (int i = 0; choices[i] != NULL; i++) {
        if (strcmp(text, choices[i]) == 0) {
            *field = i;
            return true;
        }
    }
    Buffer list = {0};
    for (int i = 0; choices[i] != NULL; i++) {
        if (i > 0)
            buffer_printf(&list, "%s", choices[i + 1] == NULL ? " or " : ", ");
        buffer_printf(&list, "%s", choices[i]);
    }
    error_set(err, "--%s takes %s, not '%s'", option->name, buffer_text(&list), text);
    buffer_free(&list);
    return false;
}

bool option_store(Arena *arena, const Option *option, const char *text, void *settings, Error *err)
{
    void *field = (char *)settings + option->offset;
    if (option->kind != OPTION_FLAG && text[0] == '\0')
        return error_set(err, "--%s needs a value, and was given an empty one", option->name);
    switch (option->kind) {
    case OPTION_FLAG:
        *(bool *)field = true;
        break;
    case OPTION_TEXT:
        *(const char **)field = text;
        break;
    case OPTION_LIST:
        VEC_PUSH(arena, *(ArgumentList *)field, text);
        break;
    case OPTION_INTEGER:
        return store_integer(option, text, field, err);
    case OPTION_SEED:
        return store_seed(option, text, field, err);
    case OPTION_NUMBER:
        return store_number(option, text, field, err);
    case OPTION_DURATION:
        return store_duration(option, text, field, err);
    case OPTION_CHOICE:
        return store_choice(option, text, field, err);
    }
    return true;
}

void option_describe(const Option *option, Buffer *out)
{
    if (option->letter != 0)
        buffer_printf(out, "-%c, ", option->letter);
    buffer_printf(out, "--%s", option->name);
    if (option->value != NULL)
        buffer_printf(out, " %s", option->value);
    else if (option->kind == OPTION_CHOICE)
        for (int i = 0; option->choices[i] != NULL; i++)
            buffer_printf(out, "%c%s", i == 0 ? ' ' : '|', option->choices[i]);
}
