#include "runner/figure.h"

#include "runner/jmh.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <math.h>
#include <pcre2.h>
#include <stdlib.h>
#include <string.h>

const char *const figure_names[] = {"wall", "time-regex", "score-regex", "jmh"};

const char *figure_source(FigureKind kind)
{
    static const char *const sources[] = {"by the wall", "by the program's own time",
                                          "by the program's own score", "by JMH's scores"};
    return sources[kind];
}

static bool explain(const char *pattern, int code, Error *err)
{
    PCRE2_UCHAR text[256];
    pcre2_get_error_message(code, text, sizeof text);
    return error_set(err, "cannot use the pattern '%s': %s", pattern, (const char *)text);
}

static pcre2_code *compile(const char *pattern, Error *err)
{
    int code;
    PCRE2_SIZE offset;
    pcre2_code *regex = pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED, PCRE2_MULTILINE,
                                      &code, &offset, NULL);
    if (regex == NULL)
        explain(pattern, code, err);
    return regex;
}

bool figure_check_pattern(const char *pattern, Error *err)
{
    pcre2_code *regex = compile(pattern, err);
    pcre2_code_free(regex);
    return regex != NULL;
}

typedef struct Found {
    double log_sum;
    size_t count;
    Buffer rest; /* The text without the numbers. */
} Found;

static bool add_number(Found *found, const char *text, size_t length, Error *err)
{
    char word[64];
    snprintf(word, sizeof word, "%.*s", (int)(length < sizeof word ? length : sizeof word), text);
    char *end;
    double value = strtod(word, &end);
    if (length != strspn(word, " 0123456789.eE+-") || end[strspn(end, " ")] != '\0' ||
        !isfinite(value) || value <= 0)
        return error_set(err, "its figure is '%s', and must be a number above 0, such as 1234.5",
                         word);
    found->log_sum += log(value);
    found->count++;
    return true;
}

/* The number is the first group that took part in a match, or else the whole match. */
static bool scan(const char *pattern, const Buffer *printed, Found *found, Error *err)
{
    pcre2_code *regex = compile(pattern, err);
    if (regex == NULL)
        return false;
    pcre2_match_data *match = pcre2_match_data_create_from_pattern(regex, NULL);
    const char *text = buffer_text(printed);
    size_t copied = 0;
    bool ok = true;
    for (size_t from = 0; ok;) {
        int groups =
            pcre2_match(regex, (PCRE2_SPTR)text, printed->size, from, PCRE2_NOTEMPTY, match, NULL);
        if (groups < 0) {
            ok = groups == PCRE2_ERROR_NOMATCH || explain(pattern, groups, err);
            break;
        }
        const PCRE2_SIZE *bounds = pcre2_get_ovector_pointer(match);
        from = bounds[1];
        if (groups > 1)
            do
                bounds += 2;
            while (bounds[0] == PCRE2_UNSET);
        ok = add_number(found, text + bounds[0], bounds[1] - bounds[0], err);
        if (bounds[0] >= copied) {
            buffer_append(&found->rest, text + copied, bounds[0] - copied);
            copied = bounds[1];
        }
    }
    buffer_append(&found->rest, text + copied, printed->size - copied);
    pcre2_match_data_free(match);
    pcre2_code_free(regex);
    return ok;
}

static bool take_printed(Figure figure, Run *run, Error *err)
{
    Found found = {0};
    bool ok = scan(figure.pattern, &run->output, &found, err);
    buffer_free(&run->output);
    run->output = found.rest;
    found.rest = (Buffer){0};
    ok = ok && (found.count > 0 || scan(figure.pattern, &run->errors, &found, err));
    buffer_free(&found.rest);
    if (ok && found.count == 0)
        return error_set(err, "it printed nothing that matches --%s '%s'",
                         figure_names[figure.kind], figure.pattern);
    if (ok)
        run->cost =
            exp((figure.kind == FIGURE_TIME ? 1 : -1) * found.log_sum / (double)found.count);
    return ok;
}

bool figure_take(Figure figure, const char *tmp, Run *run, Error *err)
{
    run->cost = run->wall;
    if (figure.kind == FIGURE_JMH)
        return jmh_read_cost(tmp, &run->cost, err);
    return figure.kind == FIGURE_NONE || take_printed(figure, run, err);
}
