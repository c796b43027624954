/* A study's trainings, and the weights for each program that are learned without it. */
#include "cli/crossval_state.h"
#include "cli/inputs.h"
#include "cli/progress.h"
#include "cli/train_state.h"
#include "learner/inline/joint.h"
#include "learner/inline/weights.h"
#include "support/file.h"

#include <unistd.h>

static bool save_choice(Training *training, const uint64_t *chosen, const char *name, Error *err)
{
    const double *priorities =
        experiment_priorities(training->arena, &training->experiment, chosen);
    Decisions decisions = experiment_decisions(training->arena, &training->experiment, priorities,
                                               training->beliefs->offsets);
    return decisions_save(train_path(training, name), &decisions, err);
}

static bool save_results(Training *training, Error *err)
{
    Arena *arena = training->arena;
    size_t count = training->buffer.sites.count;
    const uint64_t *greedy = learner_greedy_choice(arena, training->beliefs, count);
    const Trial *best = replay_best_trial(&training->buffer, NULL, 0);
    return weights_save(train_path(training, "weights.csv"), &training->beliefs->model, err) &&
           train_write_outcomes(training,
                                experiment_priorities(arena, &training->experiment, greedy),
                                train_path(training, "outcomes.csv"), err) &&
           save_choice(training, greedy, SAME_DECISIONS, err) &&
           save_choice(training, best != NULL ? best->chosen : bitset_create(arena, count),
                       BEST_DECISIONS, err);
}

/* Whether its files are there, and were made from the stored trials with the present options. */
static bool is_finished(const Training *training, const char *stamp)
{
    const SharedOptions *shared = &training->call->shared;
    return (training->earlier_trials >= (uint32_t)shared->trials || shared->time_limit > 0) &&
           file_holds(train_path(training, "finished"), stamp, strlen(stamp));
}

static const char *stamp_of(const Training *training)
{
    const LearnerSettings *learning = &training->learning;
    return arena_printf(training->arena, "%u trials, window %zu, rates %g and %g\n",
                        training->buffer.trials.count, learning->window, learning->rate,
                        learning->square_rate);
}

/* Moves `model` from the start to the result, and gives the number of trials. */
static bool train_program(const Crossval *study, size_t program, const char *folder, Model *model,
                          uint64_t *trials, Error *err)
{
    TrainSettings settings = {.folder = folder};
    Invocation call =
        crossval_invocation(study, program, &study->suite.items[program].args, &settings);
    Training training = train_create(&call, model);
    training.is_for_study = true;
    const char *mark = train_path(&training, "finished");
    bool ok = train_open(&training, err);
    if (ok && (training.earlier_trials == 0 || !is_finished(&training, stamp_of(&training)))) {
        ok = file_remove_tree(mark, err) && train_search(&training, err) &&
             save_results(&training, err);
        const char *stamp = stamp_of(&training);
        ok = ok && file_write_atomic(mark, stamp, strlen(stamp), err);
    }
    ok = ok && weights_load(train_path(&training, "weights.csv"), model, err);
    *trials = training.buffer.trials.count;
    train_release(&training);
    arena_destroy(&call.arena);
    return ok || error_add_context(err, "%s", study->suite.items[program].name);
}

static bool fit_without(const Crossval *study, const ReplayBuffer *buffers, size_t left_out,
                        Error *err)
{
    VEC(const ReplayBuffer *) others = {0};
    for (size_t i = 0; i < study->suite.count; i++) {
        if (i != left_out)
            VEC_PUSH(&study->call->arena, others, &buffers[i]);
    }
    LearnerSettings learning =
        inputs_learner_settings(study->call, joint_start(study->start.target));
    Model model;
    if (!joint_fit(others.items, others.count, &learning, &model, err))
        return error_add_context(err, "without %s", study->suite.items[left_out].name);
    return weights_save(crossval_path(study, left_out, CROSS_WEIGHTS), &model, err);
}

static bool fit_folds(const Crossval *study, Error *err)
{
    size_t count = study->suite.count;
    ReplayBuffer *buffers = ARENA_ARRAY(&study->call->arena, ReplayBuffer, count);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        StoreFacts facts;
        ok = store_read_folder(crossval_path(study, i, NULL), &buffers[i], &facts, err);
    }
    for (size_t i = 0; ok && i < count; i++)
        ok = fit_without(study, buffers, i, err);
    for (size_t i = 0; i < count; i++)
        arena_destroy(&buffers[i].arena);
    return ok;
}

/* The paper goes on training on each of the others in turn. Taken in a circle, the first of them is
 * a training that the study already has. */
static bool train_in_turn(const Crossval *study, size_t left_out, Error *err)
{
    Arena *arena = &study->call->arena;
    size_t count = study->suite.count;
    Model model;
    bool ok =
        weights_load(crossval_path(study, (left_out + 1) % count, "weights.csv"), &model, err);
    for (size_t step = 2; ok && step < count; step++) {
        size_t program = (left_out + step) % count;
        progress_say("== Without %s: training on %s, %zu of %zu", study->suite.items[left_out].name,
                     study->suite.items[program].name, step, count - 1);
        const char *folder = arena_printf(arena, "from-%s", weights_digest(arena, &model));
        uint64_t trials;
        ok = train_program(study, program, crossval_path(study, program, folder), &model, &trials,
                           err);
    }
    return ok && weights_save(crossval_path(study, left_out, CROSS_WEIGHTS), &model, err);
}

bool crossval_learn(Crossval *study, Error *err)
{
    size_t count = study->suite.count;
    for (size_t i = 0; i < count; i++) {
        progress_say("== Training on %s, %zu of %zu", study->suite.items[i].name, i + 1, count);
        Model model = study->start;
        if (!train_program(study, i, crossval_path(study, i, NULL), &model,
                           &study->table.rows.items[i].trials, err))
            return false;
    }
    if (!study->call->shared.paper)
        return fit_folds(study, err);
    for (size_t i = 0; i < count; i++) {
        if (!train_in_turn(study, i, err))
            return false;
    }
    return true;
}
