#include "cli/apply_job.h"

#include "cli/inputs.h"
#include "cli/progress.h"
#include "learner/inline/heat.h"
#include "learner/inline/weights.h"
#include "runner/clock.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define FIELD(name) offsetof(ApplySettings, name)
const Option apply_options[] = {
    {"output", 'o', OPTION_TEXT, FIELD(output), "OUT", .help = "Where to write the result."},
    {"from", 0, OPTION_TEXT, FIELD(from), "DIR",
     .help = "Ship what training measured in DIR: its target, mode, winner and profile."},
    {"policy", 0, OPTION_CHOICE, FIELD(policy), .choices = policy_names,
     .help = "How to choose sites: by the weights (the default), by fixed size limits, every legal "
             "one, or none."},
    {"decisions", 0, OPTION_TEXT, FIELD(decisions), "FILE",
     .help = "Decisions for single sites, which win over the policy."},
    {"weights", 0, OPTION_TEXT, FIELD(weights), "FILE",
     .help = "Weights from training, with their target. Default: built-in ones."},
    {"profile", 0, OPTION_TEXT, FIELD(profile), "FILE",
     .help = "How often each site runs. Default: a guess from the loops around it."},
    {"plans", 0, OPTION_TEXT, FIELD(plans), "MODEL",
     .help = "Give each method the plan that this model predicts: a folder of `plan train`, or "
             "`builtin`. Run the result as java @OUT.jvmargs -jar OUT."},
    {"plan-server", 0, OPTION_TEXT, FIELD(plan_server), "DIR",
     .help = "Ask for the plans over the named pipes in DIR; see `plan serve`."},
    {"plan-timeout", 0, OPTION_DURATION, FIELD(plan_timeout), "T",
     .help = "How long to wait for each of the server's answers. Default: 10s."},
    {"runtime-dir", 0, OPTION_TEXT, FIELD(runtime_dir), "DIR",
     .help =
         "Where the JIT's files will be when the program runs. Default: where they are written."},
    {"mapping", 0, OPTION_TEXT, FIELD(mapping), "FILE",
     .help = "Give inlined code line numbers of its own, and write the file from which ProGuard's "
             "retrace restores its frames. Only apply writes the file."},
    {"max-stale", 0, OPTION_NUMBER, FIELD(max_stale), "PCT", .max = 100,
     .help = "Exit with 3 if more than PCT percent of the decisions, or of the profile, match "
             "nothing in the jar."},
    {"relocate", 0, OPTION_LIST, FIELD(relocations), "FROM=TO",
     .help = "Follow a package that shading has moved since the decisions and the profile were "
             "made. May be repeated."},
    {"max-growth", 0, OPTION_NUMBER, FIELD(max_growth), "PCT", .max = 100000,
     .help = "Let the bytecode grow by at most PCT percent, or 1000 bytes if that is more; 0 is no "
             "limit. Default: 5 for the learned policy, and else none."},
    {"exclude-site", 0, OPTION_LIST, FIELD(excluded_sites), "ID",
     .help = "Never inline this site; may be repeated."},
    {"disable-pass", 0, OPTION_LIST, FIELD(disabled_passes), "NAME",
     .help = "Leave out a pass; may be repeated."},
    {"rewrite-all", 0, OPTION_FLAG, FIELD(rewrite_all),
     .help = "Send every method through the IR, even where nothing is gained."},
    {"check-ir", 0, OPTION_FLAG, FIELD(check_ir), .help = "Check the IR after every step."},
    {"list-skipped", 0, OPTION_FLAG, FIELD(list_skipped),
     .help = "List on stderr the methods that could not be optimized, with the reasons."},
    {0},
};

ExitStatus apply_adopt_target(Invocation *call, const char *weights, const Model *model)
{
    if (command_given(call, "target") && call->shared.target != model->target)
        return command_usage_error(call, "%s is for --target %s, not %s; drop --target", weights,
                                   target_names[model->target], target_names[call->shared.target]);
    call->shared.target = model->target;
    return STATUS_DONE;
}

