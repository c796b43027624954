#include "runner/jmh.h"

#include "support/json_read.h"
#include "support/words.h"

#include <math.h>
#include <stdlib.h>

#define SCORES "/jmh-scores.json"

/* A fork has the flags of the environment, and often a second time from its parent. */
static bool must_come_once(const char *flag)
{
    return word_starts_with(flag, "-agent") || word_starts_with(flag, "-javaagent") ||
           word_starts_with(flag, "--patch-module=");
}

/* Through the environment, since each of JMH's own options would replace a part of @Fork. */
ArgumentList jmh_start(Arena *arena, const char *java, ArgumentList flags)
{
    const char *inherited = getenv("JDK_JAVA_OPTIONS");
    Buffer setting = {0};
    buffer_printf(&setting, "JDK_JAVA_OPTIONS=%s", inherited == NULL ? "" : inherited);
    /* The lock would refuse a second worker on the same machine. */
    const char *start[] = {"/usr/bin/env", NULL, java, "-Djmh.ignoreLock=true"};
    ArgumentList command = {0};
    for (size_t i = 0; i < COUNT_OF(start); i++)
        VEC_PUSH(arena, command, start[i]);
    for (uint32_t i = 0; i < flags.count; i++) {
        if (must_come_once(flags.items[i])) {
            VEC_PUSH(arena, command, flags.items[i]);
            continue;
        }
        buffer_printf(&setting, " \"");
        for (const char *at = flags.items[i]; *at != '\0'; at++)
            buffer_printf(&setting, *at == '"' ? "\"'%c'\"" : "%c", *at);
        buffer_printf(&setting, "\"");
    }
    command.items[1] = arena_strdup(arena, buffer_text(&setting));
    buffer_free(&setting);
    return command;
}

/* How many words the option `name` takes, if `word` starts it, and else 0. */
static uint32_t option_length(const char *word, const char *name)
{
    word += word_starts_with(word, "--");
    if (!word_starts_with(word, name))
        return 0;
    return word[strlen(name)] == '\0' ? 2 : word[strlen(name)] == '=';
}

/* JMH refuses an option that comes twice, so ours replace the user's. */
ArgumentList jmh_arguments(Arena *arena, ArgumentList given)
{
    static const char *const ours[] = {"-foe", "true", "-rf",
                                       "json", "-rff", (WORKLOAD_TMP SCORES)};
    ArgumentList all = {0};
    for (size_t i = 0; i < COUNT_OF(ours); i++)
        VEC_PUSH(arena, all, ours[i]);
    for (uint32_t i = 0; i < given.count;) {
        uint32_t replaced = 0;
        for (size_t k = 0; k < COUNT_OF(ours); k += 2)
            replaced += option_length(given.items[i], ours[k]);
        if (replaced == 0)
            VEC_PUSH(arena, all, given.items[i++]);
        i += replaced;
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
