#include "tests/unit/learner/simulation.h"

#include <criterion/criterion.h>
#include <math.h>

static Simulation simulation;
static Learner learner;

static void learn_with(LearnerSettings settings)
{
    learner_free(&learner);
    learner = learner_create(&simulation.buffer, &settings);
}

static void start(size_t sites, uint64_t seed)
{
    simulation = simulation_create(sites, 0.08, seed);
    learn_with(learner_settings(model_prior(TARGET_C1)));
}

static void finish(void)
{
    learner_free(&learner);
    simulation_free(&simulation);
}

TestSuite(search, .fini = finish);

static const Beliefs *train(Search search)
{
    Error err;
    cr_assert(search_run(&search, &simulation.buffer, &learner, &err), "%s", err.message);
    return learner.update(learner.state, simulation.buffer.trials);
}

static const Beliefs *train_to(uint32_t trials)
{
    return train(simulation_search(&simulation, trials));
}

Test(search, reaches_most_of_the_possible_gain)
{
    double before = 0;
    double after = 0;
    for (uint64_t seed = 1; seed <= 4; seed++) {
        start(300, seed);
        before += simulation_share(&simulation, train_to(0)) / 4;
        after += simulation_share(&simulation, train_to(100)) / 4;
        finish();
    }
    cr_expect_lt(before, 0.6);
    cr_expect_gt(after, 0.8, "reached %f", after);
}

Test(search, drops_a_harmful_site_that_looks_like_a_good_one)
{
    simulation = simulation_create(50, 0.08, 1);
    ReplaySite *sites = simulation.buffer.sites.items;
    sites[1] = sites[0];
    simulation.gains[0] = 0.03;
    simulation.gains[1] = -0.03;
    learn_with(learner_settings(model_prior(TARGET_C1)));
    cr_assert_gt(train_to(0)->gains[1], 0);
    const Beliefs *estimate = train_to(80);
    cr_expect_float_eq(estimate->gains[0], 0.03, 0.015);
    cr_expect_float_eq(estimate->gains[1], -0.03, 0.015);
}

Test(search, weights_carry_over_to_another_program)
{
    start(300, 1);
    Model learned = train_to(150)->model;
    finish();
    start(300, 2);
    double untrained = simulation_share(&simulation, train_to(0));
    learn_with(learner_settings(learned));
    double transferred = simulation_share(&simulation, train_to(0));
    cr_expect_gt(transferred, untrained + 0.15, "from %f to %f", untrained, transferred);
}

Test(search, the_folded_weights_predict_what_was_measured)
{
    start(30, 3);
    simulation.noise = 0.0001;
    train_to(150);
    for (uint32_t i = 0; i < simulation.buffer.trials.count; i++) {
        const Trial *trial = simulation.buffer.trials.items[i];
        cr_expect_float_eq(learner.predict(learner.state, trial->inlined), trial->speedup, 0.003);
    }
}

Test(search, flips_one_decision_in_eight)
{
    start(4000, 1);
    const uint64_t *greedy = learner_greedy_choice(&simulation.buffer.arena, train_to(0), 4000);
    train_to(1);
    int flips = 0;
    for (size_t i = 0; i < 4000; i++)
        flips += bitset_has(greedy, i) != bitset_has(simulation.buffer.trials.items[0]->chosen, i);
    cr_expect(flips > 430 && flips < 570, "%d flips", flips);
}

Test(search, failed_trials_teach_nothing)
{
    start(40, 1);
    double before = train_to(0)->gains[0];
    cr_assert_gt(before, 0);
    simulation.crashing_site = 0;
    Search search = simulation_search(&simulation, 100);
    search.epsilon = 0;
    cr_expect_eq(train(search)->gains[0], before);
    cr_expect_eq(simulation.buffer.trials.count, SEARCH_MAX_FAILURES);
    cr_expect_null(replay_best_trial(&simulation.buffer, NULL, 0));
}

Test(search, a_site_that_was_never_really_inlined_gets_no_offset)
{
    start(40, 1);
    simulation.refused_site = 0;
    const Beliefs *estimate = train_to(30);
    cr_expect_eq(estimate->offsets[0], 0);
    cr_expect_neq(estimate->offsets[1], 0);
}

Test(search, a_window_forgets_old_trials)
{
    start(10, 1);
    simulation.gains[0] = 0.05;
    Search search = simulation_search(&simulation, 200);
    LearnerSettings settings = learner_settings(model_prior(TARGET_C1));
    settings.window = 60;
    learn_with(settings);
    cr_assert_gt(train(search)->gains[0], 0.02);
    simulation.gains[0] = -0.05;
    search.trials = 280;
    cr_expect_lt(train(search)->gains[0], -0.02);
}

Test(search, stops_on_an_error_and_resumes_with_new_draws)
{
    start(40, 1);
    simulation.stop_draw = 6;
    Search search = simulation_search(&simulation, 30);
    search.workers = 3;
    Error err;
    cr_assert_not(search_run(&search, &simulation.buffer, &learner, &err));
    cr_expect_str_eq(err.message, "stopped");
    simulation.stop_draw = 0;
    train(search);
    cr_assert_eq(simulation.buffer.trials.count, 30);
    uint64_t draws = 0;
    for (uint32_t i = 0; i < 30; i++)
        bitset_add(&draws, simulation.buffer.trials.items[i]->draw);
    cr_expect_eq(__builtin_popcountll(draws), 30);
}

Test(search, a_rate_of_zero_holds_its_weights)
{
    start(60, 1);
    LearnerSettings settings = learner_settings(model_prior(TARGET_C1));
    settings.square_rate = 0;
    learn_with(settings);
    Model linear = train_to(30)->model;
    settings.rate = 0;
    learn_with(settings);
    Model held = train_to(30)->model;
    for (size_t term = 0; term < MODEL_TERM_COUNT; term++) {
        cr_expect_eq(linear.weights[term] == settings.start.weights[term],
                     model_is_square_term(term));
        cr_expect_eq(held.weights[term], settings.start.weights[term]);
    }
}

Test(search, recovers_from_absurd_starting_weights)
{
    start(300, 1);
    Model absurd = model_prior(TARGET_C1);
    for (size_t term = 0; term < MODEL_TERM_COUNT; term++)
        absurd.weights[term] = term % 2 == 0 ? -MODEL_LARGEST_WEIGHT : MODEL_LARGEST_WEIGHT;
    learn_with(learner_settings(absurd));
    const Beliefs *beliefs = train_to(100);
    cr_expect_eq(beliefs->recoveries, 1);
    cr_expect(model_is_sane(&beliefs->model));
    cr_expect_gt(simulation_share(&simulation, beliefs), 0.7);
}
