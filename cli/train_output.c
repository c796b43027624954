/* What a training leaves: the folder's files, and the summary. */
#include "cli/apply_output.h"
#include "cli/progress.h"
#include "cli/train_state.h"
#include "learner/inline/weights.h"
#include "learner/jar_set.h"
#include "support/file.h"
#include "support/json.h"
#include "support/shell.h"

#include <math.h>
#include <stdio.h>

enum {
    TRIALS_VERSION = 1
};

bool train_write_trials(const Training *training, Error *err)
{
    const ReplayBuffer *buffer = &training->buffer;
    CsvWriter writer = {0};
    csv_put_property_number(&writer, "version", TRIALS_VERSION);
    csv_put_header(&writer, "trial,speedup,predicted,sites_chosen,sites_inlined,failure");
    for (uint32_t i = 0; i < buffer->trials.count; i++) {
        const Trial *trial = buffer->trials.items[i];
        bool failed = trial->failure != NULL;
        csv_put_count(&writer, trial->number);
        csv_put_number(&writer, failed ? NAN : trial->speedup);
        csv_put_number(&writer, failed ? NAN : trial->predicted);
        csv_put_count(&writer, replay_count_sites(buffer, trial->chosen));
        csv_put_count(&writer, replay_count_sites(buffer, trial->inlined));
        csv_put_text(&writer, failed ? trial->failure : "");
        csv_end_row(&writer);
    }
    return csv_save(&writer, train_path(training, "trials.csv"), err);
}

static bool build_result(Training *training, JarSet *set, Error *err)
{
    if (training->verdict == VERDICT_NO_GAIN) {
        jar_set_copy_input(set);
        return true;
    }
    Inliner *inliner = training->input.inliner;
    const InlineResult *result = inliner_build(inliner, training->winner->priorities, err);
    if (result == NULL)
        return false;
    training->sites_inlined = result->sites_inlined;
    return jar_set_write_build(set, inliner, err);
}

static bool add_jars(Training *training, FileBatch *batch, Error *err)
{
    const Program *program = training->program;
    const char *result = train_path(training, train_result_name(training));
    apply_output_warn_of_companions(program, result);
    JarSet set = jar_set_create(program);
    bool ok = build_result(training, &set, err);
    for (size_t i = 0; ok && i < program->jar_count; i++) {
        const char *path = program->jar_count == 1
                               ? result
                               : jar_set_path(training->arena, program, i, result, err);
        ok = path != NULL && file_batch_add(batch, path, program->jars[i]->path, set.jars[i].data,
                                            set.jars[i].size, err);
    }
    jar_set_free(&set);
    return ok;
}

static bool write_decisions(const Training *training, const double *priorities, const char *path,
                            Error *err)
{
    Arena *arena = training->arena;
    const SharedOptions *shared = &training->call->shared;
    Decisions decisions =
        experiment_decisions(arena, &training->experiment, priorities, training->beliefs->offsets);
    decisions.has_setup = true;
    decisions.setup = (DecisionSetup){.target = shared->target,
                                      .whole_program = shared->whole_program,
                                      .max_growth = training->call->shared.max_growth,
                                      .class_path = train_class_path(arena, training),
                                      .excludes = shared->excludes,
                                      .verdict = training->verdict};
    return decisions_save(path, &decisions, err);
}

static bool add_draft(const Training *training, FileBatch *batch, const char *draft,
                      const char *name, Error *err)
{
    Buffer text = {0};
    bool ok = file_read(draft, &text, err) &&
              file_batch_add(batch, train_path(training, name), NULL, text.data, text.size, err);
    buffer_free(&text);
    return ok;
}

static bool add_tables(Training *training, FileBatch *batch, Error *err)
{
    const double *priorities = training->winner != NULL ? training->winner->priorities
                                                        : ARENA_ARRAY(training->arena, double,
                                                                      training->input.sites->count);
    const char *draft =
        arena_printf(training->arena, "%s/draft.csv", harness_scratch(training->harness));
    return weights_save(draft, &training->beliefs->model, err) &&
           add_draft(training, batch, draft, "weights.csv", err) &&
           write_decisions(training, priorities, draft, err) &&
           add_draft(training, batch, draft, "decisions.csv", err) &&
           train_write_outcomes(training, priorities, draft, err) &&
           add_draft(training, batch, draft, "outcomes.csv", err);
}

const char *train_apply_command(const Training *training, const char *const *options, size_t count)
{
    Buffer text = {0};
    buffer_printf(&text, "inline-learn apply");
    for (uint32_t i = 0; i < training->call->operands.count; i++)
        shell_append(&text, training->call->operands.items[i]);
    for (size_t i = 0; i < count; i++)
        shell_append(&text, options[i]);
    if (training->call->shared.strip_signatures)
        shell_append(&text, "--strip-signatures");
    if (training->call->shared.java != NULL) {
        shell_append(&text, "--java");
        shell_append(&text, training->call->shared.java);
    }
    const char *line = arena_strdup(training->arena, buffer_text(&text));
    buffer_free(&text);
    return line;
}

