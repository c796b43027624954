#include "runner/launcher.h"

#include "runner/clock.h"
#include "runner/interrupt.h"
#include "runner/process.h"
#include "runner/threads.h"
#include "support/arena.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const double SAMPLE_INTERVAL = 0.01;

typedef struct LocalLauncher {
    Guardian guardian;
    char scratch[PATH_MAX];
} LocalLauncher;

/* The processes of one launch. */
typedef struct Flight {
    Process processes[LAUNCH_MAX_RUNS];
    ThreadSamples samples[LAUNCH_MAX_RUNS];
    int count;
} Flight;

void run_free(Run *run)
{
    buffer_free(&run->output);
    buffer_free(&run->errors);
}

static void wait_for_news(const Flight *flight, double seconds)
{
    struct pollfd watched[1 + 3 * LAUNCH_MAX_RUNS] = {{interrupt_descriptor(), POLLIN, 0}};
    nfds_t count = 1;
    for (int i = 0; i < flight->count; i++) {
        const Process *process = &flight->processes[i];
        watched[count++] = (struct pollfd){process->output, POLLIN, 0};
        watched[count++] = (struct pollfd){process->errors, POLLIN, 0};
        watched[count++] = (struct pollfd){process->ended, POLLIN, 0};
        if (process->pid != 0 && process->ended < 0)
            seconds = fmin(seconds, 0.001);
    }
    poll(watched, count, (int)ceil(fmin(fmax(seconds, 0), 1) * 1000));
}

/* Returns whether any process still runs. */
static bool attend(Flight *flight, bool sample)
{
    bool running = false;
    for (int i = 0; i < flight->count; i++) {
        Process *process = &flight->processes[i];
        if (process->pid != 0 && process_has_ended(process))
            process_finish(process);
        if (process->pid == 0)
            continue;
        running = true;
        process_read(process);
        if (sample)
            threads_sample(process->pid, &flight->samples[i]);
    }
    return running;
}

static void abandon(Flight *flight, RunEnd why)
{
    for (int i = 0; i < flight->count; i++) {
        Process *process = &flight->processes[i];
        if (process->pid != 0) {
            process_finish(process);
            process->run->end = why;
        }
    }
}

static void ask_to_end(Flight *flight, double grace)
{
    for (int i = 0; i < flight->count; i++) {
        const Process *process = &flight->processes[i];
        if (process->pid == 0)
            continue;
        kill(-process->pid, SIGTERM);
        for (double end = clock_seconds() + grace;
             !process_has_ended(process) && clock_seconds() < end;)
            poll(NULL, 0, (int)(1000 * SAMPLE_INTERVAL));
    }
}

static void follow(Flight *flight, const Launch *launch)
{
    double now = clock_seconds();
    double deadline = now + launch->timeout;
    double next_sample = launch->watch_threads ? now + SAMPLE_INTERVAL : INFINITY;
    for (bool running = true; running && now < deadline && !interrupt_requested();) {
        wait_for_news(flight, fmin(deadline, next_sample) - now);
        now = clock_seconds();
        bool sample = now >= next_sample;
        if (sample)
            next_sample = now + SAMPLE_INTERVAL;
        running = attend(flight, sample);
    }
    if (launch->grace > 0)
        ask_to_end(flight, launch->grace);
    abandon(flight, interrupt_requested() ? RUN_INTERRUPTED : RUN_TIMED_OUT);
}

static void summarize_samples(const ThreadSamples *samples, Run *run)
{
    if (samples->total == 0)
        return;
    /* A wrapper script waits while the JVM works, and only the CPU time shows that. */
    double idle = fmax(1 - run->cpu / run->wall, 0);
    run->waiting = fmin((double)samples->waiting / samples->total, idle);
    run->parallel = (double)samples->parallel / samples->total;
}

static bool launch_together(const LocalLauncher *local, const Launch *launch, Run *runs, Error *err)
{
    Flight flight = {0};
    for (int i = 0; i < launch->count; i++)
        runs[i] = (Run){.end = RUN_INTERRUPTED};
    for (int i = 0; i < launch->count && !interrupt_requested(); i++) {
        if (!process_start(&flight.processes[i], &local->guardian, launch->commands[i],
                           launch->core, &runs[i], err)) {
            abandon(&flight, RUN_INTERRUPTED);
            return false;
        }
        flight.count++;
    }
    follow(&flight, launch);
    for (int i = 0; i < flight.count; i++)
        summarize_samples(&flight.samples[i], &runs[i]);
    return true;
}

static bool launch_locally(void *context, const Launch *launch, Run *runs, Error *err)
{
    if (!launch->in_turn)
        return launch_together(context, launch, runs, err);
    Launch single = *launch;
    single.count = 1;
    for (int i = 0; i < launch->count; i++) {
        single.commands[0] = launch->commands[i];
        if (!launch_together(context, &single, &runs[i], err))
            return false;
        if (runs[i].end != RUN_EXITED || runs[i].status != 0)
            break;
    }
    return true;
}

static bool make_scratch(const char *given, char scratch[PATH_MAX], Error *err)
{
    const char *parent = given != NULL ? given : getenv("TMPDIR");
    if (parent == NULL || parent[0] == '\0')
        parent = "/tmp";
    char pattern[PATH_MAX];
    snprintf(pattern, sizeof pattern, "%s/inline-learn-XXXXXX", parent);
    if (mkdtemp(pattern) == NULL)
        return error_set(err, "cannot make a temporary folder in %s: %s%s", parent, strerror(errno),
                         given != NULL ? "" : "; set TMPDIR to another");
    if (realpath(pattern, scratch) == NULL)
        memcpy(scratch, pattern, sizeof pattern);
    return true;
}

static void close_local(Launcher *launcher)
{
    LocalLauncher *local = launcher->context;
    guardian_stop(&local->guardian);
    free(local);
}

bool launcher_open(Launcher *launcher, const char *parent, Error *err)
{
    interrupt_install();
    signal(SIGCHLD, SIG_DFL); /* If our parent left it ignored, no child could be waited for. */
    LocalLauncher *local = memory_resize(NULL, sizeof *local);
    if (make_scratch(parent, local->scratch, err)) {
        if (guardian_start(&local->guardian, local->scratch, err)) {
            *launcher = (Launcher){launch_locally, close_local, local, local->scratch};
            return true;
        }
        rmdir(local->scratch);
    }
    free(local);
    return false;
}
