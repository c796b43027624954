/* A round: one launch, with its folders, its time-out and its verdict. */
#include "runner/clock.h"
#include "runner/failure.h"
#include "runner/harness_private.h"
#include "runner/interrupt.h"
#include "support/file.h"

/* Generous, because a false time-out would be blamed on the subject. */
static const double TIMEOUT_FACTOR = 10;
static const double TIMEOUT_SLACK = 10;

static double timeout_of(const Harness *harness, const Round *round, int count)
{
    double stretch = round->slowdown > 1 ? round->slowdown : 1;
    if (harness->options.timeout > 0) /* Each run of a duet has half a core. */
        return harness->options.timeout * count * stretch;
    double usual = harness->facts.wall_seconds * count;
    if (count > 1 && harness->duet_seconds > usual)
        usual = harness->duet_seconds;
    return usual > 0 ? usual * stretch * TIMEOUT_FACTOR + TIMEOUT_SLACK
                     : HARNESS_FIRST_TIMEOUT * stretch;
}

static bool launch_and_account(Harness *harness, const Launch *launch, Run *runs, Error *err)
{
    pthread_mutex_lock(&harness->lock);
    double start = clock_seconds();
    if (harness->active_launches++ == 0)
        harness->active_since = start;
    pthread_mutex_unlock(&harness->lock);

    bool started = harness->launcher.launch(harness->launcher.context, launch, runs, err);

    pthread_mutex_lock(&harness->lock);
    double end = clock_seconds();
    harness->worker_seconds += (end - start) / (launch->count > 1 ? harness->options.workers : 1);
    if (--harness->active_launches == 0)
        harness->jvm_seconds += end - harness->active_since;
    pthread_mutex_unlock(&harness->lock);
    return started;
}

static Outcome judge(Harness *harness, const Round *round, const Launch *launch, Error *err)
{
    Outcome outcome = OUTCOME_OK;
    for (int i = 0; i < launch->count; i++)
        if (round->runs[i].end == RUN_INTERRUPTED)
            return OUTCOME_INTERRUPTED;
    for (int i = 0; i < launch->count && outcome != OUTCOME_ERROR; i++) {
        const Subject *subject = round->subjects[i];
        Outcome own =
            failure_judge(&round->runs[i], subject->jar, launch->commands[i], launch->timeout, err);
        if (own != OUTCOME_OK)
            outcome = subject == &harness->options.original ? OUTCOME_ERROR : own;
    }
    if (outcome == OUTCOME_ERROR)
        harness->original_failed = true;
    return outcome;
}

static Outcome attempt(Harness *harness, Round *round, Error *err)
{
    const Workload *workload = &harness->options.workload;
    bool duet = round->subjects[1] != NULL;
    Launch launch = {.count = duet ? 2 : 1,
                     .core = duet ? harness->cores.ids.items[round->worker] : LAUNCH_UNPINNED,
                     .watch_threads = round->watch_threads};
    launch.timeout = timeout_of(harness, round, launch.count);

    Arena arena = {0};
    const char *folders[LAUNCH_MAX_RUNS] = {0};
    bool ready = true;
    for (int i = 0; i < launch.count; i++) {
        if (ready && workload_needs_tmp(workload, round->subjects[i])) {
            folders[i] = arena_printf(&arena, "%s/run-%08u", harness->launcher.scratch,
                                      atomic_fetch_add(&harness->folders, 1));
            ready = file_make_folders(folders[i], err);
        }
        launch.commands[i] = workload_command(&arena, workload, round->subjects[i],
                                              duet ? harness->cores.usable : 0, folders[i]);
    }
    Outcome outcome = OUTCOME_ERROR;
    if (ready && launch_and_account(harness, &launch, round->runs, err))
        outcome = judge(harness, round, &launch, err);

    Error ignored; /* What stays is tried again with the whole scratch folder. */
    for (int i = 0; i < launch.count; i++)
        if (folders[i] != NULL)
            file_remove_tree(folders[i], &ignored);
    arena_destroy(&arena);
    return outcome;
}

Outcome round_run(Harness *harness, Round *round, Error *err)
{
    Outcome outcome;
    unsigned resumptions;
    do {
        round_free(round);
        resumptions = interrupt_resumptions();
        outcome = attempt(harness, round, err);
    } while (resumptions != interrupt_resumptions() && !interrupt_requested());

    /* A signal to every process at once also ends the JVM, through no fault of the subject. */
    if (outcome != OUTCOME_INTERRUPTED && !interrupt_requested())
        return stamp_check(&harness->original_stamp, err) ? outcome : OUTCOME_ERROR;
    error_set(err, "interrupted");
    return OUTCOME_INTERRUPTED;
}

Outcome harness_run_tool(Harness *harness, const char *name, ArgumentList arguments, Error *err)
{
    Arena arena = {0};
    const char **command = ARENA_ARRAY(&arena, const char *, arguments.count + 2);
    command[0] = harness->options.workload.jvm.path;
    memcpy(&command[1], arguments.items, arguments.count * sizeof *command);
    Launch launch = {.commands = {command},
                     .count = 1,
                     .core = LAUNCH_UNPINNED,
                     .timeout = HARNESS_FIRST_TIMEOUT};
    Run run = {0};
    bool ok = launch_and_account(harness, &launch, &run, err) && !interrupt_requested() &&
              failure_judge(&run, name, command, launch.timeout, err) == OUTCOME_OK;
    run_free(&run);
    arena_destroy(&arena);
    if (!interrupt_requested())
        return ok ? OUTCOME_OK : OUTCOME_ERROR;
    error_set(err, "interrupted");
    return OUTCOME_INTERRUPTED;
}

void round_free(Round *round)
{
    for (int i = 0; i < LAUNCH_MAX_RUNS; i++) {
        run_free(&round->runs[i]);
        round->runs[i] = (Run){0};
    }
}
