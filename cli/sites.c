/* `sites`: a row for each call site, with what `apply` would do there and why. */
#include "cli/apply_output.h"
#include "support/csv.h"
#include "support/file.h"

#include <stdio.h>
#include <string.h>

static void put_header(Arena *arena, CsvWriter *writer)
{
    csv_put_text(writer, "site");
    for (Attribute a = 0; a < ATTRIBUTE_COUNT; a++)
        csv_put_text(writer, attribute_name(a));
    for (Attribute a = 0; a < ATTRIBUTE_COUNT; a++)
        csv_put_text(writer, arena_printf(arena, "%s_scaled", attribute_name(a)));
    static const char *const others[] = {"heat", "bytes", "score", "gain", "decision", "reason"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        csv_put_text(writer, others[i]);
    csv_end_row(writer);
}

static void put_site(Arena *arena, CsvWriter *writer, const ApplyJob *job, size_t index,
                     Refusal outcome)
{
    const CallSite *site = &job->input.sites->sites[index];
    double heat = job->input.heat[index];
    double bytes = inliner_growth(job->input.inliner, index);
    csv_put_text(writer, sites_id(arena, site));
    for (Attribute a = 0; a < ATTRIBUTE_COUNT; a++)
        csv_put_number(writer, site->attributes[a]);
    for (Attribute a = 0; a < ATTRIBUTE_COUNT; a++)
        csv_put_number(writer, model_input(job->model.scale, a, site->attributes[a]));
    csv_put_number(writer, heat);
    csv_put_number(writer, bytes);
    csv_put_number(writer, model_score(&job->model, site->attributes));
    csv_put_number(writer, model_gain(&job->model, site->attributes, heat, bytes));
    csv_put_count(writer, outcome == REFUSAL_NONE);
    csv_put_text(writer, refusal_name(outcome));
    csv_end_row(writer);
}

static bool write_table(Invocation *call, const ApplyJob *job, Error *err)
{
    const ApplySettings *settings = call->settings;
    size_t count = job->input.sites->count;
    const Refusal *outcomes = job->result->outcomes;
    const Refusal *obstacles = inliner_survey(job->input.inliner);
    CsvWriter writer = {0};
    /* A saved table can be edited and given to --decisions. */
    if (settings->output != NULL)
        csv_put_version(&writer, DECISIONS_VERSION);
    put_header(&call->arena, &writer);
    for (size_t i = 0; i < count; i++)
        put_site(&call->arena, &writer, job, i, refusal_to_report(outcomes[i], obstacles[i]));
    if (settings->output != NULL)
        return csv_save(&writer, settings->output, err);
    fwrite(writer.text.data, 1, writer.text.size, stdout);
    buffer_free(&writer.text);
    return true;
}

static bool names_a_jar(const Invocation *call, const char *path)
{
    for (uint32_t i = 0; i < call->operands.count; i++)
        if (file_is_same(path, call->operands.items[i]))
            return true;
    const char *extension = strrchr(path, '.');
    return extension != NULL && strcmp(extension, ".jar") == 0;
}

static ExitStatus run_sites(Invocation *call)
{
    const char *output = ((const ApplySettings *)call->settings)->output;
    /* With the rest of an `apply` command left as it was, -o names a jar. */
    if (output != NULL && names_a_jar(call, output))
        return command_usage_error(call, "-o %s names a jar, but sites writes CSV", output);
    Error err;
    if (output != NULL && !apply_output_spares_options(call, output, &err))
        return command_usage_error(call, "%s", err.message);
    return apply_job_run(call, write_table);
}

const Command sites_command = {
    .name = "sites",
    .operands = "JAR...",
    .summary = "List the call sites, and what apply would do at each",
    .description = "Prints CSV, a row per call site: its id, the ten attributes raw and scaled, "
                   "heat, bytes added, score, gain, decision, and the reason for a refusal. With "
                   "-o it writes a file, which can be edited and given to --decisions.",
    .example = "inline-learn sites app.jar --from results/app",
    .min_operands = 1,
    .max_operands = UINT32_MAX,
    .groups = OPTIONS_JVM | OPTIONS_PROGRAM,
    .options = apply_options,
    .settings_size = sizeof(ApplySettings),
    .run = run_sites,
};