static const char *apply_command_line(const Training *training)
{
    const char *options[] = {"--from", training->settings->folder, "-o",
                             train_result_name(training)};
    return train_apply_command(training, options, COUNT_OF(options));
}

static void put_finalists(Json *json, const Race *race)
{
    json_begin_array(json, "finalists");
    for (size_t i = 0; i < race->count; i++) {
        const Finalist *finalist = &race->finalists[i];
        json_begin_object(json, NULL);
        json_string(json, "name", finalist->name);
        command_put_estimate(json, finalist->failure == NULL ? &finalist->estimate : NULL);
        json_integer(json, "runs", finalist->log_ratios.count);
        json_string(json, "failure", finalist->failure);
        json_end_object(json);
    }
    json_end_array(json);
}

static void put_summary(Json *json, const Training *training, TimeSpent spent)
{
    const SharedOptions *shared = &training->call->shared;
    const HarnessFacts *facts = harness_facts(training->harness);
    const Finalist *winner = training->winner;
    json_begin_object(json, NULL);
    json_integer(json, "version", SUMMARY_VERSION);
    json_integer(json, "trials", training->buffer.trials.count);
    json_integer(json, "trials_failed", (int64_t)replay_count_failures(&training->buffer));
    json_string(json, "verdict", verdict_name(training->verdict));
    command_put_estimate(json, winner == NULL ? NULL : &training->wall.estimate);
    json_integer(json, "runs", winner == NULL ? 0 : training->wall.runs);
    json_string(json, "winner", winner == NULL ? NULL : winner->name);
    json_integer(json, "sites_explored", training->buffer.sites.count);
    json_integer(json, "sites_inlined", (int64_t)training->sites_inlined);
    json_string(json, "target", target_names[shared->target]);
    json_bool(json, "whole_program", shared->whole_program);
    json_bool(json, "paper", shared->paper);
    json_integer(json, "recoveries", training->beliefs->recoveries);
    json_string(json, "timing", timing_names[facts->timing]);
    json_string(json, "figure", figure_names[training->options.workload.figure.kind]);
    json_integer(json, "workers", facts->workers);
    json_number(json, "trials_per_minute",
                60 * (training->buffer.trials.count - training->earlier_trials) /
                    training->search_seconds);
    put_finalists(json, &training->race);
    json_number(json, "seconds", spent.seconds);
    json_number(json, "jvm_seconds", spent.jvm_seconds);
    json_number(json, "outside_jvm_share", 1 - spent.jvm_seconds / spent.seconds);
    double sitting = spent.seconds - training->earlier.seconds;
    json_number(json, "worker_idle_share", 1 - harness_worker_seconds(training->harness) / sitting);
    json_string(json, "apply", apply_command_line(training));
    json_end_object(json);
}

static void print_summary(const Training *training, TimeSpent spent)
{
    const Estimate *wall = &training->wall.estimate;
    printf("Verdict:  %s (%s)\n", verdict_name(training->verdict),
           verdict_meaning(training->verdict));
    if (training->winner == NULL)
        puts("Speedup:  not measured, because every finalist failed");
    else
        printf("Speedup:  %.3fx (95%% interval %.3f to %.3f; %d fresh pairs of runs %s)\n",
               wall->speedup, wall->low, wall->high, training->wall.runs,
               figure_source(training->options.workload.figure.kind));
    if (training->winner != NULL && training->verdict != VERDICT_NO_GAIN)
        printf("Winner:   %s, with %zu call sites inlined\n", training->winner->name,
               training->sites_inlined);
    else if (training->winner != NULL)
        printf("Winner:   none; the speedup is that of the best finalist, %s\n",
               training->winner->name);
    printf("Trials:   %u in %s, of which %zu failed\n", training->buffer.trials.count,
           progress_duration(spent.seconds).text, replay_count_failures(&training->buffer));
    printf("Files:    %s, beside report.html, weights.csv and decisions.csv\n",
           train_path(training, train_result_name(training)));
    printf("In a build:\n  %s\n", apply_command_line(training));
}

bool train_write_results(Training *training, Error *err)
{
    /* Together, so that the summary and the decisions always describe the jar beside them. */
    FileBatch batch = {0};
    bool ok = add_jars(training, &batch, err) && add_tables(training, &batch, err);
    TimeSpent spent = train_time_spent(training);
    Json json = {0};
    put_summary(&json, training, spent);
    ok = ok && store_set_time(training->store, spent, err) &&
         file_batch_add(&batch, train_path(training, "summary.json"), NULL, json.text.data,
                        json.text.size, err);
    ok = file_batch_finish(&batch, ok, err);
    if (ok && replay_count_failures(&training->buffer) == training->buffer.trials.count)
        progress_warn("no trial was learned from, so weights.csv holds the starting weights");
    progress_clear();
    if (ok && training->call->shared.json)
        fputs(buffer_text(&json.text), stdout);
    else if (ok)
        print_summary(training, spent);
    buffer_free(&json.text);
    return ok;
}
