/* A study's trainings, and the weights for each program that are learned without it. */
#include "cli/crossval_state.h"
#include "cli/inputs.h"
#include "cli/progress.h"
#include "cli/train_state.h"
#include "learner/inline/joint.h"
#include "learner/inline/weights.h"
#include "support/file.h"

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

/* What the file `finished` holds if the results are those of the stored trials and these options.
 */
static const char *stamp_of(const Crossval *study, const Training *training)
{
    const SharedOptions *shared = &study->call->shared;
    return arena_printf(training->arena,
                        "%u of %d trials, time limit %g, window %d, rates %g and %g\n",
                        training->buffer.trials.count, shared->trials, shared->time_limit,
                        shared->replay_window, shared->rate, shared->square_rate);
}

static bool finish_training(const Crossval *study, Training *training, Error *err)
{
    const char *mark = train_path(training, "finished");
    const char *stamp = stamp_of(study, training);
    if (training->earlier_trials > 0 && file_holds(mark, stamp, strlen(stamp))) {
        training->learner = learner_create(&training->buffer, &training->learning);
        training->beliefs =
            training->learner.update(training->learner.state, training->buffer.trials);
        return true;
    }
    if (!file_remove_tree(mark, err) || !train_search(training, err))
        return false;
    if (training->gave_up)
        return error_set(err,
                         "its training ended after %u trials; %s says why they failed, and the "
                         "same command goes on",
                         training->buffer.trials.count, train_path(training, "trials.csv"));
    if (!save_results(training, err))
        return false;
    stamp = stamp_of(study, training);
    return file_write_atomic(mark, stamp, strlen(stamp), err);
}

/* Moves `model` from the start to the result, and adds the trials and recoveries to `counts`. */
static bool train_program(const Crossval *study, size_t program, const char *folder, Model *model,
                          StudyRow *counts, Error *err)
{
    TrainSettings settings = {.folder = folder};
    Invocation call =
        crossval_invocation(study, program, &study->suite.items[program].args, &settings);
    Training training = train_create(&call, model);
    training.is_for_study = true;
    bool ok = train_open(&training, err) && finish_training(study, &training, err) &&
              weights_load(train_path(&training, "weights.csv"), model, err);
    counts->trials += training.buffer.trials.count;
    counts->recoveries += ok ? training.beliefs->recoveries : 0;
    train_release(&training);
    arena_destroy(&call.arena);
    return ok || error_add_context(err, "%s", study->suite.items[program].name);
}

static bool fit_without(const Crossval *study, const ReplayBuffer *buffers, size_t left_out,
                        Error *err)
{
    VEC(const ReplayBuffer *) others = {0};
    for (size_t i = 0; i < study->suite.count; i++) {
        if (crossval_is_other(study, i, left_out))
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
static bool train_in_turn(Crossval *study, size_t left_out, Error *err)
{
    Arena *arena = &study->call->arena;
    size_t count = study->suite.count;
    size_t step = 1;
    while (!crossval_is_other(study, (left_out + step) % count, left_out))
        step++;
    Model model;
    StudyRow counts = {0};
    bool ok =
        weights_load(crossval_path(study, (left_out + step) % count, "weights.csv"), &model, err);
    while (ok && ++step < count) {
        size_t program = (left_out + step) % count;
        if (!crossval_is_other(study, program, left_out))
            continue;
        progress_say("== Without %s: training on %s, %zu of %zu", study->suite.items[left_out].name,
                     study->suite.items[program].name, step, count - 1);
        const char *folder = arena_printf(arena, "from-%s", weights_digest(arena, &model));
        ok = train_program(study, program, crossval_path(study, program, folder), &model, &counts,
                           err);
    }
    study->table.rows.items[left_out].recoveries += counts.recoveries;
    return ok && weights_save(crossval_path(study, left_out, CROSS_WEIGHTS), &model, err);
}

bool crossval_learn(Crossval *study, Error *err)
{
    size_t count = study->suite.count;
    for (size_t i = 0; i < count; i++) {
        progress_say("== Training on %s, %zu of %zu", study->suite.items[i].name, i + 1, count);
        Model model = study->start;
        if (!train_program(study, i, crossval_path(study, i, NULL), &model,
                           &study->table.rows.items[i], err))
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
