/* `crossval`: leaves one program out at a time, and times the weights of the others on it. */
#include "cli/crossval_state.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "cli/train_state.h"
#include "learner/replay/store.h"
#include "support/file.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

#define FIELD(name) offsetof(CrossvalSettings, name)
static const Option options[] = {
    CROSSVAL_SUITE_OPTIONS,
    {"output", 'o', OPTION_TEXT, FIELD(folder), "DIR",
     .help = "The study's folder. Default: results/crossval."},
    {0},
};

static const CrossvalSettings defaults = {.folder = "results/crossval", .runs = 30};

const char *crossval_path(const Crossval *study, size_t program, const char *name)
{
    Arena *arena = &study->call->arena;
    const char *folder =
        study_program_folder(arena, study->settings->folder, study->suite.items[program].name);
    return name == NULL ? folder : arena_printf(arena, "%s/%s", folder, name);
}

Invocation crossval_invocation(const Crossval *study, size_t program, const Words *args,
                               void *settings)
{
    const SuiteProgram *row = &study->suite.items[program];
    Invocation call = {
        .command = study->call->command, .shared = study->call->shared, .settings = settings};
    VEC_PUSH(&call.arena, call.operands, row->jar);
    for (uint32_t i = 0; i < args->count; i++)
        VEC_PUSH(&call.arena, call.program_args, args->items[i]);
    if (row->main_class != NULL)
        call.shared.main_class = row->main_class;
    if (row->class_path != NULL)
        call.shared.class_path = row->class_path;
    return call;
}

static void put_cells(Json *json, const StudyRow *row)
{
    for (Strategy s = 0; s < STRATEGY_COUNT; s++) {
        json_begin_object(json, strategy_names[s]);
        command_put_estimate(json, &row->cells[s].estimate);
        json_number(json, "seconds", row->cells[s].seconds);
        json_number(json, "code_growth", row->cells[s].code_growth);
        json_end_object(json);
    }
}

static void print_json(const StudyTable *table)
{
    Json json = {0};
    json_begin_object(&json, NULL);
    json_begin_array(&json, "programs");
    for (uint32_t i = 0; i < table->rows.count; i++) {
        const StudyRow *row = &table->rows.items[i];
        json_begin_object(&json, NULL);
        json_string(&json, "name", row->program);
        json_integer(&json, "trials", (int64_t)row->trials);
        json_integer(&json, "runs", (int64_t)row->runs);
        json_integer(&json, "recoveries", (int64_t)row->recoveries);
        put_cells(&json, row);
        json_end_object(&json);
    }
    json_end_array(&json);
    json_begin_object(&json, "geometric_mean");
    for (Strategy s = 0; s < STRATEGY_COUNT; s++) {
        Estimate mean = study_mean(table, s);
        json_begin_object(&json, strategy_names[s]);
        command_put_estimate(&json, &mean);
        json_end_object(&json);
    }
    json_end_object(&json);
    json_end_object(&json);
    command_print_json(&json);
}

static void print_summary(const Crossval *study)
{
    printf("Speedup over the original, as the geometric mean of %u programs:\n",
           study->suite.count);
    for (Strategy s = STRATEGY_ORIGINAL + 1; s < STRATEGY_COUNT; s++) {
        Estimate mean = study_mean(&study->table, s);
        if (isnan(mean.speedup))
            printf("  %-25s failed on a program\n", strategy_names[s]);
        else
            printf("  %-25s %.3fx (95%% interval %.3f to %.3f)\n", strategy_names[s], mean.speedup,
                   mean.low, mean.high);
    }
    printf("Each program is in crossval.csv and report.html, in %s.\n", study->settings->folder);
}

static ExitStatus conclude(const Crossval *study)
{
    Error err;
    const char *path =
        arena_printf(&study->call->arena, "%s/crossval.csv", study->settings->folder);
    if (!study_save(path, &study->table, &err))
        return command_fail(&err);
    report_write_or_warn(study->settings->folder);
    progress_clear();
    if (study->call->shared.json)
        print_json(&study->table);
    else
        print_summary(study);
    for (Strategy s = 0; s < STRATEGY_COUNT; s++) {
        if (isnan(study_mean(&study->table, s).speedup)) {
            error_set(&err,
                      "the strategy %s failed on a program, so %s has empty cells; the same "
                      "command times that program again",
                      strategy_names[s], path);
            return command_fail(&err);
        }
    }
    return STATUS_DONE;
}

int crossval_open_folder(Arena *arena, const char *folder, Error *err)
{
    if (access(arena_printf(arena, "%s/" STORE_NAME, folder), F_OK) == 0)
        error_set(err, "%s is a training folder; give the study another with -o", folder);
    else if (file_make_folders(folder, err))
        return file_lock(
            arena_printf(arena, "%s/" STUDY_LOCK, folder),
            arena_printf(arena,
                         "another study is using %s; wait for it, or give a new folder with -o",
                         folder),
            err);
    return -1;
}

static ExitStatus run_study(Crossval *study)
{
    const SharedOptions *shared = &study->call->shared;
    study->table = (StudyTable){
        .target = shared->target, .whole_program = shared->whole_program, .paper = shared->paper};
    for (uint32_t i = 0; i < study->suite.count; i++)
        VEC_PUSH(&study->call->arena, study->table.rows,
                 (StudyRow){.program = study->suite.items[i].name});
    Error err;
    ExitStatus status = crossval_learn(study, &err) ? STATUS_DONE : command_fail(&err);
    for (uint32_t i = 0; status == STATUS_DONE && i < study->suite.count; i++)
        status = crossval_measure(study, i);
    if (status == STATUS_INTERRUPTED)
        progress_say("The finished trials and runs are safe in %s; the same command resumes.",
                     study->settings->folder);
    return status == STATUS_DONE ? conclude(study) : status;
}

static ExitStatus run_crossval(Invocation *call)
{
    Crossval study = {.call = call, .settings = call->settings};
    if (!call->shared.paper && (call->shared.trials < 2 || call->shared.replay_window == 1))
        return command_usage_error(call, "a fit needs at least two trials of each program");
    ExitStatus status = train_settle_options(call, &study.start);
    if (status == STATUS_DONE)
        status = crossval_read_suite(&study);
    if (status != STATUS_DONE)
        return status;
    Error err;
    int lock = crossval_open_folder(&call->arena, study.settings->folder, &err);
    if (lock < 0)
        return command_fail(&err);
    status = run_study(&study);
    close(lock);
    return status;
}

const Command crossval_command = {
    .name = "crossval",
    .operands = "JAR... | --suite FILE",
    .summary = "Test what is learned on programs that it was not learned from",
    .description = "Trains each program once. Then it times each with weights fitted to the others "
                   "alone, beside the heuristic and other strategies, and writes crossval.csv and "
                   "report.html. The same command on the same folder resumes.",
    .example = "inline-learn crossval --suite suite.csv --trials 100 --target c1",
    .max_operands = UINT32_MAX,
    .groups = OPTIONS_SEARCH | OPTIONS_FIT | OPTIONS_WORKLOAD | OPTIONS_PROGRAM | OPTIONS_JSON,
    .options = options,
    .defaults = &defaults,
    .settings_size = sizeof(CrossvalSettings),
    .run = run_crossval,
};
