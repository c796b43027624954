#include "runner/jmh.h"

#include "support/json_read.h"
#include "support/words.h"

#include <math.h>

#define SCORES "/jmh-scores.json"

/* The value of the option `name`, if it starts at `*index`, which then moves to its last word. */
static const char *take_option(ArgumentList given, uint32_t *index, const char *name)
{
    const char *word = given.items[*index];
    size_t dashes = strspn(word, "-");
    if (dashes == 0 || !word_starts_with(word + dashes, name))
        return NULL;
    const char *rest = word + dashes + strlen(name);
    if (*rest == '=')
        return rest + 1;
    return *rest == '\0' && *index + 1 < given.count ? given.items[++*index] : NULL;
}

bool jmh_forks(ArgumentList given)
{
    for (uint32_t i = 0; i < given.count; i++) {
        const char *forks = strcmp(given.items[i], "-f0") == 0 ? "0" : take_option(given, &i, "f");
        if (forks != NULL)
            return strcmp(forks, "0") != 0;
    }
    return true;
}

/* JMH refuses an option that comes twice, so ours replace the user's, or join them. */
ArgumentList jmh_arguments(Arena *arena, ArgumentList given, ArgumentList fork_flags)
{
    static const char *const ours[] = {"-foe", "true", "-rf",
                                       "json", "-rff", (WORKLOAD_TMP SCORES)};
    ArgumentList all = {0};
    for (size_t i = 0; i < COUNT_OF(ours); i++)
        VEC_PUSH(arena, all, ours[i]);
    const char *flags = "";
    for (uint32_t i = 0; i < given.count; i++) {
        bool is_replaced = false;
        for (size_t k = 0; k < COUNT_OF(ours) && !is_replaced; k += 2)
            is_replaced = take_option(given, &i, ours[k] + 1) != NULL;
        const char *own = is_replaced ? NULL : take_option(given, &i, "jvmArgsPrepend");
        if (own != NULL)
            flags = arena_printf(arena, "%s %s", flags, own);
        else if (!is_replaced)
            VEC_PUSH(arena, all, given.items[i]);
    }
    for (uint32_t i = 0; i < fork_flags.count; i++)
        flags = arena_printf(arena, "%s \"%s\"", flags, fork_flags.items[i]);
    if (*flags != '\0') {
        VEC_PUSH(arena, all, "-jvmArgsPrepend");
        VEC_PUSH(arena, all, flags + 1);
    }
    return all;
}

static bool average_scores(JsonDocument scores, double *cost, Error *err)
{
    double log_sum = 0;
    int count = 0;
    for (const char *mode; (mode = json_find(scores, "[%d].mode", count).text) != NULL; count++) {
        double score = json_find(scores, "[%d].primaryMetric.score", count).number;
        if (!isfinite(score) || score <= 0)
            return error_set(err, "JMH gave benchmark %d no score above 0", count + 1);
        log_sum += strcmp(mode, "thrpt") == 0 ? -log(score) : log(score);
    }
    if (count == 0)
        return error_set(err, "JMH ran no benchmark");
    *cost = exp(log_sum / count);
    return true;
}

bool jmh_read_cost(const char *tmp, double *cost, Error *err)
{
    Arena arena = {0};
    JsonDocument scores;
    bool ok = json_load(&arena, arena_printf(&arena, "%s" SCORES, tmp), &scores, err)
                  ? average_scores(scores, cost, err)
                  : error_add_context(err, "JMH left no scores; check its arguments");
    arena_destroy(&arena);
    return ok;
}
