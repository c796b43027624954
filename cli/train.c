/* `train`: learns from timed runs which calls to inline. */
#include "cli/apply_job.h"
#include "cli/inputs.h"
#include "cli/progress.h"
#include "cli/train_state.h"
#include "learner/inline/heat.h"
#include "learner/inline/weights.h"
#include "runner/clock.h"
#include "runner/interrupt.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define FIELD(name) offsetof(TrainSettings, name)
static const Option options[] = {
    {"trials", 0, OPTION_INTEGER, FIELD(trials), "N", .min = 1, .max = 1000000,
     .help = "How many trials to have in all, earlier ones included. Default: 500."},
    {"output", 'o', OPTION_TEXT, FIELD(folder), "DIR",
     .help = "The training folder. Default: results/<name of the jar>."},
    {"weights", 0, OPTION_TEXT, FIELD(weights), "FILE",
     .help = "Weights to start from, with their target. Default: a built-in prior."},
    {"time-limit", 0, OPTION_DURATION, FIELD(time_limit), "T",
     .help = "Start no trial after the search has taken this long, such as 10m. Confirming the "
             "winner takes further time."},
    {"epsilon", 0, OPTION_NUMBER, FIELD(epsilon), "P", .max = 1,
     .help = "The chance that a trial flips each decision. Default: 0.125."},
    {"replay-window", 0, OPTION_INTEGER, FIELD(replay_window), "N", .min = 1, .max = 1000000,
     .help = "Learn from only the newest N trials. Default: all."},
    {"confirm-runs", 0, OPTION_INTEGER, FIELD(confirm_runs), "N", .min = 2, .max = 100000,
     .help = "Pairs of runs that time the winner by the wall. Default: 30 to 200, by the noise and "
             "the number of trials."},
    {"max-growth", 0, OPTION_NUMBER, FIELD(max_growth), "PCT", .max = 100000,
     .help = "Let the bytecode grow by at most PCT percent; 0 is no limit. Default: 5."},
    {"check-ir", 0, OPTION_FLAG, FIELD(check_ir), .help = "Check the IR after every step."},
    {0},
};

static const TrainSettings defaults = {
    .trials = 500, .epsilon = 0.125, .max_growth = POLICY_DEFAULT_GROWTH};

static const char *default_folder(Arena *arena, const char *jar)
{
    const char *name = basename(jar);
    const char *dot = strrchr(name, '.');
    size_t length = dot == NULL || name[0] == '.' ? strlen(name) : (size_t)(dot - name);
    return arena_printf(arena, "results/%.*s", (int)length, name);
}

static bool load_program(Training *training, Error *err)
{
    Invocation *call = training->call;
    if (file_is_folder(training->jar)) /* Trials are jars, which load at another speed. */
        return error_set(err,
                         "%s is a folder, and only jars can be timed fairly against each other; "
                         "train a jar of it, then give the folder to `apply --from`",
                         training->jar);
    if (!inputs_harness_options(call, training->jar, &training->options, err))
        return false;
    training->program = inputs_load_program(call, &training->options.workload.jvm, err);
    if (training->program == NULL)
        return false;
    training->input.sites = inputs_create_sites(call, training->program);
    return true;
}

static bool find_heat(Training *training, Error *err)
{
    const char *path = train_path(training, "profile.csv");
    bool resumed = training->earlier_trials > 0;
    bool saved = resumed && access(path, F_OK) == 0;
    Profile *profile = NULL;
    if (saved) {
        profile = profile_read(training->input.sites, path, err);
    } else {
        progress_update("Counting how often each call site runs");
        if (profile_collect(training->input.sites, training->harness,
                            training->call->shared.threads, &profile, err) != OUTCOME_OK)
            return false;
    }
    if (profile == NULL)
        return false;
    size_t unmeasured = profile_summarize(profile).methods_unmeasured;
    if (unmeasured > 0)
        progress_warn("%zu methods had no room for counters, so their calls count as cold",
                      unmeasured);
    const SharedOptions *shared = &training->call->shared;
    InlinerOptions inliner = {.check = training->settings->check_ir,
                              .max_growth = training->settings->max_growth / 100,
                              .threads = shared->threads};
    training->input.heat =
        heat_observe(training->arena, training->input.sites, profile, shared->target, false);
    training->input.inliner = inliner_create(training->input.sites, &inliner);
    bool ok = (resumed || (experiment_select_sites(&training->input, &training->buffer, err) &&
                           train_begin_store(training, err))) &&
              (saved || profile_write(profile, path, err));
    profile_free(profile);
    return ok;
}

/* Checking a signature takes time, and saving that is no gain from inlining. */
static bool time_unsigned_copy(Training *training, Error *err)
{
    const Jar *jar = training->program->jars[0];
    if (jar->stripped.count == 0)
        return true;
    const char *folder = train_path(training, "unsigned");
    const char *path = arena_printf(training->arena, "%s/%s", folder, basename(jar->path));
    if (file_is_same(path, jar->path))
        return error_set(err, "training would overwrite its input %s; move it", jar->path);
    training->options.original.jar = path;
    return file_make_folders(folder, err) && file_write_atomic(path, jar->bytes, jar->size, err);
}

static bool prepare(Training *training, Error *err)
{
    if (!load_program(training, err) || !train_open_folder(training, err) ||
        !time_unsigned_copy(training, err))
        return false;
    training->harness = harness_open(&training->options, err);
    return training->harness != NULL && harness_prepare(training->harness, err) == OUTCOME_OK &&
           experiment_copy_original(training->arena, training->program->jars[0], training->harness,
                                    err) &&
           find_heat(training, err) &&
           experiment_start(training->arena, &training->experiment, &training->input,
                            &training->buffer, training->harness, err);
}

