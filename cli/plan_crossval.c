/* `plan crossval`: leaves one program out at a time, and times the plans of the others on it. */
#include "cli/plan.h"
#include "cli/progress.h"
#include "cli/report.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

static const Option options[] = {
    CROSSVAL_SUITE_OPTIONS,
    {"output", 'o', OPTION_TEXT, PLAN_FIELD(study.folder), "DIR",
     .help = "The study's folder. Default: results/plan-crossval."},
    {"iterations", 0, OPTION_INTEGER, PLAN_FIELD(iterations), "N", .min = 2, .max = 100000,
     .help = "Calls of main in one JVM, for throughput. Default: 10."},
    PLAN_COLLECT_OPTIONS,
    PLAN_SELECT_OPTION,
    PLAN_COST_OPTION,
    {0},
};

static bool collect_all(const Crossval *study, ReplayBuffer *buffers, Error *err)
{
    for (uint32_t i = 0; i < study->suite.count; i++) {
        const SuiteProgram *row = &study->suite.items[i];
        progress_say("== Collecting on %s, %u of %u", row->name, i + 1, study->suite.count);
        Invocation call = crossval_invocation(study, i, &row->args, study->call->settings);
        bool ok = plan_collect(&call, crossval_path(study, i, NULL), &buffers[i], err);
        arena_destroy(&call.arena);
        if (!ok)
            return error_add_context(err, "%s", row->name);
    }
    return true;
}

static bool train_without(const Crossval *study, const ReplayBuffer *buffers, size_t left_out,
                          Selection selection, Error *err)
{
    const PlanSettings *settings = study->call->settings;
    progress_update("Training without %s", study->suite.items[left_out].name);
    Arena arena = {0};
    VEC(const ReplayBuffer *) others = {0};
    for (size_t i = 0; i < study->suite.count; i++)
        if (crossval_is_other(study, i, left_out))
            VEC_PUSH(&arena, others, &buffers[i]);
    bool ok = true;
    for (Goal goal = 0; ok && goal_names[goal] != NULL; goal++) {
        Ranking ranking = rank_records(&arena, others.items, others.count, goal, selection);
        Planner learned = planner_train(&arena, &ranking, settings->cost);
        rank_shuffle(&ranking, study->call->shared.seed);
        Planner shuffled = planner_train(&arena, &ranking, settings->cost);
        ok = planner_save(plan_model_path(study, left_out, goal, false), &learned, err) &&
             planner_save(plan_model_path(study, left_out, goal, true), &shuffled, err);
    }
    arena_destroy(&arena);
    return ok;
}

static bool learn(const Crossval *study, Selection selection, Error *err)
{
    size_t count = study->suite.count;
    ReplayBuffer *buffers = ARENA_ARRAY(&study->call->arena, ReplayBuffer, count);
    bool ok = collect_all(study, buffers, err);
    for (size_t i = 0; ok && i < count; i++)
        ok = train_without(study, buffers, i, selection, err);
    for (size_t i = 0; i < count; i++)
        arena_destroy(&buffers[i].arena);
    return ok;
}

/* Of one program, or the means for NULL. */
static void put_figures(Json *json, const PlanTable *table, const PlanRow *row)
{
    for (PlanMeasure m = 0; m < MEASURE_COUNT; m++) {
        json_begin_object(json, plan_measure_names[m]);
        for (PlanStrategy s = 0; s < PLANS_STRATEGY_COUNT; s++) {
            if (!plan_table_has(m, s))
                continue;
            Estimate ratio = row != NULL ? row->cells[m][s].ratio : plan_table_mean(table, m, s);
            json_begin_object(json, plan_strategy_names[s]);
            json_number(json, "ratio", ratio.speedup);
            json_begin_array(json, "ci95");
            json_number(json, NULL, ratio.low);
            json_number(json, NULL, ratio.high);
            json_end_array(json);
            json_end_object(json);
        }
        json_end_object(json);
    }
}

