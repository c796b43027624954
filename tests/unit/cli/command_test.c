#include "cli/command.h"
#include "cli/progress.h"

#include <criterion/criterion.h>
#include <string.h>

typedef struct Settings {
    const char *output;
    int trials;
    double rate;
} Settings;

static const Option options[] = {
    {"output", 'o', OPTION_TEXT, offsetof(Settings, output), .value = "F"},
    {"trials", 0, OPTION_INTEGER, offsetof(Settings, trials), .min = 1, .max = 1000},
    {"rate", 0, OPTION_NUMBER, offsetof(Settings, rate), .min = 0, .max = 1},
    {0},
};

static const Command command = {.name = "try",
                                .operands = "JAR",
                                .min_operands = 1,
                                .max_operands = 1,
                                .groups = OPTIONS_WORKLOAD,
                                .options = options,
                                .defaults = &(const Settings){.trials = 500},
                                .settings_size = sizeof(Settings)};

static bool parse(Invocation *call, const char *line, Error *err)
{
    char *words[32];
    int count = 0;
    for (char *rest = arena_strdup(&call->arena, line); rest != NULL;)
        words[count++] = strsep(&rest, " ");
    return command_parse(call, &command, count, words, err);
}

static void expect_refusal(const char *line, const char *part)
{
    Invocation call = {0};
    Error err = {""};
    cr_expect_not(parse(&call, line, &err), "%s was accepted", line);
    cr_expect_not_null(strstr(err.message, part), "%s: %s", line, err.message);
    arena_destroy(&call.arena);
}

Test(command, parses_gnu_forms_in_any_order)
{
    Invocation call = {0};
    Error err;
    cr_assert(parse(&call,
                    "-qoout --target=c1 a.jar --jvm-arg -Xmx1g --jvm-arg=-Da=b --timeout 1.5m "
                    "--seed 18446744073709551615 -- --help --",
                    &err));
    const Settings *settings = call.settings;
    cr_expect_str_eq(settings->output, "out");
    cr_expect_eq(call.shared.trials, 500);
    cr_expect(call.shared.quiet && call.shared.target == TARGET_C1 && !call.wants_help);
    cr_expect(call.shared.timeout == 90 && call.shared.seed == UINT64_MAX);
    cr_expect_str_eq(call.shared.jvm_args.items[0], "-Xmx1g");
    cr_expect_str_eq(call.shared.jvm_args.items[1], "-Da=b");
    cr_expect_str_eq(call.operands.items[0], "a.jar");
    cr_expect_eq(call.program_args.count, 2);
    cr_expect(command_given(&call, "output") && !command_given(&call, "trials"));
    arena_destroy(&call.arena);
}

Test(command, train_has_the_papers_defaults)
{
    Invocation call = {0};
    Error err;
    cr_assert(command_parse(&call, &train_command, 1, (char *[]){"app.jar"}, &err));
    cr_expect_eq(call.shared.trials, 500);
    cr_expect_eq(call.shared.epsilon, 0.125);
    cr_expect_eq(call.shared.repeats, 3);
    arena_destroy(&call.arena);
}

Test(command, refuses_bad_usage)
{
    expect_refusal("a.jar --tri 5", "unknown option --tri; did you mean --trials?");
    expect_refusal("a.jar --json", "unknown option --json");
    expect_refusal("a.jar -Xmx1g", "--jvm-arg");
    expect_refusal("a.jar --quiet=1", "takes no value");
    expect_refusal("a.jar --trials", "needs a value");
    expect_refusal("a.jar -o -- 5", "needs a value");
    expect_refusal("a.jar --output=", "empty");
    expect_refusal("a.jar 5", "go after --");
    expect_refusal("--quiet", "usage: inline-learn try JAR");
}

Test(command, refuses_bad_values)
{
    expect_refusal("a.jar --trials 0", "from 1 to 1000");
    expect_refusal("a.jar --trials 4294967297", "from 1 to 1000");
    expect_refusal("a.jar --trials 5x", "not '5x'");
    expect_refusal("a.jar --rate nan", "not 'nan'");
    expect_refusal("a.jar --rate 0,5", "not '0,5'");
    expect_refusal("a.jar --rate 0x1", "not '0x1'");
    expect_refusal("a.jar --seed -1", "not '-1'");
    expect_refusal("a.jar --seed 18446744073709551616", "whole number");
    expect_refusal("a.jar --timeout 0", "above zero");
    expect_refusal("a.jar --timeout 5d", "not '5d'");
    expect_refusal("a.jar --target c2", "tiered, c1, interpreter or no-inline");
}

Test(progress, durations_round_without_carrying_wrongly)
{
    static const struct {
        double seconds;
        const char *text;
    } cases[] = {{0.84, "0.84 s"},     {9.999, "10 s"},      {420, "7 min"},
                 {3599, "1 h 00 min"}, {7500, "2 h 05 min"}, {-1, "0.00 s"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        DurationText duration = progress_duration(cases[i].seconds);
        cr_expect_str_eq(duration.text, cases[i].text);
    }
}