static bool check_usage(Invocation *call, InlinerOptions *options, Error *err)
{
    const ApplySettings *settings = call->settings;
    static const char *const replaced[] = {"policy", "decisions", "weights", "profile"};
    for (size_t i = 0; settings->from != NULL && i < COUNT_OF(replaced); i++) {
        if (command_given(call, replaced[i]))
            return error_set(err, "--from brings its own %s; drop --from or --%s", replaced[i],
                             replaced[i]);
    }
    if (command_given(call, "max-stale") && settings->from == NULL && settings->decisions == NULL &&
        settings->profile == NULL)
        return error_set(
            err, "--max-stale has nothing to check without --from, --decisions or --profile");
    *options = (InlinerOptions){.rewrite_all = settings->rewrite_all,
                                .check = settings->check_ir,
                                .mapping = settings->mapping != NULL,
                                .threads = call->shared.threads};
    for (uint32_t i = 0; i < settings->disabled_passes.count; i++) {
        const char *name = settings->disabled_passes.items[i];
        options->disabled_passes |= passes_find(name);
        if (passes_find(name) != 0)
            continue;
        const char *names = passes_name(0);
        for (size_t row = 1; row < passes_count(); row++)
            names = arena_printf(&call->arena, "%s, %s", names, passes_name(row));
        return error_set(err, "there is no pass '%s'; the passes are %s", name, names);
    }
    return apply_plans_check_usage(call, err);
}

static bool find_training_files(Invocation *call, Error *err)
{
    ApplySettings *settings = call->settings;
    settings->decisions = arena_printf(&call->arena, "%s/decisions.csv", settings->from);
    settings->weights = arena_printf(&call->arena, "%s/weights.csv", settings->from);
    settings->profile = arena_printf(&call->arena, "%s/profile.csv", settings->from);
    return access(settings->decisions, F_OK) == 0 ||
           error_set(err,
                     "%s holds no decisions.csv; --from takes the folder of a finished "
                     "`inline-learn train`",
                     settings->from);
}

static bool may_cover_moved(Relocations relocations, const char *glob)
{
    size_t fixed = strcspn(glob, "*?");
    for (uint32_t i = 0; glob[fixed] != '\0' && i < relocations.count; i++) {
        const char *from = relocations.items[i].from;
        size_t same = 0;
        while (same < fixed && from[same] == (glob[same] == '.' ? '/' : glob[same]))
            same++;
        if (same == fixed && fixed > 0)
            return true;
    }
    return false;
}

/* The user has typed none of these paths, so an error must say where they come from. */
static bool adopt_class_path(Invocation *call, const char *class_path, Error *err)
{
    Words paths = words_split(&call->arena, class_path, ":");
    for (uint32_t i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];
        int length = (int)strlen(path) - (strcmp(basename(path), "*") == 0);
        if (access(arena_printf(&call->arena, "%.*s", length, path), F_OK) != 0)
            return error_set(err,
                             "the training's --cp has %s, which is not here; give your own --cp, "
                             "or `--cp :` for none",
                             path);
    }
    call->shared.class_path = class_path;
    return true;
}

static bool adopt_setup(Invocation *call, ApplyJob *job, Error *err)
{
    ApplySettings *settings = call->settings;
    const DecisionSetup *setup = &job->decisions.setup;
    SharedOptions *shared = &call->shared;
    if (!job->decisions.has_setup)
        return error_set(err,
                         "%s has lost its `# verdict:` line; train again, or give the file to "
                         "--decisions",
                         settings->decisions);
    if (!command_given(call, "max-growth"))
        settings->max_growth = setup->max_growth;
    shared->whole_program |= setup->whole_program;
    if (shared->class_path == NULL && !adopt_class_path(call, setup->class_path, err))
        return false;
    for (uint32_t i = 0; i < setup->excludes.count; i++) {
        const char *glob = setup->excludes.items[i];
        const char *moved = relocation_move_glob(&call->arena, job->relocations, glob);
        VEC_PUSH(&call->arena, shared->excludes, moved);
        if (strcmp(moved, glob) == 0 && may_cover_moved(job->relocations, glob))
            progress_warn("training excluded %s, which may cover classes that have moved; exclude "
                          "those by their new names",
                          glob);
    }
    job->keeps_input = setup->verdict == VERDICT_NO_GAIN;
    return true;
}

