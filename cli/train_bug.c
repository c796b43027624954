/* What a training tells the user when one of its jars misbehaves. */
#include "cli/bisect.h"
#include "cli/progress.h"
#include "cli/train_state.h"

/* Sites without a row were not inlined, so they must not fall to the weights. */
static const char *advise(Training *training, const char *decisions)
{
    const SharedOptions *shared = &training->call->shared;
    Arena *arena = training->arena;
    ArgumentList words = {0};
    const char *fixed[] = {"--policy", policy_names[POLICY_PASSES_ONLY], "--decisions", decisions};
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        VEC_PUSH(arena, words, fixed[i]);
    if (!shared->paper)
        VEC_PUSH(arena, words,
                 arena_printf(arena, "--profile=%s", train_path(training, "profile.csv")));
    VEC_PUSH(arena, words,
             arena_printf(arena, "--max-growth=%g", training->call->shared.max_growth));
    if (shared->whole_program)
        VEC_PUSH(arena, words, "--whole-program");
    if (training->settings->check_ir)
        VEC_PUSH(arena, words, "--check-ir");
    if (shared->class_path != NULL)
        VEC_PUSH(arena, words, arena_printf(arena, "--cp=%s", shared->class_path));
    for (uint32_t i = 0; i < shared->excludes.count; i++)
        VEC_PUSH(arena, words, arena_printf(arena, "--exclude=%s", shared->excludes.items[i]));
    const char *bisect = bisect_command_line(arena, training->call, words);
    if (shared->target != TARGET_TIERED)
        VEC_PUSH(arena, words, arena_printf(arena, "--target=%s", target_names[shared->target]));
    VEC_PUSH(arena, words,
             training->program->jar_count == 1 ? "--output=failed.jar" : "--output=failed");
    return arena_printf(
        arena, "please report it. These build the jar again, and find the cause:\n  %s\n  %s",
        train_apply_command(training, words.items, words.count), bisect);
}

void train_report_bug(Training *training, const char *what, const char *failure,
                      const double *priorities)
{
    Arena arena = {0};
    Error err;
    Decisions decisions = experiment_decisions(&arena, &training->experiment, priorities, NULL);
    const char *path = train_path(training, "failed-decisions.csv");
    const char *advice =
        decisions_save(path, &decisions, &err) ? advise(training, path) : err.message;
    progress_warn("%s failed, and will not be learned from or chosen: %s\n"
                  "  Unless the program varies by itself, this is a bug in inline-learn; %s",
                  what, failure, advice);
    training->bug_reported = true;
    arena_destroy(&arena);
}
