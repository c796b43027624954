/* `crossval`: leaves one program out at a time, and times the weights of the others on it. */
#include "cli/crossval_state.h"
#include "cli/inputs.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "cli/train_state.h"
#include "runner/interrupt.h"
#include "support/file.h"

#include <math.h>
#include <stdio.h>
#include <strings.h>
#include <unistd.h>

#define FIELD(name) offsetof(CrossvalSettings, name)
static const Option options[] = {
    {"suite", 0, OPTION_TEXT, FIELD(suite), "FILE",
     .help = "The programs, as a CSV with the columns name and jar, and optionally args, "
             "eval_args, main and cp."},
    {"output", 'o', OPTION_TEXT, FIELD(folder), "DIR",
     .help = "The study's folder. Default: results/crossval."},
    {"runs", 0, OPTION_INTEGER, FIELD(runs), "N", .min = 2, .max = 100000,
     .help = "Fresh runs of each strategy, by the wall. Default: 30."},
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

Invocation crossval_invocation(const Crossval *study, size_t program, const ShellWords *args,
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

static ExitStatus list_jars(Invocation *call, Suite *suite)
{
    ShellWords args = {0};
    for (uint32_t i = 0; i < call->program_args.count; i++)
        VEC_PUSH(&call->arena, args, call->program_args.items[i]);
    for (uint32_t i = 0; i < call->operands.count; i++) {
        const char *jar = call->operands.items[i];
        const char *name = inputs_jar_name(&call->arena, jar);
        for (uint32_t k = 0; k < i; k++) {
            if (strcasecmp(name, suite->items[k].name) == 0)
                return command_usage_error(
                    call, "%s and %s have the same name; name them in a --suite file",
                    suite->items[k].jar, jar);
        }
        VEC_PUSH(&call->arena, *suite,
                 (SuiteProgram){.name = name, .jar = jar, .args = args, .eval_args = args});
    }
    suite_sort(suite);
    return STATUS_DONE;
}

static ExitStatus read_suite(Invocation *call, Suite *suite)
{
    const char *path = ((const CrossvalSettings *)call->settings)->suite;
    if (path == NULL)
        return call->operands.count < 2
                   ? command_usage_error(call, "a study needs two jars or more, or --suite FILE")
                   : list_jars(call, suite);
    if (call->operands.count > 0 || call->program_args.count > 0)
        return command_usage_error(call,
                                   "--suite names the jars and their arguments; give no others");
    Error err;
    if (!suite_load(&call->arena, path, suite, &err))
        return command_fail(&err);
    if (suite->count >= 2)
        return STATUS_DONE;
    error_set(&err, "%s lists one program, and a study needs two or more", path);
    return command_fail(&err);
}

/* Before hours are spent on the others. */
static bool check_programs(const Crossval *study, Error *err)
{
    const Suite *suite = &study->suite;
    for (uint32_t i = 0; i < suite->count; i++) {
        Invocation call = crossval_invocation(study, i, &suite->items[i].args, NULL);
        Workload workload;
        bool ok = inputs_workload(&call, suite->items[i].jar, &workload, err);
        arena_destroy(&call.arena);
        if (!ok)
            return false;
        for (uint32_t k = 0; k < i; k++) {
            if (file_is_same(suite->items[i].jar, suite->items[k].jar))
                progress_warn("%s and %s are the same jar, so neither is really left out",
                              suite->items[k].name, suite->items[i].name);
        }
    }
    const char *folder = study->settings->folder;
    if (access(arena_printf(&study->call->arena, "%s/experience.db", folder), F_OK) == 0)
        return error_set(err, "%s is a training folder; give the study another with -o", folder);
    return file_make_folders(folder, err);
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
    fputs(buffer_text(&json.text), stdout);
    buffer_free(&json.text);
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
            error_set(&err, "the strategy %s failed on a program, so %s has empty cells",
                      strategy_names[s], path);
            return command_fail(&err);
        }
    }
    return STATUS_DONE;
}

static ExitStatus run_crossval(Invocation *call)
{
    Crossval study = {.call = call, .settings = call->settings};
    ExitStatus status = train_settle_options(call, &study.start);
    if (status == STATUS_DONE)
        status = read_suite(call, &study.suite);
    if (status != STATUS_DONE)
        return status;
    const SharedOptions *shared = &call->shared;
    study.table = (StudyTable){
        .target = shared->target, .whole_program = shared->whole_program, .paper = shared->paper};
    for (uint32_t i = 0; i < study.suite.count; i++)
        VEC_PUSH(&call->arena, study.table.rows, (StudyRow){.program = study.suite.items[i].name});
    Error err;
    if (!check_programs(&study, &err) || !crossval_learn(&study, &err))
        status = command_fail(&err);
    for (uint32_t i = 0; status == STATUS_DONE && i < study.suite.count; i++)
        status = crossval_measure(&study, i);
    if (status == STATUS_INTERRUPTED)
        progress_say("The finished trials and runs are safe in %s; the same command resumes.",
                     study.settings->folder);
    return status == STATUS_DONE ? conclude(&study) : status;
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
