/* The start and the middle of a training: preparing the program, and running its trials. */
#include "cli/inputs.h"
#include "cli/progress.h"
#include "cli/train_state.h"
#include "learner/inline/heat.h"
#include "learner/jar_set.h"
#include "runner/clock.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

ExitStatus train_settle_options(Invocation *call, Model *start)
{
    SharedOptions *shared = &call->shared;
    *start = model_prior(shared->target);
    if (!shared->paper)
        return STATUS_DONE;
    if (shared->timing == TIMING_DUET)
        return command_usage_error(call, "--paper times by the wall; drop --timing");
    if (command_given(call, "replay-window"))
        return command_usage_error(call, "--paper replays no trial; drop --replay-window");
    shared->timing = TIMING_WALL;
    shared->whole_program = true;
    if (!command_given(call, "target"))
        shared->target = TARGET_NO_INLINE;
    if (!command_given(call, "max-growth"))
        shared->max_growth = 0;
    *start = model_paper(shared->target);
    return STATUS_DONE;
}

Training train_create(Invocation *call, const Model *start)
{
    return (Training){.call = call,
                      .arena = &call->arena,
                      .settings = call->settings,
                      .learning = inputs_learner_settings(call, *start),
                      .lock = -1,
                      .start = clock_seconds()};
}

static bool load_program(Training *training, Error *err)
{
    Invocation *call = training->call;
    for (uint32_t i = 0; i < call->operands.count; i++)
        if (file_is_folder(
                call->operands.items[i])) /* Trials are jars, which load at another speed. */
            return error_set(
                err,
                "%s is a folder, and only jars can be timed fairly against each other; "
                "train a jar of it, then give the folder to `apply --from`",
                call->operands.items[i]);
    if (!inputs_harness_options(call, call->operands, &training->options, err))
        return false;
    training->options.remote.folder = training->settings->folder;
    training->program = inputs_load_program(call, &training->options.workload.jvm, err);
    if (training->program == NULL)
        return false;
    training->input.sites = inputs_create_sites(call, training->program);
    return true;
}

static Profile *find_profile(Training *training, bool is_saved, Error *err)
{
    Profile *profile = NULL;
    if (is_saved) {
        profile = profile_read(training->input.sites, train_path(training, "profile.csv"), err);
    } else {
        profile = inputs_profile(training->call, training->input.sites, training->harness, err);
    }
    size_t unmeasured = profile == NULL ? 0 : profile_summarize(profile).methods_unmeasured;
    if (unmeasured > 0)
        progress_warn("%zu methods had no room for counters, so their calls count as cold",
                      unmeasured);
    return profile;
}

/* The paper takes no profile, and explores every site. */
static const double *even_heat(Training *training)
{
    double *heat = ARENA_ARRAY(training->arena, double, training->input.sites->count);
    for (size_t i = 0; i < training->input.sites->count; i++)
        heat[i] = 1;
    return heat;
}

static bool find_heat(Training *training, Error *err)
{
    const SharedOptions *shared = &training->call->shared;
    const char *path = train_path(training, "profile.csv");
    bool resumed = training->earlier_trials > 0;
    bool saved = resumed && access(path, F_OK) == 0;
    Profile *profile = shared->paper ? NULL : find_profile(training, saved, err);
    if (profile == NULL && !shared->paper)
        return false;
    InlinerOptions inliner = {.check = training->settings->check_ir,
                              .max_growth = shared->max_growth / 100,
                              .threads = shared->threads};
    const double *heat =
        heat_observe(training->arena, training->input.sites, profile, shared->target, false);
    training->input.heat = shared->paper ? even_heat(training) : heat;
    training->input.inliner = inliner_create(training->input.sites, &inliner);
    bool ok = (resumed || (experiment_select_sites(&training->input, &training->buffer, err) &&
                           train_begin_store(training, err))) &&
              (saved || profile == NULL || profile_write(profile, path, err));
    profile_free(profile);
    return ok;
}

/* Checking a signature takes time, and saving that is no gain from inlining. */
static bool time_unsigned_copy(Training *training, Error *err)
{
    const Program *program = training->program;
    bool any_stripped = false;
    for (size_t i = 0; i < program->jar_count; i++)
        any_stripped |= program->jars[i]->stripped.count > 0;
    return !any_stripped ||
           jar_set_place_input(training->arena, program, train_path(training, "unsigned"),
                               &training->options.original, err);
}

bool train_open(Training *training, Error *err)
{
    return load_program(training, err) && train_open_folder(training, err);
}

static bool prepare(Training *training, Error *err)
{
    if (!time_unsigned_copy(training, err))
        return false;
    training->harness = harness_open(&training->options, err);
    bool ok =
        training->harness != NULL && harness_prepare(training->harness, err) == OUTCOME_OK &&
        experiment_copy_original(training->arena, training->program, training->harness, err) &&
        find_heat(training, err) &&
        experiment_start(training->arena, &training->experiment, &training->input,
                         &training->buffer, training->harness, err);
    if (ok && training->call->shared.paper)
        experiment_run_alone(&training->experiment, training->call->shared.repeats);
    return ok;
}

