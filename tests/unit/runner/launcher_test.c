/* The local launcher, on shell commands. */
#include "runner/clock.h"
#include "runner/cores.h"
#include "runner/launcher.h"

#include <criterion/criterion.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static Run run_script(const char *script, int core, double timeout)
{
    Launcher launcher;
    Error err;
    cr_assert(launcher_open(&launcher, NULL, &err), "%s", err.message);
    const char *command[] = {"/bin/sh", "-c", script, NULL};
    Launch launch = {.commands = {command}, .count = 1, .core = core, .timeout = timeout};
    Run run = {0};
    cr_assert(launcher.launch(launcher.context, &launch, &run, &err), "%s", err.message);
    launcher.close(&launcher);
    return run;
}

Test(launcher, captures_both_streams_and_the_status)
{
    Run run = run_script("cat; echo out; echo err >&2; exit 5", LAUNCH_UNPINNED, 600);
    cr_expect(run.end == RUN_EXITED && run.status == 5);
    cr_expect_str_eq(buffer_text(&run.output), "out\n");
    cr_expect_str_eq(buffer_text(&run.errors), "err\n");
    cr_expect_gt(run.wall, 0);
    run_free(&run);
}

Test(launcher, tells_a_signal_from_a_time_out)
{
    Run killed = run_script("kill -KILL $$", LAUNCH_UNPINNED, 600);
    cr_expect(killed.end == RUN_SIGNALED && killed.status == SIGKILL);
    Run flooding = run_script("yes >&2", LAUNCH_UNPINNED, 0.1);
    cr_expect_eq(flooding.end, RUN_TIMED_OUT);
    cr_expect_lt(flooding.errors.size, 1 << 20);
    run_free(&killed);
    run_free(&flooding);
}

Test(launcher, does_not_wait_for_a_child_that_holds_the_pipe)
{
    Run run = run_script("sleep 9999 & echo done", LAUNCH_UNPINNED, 600);
    cr_expect_eq(run.end, RUN_EXITED);
    cr_expect_str_eq(buffer_text(&run.output), "done\n");
    run_free(&run);
}

Test(launcher, pins_to_the_given_core)
{
    Arena arena = {0};
    int core = cores_find(&arena, true).ids.items[0];
    Run run = run_script("grep Cpus_allowed_list /proc/self/status", core, 600);
    cr_expect_str_eq(buffer_text(&run.output),
                     arena_printf(&arena, "Cpus_allowed_list:\t%d\n", core));
    run_free(&run);
    arena_destroy(&arena);
}

Test(launcher, output_past_the_limit_still_counts)
{
    Run first = run_script("head -c 68000000 /dev/zero; echo a", LAUNCH_UNPINNED, 600);
    Run second = run_script("head -c 68000000 /dev/zero; echo b", LAUNCH_UNPINNED, 600);
    cr_assert_eq(first.output.size, second.output.size);
    cr_expect_lt(first.output.size, 68000000);
    cr_expect_neq(memcmp(first.output.data, second.output.data, first.output.size), 0);
    run_free(&first);
    run_free(&second);
}

Test(launcher, names_a_program_that_cannot_start_and_removes_its_scratch)
{
    Launcher launcher;
    Error err;
    cr_assert(launcher_open(&launcher, NULL, &err));
    const char *command[] = {"/no/such/java", NULL};
    Launch launch = {.commands = {command}, .count = 1, .core = LAUNCH_UNPINNED, .timeout = 600};
    Run run = {0};
    cr_expect_not(launcher.launch(launcher.context, &launch, &run, &err));
    cr_expect_str_eq(err.message, "cannot start /no/such/java: No such file or directory");

    char *scratch = strdup(launcher.scratch);
    cr_expect_eq(access(scratch, W_OK), 0);
    launcher.close(&launcher);
    cr_expect_neq(access(scratch, F_OK), 0);
    free(scratch);
}

/* Both bounds hold however busy the machine is. */
Test(clock, keeps_pace_with_the_monotonic_clock)
{
    struct timespec before;
    struct timespec after;
    clock_seconds(); /* Calibrates. */
    clock_gettime(CLOCK_MONOTONIC, &before);
    double start = clock_seconds();
    usleep(20000);
    double elapsed = clock_seconds() - start;
    clock_gettime(CLOCK_MONOTONIC, &after);
    double around =
        (double)(after.tv_sec - before.tv_sec) + 1e-9 * (double)(after.tv_nsec - before.tv_nsec);
    cr_expect_gt(elapsed, 0.019);
    cr_expect_lt(elapsed, 1.05 * around);
}
