/* `compare`: how much faster one jar is than another. */
#include "cli/command.h"
#include "cli/inputs.h"
#include "cli/progress.h"
#include "optimizer/jar/lineup.h"
#include "runner/clock.h"
#include "support/json.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* An interval wider than this, to either side, comes with advice. */
static const double WIDE_INTERVAL = 1.05;

typedef struct CompareSettings {
    int runs;
    ArgumentList jvm_args_a, jvm_args_b;
    double min_speedup;
} CompareSettings;

static const Option options[] = {
    {"runs", 0, OPTION_INTEGER, offsetof(CompareSettings, runs), "N", .min = 2, .max = 100000,
     .help = "Pairs of runs by the wall, or medians of --repeats duets. Default: 30."},
    {"jvm-arg-a", 0, OPTION_LIST, offsetof(CompareSettings, jvm_args_a), "ARG",
     .help = "A JVM flag for A alone. May be repeated."},
    {"jvm-arg-b", 0, OPTION_LIST, offsetof(CompareSettings, jvm_args_b), "ARG",
     .help = "A JVM flag for B alone. May be repeated."},
    {"min-speedup", 0, OPTION_NUMBER, offsetof(CompareSettings, min_speedup), "X", .min = 0,
     .max = 1000000, .help = "Exit with status 3 unless the whole interval is at least X."},
    {0},
};

static void print_json(const Invocation *call, const Workload *workload, const Comparison *result)
{
    FigureKind figure = workload->figure.kind;
    Json json = {0};
    json_begin_object(&json, NULL);
    command_put_estimate(&json, &result->estimate);
    json_integer(&json, "runs", result->runs);
    json_string(&json, "timing", timing_names[result->timing]);
    json_number(&json, "seconds_a", figure != FIGURE_NONE ? NAN : result->mean.original);
    json_number(&json, "seconds_b", figure != FIGURE_NONE ? NAN : result->mean.subject);
    json_string(&json, "target", target_names[call->shared.target]);
    json_string(&json, "jvm", workload->jvm.identity);
    json_string(&json, "figure", figure_names[figure]);
    json_string(&json, "clock", result->timing == TIMING_DUET ? "cpu" : clock_source());
    json_end_object(&json);
    command_print_json(&json);
}

static void print_text(const Invocation *call, FigureKind figure, const Comparison *result)
{
    const Estimate *estimate = &result->estimate;
    if (figure == FIGURE_NONE) {
        printf("A  %.3f s ± %.3f  %s\n", result->mean.original, result->deviation.original,
               call->operands.items[0]);
        printf("B  %.3f s ± %.3f  %s\n", result->mean.subject, result->deviation.subject,
               call->operands.items[1]);
    }
    printf("Speedup of B: %.3fx (95%% interval %.3f to %.3f), from %d runs %s.\n",
           estimate->speedup, estimate->low, estimate->high, result->runs,
           result->timing == TIMING_DUET ? "in duets, by CPU time" : figure_source(figure));
    if (estimate->low > 1)
        puts("B is faster.");
    else if (estimate->high < 1)
        puts("B is slower.");
    else
        puts("No difference is shown: the interval includes 1.");
}

static void announce(const HarnessFacts *facts, int runs)
{
    if (facts->timing == TIMING_DUET)
        progress_say(
            "A takes %s, and differs from itself by %.1f%% in a duet. %d runs will take "
            "about %s.",
            progress_duration(facts->wall_seconds).text, 100 * facts->noise, runs,
            progress_duration(ceil((double)runs / facts->workers) * facts->measure_seconds).text);
    else
        progress_say("A takes %s. %d pairs of runs will take about %s.",
                     progress_duration(facts->wall_seconds).text, runs,
                     progress_duration(2 * runs * facts->wall_seconds / facts->workers).text);
}

static bool time_jars(const HarnessOptions *harness_options, const Subject *b, int runs,
                      Comparison *result, Error *err)
{
    Harness *harness = harness_open(harness_options, err);
    if (harness == NULL)
        return false;
    /* B's first run is not timed either: it warms the file cache, and finds a broken B early. */
    double seconds;
    bool done = harness_prepare(harness, err) == OUTCOME_OK &&
                harness_run(harness, b, 1, &seconds, err) == OUTCOME_OK;
    if (done) {
        const HarnessFacts *facts = harness_facts(harness);
        announce(facts, runs);
        done = harness_compare(harness, b, facts->timing, runs, result, err) == OUTCOME_OK;
    }
    harness_close(harness);
    return done;
}

