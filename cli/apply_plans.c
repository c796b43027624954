/* `apply`'s method plans, from a model or from a server. */
#include "cli/apply_job.h"
#include "cli/progress.h"
#include "learner/plan/jit.h"
#include "learner/plan/pipes.h"

static const double default_timeout = 10;
static const double notable_share = 0.1;

bool apply_plans_check_usage(const Invocation *call, Error *err)
{
    const ApplySettings *settings = call->settings;
    if (settings->plans != NULL && settings->plan_server != NULL)
        return error_set(err, "give --plans or --plan-server, not both");
    if (settings->runtime_dir != NULL && settings->plans == NULL && settings->plan_server == NULL)
        return error_set(err, "--runtime-dir is for the files of --plans or --plan-server");
    return settings->plan_timeout == 0 || settings->plan_server != NULL ||
           error_set(err, "--plan-timeout is for --plan-server");
}

static void warn_of_blindness(const ApplyJob *job)
{
    if (job->model.target != TARGET_TIERED)
        progress_warn("plans mostly steer C2, and gain little with --target %s",
                      target_names[job->model.target]);
    if (job->profile == NULL)
        progress_warn("without --profile no method is known to be hot, so the plans leave the JIT "
                      "alone; `inline-learn profile` makes one");
    else if (job->profile->times.count == 0)
        progress_warn("the profile has no samples, so hotness is guessed from its counts, and "
                      "methods of the JDK and of libraries get no plan");
}

bool apply_plans(Invocation *call, InlinerOptions options, ApplyJob *job, Error *err)
{
    const ApplySettings *settings = call->settings;
    job->has_plans = settings->plans != NULL || settings->plan_server != NULL;
    if (!job->has_plans)
        return true;
    warn_of_blindness(job);
    SiteTable *sites = job->input.sites;
    job->plans =
        subjects_find(&call->arena, sites, job->profile, job->priorities, call->shared.threads);
    double timeout = settings->plan_timeout > 0 ? settings->plan_timeout : default_timeout;
    if (settings->plan_server != NULL &&
        !pipes_ask(settings->plan_server, timeout, job->plans, err))
        return false;
    Modifier all = 0;
    double unknown_share = 0;
    for (uint32_t i = 0; i < job->plans.count; i++) {
        PlanSubject *subject = &job->plans.items[i];
        if (settings->plans != NULL)
            subject->modifier = planner_predict(&job->planner, subject->level, &subject->features);
        subject->modifier &= (subject->is_jitted ? modifier_jit_bits() : 0) |
                             (subject->is_ours && !job->keeps_input ? ~modifier_jit_bits() : 0);
        if (subject->method->code == NULL) {
            subject->modifier = 0;
            unknown_share += subject->share;
        }
        all |= subject->modifier;
    }
    if (unknown_share > notable_share)
        progress_warn(
            "much of the run is in classes that were not found, and they keep the null plan; "
            "--cp names libraries, but not classes that are made at run time");
    /* Only samples show that a method with no row is cold. */
    if (job->profile != NULL && job->profile->times.count > 0)
        job->usual_plan = jit_usual_bits(job->plans);
    options.disabled_by_method = subjects_impose(&call->arena, job->plans, sites, job->priorities);
    if (modifier_passes(all) != 0) { /* Choosing the sites may have run the passes. */
        inliner_free(job->input.inliner);
        job->input.inliner = inliner_create(sites, &options);
    }
    return true;
}