static void print_json(const PlanTable *table)
{
    Json json = {0};
    json_begin_object(&json, NULL);
    json_begin_array(&json, "programs");
    for (uint32_t i = 0; i < table->count; i++) {
        json_begin_object(&json, NULL);
        json_string(&json, "name", table->items[i].program);
        put_figures(&json, table, &table->items[i]);
        json_end_object(&json);
    }
    json_end_array(&json);
    json_begin_object(&json, "geometric_mean");
    put_figures(&json, table, NULL);
    json_end_object(&json);
    json_end_object(&json);
    command_print_json(&json);
}

static void print_summary(const PlanTable *table, const char *folder)
{
    static const char *const titles[MEASURE_COUNT] = {
        "Start-up speedup", "Share of the compile time", "Throughput speedup"};
    printf("Against the null plan, as geometric means of %u programs.\n", table->count);
    for (PlanMeasure m = 0; m < MEASURE_COUNT; m++) {
        printf("%s:\n", titles[m]);
        for (PlanStrategy s = PLANS_NULL + 1; s < PLANS_STRATEGY_COUNT; s++) {
            Estimate mean = plan_table_mean(table, m, s);
            if (plan_table_has(m, s) && isnan(mean.speedup))
                printf("  %-20s no figure for some program\n", plan_strategy_names[s]);
            else if (plan_table_has(m, s))
                printf("  %-20s %.3fx (95%% interval %.3f to %.3f)\n", plan_strategy_names[s],
                       mean.speedup, mean.low, mean.high);
        }
    }
    printf("Each program is in " PLAN_TABLE_NAME " and report.html, in %s.\n", folder);
}

static ExitStatus run_study(const Crossval *study, Selection selection)
{
    Invocation *call = study->call;
    const char *folder = study->settings->folder;
    PlanTable table = {0};
    Error err;
    ExitStatus status = learn(study, selection, &err) ? STATUS_DONE : command_fail(&err);
    for (uint32_t i = 0; status == STATUS_DONE && i < study->suite.count; i++)
        status = plan_measure(study, i, &table);
    if (status == STATUS_INTERRUPTED)
        progress_say("The finished runs are safe in %s; the same command resumes.", folder);
    if (status != STATUS_DONE)
        return status;
    if (!plan_table_save(arena_printf(&call->arena, "%s/" PLAN_TABLE_NAME, folder), &table, &err))
        return command_fail(&err);
    report_write_or_warn(folder);
    progress_clear();
    if (call->shared.json)
        print_json(&table);
    else
        print_summary(&table, folder);
    return STATUS_DONE;
}

static ExitStatus run_crossval(Invocation *call)
{
    PlanSettings *settings = call->settings;
    if (settings->study.folder == NULL)
        settings->study.folder = "results/plan-crossval";
    Crossval study = {.call = call, .settings = &settings->study};
    Selection selection;
    ExitStatus status = plan_read_selection(call, &selection);
    if (status == STATUS_DONE)
        status = crossval_read_suite(&study);
    if (status != STATUS_DONE)
        return status;
    Error err;
    int lock = crossval_open_folder(&call->arena, settings->study.folder, &err);
    if (lock < 0)
        return command_fail(&err);
    status = run_study(&study, selection);
    close(lock);
    return status;
}

const Command plan_crossval_command = {
    .name = "plan crossval",
    .operands = "JAR... | --suite FILE",
    .summary = "Test plans on programs that they were not learned from",
    .description =
        "Collects on each program once. Then it measures the start-up, compile time and "
        "throughput of each with models trained on the others alone, and writes " PLAN_TABLE_NAME
        " and report.html. The same command on the same folder resumes.",
    .example = "inline-learn plan crossval --suite suite.csv",
    .max_operands = UINT32_MAX,
    .groups =
        OPTIONS_JVM | OPTIONS_RUN | OPTIONS_CHECK | OPTIONS_SEED | OPTIONS_PROGRAM | OPTIONS_JSON,
    .options = options,
    .defaults = &plan_defaults,
    .settings_size = sizeof(PlanSettings),
    .run = run_crossval,
};
