/* The harness on a launcher that makes everything up. A jar's name says how it behaves. */
#include "runner/harness.h"
#include "support/pool.h"

#include <criterion/criterion.h>
#include <pthread.h>
#include <string.h>

typedef struct Bench {
    /* How the made-up program behaves. */
    double waiting, parallel;
    bool silent, prints_time, fails_in_duets, differs_in_duets, original_fails, interrupted;
    int date_changes_at; /* A run's number; 0 is never. */
    /* What was seen. */
    pthread_mutex_t lock;
    int runs, uneven_runs;
    Buffer order, notices; /* `order` has the first letter of each jar, as it was started. */
    Launch last;
    unsigned long cores;

    Launcher launcher;
    Harness *harness;
    Error err;
} Bench;

static bool named(const char *jar, const char *name)
{
    return strcmp(jar, name) == 0;
}

static void make_up_run(Bench *bench, const char *jar, bool duet, Run *run)
{
    static const double uneven[] = {0.1, 0.8, 0.5};
    bench->runs++;
    buffer_append(&bench->order, jar, 1);
    *run = (Run){.cpu = 1, .waiting = bench->waiting, .parallel = bench->parallel};
    if (named(jar, "fast"))
        run->cpu = 0.8;
    if (named(jar, "uneven"))
        run->cpu = uneven[bench->uneven_runs++ % 3];
    run->wall = duet ? 2 : run->cpu * run->cpu; /* So that a test can tell which was used. */

    bool wrong = named(jar, "wrong") || (duet && bench->differs_in_duets);
    bool late = bench->date_changes_at > 0 && bench->runs >= bench->date_changes_at;
    if (!bench->silent)
        buffer_printf(&run->output, "%s\nsum %d\n", late ? "Tuesday" : "Monday", wrong ? 41 : 42);
    if (bench->prints_time)
        buffer_printf(&run->output, "%d ms\n", bench->runs);
    if (named(jar, "crash") || (duet && bench->fails_in_duets) ||
        (named(jar, "original") && bench->original_fails)) {
        run->status = 7;
        buffer_printf(&run->errors, "it broke\n");
    }
    if (named(jar, "hang"))
        run->end = RUN_TIMED_OUT;
    if (bench->interrupted)
        run->end = RUN_INTERRUPTED;
}

static bool make_up(void *context, const Launch *launch, Run *runs, Error *err)
{
    (void)err;
    Bench *bench = context;
    pthread_mutex_lock(&bench->lock);
    bench->last = *launch;
    if (launch->core != LAUNCH_UNPINNED)
        bench->cores |= 1UL << launch->core % 64;
    for (int i = 0; i < launch->count; i++) {
        const char *const *word = launch->commands[i];
        while (word[1] != NULL)
            word++;
        make_up_run(bench, *word, launch->count == 2 && !launch->in_turn, &runs[i]);
    }
    pthread_mutex_unlock(&bench->lock);
    return true;
}

static void keep_notice(void *context, const char *text)
{
    buffer_printf(&((Bench *)context)->notices, "%s\n", text);
}

static Outcome prepare(Bench *bench, HarnessOptions options)
{
    pthread_mutex_init(&bench->lock, NULL);
    bench->launcher = (Launcher){.launch = make_up, .context = bench};
    options.workload.jvm.path = "java";
    options.original.jar = "original";
    options.launcher = &bench->launcher;
    options.listener = (HarnessListener){.notice = keep_notice, .context = bench};
    bench->harness = harness_open(&options, &bench->err);
    Outcome outcome = harness_prepare(bench->harness, &bench->err);
    buffer_free(&bench->order);
    return outcome;
}

static void start(Bench *bench, Timing timing)
{
    cr_assert_eq(prepare(bench, (HarnessOptions){.timing = timing}), OUTCOME_OK);
}

static void finish(Bench *bench)
{
    harness_close(bench->harness);
    buffer_free(&bench->order);
    buffer_free(&bench->notices);
}

static Outcome measure(Bench *bench, const char *jar)
{
    Measurement measurement;
    return harness_measure(bench->harness, 0, &(Subject){.jar = jar}, &measurement, &bench->err);
}

static Comparison compare(Bench *bench, Timing timing, int runs)
{
    Comparison comparison;
    Subject subject = {.jar = "fast"};
    cr_assert_eq(harness_compare(bench->harness, &subject, timing, runs, &comparison, &bench->err),
                 OUTCOME_OK);
    return comparison;
}

static void expect_has(const char *text, const char *part)
{
    cr_expect_not_null(strstr(text, part), "'%s' lacks '%s'", text, part);
}

