/* `profile`: how often each call site and method runs. */
#include "learner/profile/profile.h"
#include "cli/command.h"
#include "cli/inputs.h"
#include "cli/progress.h"
#include "support/file.h"
#include "support/json.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct ProfileSettings {
    const char *output;
} ProfileSettings;

static const Option options[] = {
    {"output", 'o', OPTION_TEXT, offsetof(ProfileSettings, output), "F",
     .help = "The CSV file to write. Required."},
    {0},
};

static void print_json(const Profile *profile, const ProfileSummary *summary)
{
    Json json = {0};
    json_begin_object(&json, NULL);
    json_number(&json, "seconds", profile->seconds);
    json_integer(&json, "sites", (int64_t)profile->table->count);
    json_integer(&json, "sites_run", (int64_t)summary->sites_run);
    json_integer(&json, "calls", (int64_t)summary->calls);
    json_integer(&json, "methods", (int64_t)profile->table->program->method_count);
    json_integer(&json, "methods_run", (int64_t)summary->methods_run);
    json_integer(&json, "methods_unmeasured", (int64_t)summary->methods_unmeasured);
    json_end_object(&json);
    command_print_json(&json);
}

static void report(const Invocation *call, const Profile *profile, const char *output)
{
    ProfileSummary summary = profile_summarize(profile);
    if (summary.methods_run == 0)
        progress_warn("no method of %s ran; check --main, --exclude and the program's arguments",
                      call->operands.items[0]);
    if (summary.methods_unmeasured > 0)
        progress_warn("methods with no room for counters: %zu; their sites will look cold, and %s "
                      "lists them as unmeasured",
                      summary.methods_unmeasured, output);
    progress_clear();
    if (file_is_same(output, "/dev/stdout")) /* Any text would become part of the table. */
        return;
    if (call->shared.json)
        print_json(profile, &summary);
    else if (!call->shared.quiet)
        printf("%zu of %zu call sites ran, making %" PRIu64
               " calls, for which the original needs %s. Wrote %s.\n",
               summary.sites_run, profile->table->count, summary.calls,
               profile->seconds < 0.01 ? "less than 0.01 s"
                                       : progress_duration(profile->seconds).text,
               output);
}

static Profile *collect(const HarnessOptions *harness_options, const SiteTable *table,
                        const Invocation *call, Error *err)
{
    Harness *harness = harness_open(harness_options, err);
    if (harness == NULL)
        return NULL;
    Profile *profile = NULL;
    if (harness_prepare(harness, err) == OUTCOME_OK)
        profile = inputs_profile(call, table, harness, err);
    harness_close(harness);
    return profile;
}

static ExitStatus run_profile(Invocation *call)
{
    const ProfileSettings *settings = call->settings;
    if (settings->output == NULL)
        return command_usage_error(call, "say where to write the profile with -o F");
    for (uint32_t i = 0; i < call->operands.count; i++)
        if (file_is_same(settings->output, call->operands.items[i]))
            return command_usage_error(call, "-o %s would overwrite the jar", settings->output);
    call->shared.timing = TIMING_WALL;

    Error err;
    HarnessOptions harness_options;
    if (!file_check_writable(settings->output, &err) ||
        !inputs_harness_options(call, call->operands, &harness_options, &err))
        return command_fail(&err);
    Program *program = inputs_load_program(call, &harness_options.workload.jvm, &err);
    if (program == NULL)
        return command_fail(&err);
    SiteTable *table = sites_create(program, call->shared.whole_program, call->shared.threads);
    Profile *profile = collect(&harness_options, table, call, &err);
    bool done = profile != NULL && profile_write(profile, settings->output, &err);
    if (done)
        report(call, profile, settings->output);
    profile_free(profile);
    sites_free(table);
    program_free(program);
    return done ? STATUS_DONE : command_fail(&err);
}

const Command profile_command = {
    .name = "profile",
    .operands = "JAR... -o F",
    .summary = "Record how often each call site and method runs",
    .description = "Times the program as it is, then runs it once with counters, and writes a CSV "
                   "file of counts, receiver classes and calls per second for --profile. Further "
                   "runs sample how hot each method is.",
    .example = "inline-learn profile app.jar -o profile.csv -- input.txt",
    .min_operands = 1,
    .max_operands = UINT32_MAX,
    .groups = OPTIONS_JVM | OPTIONS_RUN | OPTIONS_CHECK | OPTIONS_FIGURE | OPTIONS_SAMPLES |
              OPTIONS_PROGRAM | OPTIONS_JSON,
    .options = options,
    .settings_size = sizeof(ProfileSettings),
    .run = run_profile,
};
