/* Launchers: what starts commands and times them. Tests pass one that makes its times up. */
#ifndef RUNNER_LAUNCHER_H
#define RUNNER_LAUNCHER_H
#include "support/buffer.h"
#include "support/error.h"

enum {
    LAUNCH_MAX_RUNS = 2,
    LAUNCH_UNPINNED = -1
};

/* Commands that run on one machine, and start in this order. */
typedef struct Launch {
    const char *const *commands[LAUNCH_MAX_RUNS]; /* Each is ended by NULL. */
    int count;
    int core;     /* The processor that they share, or LAUNCH_UNPINNED. */
    bool in_turn; /* Else together. After one that fails, the rest are left zeroed. */
    double timeout;
    double grace;       /* Seconds between SIGTERM and SIGKILL; with 0 there is no SIGTERM. */
    int attempt;        /* How often it has been lost. */
    bool watch_threads; /* Fill in Run.waiting and Run.parallel. */
} Launch;

typedef enum RunEnd {
    RUN_EXITED,
    RUN_SIGNALED,
    RUN_TIMED_OUT,
    RUN_INTERRUPTED,
    RUN_LOST /* On its way to or from another machine. The first run's `errors` say how. */
} RunEnd;

typedef struct Run {
    RunEnd end;
    int status;       /* The exit status, or the signal. */
    double wall, cpu; /* In seconds. */
    double cost;      /* Left to figure_take(). Lower is better. */
    /* The shares of the run in which no thread could run, and in which several of the program's
     * own could. */
    double waiting, parallel;
    Buffer output; /* Stdout. Past 64 MiB, a last line with a hash stands for the rest. */
    Buffer errors; /* The end of stderr. */
} Run;

typedef struct Launcher {
    /* Fills a zeroed Run per command and returns when all have ended. Fails only if one cannot be
     * started. Threads may call at the same time. */
    bool (*launch)(void *context, const Launch *launch, Run *runs, Error *err);
    void (*close)(struct Launcher *launcher);
    void *context;
    const char *scratch; /* A private folder that lasts as long as the launcher. */
} Launcher;

void run_free(Run *run);

/* A launcher of local processes, which read /dev/null. However this process ends, `kill -9`
 * included, they and their children are killed, and the scratch folder is removed. Open it while
 * no other thread runs. That folder is made in `parent`, or in TMPDIR if it is NULL. */
bool launcher_open(Launcher *launcher, const char *parent, Error *err);
#endif
