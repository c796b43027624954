/* Jobs: a launch as a file, which another machine runs and answers with a file beside it. Both
 * ends are the same binary, so the format has no version. */
#ifndef RUNNER_JOB_H
#define RUNNER_JOB_H
#include "runner/launcher.h"

/* The command of inline-learn that calls job_run(). */
#define JOB_COMMAND "run-job"

/* `launch->core` counts among the cores of the machine that will run it. */
bool job_write(const char *path, const Launch *launch, Error *err);
/* Runs the job and answers it, unless another process has taken it. */
bool job_run(const char *path, Error *err);
/* Fills `count` zeroed runs, which the caller frees even after a failure. */
bool job_read_answer(const char *path, Run *runs, int count, Error *err);
#endif
