/* Pairs of runs, the measurements that are their medians, and comparisons of many. */
#include "runner/harness_private.h"

#include <assert.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* Random, but balanced in twos, so that an advantage of going second cancels. */
static unsigned draw_wall_place(Harness *harness)
{
    pthread_mutex_lock(&harness->lock);
    harness->original_leads = harness->wall_pairs++ % 2 == 0
                                  ? gsl_rng_uniform_int(harness->random, 2) == 0
                                  : !harness->original_leads;
    unsigned place = !harness->original_leads;
    pthread_mutex_unlock(&harness->lock);
    return place;
}

static Outcome time_pair(Harness *harness, int worker, const Subject *subject, bool duet,
                         Pair *pair, Error *err)
{
    unsigned place = /* The original's. */
        duet ? (harness->duets[worker]++ + (unsigned)worker) % 2 : draw_wall_place(harness);
    Round round = {.in_turn = !duet, .worker = worker};
    round.subjects[place] = &harness->options.original;
    round.subjects[1 - place] = subject;
    Outcome outcome = round_run(harness, &round, err);
    const Run *original = &round.runs[place];
    const Run *own = &round.runs[1 - place];
    if (outcome == OUTCOME_OK) {
        check_learn(harness,
                    original); /* First: what varies in it is not held against the other. */
        outcome = check_output(harness, subject, own, err);
    }
    *pair = duet ? (Pair){original->cpu, own->cpu} : (Pair){original->cost, own->cost};
    round_free(&round);
    return outcome;
}

/* How to measure, and where each result goes. */
typedef struct Series {
    const Subject *subject;
    Timing timing;
    int repeats;
    double *log_speedups;               /* One per measurement. */
    double *original_times, *own_times; /* One per pair. */
} Series;

static Outcome measure(Harness *harness, int worker, const Series *series, Measurement *measurement,
                       Error *err)
{
    assert(harness->prepared && worker < harness->facts.workers);
    double log_ratios[HARNESS_MAX_REPEATS];
    measurement->speedup = NAN;
    measurement->pair_count = 0;
    for (int i = 0; i < series->repeats; i++) {
        Pair *pair = &measurement->pairs[i];
        Outcome outcome =
            time_pair(harness, worker, series->subject, series->timing == TIMING_DUET, pair, err);
        if (outcome != OUTCOME_OK)
            return outcome;
        log_ratios[measurement->pair_count++] = log(pair->original / pair->subject);
    }
    measurement->speedup = exp(statistics_median(log_ratios, (size_t)series->repeats));
    return OUTCOME_OK;
}

Outcome harness_measure(Harness *harness, int worker, const Subject *subject,
                        Measurement *measurement, Error *err)
{
    Series series = {
        .subject = subject, .timing = harness->facts.timing, .repeats = harness->options.repeats};
    return measure(harness, worker, &series, measurement, err);
}

static Outcome measure_into_series(Harness *harness, void *context, int index, int worker,
                                   Error *err)
{
    const Series *series = context;
    Measurement measurement;
    Outcome outcome = measure(harness, worker, series, &measurement, err);
    series->log_speedups[index] = log(measurement.speedup);
    for (int i = 0; i < measurement.pair_count; i++) {
        series->original_times[index * series->repeats + i] = measurement.pairs[i].original;
        series->own_times[index * series->repeats + i] = measurement.pairs[i].subject;
    }
    return outcome;
}

Outcome harness_compare(Harness *harness, const Subject *subject, Timing timing, int runs,
                        Comparison *comparison, Error *err)
{
    bool duet = timing == TIMING_DUET;
    assert(runs >= 2 && timing != TIMING_AUTO && (!duet || harness->facts.timing == TIMING_DUET));

    Arena arena = {0};
    int repeats = duet ? harness->options.repeats : 1;
    size_t pairs = (size_t)runs * (size_t)repeats;
    Series series = {.subject = subject,
                     .timing = timing,
                     .repeats = repeats,
                     .log_speedups = ARENA_ARRAY(&arena, double, runs),
                     .original_times = ARENA_ARRAY(&arena, double, pairs),
                     .own_times = ARENA_ARRAY(&arena, double, pairs)};
    Stamps stamps = stamps_take(&arena, subject);
    Outcome outcome = harness_each(harness, duet ? "Timing in duets" : "Timing pairs of runs",
                                   timing == harness->facts.timing ? harness->facts.workers : 1,
                                   runs, measure_into_series, &series, err);
    if (outcome != OUTCOME_INTERRUPTED && !stamps_check(stamps, err))
        outcome = OUTCOME_ERROR;
    if (outcome == OUTCOME_OK)
        *comparison = (Comparison){
            .estimate = statistics_estimate(series.log_speedups, (size_t)runs),
            .runs = runs,
            .timing = timing,
            .mean = {gsl_stats_mean(series.original_times, 1, pairs),
                     gsl_stats_mean(series.own_times, 1, pairs)},
            .deviation = {gsl_stats_sd(series.original_times, 1, pairs),
                          gsl_stats_sd(series.own_times, 1, pairs)},
        };
    arena_destroy(&arena);
    return outcome;
}

/* Gives the run without what it printed. */
static Outcome run_alone(Harness *harness, const Subject *subject, double slowdown, Run *run,
                         Error *err)
{
    Round round = {.subjects = {subject}, .slowdown = slowdown};
    Outcome outcome = round_run(harness, &round, err);
    if (outcome == OUTCOME_OK && harness->prepared)
        outcome = check_output(harness, subject, &round.runs[0], err);
    *run = (Run){.wall = round.runs[0].wall, .cost = round.runs[0].cost};
    round_free(&round);
    return outcome;
}

Outcome harness_run(Harness *harness, const Subject *subject, double slowdown, double *cost,
                    Error *err)
{
    Run run;
    Outcome outcome = run_alone(harness, subject, slowdown, &run, err);
    *cost = run.cost;
    return outcome;
}

/* A program with a figure may run for a fixed time, and then does less work when it is slower. */
Outcome harness_run_counted(Harness *harness, const Subject *subject, double slowdown,
                            double *seconds, Error *err)
{
    Run run;
    Outcome outcome = run_alone(harness, subject, slowdown, &run, err);
    *seconds = harness->facts.wall_seconds;
    if (outcome == OUTCOME_OK && harness->options.workload.figure.kind != FIGURE_NONE)
        *seconds = run.wall * harness->facts.cost / run.cost;
    return outcome;
}
