#include "runner/failure.h"
#include "runner/workload.h"
#include "support/shell.h"

#include <criterion/criterion.h>

static void expect_command(const Workload *workload, const Subject *subject, int processors,
                           const char *expected)
{
    Arena arena = {0};
    Buffer text = {0};
    for (const char **word = workload_command(&arena, workload, subject, processors, "/t");
         *word != NULL; word++)
        shell_append(&text, *word);
    cr_expect_str_eq(buffer_text(&text), expected);
    buffer_free(&text);
    arena_destroy(&arena);
}

Test(workload, wall_runs_get_no_flag_of_ours)
{
    expect_command(&(Workload){.jvm.path = "java"}, &(Subject){.jar = "a.jar"}, 0,
                   "java -jar a.jar");
    expect_command(&(Workload){.jvm.path = "java"}, &(Subject){.jar = "@a.jar"}, 0,
                   "java -jar ./@a.jar");
}

Test(workload, the_users_flags_come_last_and_win)
{
    Workload workload = {.jvm.path = "java",
                         .target = TARGET_C1,
                         .jvm_args = {(const char *[]){"-Dlog={tmp}/log"}, 1, 1},
                         .class_path = "lib.jar",
                         .main_class = "p.Main",
                         .args = {(const char *[]){"{tmp}:{tmp}", "a b"}, 2, 2}};
    Subject subject = {.jar = "a.jar", .jvm_args = {(const char *[]){"-Xmx1g"}, 1, 1}};
    expect_command(&workload, &subject, 8,
                   "java -XX:TieredStopAtLevel=1 -Xbatch -XX:ActiveProcessorCount=8 "
                   "-XX:+PerfDisableSharedMem -Dlog=/t/log -Xmx1g -cp a.jar:lib.jar p.Main "
                   "/t:/t 'a b'");
}

Test(workload, a_failure_shows_the_exception_above_a_deep_trace)
{
    Run run = {.status = 1};
    buffer_printf(&run.errors, "java.lang.StackOverflowError\n");
    for (int i = 0; i < 1024; i++)
        buffer_printf(&run.errors, "\tat Main.f(Main.java:%d)\n", i);
    Error err;
    cr_expect_eq(failure_judge(&run, "a.jar", (const char *[]){"java", "a b", NULL}, 1, &err),
                 OUTCOME_CRASHED);
    cr_expect_str_eq(err.message, "a.jar failed with exit status 1\n"
                                  "  | java.lang.StackOverflowError\n"
                                  "  | \tat Main.f(Main.java:0)\n"
                                  "  The command was: java 'a b'");
    run_free(&run);
}
