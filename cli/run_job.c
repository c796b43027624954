/* `run-job`: the end of --launcher that runs on a node. */
#include "cli/command.h"
#include "runner/job.h"

static ExitStatus run_job(Invocation *call)
{
    Error err;
    return job_run(call->operands.items[0], &err) ? STATUS_DONE : command_fail(&err);
}

const Command run_job_command = {
    .name = JOB_COMMAND,
    .operands = "FILE",
    .summary = "Run one job on a node; --launcher starts it for you",
    .example = "srun inline-learn " JOB_COMMAND " FILE",
    .min_operands = 1,
    .max_operands = 1,
    .run = run_job,
};
