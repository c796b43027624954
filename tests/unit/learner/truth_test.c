/* The learner and the verdict, where the truth is known. */
#include "learner/inline/verdict.h"
#include "support/pool.h"
#include "tests/unit/learner/simulation.h"

#include <criterion/criterion.h>
#include <gsl/gsl_randist.h>
#include <math.h>

enum {
    SEEDS = 20,
    CONFIRMATIONS = 2000
};

typedef struct Shares {
    double at_start, at_100, at_500;
} Shares;

static double share_after(Simulation *simulation, const Learner *learner, uint32_t trials)
{
    Search search = simulation_search(simulation, trials);
    search.seed = simulation->seed;
    Error err;
    if (!search_run(&search, &simulation->buffer, learner, &err))
        return NAN;
    return simulation_share(simulation, learner->update(learner->state, simulation->buffer.trials));
}

static void train(void *context, size_t index, int worker)
{
    (void)worker;
    Shares *shares = &((Shares *)context)[index];
    Simulation simulation = simulation_create_large(index + 1, index + 1);
    LearnerSettings settings = learner_settings(model_prior(TARGET_C1));
    Learner learner = learner_create(&simulation.buffer, &settings);
    shares->at_start = share_after(&simulation, &learner, 0);
    shares->at_100 = share_after(&simulation, &learner, 100);
    shares->at_500 = share_after(&simulation, &learner, 500);
    learner_free(&learner);
    simulation_free(&simulation);
}

/* The sanitizers would take minutes over code that the other tests show them. */
Test(truth, reaches_most_of_the_gain_in_a_large_program, .disabled = ARENA_RED_ZONE > 0)
{
    Shares shares[SEEDS];
    pool_run(pool_processor_count(), SEEDS, train, shares);
    Shares mean = {0};
    for (size_t i = 0; i < SEEDS; i++) {
        mean.at_start += shares[i].at_start / SEEDS;
        mean.at_100 += shares[i].at_100 / SEEDS;
        mean.at_500 += shares[i].at_500 / SEEDS;
    }
    cr_log_info("share of the gain: %.3f at the start, %.3f after 100 trials, %.3f after 500",
                mean.at_start, mean.at_100, mean.at_500);
    cr_expect_lt(mean.at_start, 0.2);
    cr_expect_geq(mean.at_100, 0.70);
    cr_expect_geq(mean.at_500, 0.85);
}

/* Half of the series have the slow runs of a busy machine. */
static Estimate time_pairs(gsl_rng *random, int pairs, double gain, double noise, bool is_busy)
{
    double log_ratios[STATISTICS_MAX_PAIRS];
    for (int i = 0; i < pairs; i++) {
        log_ratios[i] = log(gain) + gsl_ran_gaussian(random, noise);
        for (int side = -1; is_busy && side <= 1; side += 2)
            log_ratios[i] +=
                gsl_rng_uniform(random) < 0.1 ? side * gsl_ran_exponential(random, 0.2) : 0;
    }
    return statistics_estimate(log_ratios, (size_t)pairs);
}

/* The share of verdicts that are `faster`. Every second winner gains 3% by duet. */
static double confirm_many(double wall_gain)
{
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    int faster = 0;
    for (int i = 0; i < CONFIRMATIONS; i++) {
        double noise = gsl_ran_flat(random, 0.02, 0.08);
        Estimate duet = time_pairs(random, 12, i % 2 == 0 ? 1.03 : 1, 0.006, false);
        int pairs = statistics_pairs_needed(noise, duet.speedup);
        Estimate wall = time_pairs(random, pairs, wall_gain, noise, i % 4 < 2);
        faster += verdict_judge(&wall, &duet) == VERDICT_FASTER;
    }
    gsl_rng_free(random);
    return (double)faster / CONFIRMATIONS;
}

Test(truth, a_gain_that_the_wall_lacks_is_seldom_called_faster)
{
    double wrong = confirm_many(1);
    cr_log_info("called faster with nothing to win: %.4f", wrong);
    cr_expect_leq(wrong, 0.05);
    cr_expect_geq(confirm_many(1.05), 0.9);
}
