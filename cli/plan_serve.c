/* `plan serve`: answers requests for plans over named pipes. */
#include "cli/command.h"
#include "cli/progress.h"
#include "learner/plan/pipes.h"

typedef struct ServeSettings {
    const char *pipes;
} ServeSettings;

static const Option options[] = {
    {"pipes", 0, OPTION_TEXT, offsetof(ServeSettings, pipes), "DIR",
     .help = "The folder for the two pipes. Required."},
    {0},
};

static void announce(const char *folder)
{
    progress_say("Serving plans in %s, until Ctrl-C.", folder);
}

static ExitStatus run_serve(Invocation *call)
{
    const char *folder = ((const ServeSettings *)call->settings)->pipes;
    if (folder == NULL)
        return command_usage_error(call, "say where to make the pipes, with --pipes DIR");
    Planner planner;
    Error err;
    if (!planner_load(&call->arena, call->operands.items[0], &planner, &err) ||
        !pipes_serve(folder, &planner, announce, &err))
        return command_fail(&err);
    return STATUS_INTERRUPTED;
}

const Command plan_serve_command = {
    .name = "plan serve",
    .operands = "MODEL --pipes DIR",
    .summary = "Answer requests for plans over named pipes",
    .description =
        "MODEL is a folder of `plan train`, or `builtin`. `apply --plan-server DIR` then "
        "gives the same jar as `apply --plans MODEL`.",
    .example = "inline-learn plan serve model --pipes /tmp/plans",
    .min_operands = 1,
    .max_operands = 1,
    .options = options,
    .settings_size = sizeof(ServeSettings),
    .run = run_serve,
};
