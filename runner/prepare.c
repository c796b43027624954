/* Getting to know the original: its output, time and noise, and whether it suits duets. */
#include "runner/harness_private.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum {
    FIRST_RUNS = 3,
    TRIAL_DUETS = 4, /* Or one for each worker, if that is more. */
    NOISE_RUNS = 11
};

/* Waiting or parallel work rules duets out when it exceeds both of these. */
static const double TOLERATED_SHARE = 0.25;
static const double TOLERATED_SECONDS = 0.1;

typedef struct SoloRuns {
    double seconds[NOISE_RUNS], costs[NOISE_RUNS];
    bool watch_first;
    Run first;
} SoloRuns;

static Outcome run_solo(Harness *harness, void *context, int index, int worker, Error *err)
{
    (void)worker;
    SoloRuns *solo = context;
    Run run;
    Outcome outcome = check_original(harness, solo->watch_first && index == 0, &run, err);
    solo->seconds[index] = run.wall;
    solo->costs[index] = run.cost;
    if (index == 0)
        solo->first = run;
    if (outcome == OUTCOME_OK && harness->facts.wall_seconds == 0)
        harness->facts.wall_seconds = run.wall; /* Sets the time-out of the next. */
    return outcome;
}

static Outcome run_own_pair(Harness *harness, void *context, int index, int worker, Error *err)
{
    const Subject *original = &harness->options.original;
    Round round = {.subjects = {original, original}, .in_turn = true, .worker = worker};
    Outcome outcome = round_run(harness, &round, err);
    if (outcome == OUTCOME_OK)
        ((double *)context)[index] = log(round.runs[1].cost / round.runs[0].cost);
    round_free(&round);
    return outcome;
}

/* Neighbouring runs differ as the two of a pair do, whatever the machine's slower drift, unless
 * they ran on different nodes. */
static Outcome time_alone(Harness *harness, const char *stage, int count, SoloRuns *solo,
                          Error *err)
{
    Outcome outcome = harness_each(harness, stage, 1, count, run_solo, solo, err);
    if (outcome != OUTCOME_OK)
        return outcome;
    double steps[NOISE_RUNS];
    for (int i = 1; i < count; i++)
        steps[i - 1] = log(solo->costs[i] / solo->costs[i - 1]);
    if (harness_is_remote(harness))
        outcome = harness_each(harness, stage, harness->facts.workers, count - 1, run_own_pair,
                               steps, err);
    harness->facts.wall_noise = gsl_stats_sd_with_fixed_mean(steps, 1, (size_t)count - 1, 0);
    harness->facts.wall_seconds = statistics_median(solo->seconds, (size_t)count);
    harness->facts.cost = statistics_median(solo->costs, (size_t)count);
    return outcome;
}

static bool exceeds_tolerance(double share, const Run *run)
{
    return share > TOLERATED_SHARE && share * run->wall > TOLERATED_SECONDS;
}

/* If not, `why` continues a sentence that starts with the jar. */
static bool cpu_time_stands_for_wall(const Run *run, Error *why)
{
    if (exceeds_tolerance(run->waiting, run))
        return error_set(why, "waits for %.0f%% of its run", 100 * run->waiting);
    if (exceeds_tolerance(run->parallel, run))
        return error_set(why, "works in parallel for %.0f%% of its run", 100 * run->parallel);
    return true;
}

typedef struct TrialDuets {
    double *log_ratios, *seconds;
} TrialDuets;

static Outcome run_trial_duet(Harness *harness, void *context, int index, int worker, Error *err)
{
    TrialDuets *duets = context;
    /* As a subject, so that its failure is told apart from one of the harness. */
    Subject copy = harness->options.original;
    Round round = {.subjects = {&copy, &copy}, .worker = worker};
    Outcome outcome = round_run(harness, &round, err);
    for (int i = 0; i < 2 && outcome == OUTCOME_OK; i++) {
        if (harness->options.timing == TIMING_DUET)
            check_learn(harness, &round.runs[i]);
        else
            outcome = check_output(harness, &copy, &round.runs[i], err);
    }
    if (outcome == OUTCOME_WRONG_OUTPUT)
        error_set(err, "it then prints something else");
    if (outcome == OUTCOME_OK) {
        duets->log_ratios[index] = log(round.runs[0].cpu / round.runs[1].cpu);
        duets->seconds[index] = fmax(round.runs[0].wall, round.runs[1].wall);
    }
    round_free(&round);
    return outcome;
}