static void warn_of_other_setup(const Invocation *call, const ApplyJob *job)
{
    const char *path = ((const ApplySettings *)call->settings)->decisions;
    const DecisionSetup *setup = &job->decisions.setup;
    if (setup->whole_program && !call->shared.whole_program)
        progress_warn("%s was trained with --whole-program; without it, fewer sites are inlined",
                      path);
    if (setup->target != job->model.target)
        progress_warn("%s was trained with --target %s, but the target here is %s", path,
                      target_names[setup->target], target_names[job->model.target]);
    if (setup->verdict == VERDICT_NO_GAIN)
        progress_warn("training measured no gain from the decisions in %s", path);
}

static bool read_model(Invocation *call, ApplyJob *job, Error *err)
{
    const char *path = ((const ApplySettings *)call->settings)->weights;
    if (path == NULL ? !weights_builtin(call->shared.target, &job->model, err)
                     : !weights_load(path, &job->model, err))
        return false;
    job->model_version = arena_printf(&call->arena, "%s-%s", path == NULL ? "builtin" : "weights",
                                      weights_digest(&call->arena, &job->model));
    return true;
}

static bool read_files(Invocation *call, ApplyJob *job, Error *err)
{
    ApplySettings *settings = call->settings;
    if ((settings->from != NULL && !find_training_files(call, err)) || !read_model(call, job, err))
        return false;
    if (settings->plans != NULL && !planner_load(&call->arena, settings->plans, &job->planner, err))
        return false;
    /* The paper's learner knows of no profile, and of no limit on growth. */
    bool is_paper = job->model.scale == SCALE_PAPER;
    if (is_paper && settings->from != NULL)
        settings->profile = NULL;
    if (!command_given(call, "max-growth") && settings->policy == POLICY_LEARNED && !is_paper)
        settings->max_growth = POLICY_DEFAULT_GROWTH;
    if (settings->decisions == NULL)
        return true;
    if (!decisions_load(&call->arena, settings->decisions, &job->decisions, err))
        return false;
    if (settings->from != NULL)
        return adopt_setup(call, job, err);
    if (job->decisions.has_setup)
        warn_of_other_setup(call, job);
    return true;
}

static bool load_program(Invocation *call, ApplyJob *job, Error *err)
{
    Jvm jvm;
    if (!jvm_find(&call->arena, call->shared.java, &jvm, err))
        return false;
    job->program = inputs_load_program(call, &jvm, err);
    if (job->program == NULL)
        return false;
    job->input.sites = inputs_create_sites(call, job->program);
    job->input.sites->relocations = job->relocations;
    return true;
}

/* Returns false if --max-stale is not met. */
static bool count_stale(const Invocation *call, ApplyJob *job, const char *path, size_t stale,
                        size_t rows, Error *err)
{
    const ApplySettings *settings = call->settings;
    job->stale_rows += stale;
    if (path != NULL && rows == 0)
        progress_warn("%s has a header but no rows for this program", path);
    if (stale == 0)
        return true;
    double percent = 100 * (double)stale / (double)rows;
    error_set(err, "%zu of the %zu rows of %s (%.1f%%) match nothing in the input", stale, rows,
              path, percent);
    if (command_given(call, "max-stale") && percent > settings->max_stale)
        return error_add_context(err, "--max-stale %g is not met, so train or profile again",
                                 settings->max_stale);
    progress_warn("%s", err->message);
    return true;
}

