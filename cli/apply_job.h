/* The options of `apply`, and optimizing the input as they say, for every command that builds. */
#ifndef CLI_APPLY_JOB_H
#define CLI_APPLY_JOB_H
#include "cli/command.h"
#include "learner/inline/decisions.h"
#include "learner/inline/policy.h"
#include "learner/plan/planner.h"
#include "learner/plan/subjects.h"

typedef struct ApplySettings {
    const char *output, *from, *mapping;
    Policy policy;
    const char *decisions, *weights, *profile;
    const char *plans, *plan_server, *runtime_dir;
    double max_stale, max_growth, plan_timeout;
    ArgumentList excluded_sites, disabled_passes, relocations;
    const char **places; /* Of the inputs in an output folder; see apply_output_check(). */
    bool rewrite_all, check_ir, list_skipped;
} ApplySettings;

/* The first row is --output, so that a command which writes nothing can start at the second. */
extern const Option apply_options[];

typedef struct ApplyJob {
    Program *program;
    Profile *profile; /* May be NULL. */
    PolicyInput input;
    Model model;
    const char *model_version;
    Decisions decisions;
    Relocations relocations;
    bool keeps_input; /* Training found no gain, so the input is what to ship. */
    size_t stale_rows;
    double *priorities;
    Planner planner; /* With --plans. */
    bool has_plans;  /* From that, or from a server. */
    PlanSubjects plans;
    Modifier usual_plan; /* For the JIT, of the methods that have none. */
    const InlineResult *result;
    double start; /* By clock_monotonic_seconds(). */
} ApplyJob;

/* What a command does with a job that is built. */
typedef bool ApplyOutput(Invocation *call, const ApplyJob *job, Error *err);

/* Reads the files, chooses the sites, builds, and calls `output`. Prints any failure. */
ExitStatus apply_job_run(Invocation *call, ApplyOutput *output);
/* Weights bring their own target; a different --target is bad usage, which this prints. */
ExitStatus apply_adopt_target(Invocation *call, const char *weights, const Model *model);

/* apply_plans.c */
bool apply_plans_check_usage(const Invocation *call, Error *err);
/* Once the sites are chosen: gives each method its plan, and replaces the job's inliner, which has
 * these options, if the plans change what it does. */
bool apply_plans(Invocation *call, InlinerOptions options, ApplyJob *job, Error *err);
#endif