static ExitStatus conclude(const CompareSettings *settings, FigureKind figure,
                           const Comparison *result)
{
    const Estimate *estimate = &result->estimate;
    fflush(stdout);
    if (estimate->high / estimate->speedup > WIDE_INTERVAL)
        progress_say(
            "The interval is wide. To narrow it, raise --runs%s or stop other programs.",
            result->timing == TIMING_DUET || figure != FIGURE_NONE ? "" : ", try --timing duet,");
    if (estimate->low >= settings->min_speedup)
        return STATUS_DONE;
    fprintf(stderr, "inline-learn: --min-speedup %g is not met: the interval starts at %.4f%s\n",
            settings->min_speedup, estimate->low,
            estimate->speedup > settings->min_speedup ? "; more --runs may settle it" : "");
    return STATUS_NOT_MET;
}

/* An operand may be a class path. */
static ArgumentList split_jars(Arena *arena, const char *operand)
{
    ArgumentList jars = words_split(arena, operand, ":");
    if (jars.count == 0 || access(operand, F_OK) == 0) {
        jars.count = 0;
        VEC_PUSH(arena, jars, operand);
    }
    return jars;
}

static void warn_of_borrowing(Arena *arena, ArgumentList a, ArgumentList b)
{
    if (lineup_find(arena, b.items, b.count, true).order.count <
        lineup_find(arena, a.items, a.count, true).order.count)
        progress_warn("%s finds fewer jars than %s, and here may use those that A's manifest "
                      "names; check that it runs by itself",
                      b.items[0], a.items[0]);
}

static ExitStatus run_compare(Invocation *call)
{
    const CompareSettings *settings = call->settings;
    if (!command_given(call, "timing"))
        call->shared.timing = TIMING_WALL;

    Error err;
    HarnessOptions harness_options;
    ArgumentList jars_of_a = split_jars(&call->arena, call->operands.items[0]);
    ArgumentList jars_of_b = split_jars(&call->arena, call->operands.items[1]);
    Subject b = inputs_subject(&call->arena, jars_of_b);
    b.jvm_args = settings->jvm_args_b;
    Workload workload_of_b; /* B runs as A does; this only finds what would stop it. */
    if (!inputs_harness_options(call, jars_of_a, &harness_options, &err) ||
        !inputs_workload(call, jars_of_b, &workload_of_b, &err))
        return command_fail(&err);
    warn_of_borrowing(&call->arena, jars_of_a, jars_of_b);
    Workload *workload = &harness_options.workload;
    if (workload->main_class == NULL && b.further_jars.count > 0) {
        workload->main_class = workload_of_b.main_class;
        workload->jvm_args = workload_of_b.jvm_args;
    }
    harness_options.original.jvm_args = settings->jvm_args_a;

    Comparison result;
    if (!time_jars(&harness_options, &b, settings->runs, &result, &err))
        return command_fail(&err);
    progress_clear();
    if (call->shared.json)
        print_json(call, workload, &result);
    else
        print_text(call, workload->figure.kind, &result);
    return conclude(settings, workload->figure.kind, &result);
}

const Command compare_command = {
    .name = "compare",
    .operands = "A.jar B.jar",
    .summary = "Measure how much faster B is than A, with a 95% interval",
    .description = "Runs both jars with the same arguments, and fails unless B behaves like A. The "
                   "speedup is A's time over B's, by the wall unless --timing says otherwise. A "
                   "{tmp} in an argument becomes a fresh folder for each run. A side may be "
                   "several jars, joined by colons.",
    .example = "inline-learn compare app.jar optimized.jar --target c1 -- input.txt",
    .min_operands = 2,
    .max_operands = 2,
    .groups = OPTIONS_WORKLOAD | OPTIONS_JSON,
    .options = options,
    .defaults = &(const CompareSettings){.runs = 30},
    .settings_size = sizeof(CompareSettings),
    .run = run_compare,
};
