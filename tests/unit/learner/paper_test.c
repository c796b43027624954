#include "tests/unit/learner/simulation.h"

#include <criterion/criterion.h>
#include <math.h>

static Simulation simulation;
static Learner learner;

static void finish(void)
{
    learner_free(&learner);
    simulation_free(&simulation);
}

TestSuite(paper, .fini = finish);

static void start(size_t sites)
{
    simulation = simulation_create(sites, 0.08, 1);
    LearnerSettings settings = learner_settings(model_paper(TARGET_NO_INLINE));
    learner = learner_create(&simulation.buffer, &settings);
}

static const Beliefs *add_trial(uint64_t inlined, double speedup, const char *failure)
{
    Trial trial = {.chosen = &inlined, .inlined = &inlined, .speedup = speedup, .failure = failure};
    replay_add_trial(&simulation.buffer, &trial);
    return learner.update(learner.state, simulation.buffer.trials);
}

Test(paper, zero_weights_inline_everything)
{
    start(3);
    const Beliefs *beliefs = learner.update(learner.state, simulation.buffer.trials);
    cr_expect_eq(*learner_greedy_choice(&simulation.buffer.arena, beliefs, 3), 7);
}

Test(paper, steps_as_worked_out_by_hand)
{
    start(2);
    for (size_t i = 0; i < 2; i++) {
        double *attributes = simulation.buffer.sites.items[i].attributes;
        memset(attributes, 0, ATTRIBUTE_COUNT * sizeof(double));
        attributes[ATTRIBUTE_ARGUMENTS] = i == 0 ? 2 : 4;         /* Raw. */
        attributes[ATTRIBUTE_CALLEE_SIZE] = i == 0 ? M_E - 1 : 0; /* Logged: 1 and 0. */
    }
    size_t arguments = model_linear_term(ATTRIBUTE_ARGUMENTS);
    size_t size = model_linear_term(ATTRIBUTE_CALLEE_SIZE);

    /* Both go in, against the original. The mean terms are 1, 3, 10, 0.5 and 0.5, the error -0.5.
     */
    const double *weights = add_trial(3, exp(0.5), NULL)->model.weights;
    cr_expect_float_eq(weights[MODEL_CONSTANT_TERM], 0.005, 1e-12);
    cr_expect_float_eq(weights[arguments], 0.015, 1e-12);
    cr_expect_float_eq(weights[arguments + 1], 0.005, 1e-12);
    cr_expect_float_eq(weights[size], 0.0025, 1e-12);
    cr_expect_float_eq(weights[size + 1], 0.00025, 1e-12);

    /* The second comes out: -f = -(0.005 + 0.06 + 0.08) against -0.1 since the last sound trial. */
    add_trial(0, 0, "crashed");
    cr_expect_float_eq(learner.predict(learner.state, &(uint64_t){1}), exp(0.5 - 0.145), 1e-12);
    weights = add_trial(1, exp(0.4), NULL)->model.weights;
    cr_expect_float_eq(weights[MODEL_CONSTANT_TERM], 0.005 - 0.01 * 0.045, 1e-12);
    cr_expect_float_eq(weights[arguments + 1], 0.005 - 0.001 * 0.045 * 16, 1e-12);
    cr_expect_float_eq(weights[size], 0.0025, 1e-12);
}

Test(paper, diverging_weights_are_taken_back_and_a_resumed_learner_agrees)
{
    start(12);
    simulation.buffer.sites.items[3].attributes[ATTRIBUTE_EXPANSION] = 400;
    Search search = simulation_search(&simulation, 300);
    Error err;
    cr_assert(search_run(&search, &simulation.buffer, &learner, &err));
    Beliefs beliefs = *learner.update(learner.state, simulation.buffer.trials);
    cr_expect_gt(beliefs.recoveries, 0);
    for (size_t i = 0; i < 12; i++)
        cr_expect_lt(fabs(beliefs.gains[i]), 10);

    learner_free(&learner);
    LearnerSettings settings = learner_settings(model_paper(TARGET_NO_INLINE));
    learner = learner_create(&simulation.buffer, &settings);
    cr_expect_arr_eq(learner.update(learner.state, simulation.buffer.trials)->model.weights,
                     beliefs.model.weights, sizeof beliefs.model.weights);
}
