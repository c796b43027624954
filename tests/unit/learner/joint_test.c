#include "learner/inline/joint.h"
#include "tests/unit/learner/simulation.h"

#include <criterion/criterion.h>
#include <math.h>

enum {
    PROGRAMS = 4
};

static Simulation simulations[PROGRAMS];
static const ReplayBuffer *buffers[PROGRAMS];
static Model own_weights[PROGRAMS];
static LearnerSettings settings;
static Error err;

static void start(uint32_t trials)
{
    for (size_t i = 0; i < PROGRAMS; i++) {
        simulations[i] = simulation_create(100, 0.08, i + 1);
        simulations[i].seed = i;
        buffers[i] = &simulations[i].buffer;
        settings = learner_settings(model_prior(TARGET_C1));
        Learner learner = learner_create(buffers[i], &settings);
        Search search = simulation_search(&simulations[i], trials);
        cr_assert(search_run(&search, &simulations[i].buffer, &learner, &err));
        own_weights[i] = learner.update(learner.state, buffers[i]->trials)->model;
        learner_free(&learner);
    }
    settings = learner_settings(joint_start(TARGET_C1));
}

static void finish(void)
{
    for (size_t i = 0; i < PROGRAMS; i++)
        simulation_free(&simulations[i]);
}

TestSuite(joint, .fini = finish);

/* The mean share of the possible gain, on programs that no fit has seen. */
static double share_elsewhere(Model model)
{
    double share = 0;
    for (uint64_t seed = 101; seed <= 120; seed++) {
        Simulation other = simulation_create(100, 0.08, seed);
        LearnerSettings start = learner_settings(model);
        Learner learner = learner_create(&other.buffer, &start);
        share += simulation_share(&other, learner.update(learner.state, other.buffer.trials)) / 20;
        learner_free(&learner);
        simulation_free(&other);
    }
    return share;
}

static Model fit(size_t count)
{
    Model model;
    cr_assert(joint_fit(buffers, count, &settings, &model, &err), "%s", err.message);
    return model;
}

Test(joint, several_programs_teach_more_than_one)
{
    start(80);
    double alone = 0;
    for (size_t i = 0; i < PROGRAMS; i++)
        alone += share_elsewhere(own_weights[i]) / PROGRAMS;
    double together = share_elsewhere(fit(PROGRAMS));
    cr_expect_gt(together, alone + 0.03, "%f against %f", together, alone);
    cr_expect_gt(together, 0.6, "%f", together);
}

Test(joint, what_the_passes_gain_in_a_program_is_not_credited_to_sites)
{
    start(30);
    Model before = fit(PROGRAMS);
    for (uint32_t i = 0; i < 30; i++) {
        Trial *trial = (Trial *)buffers[0]->trials.items[i];
        trial->speedup *= 2;
        trial->predicted *= 2;
    }
    Model after = fit(PROGRAMS);
    for (size_t term = 0; term < MODEL_TERM_COUNT; term++)
        cr_expect_float_eq(after.weights[term], before.weights[term], 1e-6);
}

Test(joint, a_window_leaves_out_the_older_trials)
{
    start(30);
    Model all = fit(1);
    settings.window = 10;
    Model newest = fit(1);
    cr_expect_neq(newest.weights[MODEL_CONSTANT_TERM], all.weights[MODEL_CONSTANT_TERM]);
    buffers[0]->trials.items[19]->inlined[0] ^= 0xFF;
    cr_expect_eq(fit(1).weights[MODEL_CONSTANT_TERM], newest.weights[MODEL_CONSTANT_TERM]);
    buffers[0]->trials.items[20]->inlined[0] ^= 0xFF;
    cr_expect_neq(fit(1).weights[MODEL_CONSTANT_TERM], newest.weights[MODEL_CONSTANT_TERM]);
}

Test(joint, too_few_trials_and_absurd_numbers_are_errors)
{
    start(1);
    Model model;
    cr_expect_not(joint_fit(buffers, PROGRAMS, &settings, &model, &err));
    cr_expect_not_null(strstr(err.message, "nothing to learn from"));
    finish();
    start(5);
    for (uint32_t i = 0; i < 100; i++)
        simulations[0].buffer.sites.items[i].heat = 1e-200;
    cr_expect_not(joint_fit(buffers, 1, &settings, &model, &err));
    cr_expect_not_null(strstr(err.message, "diverged"));
}

Test(joint, weights_that_training_would_take_back_are_an_error)
{
    start(5);
    Model model;
    settings.rate = settings.square_rate = 0;
    settings.start.weights[MODEL_CONSTANT_TERM] = 1;
    cr_expect(joint_fit(buffers, PROGRAMS, &settings, &model, &err));
    settings.start.weights[MODEL_CONSTANT_TERM] = 1e7;
    cr_assert(model_is_sane(&settings.start));
    cr_expect_not(joint_fit(buffers, PROGRAMS, &settings, &model, &err));
    cr_expect_not_null(strstr(err.message, "diverged"));
}