static void expect_fallback(Bench *bench, const char *reason)
{
    start(bench, TIMING_AUTO);
    cr_expect_eq(harness_facts(bench->harness)->timing, TIMING_WALL);
    cr_expect_eq(harness_facts(bench->harness)->workers, 1);
    expect_has(buffer_text(&bench->notices), reason);
    cr_expect_eq(measure(bench, "fast"), OUTCOME_OK);
    cr_expect_eq(measure(bench, "wrong"), OUTCOME_WRONG_OUTPUT);
    finish(bench);
}

Test(harness, a_measurement_is_the_median_of_three_alternating_duets)
{
    Bench bench = {0};
    start(&bench, TIMING_AUTO);
    Measurement result;
    Subject subject = {.jar = "uneven"};
    for (int i = 0; i < 2; i++)
        cr_assert_eq(harness_measure(bench.harness, 0, &subject, &result, &bench.err), OUTCOME_OK);
    cr_expect_float_eq(result.speedup, 2, 1e-12);
    cr_expect_eq(result.pair_count, 3);
    cr_expect_eq(result.pairs[1].subject, 0.8);
    cr_expect_str_eq(buffer_text(&bench.order), "ouuoouuoouuo");
    cr_expect_eq(bench.notices.size, 0);
    finish(&bench);
}

Test(harness, each_worker_has_a_core_of_its_own)
{
    Bench bench = {0};
    cr_assert_eq(prepare(&bench, (HarnessOptions){.workers = 8}), OUTCOME_OK);
    int workers = harness_facts(bench.harness)->workers;
    cr_expect(workers >= 1 && workers <= pool_processor_count());
    Measurement result;
    for (int i = 0; i < workers; i++)
        harness_measure(bench.harness, i, &(Subject){.jar = "fast"}, &result, &bench.err);
    cr_expect_eq(__builtin_popcountl(bench.cores), workers);
    finish(&bench);
}

Test(harness, duets_compare_cpu_time_and_the_wall_compares_wall_time)
{
    Bench bench = {0};
    start(&bench, TIMING_DUET);
    Comparison duets = compare(&bench, TIMING_DUET, 10);
    cr_expect_float_eq(duets.estimate.low, 1.25, 1e-9);
    cr_expect_float_eq(duets.mean.subject, 0.8, 1e-9);
    cr_expect_eq(bench.order.size, 60);

    Comparison wall = compare(&bench, TIMING_WALL, 10);
    cr_expect_float_eq(wall.estimate.high, 1.5625, 1e-9);
    cr_expect_eq(bench.order.size, 80);
    cr_expect(bench.last.core == LAUNCH_UNPINNED && bench.last.in_turn);
    finish(&bench);
}

static Buffer wall_order(uint64_t seed)
{
    Bench bench = {0};
    prepare(&bench, (HarnessOptions){.timing = TIMING_WALL, .seed = seed});
    compare(&bench, TIMING_WALL, 40);
    Buffer order = bench.order;
    bench.order = (Buffer){0};
    finish(&bench);
    return order;
}

Test(harness, wall_order_is_balanced_and_follows_the_seed)
{
    Buffer orders[] = {wall_order(1), wall_order(1), wall_order(2)};
    cr_expect_str_eq(buffer_text(&orders[0]), buffer_text(&orders[1]));
    cr_expect_str_neq(buffer_text(&orders[0]), buffer_text(&orders[2]));
    int original_leads = 0;
    for (size_t i = 0; i < orders[0].size; i += 2)
        original_leads += orders[0].data[i] == 'o';
    cr_expect_eq(original_leads, 20);
    for (size_t i = 0; i < COUNT_OF(orders); i++)
        buffer_free(&orders[i]);
}

Test(harness, a_bad_subject_is_blamed_and_the_harness_goes_on)
{
    for (Timing timing = TIMING_DUET; timing <= TIMING_WALL; timing++) {
        Bench bench = {0};
        start(&bench, timing);
        cr_expect_eq(measure(&bench, "crash"), OUTCOME_CRASHED);
        expect_has(bench.err.message, "crash failed with exit status 7\n  | it broke");
        cr_expect_eq(measure(&bench, "hang"), OUTCOME_TIMED_OUT);
        cr_expect_eq(measure(&bench, "wrong"), OUTCOME_WRONG_OUTPUT);
        expect_has(bench.err.message, "line 2 is \"sum 41\", not \"sum 42\"");
        cr_expect_eq(measure(&bench, "fast"), OUTCOME_OK);
        finish(&bench);
    }
}

