#include "cli/bisect.h"
#include "cli/progress.h"
#include "support/json.h"
#include "support/shell.h"

#include <stdio.h>

static const struct {
    const char *name, *phrase, *option;
} kinds[] = {
    [CAUSE_SITE] = {"site", "inlining the site", "--exclude-site"},
    [CAUSE_PASS] = {"pass", "the pass", "--disable-pass"},
    [CAUSE_REWRITING] = {"rewriting", "rewriting, even with no pass or inlining, the method",
                         "--exclude"},
    [CAUSE_WIDENING] = {"widening", "widening access in the class", "--exclude"},
};

static const char *const verdict_names[] = {[HUNT_SAME] = "same",
                                            [HUNT_FOUND] = "found",
                                            [HUNT_UNSTEADY] = "unsteady",
                                            [HUNT_UNRESOLVED] = "unresolved"};

/* Runs that agree prove nothing when no line of theirs was compared. */
static bool is_blind(const BisectReport *report)
{
    return report->hunt.verdict == HUNT_SAME && report->variation.varies &&
           report->variation.stable_lines == 0;
}

static void append_option(Buffer *command, const char *option, const char *value)
{
    if (value == NULL)
        return;
    shell_append(command, option);
    shell_append(command, value);
}

static void put_fault(Json *json, const Fault *fault)
{
    json_begin_object(json, NULL);
    json_begin_array(json, "causes");
    for (size_t i = 0; i < fault->count; i++) {
        json_begin_object(json, NULL);
        json_string(json, "kind", kinds[fault->causes[i].kind].name);
        json_string(json, "name", fault->causes[i].name);
        json_end_object(json);
    }
    json_end_array(json);
    json_bool(json, "complete", fault->complete);
    json_end_object(json);
}

static void print_json(const BisectReport *report)
{
    const Hunt *hunt = &report->hunt;
    Json json = {0};
    json_begin_object(&json, NULL);
    json_string(&json, "verdict", is_blind(report) ? "varies" : verdict_names[hunt->verdict]);
    json_string(&json, "outcome", outcome_names[report->outcome]);
    json_string(&json, "symptom", report->symptom);
    json_begin_array(&json, "faults");
    for (size_t i = 0; i < hunt->count; i++)
        put_fault(&json, &hunt->faults[i]);
    json_end_array(&json);
    json_begin_array(&json, "options");
    for (size_t i = 0; hunt->verdict == HUNT_FOUND && i < hunt->count; i++) {
        json_string(&json, NULL, kinds[hunt->faults[i].causes[0].kind].option);
        json_string(&json, NULL, hunt->faults[i].causes[0].avoid);
    }
    json_end_array(&json);
    json_bool(&json, "original_varies", report->variation.varies);
    json_integer(&json, "sites_inlined", (int64_t)report->sites_inlined);
    json_integer(&json, "runs", report->runs);
    json_end_object(&json);
    command_print_json(&json);
}

static void print_faults(const BisectReport *report)
{
    const Hunt *hunt = &report->hunt;
    Buffer options = {0};
    printf("%s\n", report->symptom);
    for (const Fault *fault = hunt->faults; fault < hunt->faults + hunt->count; fault++) {
        for (size_t i = 0; i < fault->count; i++)
            printf("%s %s %s\n", i == 0 ? "Cause:" : "  together with",
                   kinds[fault->causes[i].kind].phrase, fault->causes[i].name);
        if (!fault->complete)
            puts("  together with others");
        append_option(&options, kinds[fault->causes[0].kind].option, fault->causes[0].avoid);
    }
    if (hunt->verdict == HUNT_FOUND)
        printf("Found in %d runs. With this added to apply, the program ran like the original:\n"
               "  %s\n",
               report->runs, buffer_text(&options));
    buffer_free(&options);
}

static void print_same(const Invocation *call, const BisectReport *report)
{
    const char *shown = call->shared.check == CHECK_EXIT ? "exit status" : "output and exit status";
    if (report->keeps_input)
        puts("Nothing differs: training found no gain, so --from gives a copy of the input.");
    else
        printf("Nothing differs: with %zu sites inlined, the jar has the original's %s.\n",
               report->sites_inlined, shown);
    if (report->variation.varies)
        printf("The original's output varies by itself, so only %zu of its %zu lines were "
               "compared.\n",
               report->variation.stable_lines, report->variation.lines);
}

/* Why the user has no answer, or NULL. */
static const char *obstacle(const BisectReport *report)
{
    if (is_blind(report))
        return "the original's output varies by itself in every line, so there is nothing to "
               "compare; make the program repeatable, or use --check exit";
    if (report->hunt.verdict == HUNT_UNSTEADY)
        return "the difference comes and goes with the same jar, so no cause can be named; look "
               "for threads, clocks or random numbers in the program, or raise --timeout";
    if (report->hunt.verdict != HUNT_UNRESOLVED)
        return NULL;
    if (report->copy_differs)
        return "even an unchanged copy of the jar differs, so optimizing is not the cause; the "
               "program varies by itself, or depends on where its jar is";
    return "it still differs when these causes are avoided; --exclude the classes that they have "
           "in common, and bisect again";
}

ExitStatus bisect_report(Invocation *call, const BisectReport *report)
{
    progress_clear();
    if (call->shared.json)
        print_json(report);
    else if (report->symptom != NULL)
        print_faults(report);
    else if (!is_blind(report))
        print_same(call, report);
    if (obstacle(report) == NULL)
        return STATUS_DONE;
    fflush(stdout);
    Error err;
    error_set(&err, "%s", obstacle(report));
    return command_fail(&err);
}

const char *bisect_command_line(Arena *arena, const Invocation *training, ArgumentList build)
{
    const SharedOptions *shared = &training->shared;
    Buffer command = {0};
    buffer_printf(&command, "inline-learn bisect");
    for (uint32_t i = 0; i < training->operands.count; i++)
        shell_append(&command, training->operands.items[i]);
    for (uint32_t i = 0; i < build.count; i++)
        shell_append(&command, build.items[i]);
    if (shared->target != TARGET_TIERED)
        append_option(&command, "--target", target_names[shared->target]);
    if (shared->strip_signatures)
        shell_append(&command, "--strip-signatures");
    append_option(&command, "--java", shared->java);
    append_option(&command, "--main", shared->main_class);
    for (uint32_t i = 0; i < shared->jvm_args.count; i++)
        append_option(&command, "--jvm-arg", shared->jvm_args.items[i]);
    if (shared->timeout > 0)
        append_option(&command, "--timeout", arena_printf(arena, "%.3f", shared->timeout));
    if (shared->check != CHECK_STDOUT)
        append_option(&command, "--check", check_names[shared->check]);
    append_option(&command, "--time-regex", shared->time_regex);
    append_option(&command, "--score-regex", shared->score_regex);
    if (training->program_args.count > 0)
        shell_append(&command, "--");
    for (uint32_t i = 0; i < training->program_args.count; i++)
        shell_append(&command, training->program_args.items[i]);
    const char *line = arena_strdup(arena, buffer_text(&command));
    buffer_free(&command);
    return line;
}
