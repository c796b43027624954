/* A round: one launch, with its folders, its time-out and its verdict. */
#include "runner/clock.h"
#include "runner/failure.h"
#include "runner/harness_private.h"
#include "runner/interrupt.h"
#include "support/file.h"

#include <poll.h>

enum {
    MOST_ATTEMPTS = 6,
    FIRST_PAUSE_MS = 100 /* Before a lost job is tried again; it doubles each time. */
};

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
    int abreast = launch->in_turn ? harness->facts.workers : harness->options.workers;
    harness->worker_seconds += (end - start) / (launch->count > 1 ? abreast : 1);
    if (--harness->active_launches == 0)
        harness->jvm_seconds += end - harness->active_since;
    pthread_mutex_unlock(&harness->lock);
    return started;
}

static Outcome blame(Harness *harness, const Subject *subject, Outcome outcome)
{
    if (outcome == OUTCOME_OK || subject != &harness->options.original)
        return outcome;
    harness->original_failed = true;
    return OUTCOME_ERROR;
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
            outcome = blame(harness, subject, own);
    }
    return outcome;
}

static Outcome take_figure(Harness *harness, const Subject *subject, const char *tmp, Run *run,
                           Error *err)
{
    if (figure_take(harness->options.workload.figure, tmp, run, err))
        return OUTCOME_OK;
    error_add_context(err, "%s", subject->jar);
    return blame(harness, subject, OUTCOME_WRONG_OUTPUT);
}

static Launch plan_launch(const Harness *harness, const Round *round)
{
    Launch launch = {.count = round->subjects[1] != NULL ? 2 : 1,
                     .core = LAUNCH_UNPINNED,
                     .in_turn = round->in_turn,
                     .watch_threads = round->watch_threads};
    bool duet = launch.count > 1 && !round->in_turn;
    if (duet)
        launch.core =
            harness_is_remote(harness) ? round->worker : harness->cores.ids.items[round->worker];
    launch.timeout = timeout_of(harness, round, duet ? 2 : 1);
    return launch;
}

static Outcome attempt(Harness *harness, Round *round, int losses, Error *err)
{
    const Workload *workload = &harness->options.workload;
    Launch launch = plan_launch(harness, round);
    launch.attempt = losses;
    int duet_processors = launch.core == LAUNCH_UNPINNED ? 0 : harness->cores.usable;

    Arena arena = {0};
    const char *folders[LAUNCH_MAX_RUNS] = {0};
    bool ready = true;
    for (int i = 0; i < launch.count; i++) {
        Subject subject = *round->subjects[i];
        ready = ready && (subject.prepare == NULL ||
                          subject.prepare(subject.context, &subject.jvm_args, err));
        if (ready && workload_needs_tmp(workload, &subject)) {
            folders[i] = arena_printf(&arena, "%s/run-%08u", harness->launcher.scratch,
                                      atomic_fetch_add(&harness->folders, 1));
            ready = file_make_folders(folders[i], err);
        }
        launch.commands[i] =
            workload_command(&arena, workload, &subject, duet_processors, folders[i]);
    }
    Outcome outcome = OUTCOME_ERROR;
    if (ready && launch_and_account(harness, &launch, round->runs, err) &&
        round->runs[0].end != RUN_LOST)
        outcome = judge(harness, round, &launch, err);
    for (int i = 0; i < launch.count && outcome == OUTCOME_OK; i++)
        outcome = take_figure(harness, round->subjects[i], folders[i], &round->runs[i], err);

    Error ignored; /* What stays is tried again with the whole scratch folder. */
    for (int i = 0; i < launch.count; i++)
        if (folders[i] != NULL)
            file_remove_tree(folders[i], &ignored);
    arena_destroy(&arena);
    return outcome;
}

/* Whether the run was lost, and may be tried again. Sets `err` for one that may not. */
static bool is_retried(Harness *harness, const Run *run, int *losses, Error *err)
{
    if (run->end != RUN_LOST || interrupt_requested())
        return false;
    if (++*losses == MOST_ATTEMPTS)
        return error_set(err, "a job was lost %d times in a row: %s", *losses,
                         buffer_text(&run->errors));
    if (*losses == 1)
        harness_notice(harness, "a job was lost, and is tried again: %s",
                       buffer_text(&run->errors));
    poll(&(struct pollfd){interrupt_descriptor(), POLLIN, 0}, 1, FIRST_PAUSE_MS << *losses);
    return true;
}

Outcome round_run(Harness *harness, Round *round, Error *err)
{
    Outcome outcome;
    unsigned resumptions;
    int losses = 0;
    do {
        round_free(round);
        resumptions = interrupt_resumptions();
        outcome = attempt(harness, round, losses, err);
    } while ((resumptions != interrupt_resumptions() && !interrupt_requested()) ||
             is_retried(harness, &round->runs[0], &losses, err));

    /* A signal to every process at once also ends the JVM, through no fault of the subject. */
    if (outcome != OUTCOME_INTERRUPTED && !interrupt_requested())
        return stamps_check(harness->original_stamps, err) ? outcome : OUTCOME_ERROR;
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
    bool ok;
    do {
        run_free(&run);
        ok = launch_and_account(harness, &launch, &run, err);
    } while (ok && is_retried(harness, &run, &launch.attempt, err));
    ok = ok && run.end != RUN_LOST && !interrupt_requested() &&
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