Test(harness, the_subject_is_not_blamed_for_the_original_or_for_an_interruption)
{
    Bench bench = {0};
    start(&bench, TIMING_DUET);
    bench.original_fails = true;
    for (int order = 0; order < 2; order++) {
        cr_expect_eq(measure(&bench, "crash"), OUTCOME_ERROR);
        expect_has(bench.err.message, "original failed");
    }
    bench.interrupted = true;
    cr_expect_eq(measure(&bench, "crash"), OUTCOME_INTERRUPTED);
    finish(&bench);
}

Test(harness, check_exit_ignores_only_the_output)
{
    Bench bench = {0};
    prepare(&bench, (HarnessOptions){.check = CHECK_EXIT});
    cr_expect_eq(measure(&bench, "wrong"), OUTCOME_OK);
    cr_expect_eq(measure(&bench, "crash"), OUTCOME_CRASHED);
    finish(&bench);
}

Test(harness, varying_output_is_reported_once_and_still_checked)
{
    Bench bench = {.prints_time = true};
    start(&bench, TIMING_AUTO);
    cr_expect_eq(harness_facts(bench.harness)->timing, TIMING_DUET);
    cr_expect_eq(measure(&bench, "fast"), OUTCOME_OK);
    cr_expect_eq(measure(&bench, "wrong"), OUTCOME_WRONG_OUTPUT);
    cr_expect_str_eq(buffer_text(&bench.notices),
                     "the output of original varies from run to run, so only its stable lines are "
                     "compared (2 of 3 so far)\n");
    finish(&bench);
}

Test(harness, having_no_output_to_compare_is_reported_unless_accepted)
{
    for (Check check = CHECK_STDOUT; check <= CHECK_EXIT; check++) {
        Bench bench = {.silent = true};
        cr_assert_eq(prepare(&bench, (HarnessOptions){.check = check}), OUTCOME_OK);
        bool warned = strstr(buffer_text(&bench.notices), "original prints nothing") != NULL;
        cr_expect_eq(warned, check == CHECK_STDOUT);
        finish(&bench);
    }
}

Test(harness, a_line_that_changes_late_is_not_held_against_the_subject)
{
    for (int delay = 1; delay <= 6; delay++) {
        Bench bench = {0};
        start(&bench, TIMING_WALL);
        bench.date_changes_at = bench.runs + delay;
        cr_expect_eq(measure(&bench, "fast"), OUTCOME_OK, "%s", bench.err.message);
        finish(&bench);
    }
}

Test(harness, auto_falls_back_to_the_wall)
{
    expect_fallback(&(Bench){.waiting = 0.6}, "waits for 60%");
    expect_fallback(&(Bench){.parallel = 0.9}, "in parallel for 90%");
    expect_fallback(&(Bench){.fails_in_duets = true}, "cannot run twice at once");
    expect_fallback(&(Bench){.differs_in_duets = true}, "prints something else");
}

Test(harness, insisting_on_duets_fails_where_they_cannot_run)
{
    Bench bench = {.fails_in_duets = true};
    cr_expect_eq(prepare(&bench, (HarnessOptions){.timing = TIMING_DUET}), OUTCOME_ERROR);
    expect_has(bench.err.message, "--timing wall");
    finish(&bench);
}

Test(harness, time_outs_follow_the_original_unless_given)
{
    Bench bench = {0};
    start(&bench, TIMING_DUET);
    measure(&bench, "fast");
    cr_expect_eq(bench.last.timeout, 30);
    double seconds;
    harness_run(bench.harness, &(Subject){.jar = "fast"}, 5, &seconds, &bench.err);
    cr_expect_eq(bench.last.timeout, 60);
    finish(&bench);

    Bench limited = {0};
    prepare(&limited, (HarnessOptions){.timeout = 3});
    cr_expect_eq(limited.last.timeout, 6);
    compare(&limited, TIMING_WALL, 2);
    cr_expect_eq(limited.last.timeout, 3);
    finish(&limited);
}

Test(harness, wall_noise_is_measured_on_fresh_runs_of_the_original)
{
    Bench bench = {0};
    start(&bench, TIMING_DUET);
    cr_assert_eq(harness_measure_wall_noise(bench.harness, &bench.err), OUTCOME_OK);
    double noise = harness_facts(bench.harness)->wall_noise;
    cr_expect_eq(statistics_pairs_needed(noise, 1.02), STATISTICS_MIN_PAIRS);
    cr_expect_str_eq(buffer_text(&bench.order), "ooooooooooo");
    finish(&bench);
}