/* Receivers are guessed only for those who ask for sites whatever their worth. */
static ExitStatus observe(Invocation *call, ApplyJob *job, Error *err)
{
    const ApplySettings *settings = call->settings;
    if (settings->profile != NULL) {
        job->profile = profile_read(job->input.sites, settings->profile, err);
        if (job->profile == NULL)
            return STATUS_FAILED;
        if (!count_stale(call, job, settings->profile, job->profile->stale_rows, job->profile->rows,
                         err))
            return STATUS_NOT_MET;
    }
    bool guesses = settings->policy == POLICY_ALL || settings->policy == POLICY_PASSES_ONLY;
    job->input.heat =
        heat_observe(&call->arena, job->input.sites, job->profile, job->model.target, guesses);
    return STATUS_DONE;
}

static ExitStatus choose_sites(Invocation *call, ApplyJob *job, Error *err)
{
    const ApplySettings *settings = call->settings;
    SiteTable *sites = job->input.sites;
    job->priorities = policy_choose(&call->arena, settings->policy, &job->input, &job->model);
    size_t rows;
    size_t stale = decisions_impose(&job->decisions, sites, job->priorities, &rows);
    if (!count_stale(call, job, settings->decisions, stale, rows, err))
        return STATUS_NOT_MET;
    for (uint32_t i = 0; i < settings->excluded_sites.count; i++) {
        long site = sites_find(sites, settings->excluded_sites.items[i]);
        if (site < 0) {
            error_set(err, "--exclude-site: there is no site '%s'; `inline-learn sites` lists them",
                      settings->excluded_sites.items[i]);
            return STATUS_FAILED;
        }
        job->priorities[site] = -1;
    }
    for (size_t i = 0; job->keeps_input && i < sites->count; i++)
        job->priorities[i] = 0;
    return STATUS_DONE;
}

static ExitStatus build(Invocation *call, InlinerOptions *options, ApplyJob *job, Error *err)
{
    const ApplySettings *settings = call->settings;
    ExitStatus status = load_program(call, job, err) ? observe(call, job, err) : STATUS_FAILED;
    if (status != STATUS_DONE)
        return status;
    options->max_growth = settings->max_growth / 100;
    job->input.inliner = inliner_create(job->input.sites, options);
    status = choose_sites(call, job, err);
    if (status != STATUS_DONE)
        return status;
    if (!apply_plans(call, *options, job, err))
        return STATUS_FAILED;
    job->result = inliner_build(job->input.inliner, job->priorities, err);
    if (job->result == NULL)
        return STATUS_FAILED;
    for (uint32_t i = 0; settings->list_skipped && i < job->result->skipped.count; i++) {
        const KeptMethod *kept = &job->result->skipped.items[i];
        Error line; /* Which escapes any control characters in the names. */
        error_set(&line, "%s: %s", sites_method_id(&call->arena, kept->method), kept->reason);
        fprintf(stderr, "skipped %s\n", line.message);
    }
    return STATUS_DONE;
}

ExitStatus apply_job_run(Invocation *call, ApplyOutput *output)
{
    const ApplySettings *settings = call->settings;
    Error err;
    InlinerOptions options;
    ApplyJob job = {.start = clock_monotonic_seconds()};
    if (!check_usage(call, &options, &err))
        return command_usage_error(call, "%s", err.message);
    for (uint32_t i = 0; i < settings->relocations.count; i++)
        if (!relocation_parse(&call->arena, settings->relocations.items[i], &job.relocations, &err))
            return command_usage_error(call, "%s", err.message);
    if (!read_files(call, &job, &err))
        return command_fail(&err);
    if (apply_adopt_target(call, settings->weights, &job.model) != STATUS_DONE)
        return STATUS_USAGE;
    ExitStatus status = build(call, &options, &job, &err);
    if (status == STATUS_DONE && !output(call, &job, &err))
        status = STATUS_FAILED;
    if (status != STATUS_DONE)
        command_fail(&err);
    if (job.program != NULL) {
        profile_free(job.profile);
        inliner_free(job.input.inliner);
        sites_free(job.input.sites);
        program_free(job.program);
    }
    return status;
}
