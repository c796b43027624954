/* `bisect`: names what makes the optimized program differ, and the option that avoids it. */
#include "cli/bisect.h"

#include "cli/apply_job.h"
#include "cli/inputs.h"
#include "cli/progress.h"
#include "learner/bisect/diagnose.h"
#include "runner/interrupt.h"

#include <string.h>

typedef struct Bisection {
    ApplySettings settings; /* First, because Invocation.settings is read as both types. */
    Invocation *call;
    ArgumentList given_sites, given_passes, given_excludes;
    Bench bench;
    BisectReport report;
    /* The current examination. */
    Fault *next;
    Answer answer;
    ExitStatus status;
} Bisection;

/* Not before the first job, because --from and --weights may bring a target and a class path. */
static bool open_bench(Bisection *bisection, Error *err)
{
    Invocation *call = bisection->call;
    HarnessOptions options;
    return inputs_harness_options(call, call->operands, &options, err) &&
           bench_open(&bisection->bench, &call->arena, &options, err);
}

static Answer judge_job(Bench *bench, const ApplyJob *job)
{
    JarSet set = jar_set_create(job->program);
    if (job->keeps_input)
        jar_set_copy_input(&set);
    bool written =
        job->keeps_input || jar_set_write_build(&set, job->input.inliner, &bench->message);
    Answer answer = written ? bench_judge(bench, &set) : ANSWER_STOP;
    jar_set_free(&set);
    return answer;
}

static void note_first_run(Bisection *bisection, const ApplyJob *job)
{
    const Bench *bench = &bisection->bench;
    BisectReport *report = &bisection->report;
    report->outcome = bench->outcome;
    report->keeps_input = job->keeps_input;
    report->sites_inlined = job->result->sites_inlined;
    if (bisection->answer != ANSWER_DIFFERS)
        return;
    const char *message = bench->message.message;
    bool names_jar = word_starts_with(message, bench->subject.jar);
    report->symptom = arena_printf(bench->arena, "%s%s", names_jar ? "The optimized jar" : "",
                                   message + (names_jar ? strlen(bench->subject.jar) : 0));
}

static bool examine_job(Invocation *call, const ApplyJob *job, Error *err)
{
    Bisection *bisection = call->settings;
    Bench *bench = &bisection->bench;
    progress_mute_warnings(false);
    bool first = bench->harness == NULL;
    if (first && !open_bench(bisection, err))
        return false;
    if (first && job->has_plans)
        progress_warn("only the jar is examined, without the plans' flags for the JIT; to add "
                      "them, give --jvm-arg the options that `apply` prints");
    progress_update("Running the optimized jar");
    bisection->answer = judge_job(bench, job);
    if (first)
        note_first_run(bisection, job);
    if (bisection->answer == ANSWER_DIFFERS && bisection->next != NULL) {
        progress_say("The optimized jar %s; searching the passes and %zu inlined sites.",
                     first ? "differs" : "still differs", job->result->sites_inlined);
        Suspect suspect = {job->input.sites, job->input.inliner, job->priorities, job->result};
        if (!job->keeps_input && !bisect_diagnose(bench, &suspect, bisection->next))
            bisection->answer = ANSWER_STOP;
        bisection->report.copy_differs = bisection->next->count == 0;
    }
    *err = bench->message;
    return bisection->answer != ANSWER_STOP;
}

/* Remedies go where the options would have put them, so that what runs is what `apply` builds. */
static Answer examine(void *context, const Fault *faults, size_t count, Fault *next)
{
    Bisection *bisection = context;
    Invocation *call = bisection->call;
    ApplySettings *settings = &bisection->settings;
    settings->excluded_sites = bisection->given_sites;
    settings->disabled_passes = bisection->given_passes;
    call->shared.excludes = bisection->given_excludes;
    for (size_t i = 0; i < count; i++) {
        const Cause *cause = &faults[i].causes[0];
        ArgumentList *list = &call->shared.excludes;
        if (cause->kind == CAUSE_SITE)
            list = &settings->excluded_sites;
        else if (cause->kind == CAUSE_PASS)
            list = &settings->disabled_passes;
        VEC_PUSH(&call->arena, *list, cause->avoid);
    }
    bisection->next = next;
    progress_mute_warnings(bisection->bench.harness != NULL);
    bisection->status = apply_job_run(call, examine_job);
    progress_mute_warnings(false);
    settings->list_skipped = false;
    return bisection->status == STATUS_DONE ? bisection->answer : ANSWER_STOP;
}

static ExitStatus run_bisect(Invocation *call)
{
    Bisection *bisection = call->settings;
    BisectReport *report = &bisection->report;
    bisection->call = call;
    bisection->given_sites = bisection->settings.excluded_sites;
    bisection->given_passes = bisection->settings.disabled_passes;
    bisection->given_excludes = call->shared.excludes;
    bool done = bisect_hunt(examine, bisection, &report->hunt);
    if (done) {
        report->runs = bisection->bench.runs;
        report->variation = harness_variation(bisection->bench.harness);
    }
    bench_close(&bisection->bench);
    if (done)
        return bisect_report(call, report);
    return interrupt_requested() ? STATUS_INTERRUPTED : bisection->status;
}

const Command bisect_command = {
    .name = "bisect",
    .operands = "JAR...",
    .summary = "Name the site or the pass that changes the program's output",
    .description = "Builds the jar as apply would, and runs it. If it prints something else, fails "
                   "or hangs, runs parts of the build until the cause is found. Prints the options "
                   "that avoid it, once runs have shown that they do.",
    .example = "inline-learn bisect app.jar --from results/app -- input.txt",
    .min_operands = 1,
    .max_operands = UINT32_MAX,
    .groups =
        OPTIONS_JVM | OPTIONS_RUN | OPTIONS_CHECK | OPTIONS_FIGURE | OPTIONS_PROGRAM | OPTIONS_JSON,
    .options = &apply_options[1],
    .settings_size = sizeof(Bisection),
    .run = run_bisect,
};
