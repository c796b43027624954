/* `fit`: weights from the stored trials of one or more trainings. */
#include "cli/inputs.h"
#include "cli/progress.h"
#include "cli/setup.h"
#include "learner/inline/joint.h"
#include "learner/inline/weights.h"
#include "learner/replay/store.h"
#include "support/file.h"
#include "support/words.h"

#include <stdio.h>

typedef struct FitSettings {
    const char *output, *weights;
} FitSettings;

#define FIELD(name) offsetof(FitSettings, name)
static const Option options[] = {
    {"output", 'o', OPTION_TEXT, FIELD(output), "FILE", .help = "Where to write the weights."},
    {"weights", 0, OPTION_TEXT, FIELD(weights), "FILE",
     .help = "Weights to start from, and to stay near where the trials say little. Default: zero."},
    {0},
};

static bool read_training(const char *folder, ReplayBuffer *buffer, Target *target, Error *err)
{
    StoreFacts facts;
    if (!store_read_folder(folder, buffer, &facts, err))
        return false;
    if (buffer->methods.count > 0)
        return error_set(
            err, "%s holds plans, which are for `inline-learn plan train`; leave it out", folder);
    if (setup_is_paper(&facts))
        return error_set(err, "%s was trained with --paper, which measures no heat; leave it out",
                         folder);
    const char *name = store_fact(&facts, "--target");
    *target = name != NULL ? (Target)words_find(target_names, TARGET_COUNT, name) : TARGET_COUNT;
    return *target < TARGET_COUNT ||
           error_set(err, "%s holds no trials; leave it out, or train there first", folder);
}

static bool read_trainings(const ArgumentList *folders, ReplayBuffer *buffers, Target *target,
                           Error *err)
{
    for (uint32_t i = 0; i < folders->count; i++) {
        Target own = *target;
        if (!read_training(folders->items[i], &buffers[i], &own, err))
            return false;
        if (i > 0 && own != *target)
            return error_set(err,
                             "%s was trained for --target %s, but %s for %s; weights are for one "
                             "target, so fit each apart",
                             folders->items[0], target_names[*target], folders->items[i],
                             target_names[own]);
        *target = own;
    }
    return true;
}

static bool read_start(const char *path, Target target, Model *start, Error *err)
{
    *start = joint_start(target);
    if (path != NULL && !weights_load(path, start, err))
        return false;
    if (start->scale == SCALE_PAPER)
        return error_set(err, "%s was learned with --paper, so a fit cannot start from it", path);
    return start->target == target ||
           error_set(err, "%s is for --target %s, but the trials are for %s", path,
                     target_names[start->target], target_names[target]);
}

static void print_result(const Invocation *call, Target target, size_t trials)
{
    const char *output = ((const FitSettings *)call->settings)->output;
    if (file_is_same(output, "/dev/stdout"))
        return;
    if (call->shared.json) {
        Json json = {0};
        json_begin_object(&json, NULL);
        json_integer(&json, "trainings", call->operands.count);
        json_integer(&json, "trials", (int64_t)trials);
        json_string(&json, "target", target_names[target]);
        json_end_object(&json);
        command_print_json(&json);
    } else if (!call->shared.quiet) {
        printf("Wrote %s: weights for --target %s, from %zu trials of %u training%s.\n"
               "They are not timed; `inline-learn compare` shows what they do for a jar.\n",
               output, target_names[target], trials, call->operands.count,
               call->operands.count == 1 ? "" : "s");
    }
}

static bool fit(Invocation *call, ReplayBuffer *buffers, Error *err)
{
    const FitSettings *settings = call->settings;
    uint32_t count = call->operands.count;
    Target target = TARGET_TIERED;
    Model model;
    if (!read_trainings(&call->operands, buffers, &target, err) ||
        !read_start(settings->weights, target, &model, err))
        return false;
    LearnerSettings learning = inputs_learner_settings(call, model);
    const ReplayBuffer **programs = ARENA_ARRAY(&call->arena, const ReplayBuffer *, count);
    size_t trials = 0;
    for (uint32_t i = 0; i < count; i++) {
        programs[i] = &buffers[i];
        size_t own = joint_count_trials(programs[i], learning.window);
        if (own < 2)
            progress_warn("%s has too few trials to learn from", call->operands.items[i]);
        trials += own < 2 ? 0 : own;
    }
    if (!joint_fit(programs, count, &learning, &model, err) ||
        !weights_save(settings->output, &model, err))
        return false;
    print_result(call, target, trials);
    return true;
}

static ExitStatus check_usage(Invocation *call)
{
    const char *output = ((const FitSettings *)call->settings)->output;
    if (output == NULL)
        return command_usage_error(call, "say where to write the weights, with -o FILE");
    for (uint32_t i = 0; i < call->operands.count; i++) {
        const char *folder = call->operands.items[i];
        if (file_is_same(output, arena_printf(&call->arena, "%s/" STORE_NAME, folder)))
            return command_usage_error(call, "-o %s would replace the trials", output);
    }
    return command_refuse_repeats(call);
}

static ExitStatus run_fit(Invocation *call)
{
    ExitStatus status = check_usage(call);
    ReplayBuffer *buffers = ARENA_ARRAY(&call->arena, ReplayBuffer, call->operands.count);
    Error err;
    if (status == STATUS_DONE && !fit(call, buffers, &err))
        status = command_fail(&err);
    for (uint32_t i = 0; i < call->operands.count; i++)
        arena_destroy(&buffers[i].arena);
    return status;
}

const Command fit_command = {
    .name = "fit",
    .operands = "DIR... -o FILE",
    .summary = "Fit weights to the stored trials of several trainings",
    .description = "Each DIR is a training folder, finished or not, and all have the same target. "
                   "Nothing is run. What is peculiar to one program is left out, so the weights "
                   "suit other programs better than those of any one training.",
    .example = "inline-learn fit results/parser results/server -o weights.csv",
    .min_operands = 1,
    .max_operands = UINT32_MAX,
    .groups = OPTIONS_FIT | OPTIONS_JSON,
    .options = options,
    .settings_size = sizeof(FitSettings),
    .run = run_fit,
};
