/* A launcher that hands each launch to a command such as `srun`, as a job on a shared disk. */
#ifndef RUNNER_REMOTE_H
#define RUNNER_REMOTE_H
#include "runner/launcher.h"
#include "support/shell.h"

typedef struct RemoteOptions {
    Words command;      /* Runs the words that follow it on some node, and waits for them. */
    const char *folder; /* One that every node sees; the scratch folder is made in it. */
    double patience;    /* Seconds that a job may take beyond its runs; each attempt doubles it. */
} RemoteOptions;

/* A job that fails, hangs or leaves no answer is RUN_LOST. Borrows the options' words. */
bool remote_open(Launcher *launcher, const RemoteOptions *options, Error *err);
#endif