static double seconds_left(const Training *training)
{
    const HarnessFacts *facts = harness_facts(training->harness);
    const TrainSettings *settings = training->settings;
    double elapsed = clock_seconds() - training->search_start;
    double done = training->buffer.trials.count - training->earlier_trials;
    double each =
        done > 2 * facts->workers ? elapsed / done : facts->measure_seconds / facts->workers;
    double search = each * fmax(0, (double)settings->trials - training->buffer.trials.count);
    if (settings->time_limit > 0)
        search = fmin(search, fmax(0, settings->time_limit - elapsed));
    uint32_t trials = training->buffer.trials.count + (uint32_t)round(search / each);
    return search + train_finish_seconds(training, trials);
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
    progress_update("Trial %u of %d, %s, about %s left", trial->number, training->settings->trials,
                    best, progress_duration(seconds_left(training)).text);
    return true;
}

static void announce(const Training *training)
{
    const HarnessFacts *facts = harness_facts(training->harness);
    if (training->earlier_trials > 0)
        progress_say("Resuming after the %u trials in %s.", training->earlier_trials,
                     training->settings->folder);
    progress_say("One run takes %s. Timing: %s, %d at a time, with %.1f%% noise.",
                 progress_duration(facts->wall_seconds).text, timing_names[facts->timing],
                 facts->workers, 100 * facts->noise);
    progress_say("%u of %zu call sites ran and can be inlined.", training->buffer.sites.count,
                 training->input.sites->count);
    if (training->buffer.sites.count == 0)
        progress_warn("there is nothing to try, so no trial will run; `inline-learn sites` gives "
                      "the reason for each site");
    else
        progress_say(
            "Training to %d trials%s will take about %s. After Ctrl-C, the same command resumes.",
            training->settings->trials,
            training->settings->time_limit > 0 ? " or the time limit" : "",
            progress_duration(seconds_left(training)).text);
}

static bool search(Training *training, Error *err)
{
    TrainSettings *settings = training->settings;
    ReplayBuffer *buffer = &training->buffer;
    if (buffer->sites.count == 0)
        settings->trials = 0;
    Search plan = {.trials = (uint32_t)settings->trials,
                   .epsilon = settings->epsilon,
                   .window = (size_t)settings->replay_window,
                   .seed = training->call->shared.seed,
                   .workers = harness_facts(training->harness)->workers,
                   .time_limit = settings->time_limit,
                   .measure = measure_trial,
                   .record = record_trial,
                   .context = training};
    const Trial *best = replay_best_trial(buffer, NULL, 0);
    training->best_speedup = best == NULL ? 0 : best->speedup;
    training->fit = fit_create(buffer, &training->prior);
    training->search_start = clock_seconds();
    announce(training);
    if (!search_run(&plan, buffer, training->fit, err)) {
        Error ignored; /* The first error matters more, and the store has every trial. */
        train_write_trials(training, &ignored);
        return false;
    }
    bool timed_out =
        plan.time_limit > 0 && clock_seconds() - training->search_start >= plan.time_limit;
    if (buffer->trials.count < plan.trials && timed_out)
        progress_say("The time limit ended the search after %u trials.", buffer->trials.count);
    else if (buffer->trials.count < plan.trials)
        progress_warn("%d trials in a row failed, so the search ends here", SEARCH_MAX_FAILURES);
    return train_write_trials(training, err);
}

static void release(Training *training)
{
    fit_free(training->fit);
    harness_close(training->harness);
    train_close_folder(training);
    arena_destroy(&training->buffer.arena);
    if (training->program != NULL) {
        inliner_free(training->input.inliner);
        sites_free(training->input.sites);
        program_free(training->program);
    }
}

static ExitStatus run_train(Invocation *call)
{
    TrainSettings *settings = call->settings;
    Training training = {.call = call,
                         .arena = &call->arena,
                         .settings = settings,
                         .jar = call->operands.items[0],
                         .prior = model_builtin(call->shared.target),
                         .lock = -1,
                         .start = clock_seconds()};
    Error err;
    if (settings->folder == NULL)
        settings->folder = default_folder(&call->arena, training.jar);
    if (settings->weights != NULL && !weights_load(settings->weights, &training.prior, &err))
        return command_fail(&err);
    ExitStatus status = apply_adopt_target(call, settings->weights, &training.prior);
    if (status != STATUS_DONE)
        return status;
    if (!prepare(&training, &err) || !search(&training, &err) || !train_finish(&training, &err) ||
        !train_write_results(&training, &err)) {
        status = command_fail(&err);
        if (interrupt_requested() && training.buffer.trials.count > 0)
            progress_say("The finished trials are safe in %s; the same command resumes.",
                         settings->folder);
    }
    release(&training);
    return status;
}

const Command train_command = {
    .name = "train",
    .operands = "JAR",
    .summary = "Learn from timed runs which calls to inline",
    .description = "Runs the program many times, each with other calls inlined, and checks that it "
                   "prints the same. The best choice is then timed against the original on fresh "
                   "runs. The same command on the same folder resumes.",
    .example = "inline-learn train app.jar --trials 100 -- input.txt",
    .min_operands = 1,
    .max_operands = 1,
    .groups = OPTIONS_WORKLOAD | OPTIONS_PROGRAM | OPTIONS_JSON,
    .options = options,
    .defaults = &defaults,
    .settings_size = sizeof(TrainSettings),
    .run = run_train,
};
