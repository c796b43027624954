/* `plan export` and `plan train`: rank the records of several folders, and write data or a model.
 */
#include "cli/plan.h"
#include "learner/replay/store.h"

#include <stdio.h>

typedef struct Ranked {
    const ReplayBuffer **buffers;
    Ranking ranking;
} Ranked;

typedef bool RankedOutput(Invocation *call, const Ranked *ranked, Error *err);

ExitStatus plan_read_selection(const Invocation *call, Selection *selection)
{
    const char *text = ((const PlanSettings *)call->settings)->select;
    *selection = (Selection){.kind = SELECT_NEAR_BEST};
    Error err;
    return text == NULL || rank_parse_selection(text, selection, &err)
               ? STATUS_DONE
               : command_usage_error(call, "%s", err.message);
}

static bool read_folder(const char *folder, ReplayBuffer *buffer, Error *err)
{
    StoreFacts facts;
    return store_read_folder(folder, buffer, &facts, err) &&
           (buffer->runs.count > 0 ||
            error_set(err, "%s holds no runs of `inline-learn plan collect`", folder));
}

static double instances_per_vector(DataSize size)
{
    return size.vectors > 0 ? (double)size.instances / (double)size.vectors : 0;
}

static void put_size(Json *json, const char *key, DataSize size)
{
    json_begin_object(json, key);
    json_integer(json, "instances", (int64_t)size.instances);
    json_integer(json, "classes", (int64_t)size.classes);
    json_integer(json, "vectors", (int64_t)size.vectors);
    json_end_object(json);
}

static void print_json(const Ranking *ranking)
{
    Json json = {0};
    json_begin_object(&json, NULL);
    json_string(&json, "goal", goal_names[ranking->goal]);
    for (Level level = 0; level < LEVEL_COUNT; level++) {
        json_begin_object(&json, level_names[level]);
        put_size(&json, "merged", ranking->levels[level].merged);
        put_size(&json, "ranked", ranking->levels[level].ranked);
        json_end_object(&json);
    }
    json_end_object(&json);
    command_print_json(&json);
}

static void print_sizes(const Ranking *ranking)
{
    printf("%-5s  %-38s  %s\n", "", "merged data", "ranked data");
    const char *heads = "instances  classes  vectors  a vector";
    printf("level  %s   %s\n", heads, heads);
    for (Level level = 0; level < LEVEL_COUNT; level++) {
        const DataSize sizes[] = {ranking->levels[level].merged, ranking->levels[level].ranked};
        printf("%-5s", level_names[level]);
        for (size_t i = 0; i < COUNT_OF(sizes); i++)
            printf("%*zu %8zu %8zu %9.2f", 11 + (int)i, sizes[i].instances, sizes[i].classes,
                   sizes[i].vectors, instances_per_vector(sizes[i]));
        putchar('\n');
    }
}

static ExitStatus rank_and_write(Invocation *call, RankedOutput *output)
{
    const PlanSettings *settings = call->settings;
    if (settings->study.folder == NULL)
        return command_usage_error(call, "say which folder to write, with -o");
    Selection selection;
    if (plan_read_selection(call, &selection) != STATUS_DONE ||
        command_refuse_repeats(call) != STATUS_DONE)
        return STATUS_USAGE;
    size_t count = call->operands.count;
    ReplayBuffer *buffers = ARENA_ARRAY(&call->arena, ReplayBuffer, count);
    Ranked ranked = {.buffers = ARENA_ARRAY(&call->arena, const ReplayBuffer *, count)};
    Error err;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ranked.buffers[i] = &buffers[i];
        ok = read_folder(call->operands.items[i], &buffers[i], &err);
    }
    if (ok)
        ranked.ranking =
            rank_records(&call->arena, ranked.buffers, count, settings->goal, selection);
    ok = ok && output(call, &ranked, &err);
    if (ok && call->shared.json) {
        print_json(&ranked.ranking);
    } else if (ok && !call->shared.quiet) {
        print_sizes(&ranked.ranking);
        printf("Wrote %s, aimed at %s.\n", settings->study.folder, goal_names[settings->goal]);
    }
    for (size_t i = 0; i < count; i++)
        arena_destroy(&buffers[i].arena);
    return ok ? STATUS_DONE : command_fail(&err);
}

static bool write_export(Invocation *call, const Ranked *ranked, Error *err)
{
    const PlanSettings *settings = call->settings;
    return planner_export(settings->study.folder, &ranked->ranking, ranked->buffers,
                          call->operands.items, call->operands.count, err);
}

static bool write_model(Invocation *call, const Ranked *ranked, Error *err)
{
    const PlanSettings *settings = call->settings;
    Planner planner = planner_train(&call->arena, &ranked->ranking, settings->cost);
    return planner_save(settings->study.folder, &planner, err);
}

static ExitStatus run_export(Invocation *call)
{
    return rank_and_write(call, write_export);
}

static ExitStatus run_train(Invocation *call)
{
    return rank_and_write(call, write_model);
}

/* `plan export` starts at the second row. */
static const Option options[] = {
    PLAN_COST_OPTION,
    {"output", 'o', OPTION_TEXT, PLAN_FIELD(study.folder), "FOLDER",
     .help = "The folder to write. Required."},
    PLAN_SELECT_OPTION,
    {"goal", 0, OPTION_CHOICE, PLAN_FIELD(goal), .choices = goal_names,
     .help = "What to aim at. Default: startup. For throughput, compile time hardly counts, and "
             "every method keeps C2."},
    {0},
};

const Command plan_export_command = {
    .name = "plan export",
    .operands = "DIR... -o FOLDER",
    .summary = "Write ranked plan data for LIBLINEAR's tools",
    .description = "Merges the runs of `plan collect`. Writes cold.txt, warm.txt and hot.txt, the "
                   "tables of labels and scaling, and the unranked records.",
    .example = "inline-learn plan export plans/app plans/tool -o data",
    .min_operands = 1,
    .max_operands = UINT32_MAX,
    .groups = OPTIONS_JSON,
    .options = options + 1,
    .defaults = &plan_defaults,
    .settings_size = sizeof(PlanSettings),
    .run = run_export,
};

const Command plan_train_command = {
    .name = "plan train",
    .operands = "DIR... -o MODEL",
    .summary = "Train a plan model from collected runs",
    .description =
        "Merges the runs of `plan collect`, and trains an SVM for each level of hotness. "
        "MODEL is a folder, for `apply --plans` and `plan serve`.",
    .example = "inline-learn plan train plans/app plans/tool -o model",
    .min_operands = 1,
    .max_operands = UINT32_MAX,
    .groups = OPTIONS_JSON,
    .options = options,
    .defaults = &plan_defaults,
    .settings_size = sizeof(PlanSettings),
    .run = run_train,
};