static double seconds_left(const Training *training)
{
    const HarnessFacts *facts = harness_facts(training->harness);
    const SharedOptions *shared = &training->call->shared;
    double elapsed = clock_seconds() - training->search_start;
    double done = training->buffer.trials.count - training->earlier_trials;
    double each =
        done > 2 * facts->workers ? elapsed / done : facts->measure_seconds / facts->workers;
    double search = each * fmax(0, (double)shared->trials - training->buffer.trials.count);
    if (shared->time_limit > 0)
        search = fmin(search, fmax(0, shared->time_limit - elapsed));
    uint32_t trials = training->buffer.trials.count + (uint32_t)round(search / each);
    return search + (training->is_for_study ? 0 : train_finish_seconds(training, trials));
}

static bool measure_trial(void *context, int worker, Arena *arena, Trial *trial, Error *err)
{
    Training *training = context;
    return experiment_run_trial(&training->experiment, worker, arena, trial, err);
}

static bool record_trial(void *context, const Trial *trial, Error *err)
{
    Training *training = context;
    const ReplayBuffer *buffer = &training->buffer;
    if (!store_add_trial(training->store, buffer, trial, train_time_spent(training), err))
        return false;
    if (trial->failure == NULL)
        training->best_speedup = fmax(training->best_speedup, trial->speedup);
    else if (!training->bug_reported)
        train_report_bug(
            training, arena_printf(training->arena, "trial %u", trial->number), trial->failure,
            experiment_priorities(training->arena, &training->experiment, trial->chosen));
    else
        progress_warn("trial %u failed too; trials.csv will say how", trial->number);
    char best[32] = "none passed";
    if (training->best_speedup > 0)
        snprintf(best, sizeof best, "best %.3fx", training->best_speedup);
    progress_update("Trial %u of %d, %s, about %s left", trial->number,
                    training->call->shared.trials, best,
                    progress_duration(seconds_left(training)).text);
    return true;
}

static void announce(const Training *training)
{
    const HarnessFacts *facts = harness_facts(training->harness);
    if (training->earlier_trials > 0)
        progress_say("Resuming after the %u trials in %s.", training->earlier_trials,
                     training->settings->folder);
    progress_say("One run takes %s. Timing: %s, %d at a time, with %.1f%% noise.",
                 progress_duration(facts->wall_seconds).text,
                 training->options.workload.figure.kind == FIGURE_NONE
                     ? timing_names[facts->timing]
                     : figure_names[training->options.workload.figure.kind],
                 facts->workers, 100 * facts->noise);
    progress_say("%u of %zu call sites %scan be inlined.", training->buffer.sites.count,
                 training->input.sites->count, training->call->shared.paper ? "" : "ran and ");
    if (training->buffer.sites.count == 0)
        progress_warn("there is nothing to try, so no trial will run; `inline-learn sites` gives "
                      "the reason for each site");
    else
        progress_say(
            "Training to %d trials%s will take about %s. After Ctrl-C, the same command resumes.",
            training->call->shared.trials,
            training->call->shared.time_limit > 0 ? " or the time limit" : "",
            progress_duration(seconds_left(training)).text);
}

static bool search(Training *training, Error *err)
{
    SharedOptions *shared = &training->call->shared;
    ReplayBuffer *buffer = &training->buffer;
    if (buffer->sites.count == 0)
        shared->trials = 0;
    Search plan = {.trials = (uint32_t)shared->trials,
                   .epsilon = shared->epsilon,
                   .seed = training->call->shared.seed,
                   .workers = harness_facts(training->harness)->workers,
                   .time_limit = shared->time_limit,
                   .measure = measure_trial,
                   .record = record_trial,
                   .context = training};
    const Trial *best = replay_best_trial(buffer, NULL, 0);
    training->best_speedup = best == NULL ? 0 : best->speedup;
    training->learner = learner_create(buffer, &training->learning);
    training->search_start = clock_seconds();
    announce(training);
    if (!search_run(&plan, buffer, &training->learner, err)) {
        Error ignored; /* The first error matters more, and the store has every trial. */
        train_write_trials(training, &ignored);
        return false;
    }
    training->search_seconds = clock_seconds() - training->search_start;
    bool timed_out = plan.time_limit > 0 && training->search_seconds >= plan.time_limit;
    training->gave_up = buffer->trials.count < plan.trials && !timed_out;
    if (training->gave_up)
        progress_warn("%d trials in a row failed, so the search ends here", SEARCH_MAX_FAILURES);
    else if (buffer->trials.count < plan.trials)
        progress_say("The time limit ended the search after %u trials.", buffer->trials.count);
    return train_write_trials(training, err);
}

bool train_search(Training *training, Error *err)
{
    if (!prepare(training, err) || !search(training, err))
        return false;
    training->beliefs = training->learner.update(training->learner.state, training->buffer.trials);
    if (training->beliefs->recoveries > 0)
        progress_warn("the weights began to diverge, and were taken back (times: %u); lower "
                      "--learning-rate and --square-rate, or start from other weights",
                      training->beliefs->recoveries);
    return true;
}

void train_release(Training *training)
{
    learner_free(&training->learner);
    harness_close(training->harness);
    train_close_folder(training);
    arena_destroy(&training->buffer.arena);
    if (training->program != NULL) {
        inliner_free(training->input.inliner);
        sites_free(training->input.sites);
        program_free(training->program);
    }
}
