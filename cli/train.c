/* `train`: learns from timed runs which calls to inline. */
#include "cli/apply_job.h"
#include "cli/inputs.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "cli/train_state.h"
#include "learner/inline/weights.h"
#include "runner/interrupt.h"

#define FIELD(name) offsetof(TrainSettings, name)
static const Option options[] = {
    {"output", 'o', OPTION_TEXT, FIELD(folder), "DIR",
     .help = "The training folder. Default: results/<name of the jar>."},
    {"weights", 0, OPTION_TEXT, FIELD(weights), "FILE",
     .help = "Weights to start from, with their target. Default: a rough guess."},
    {"confirm-runs", 0, OPTION_INTEGER, FIELD(confirm_runs), "N", .min = 2, .max = 100000,
     .help = "Pairs of runs that time the winner by the wall. Default: 30 to 200, by the noise and "
             "the number of trials."},
    {"check-ir", 0, OPTION_FLAG, FIELD(check_ir), .help = "Check the IR after every step."},
    {0},
};

static ExitStatus choose_start(Invocation *call, Model *start)
{
    const char *path = ((const TrainSettings *)call->settings)->weights;
    ExitStatus status = train_settle_options(call, start);
    Error err;
    if (status != STATUS_DONE || path == NULL)
        return status;
    if (!weights_load(path, start, &err))
        return command_fail(&err);
    if (call->shared.paper != (start->scale == SCALE_PAPER))
        return command_usage_error(
            call, "%s was learned %s --paper, and only the same learner can go on from it", path,
            call->shared.paper ? "without" : "with");
    return apply_adopt_target(call, path, start);
}

static ExitStatus run_train(Invocation *call)
{
    TrainSettings *settings = call->settings;
    Model start;
    ExitStatus status = choose_start(call, &start);
    if (status != STATUS_DONE)
        return status;
    if (settings->folder == NULL)
        settings->folder = arena_printf(&call->arena, "results/%s",
                                        inputs_jar_name(&call->arena, call->operands.items[0]));
    Training training = train_create(call, &start);
    Error err;
    if (!train_open(&training, &err) || !train_search(&training, &err) ||
        !train_finish(&training, &err) || !train_write_results(&training, &err)) {
        status = command_fail(&err);
        if (interrupt_requested() && training.buffer.trials.count > 0)
            progress_say("The finished trials are safe in %s; the same command resumes.",
                         settings->folder);
    } else {
        report_write_or_warn(settings->folder);
    }
    train_release(&training);
    return status;
}

const Command train_command = {
    .name = "train",
    .operands = "JAR...",
    .summary = "Learn from timed runs which calls to inline",
    .description =
        "Runs the program many times, each with other calls inlined, and checks that it "
        "prints the same. The best choice is then timed against the original on fresh "
        "runs. The same command on the same folder resumes. Several jars are one program, started "
        "by the first. A jar of JMH benchmarks is judged by their scores.",
    .example = "inline-learn train app.jar --trials 100 -- input.txt",
    .min_operands = 1,
    .max_operands = UINT32_MAX,
    .groups = OPTIONS_SEARCH | OPTIONS_FIT | OPTIONS_WORKLOAD | OPTIONS_SAMPLES | OPTIONS_PROGRAM |
              OPTIONS_JSON,
    .options = options,
    .settings_size = sizeof(TrainSettings),
    .run = run_train,
};