static Outcome try_duets(Harness *harness, Error *err)
{
    int workers = harness->options.workers;
    size_t count = workers > TRIAL_DUETS ? (size_t)workers : TRIAL_DUETS;
    TrialDuets duets = {ARENA_ARRAY(&harness->arena, double, count),
                        ARENA_ARRAY(&harness->arena, double, count)};
    Outcome outcome = harness_each(harness, "Timing the original against itself", workers,
                                   (int)count, run_trial_duet, &duets, err);
    if (outcome != OUTCOME_OK)
        return outcome;
    HarnessFacts *facts = &harness->facts;
    harness->duet_seconds = statistics_median(duets.seconds, count);
    facts->timing = TIMING_DUET;
    facts->workers = workers;
    facts->noise = gsl_stats_sd_with_fixed_mean(duets.log_ratios, 1, count, 0);
    facts->measure_seconds = harness->duet_seconds * harness->options.repeats;
    return OUTCOME_OK;
}

/* Leaves the facts at wall timing where `auto` finds the program unsuited. */
static Outcome consider_duets(Harness *harness, const Run *watched, Error *err)
{
    const char *jar = harness->options.original.jar;
    bool insisted = harness->options.timing == TIMING_DUET;
    Error why;
    if (!cpu_time_stands_for_wall(watched, &why)) {
        harness_notice(harness, "%s %s, which a duet's CPU times do not show; %s", jar, why.message,
                       insisted ? "consider --timing wall" : "using wall timing");
        if (!insisted)
            return OUTCOME_OK;
    }
    Outcome outcome = try_duets(harness, err);
    if (!outcome_blames_subject(outcome))
        return outcome;
    error_add_context(err, "%s cannot run twice at once on one core (%s)", jar,
                      insisted ? "use --timing wall, or give each run a folder with " WORKLOAD_TMP
                               : "using wall timing; " WORKLOAD_TMP
                                 " would give each run a folder");
    if (insisted)
        return OUTCOME_ERROR;
    harness_notice(harness, "%s", err->message);
    return OUTCOME_OK;
}

static void settle_on_wall(Harness *harness)
{
    HarnessFacts *facts = &harness->facts;
    facts->timing = TIMING_WALL;
    facts->workers = harness_is_remote(harness) ? harness->options.workers : 1;
    facts->noise = facts->wall_noise;
    facts->measure_seconds = 2 * facts->wall_seconds * harness->options.repeats;
}

Outcome harness_prepare(Harness *harness, Error *err)
{
    bool wall_only = harness->options.timing == TIMING_WALL;
    SoloRuns solo = {.watch_first = !wall_only};
    settle_on_wall(harness);
    Outcome outcome = time_alone(harness, "Running the original", FIRST_RUNS, &solo, err);
    settle_on_wall(harness);
    if (outcome == OUTCOME_OK)
        check_warn_if_silent(harness);
    if (outcome == OUTCOME_OK && !wall_only)
        outcome = consider_duets(harness, &solo.first, err);
    harness->prepared = outcome == OUTCOME_OK;
    return outcome;
}

Outcome harness_adopt_copy(Harness *harness, Subject copy, Error *err)
{
    Subject *original = &harness->options.original;
    copy.jvm_args = original->jvm_args;
    double cost;
    Outcome outcome = harness_run(harness, &copy, 1, &cost, err);
    if (outcome_blames_subject(outcome)) {
        error_add_context(err,
                          "an unchanged copy of %s does not run as it does; the program must not "
                          "depend on the folder that its jar is in",
                          original->jar);
        return OUTCOME_ERROR;
    }
    if (outcome == OUTCOME_OK) {
        *original = copy;
        harness->original_stamps = stamps_take(&harness->arena, original);
    }
    return outcome;
}

Outcome harness_measure_wall_noise(Harness *harness, Error *err)
{
    SoloRuns solo = {0};
    Outcome outcome = time_alone(harness, "Measuring the wall's noise", NOISE_RUNS, &solo, err);
    if (harness->facts.timing == TIMING_WALL)
        settle_on_wall(harness);
    return outcome;
}
