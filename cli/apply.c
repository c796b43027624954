/* `apply`: optimizes jars without running anything. */
#include "cli/apply_output.h"
#include "cli/progress.h"
#include "learner/plan/jit.h"
#include "runner/clock.h"
#include "support/json.h"

#include <stdio.h>

static size_t count_planned(const ApplyJob *job)
{
    size_t count = 0;
    for (uint32_t i = 0; i < job->plans.count; i++)
        count += job->plans.items[i].modifier != 0;
    return count;
}

static void print_json(const ApplyJob *job, const InlineResult *result, size_t bytes_out,
                       double seconds)
{
    size_t bytes_in = 0;
    for (size_t i = 0; i < job->program->jar_count; i++)
        bytes_in += job->program->jars[i]->size;
    const struct {
        const char *key;
        size_t value;
    } counts[] = {{"classes", job->program->class_count},
                  {"methods", result->methods},
                  {"methods_changed", result->methods_changed},
                  {"methods_skipped", result->skipped.count},
                  {"sites", job->input.sites->count},
                  {"sites_inlined", result->sites_inlined},
                  {"methods_planned", count_planned(job)},
                  {"widened", result->widened},
                  {"stale_rows", job->stale_rows},
                  {"bytes_in", bytes_in},
                  {"bytes_out", bytes_out},
                  {"code_bytes_in", result->code_bytes_in},
                  {"code_bytes_out", result->code_bytes_out}};
    Json json = {0};
    json_begin_object(&json, NULL);
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        json_integer(&json, counts[i].key, (int64_t)counts[i].value);
    json_bool(&json, "c2_off", jit_needs_no_c2(job->plans, job->usual_plan));
    json_number(&json, "seconds", seconds);
    json_begin_object(&json, "versions");
    json_string(&json, "tool", INLINE_LEARN_VERSION);
    json_string(&json, "jdk", job->program->jdk_version);
    json_string(&json, "model", job->model_version);
    if (job->has_plans)
        json_string(&json, "plans", job->planner.digest != NULL ? job->planner.digest : "server");
    json_end_object(&json);
    json_end_object(&json);
    command_print_json(&json);
}

static void print_summary(const ApplySettings *settings, const ApplyJob *job)
{
    const InlineResult *result = job->result;
    if (job->keeps_input) {
        printf("Wrote %s: a copy of the input, because training found no gain.\n",
               settings->output);
        return;
    }
    printf("Wrote %s: inlined %zu of %zu call sites, and changed %zu of %zu methods.\n",
           settings->output, result->sites_inlined, job->input.sites->count,
           result->methods_changed, result->methods);
    printf("Bytecode went from %zu to %zu bytes.\n", result->code_bytes_in, result->code_bytes_out);
    if (result->widened > 0)
        printf("Classes and members whose access was widened: %zu.\n", result->widened);
    if (result->skipped.count > 0 && !settings->list_skipped)
        printf("Methods that could not be optimized: %u; --list-skipped says why.\n",
               result->skipped.count);
    if (settings->policy == POLICY_LEARNED && settings->weights == NULL &&
        settings->decisions == NULL)
        printf(
            "The built-in weights for --target %s come from other programs; `inline-learn train` "
            "measures yours.\n",
            target_names[job->model.target]);
    else if (settings->policy == POLICY_LEARNED && settings->weights != NULL &&
             settings->profile == NULL && job->model.scale != SCALE_PAPER)
        puts("How often each site runs was guessed; `inline-learn profile` measures it for "
             "--profile.");
}

static void print_plans(Invocation *call, const ApplyJob *job)
{
    printf("Methods with a plan of their own: %zu. The JIT follows its part if java is started "
           "with @%s" JIT_FLAGS_SUFFIX ".\n",
           count_planned(job), apply_output_stem(call));
    if (jit_needs_no_c2(job->plans, job->usual_plan))
        puts("Those flags switch C2 off, which suits short runs and slows long ones.");
}

static bool write_output(Invocation *call, const ApplyJob *job, Error *err)
{
    size_t bytes_out = 0;
    FileBatch batch = {0};
    if (!file_batch_finish(&batch, apply_output_write(call, job, &batch, &bytes_out, err), err))
        return false;
    InlineResult copied = {.methods = job->result->methods,
                           .code_bytes_in = job->result->code_bytes_in,
                           .code_bytes_out = job->result->code_bytes_in};
    const ApplySettings *settings = call->settings;
    if (file_is_same(settings->output, "/dev/stdout")) /* Any text would become part of the jar. */
        return true;
    if (call->shared.json)
        print_json(job, job->keeps_input ? &copied : job->result, bytes_out,
                   clock_monotonic_seconds() - job->start);
    else if (!call->shared.quiet)
        print_summary(settings, job);
    if (job->has_plans && !call->shared.json && !call->shared.quiet)
        print_plans(call, job);
    return true;
}

static ExitStatus run_apply(Invocation *call)
{
    const ApplySettings *settings = call->settings;
    if (settings->output == NULL)
        return command_usage_error(call, "say where to write the result, with -o OUT");
    Error err;
    if (!apply_output_check(call, &err))
        return command_usage_error(call, "%s", err.message);
    if (settings->weights != NULL && settings->policy != POLICY_LEARNED)
        progress_warn("--policy %s chooses without the weights in %s",
                      policy_names[settings->policy], settings->weights);
    return apply_job_run(call, write_output);
}

const Command apply_command = {
    .name = "apply",
    .operands = "JAR... -o OUT",
    .summary = "Optimize jars without running anything",
    .description = "A JAR may also be a Spring Boot jar, a war, or a folder of classes. Several "
                   "jars are optimized as one program, and OUT is then a folder. The same "
                   "input, options and versions always give the same bytes.",
    .example = "inline-learn apply app.jar --from results/app -o app-fast.jar",
    .min_operands = 1,
    .max_operands = UINT32_MAX,
    .groups = OPTIONS_JVM | OPTIONS_PROGRAM | OPTIONS_JSON,
    .options = apply_options,
    .settings_size = sizeof(ApplySettings),
    .run = run_apply,
};
