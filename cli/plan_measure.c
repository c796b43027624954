/* A plan study's fresh runs: each strategy, built as `apply` would, in rounds by the wall. */
#include "cli/apply_job.h"
#include "cli/inputs.h"
#include "cli/plan.h"
#include "cli/progress.h"
#include "learner/plan/jit.h"
#include "learner/study/rounds.h"
#include "runner/probe/observe.h"
#include "support/random.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <sha2.h>

/* The rival lets C2 compile only the methods with this share of the samples. */
static const double rival_share = 0.03;
static const double allowed_slowdown = 5;
static const double least_seconds = 1e-6;

/* The rounds of one goal. For start-up, a column of compile times follows each of wall times. */
typedef struct Bench {
    const Crossval *study;
    size_t program;
    Goal goal;
    Invocation call;
    const char *folder; /* For the strategies' files, until the rounds are over. */
    HarnessOptions options;
    Harness *harness;
    VEC(PlanStrategy) strategies;
    Subject subjects[PLANS_STRATEGY_COUNT];
    const char *names[ROUNDS_MOST_COLUMNS];
    SHA2_CTX inputs;
    StudyRounds rounds;
} Bench;

/* `apply` hands its callback the settings, and the rest comes along behind them. */
typedef struct Build {
    ApplySettings settings;
    Bench *bench;
    PlanStrategy strategy;
} Build;

const char *plan_model_path(const Crossval *study, size_t program, Goal goal, bool is_shuffled)
{
    return crossval_path(study, program,
                         arena_printf(&study->call->arena, "%s-%s",
                                      is_shuffled ? "shuffled" : "model", goal_names[goal]));
}

static size_t columns_each(const Bench *bench)
{
    return bench->goal == GOAL_STARTUP ? 2 : 1;
}

static void hash_input(Bench *bench, const void *bytes, size_t size)
{
    SHA256Update(&bench->inputs, (const uint8_t *)&size, sizeof size);
    SHA256Update(&bench->inputs, bytes, size);
}

/* It knows as much about hotness as the models do. */
static JitFiles compose_rival(Invocation *call, const ApplyJob *job)
{
    PlanSubjects subjects = subjects_find(&call->arena, job->input.sites, job->profile,
                                          job->priorities, call->shared.threads);
    for (uint32_t i = 0; i < subjects.count; i++)
        subjects.items[i].is_jitted = subjects.items[i].share >= rival_share;
    return jit_compose(subjects, modifier_switch(SWITCH_C2));
}

static bool keep_build(Invocation *call, const ApplyJob *job, Error *err)
{
    const Build *build = call->settings;
    Bench *bench = build->bench;
    Arena *arena = &bench->call.arena;
    const Jar *input = job->program->jars[0];
    const char *folder = arena_printf(arena, "%s/%d", bench->folder, build->strategy);
    Subject *subject = &bench->subjects[build->strategy];
    subject->jar = arena_printf(arena, "%s/%s", folder, basename(input->path));
    Buffer jar = {0};
    bool ok = build->strategy == PLANS_ORIGINAL ? jar_write(input, NULL, &jar, err)
                                                : inliner_write(job->input.inliner, 0, &jar, err);
    ok = ok && file_make_folders(folder, err) &&
         file_write_scratch(subject->jar, jar.data, jar.size, err);
    hash_input(bench, buffer_text(&jar), jar.size);
    buffer_free(&jar);
    if (!ok)
        return false;
    JitFiles files = build->strategy == PLANS_HOT_C2
                         ? compose_rival(call, job)
                         : jit_compose_plans(job->plans, job->usual_plan);
    hash_input(bench, files.directives.data, files.directives.size);
    hash_input(bench, files.commands.data, files.commands.size);
    if (files.is_c1_only) {
        progress_say("The plans of %s switch C2 off.", plan_strategy_names[build->strategy]);
        hash_input(bench, target_flag(TARGET_C1), strlen(target_flag(TARGET_C1)));
    }
    ok = jit_place(arena, &files, subject->jar, &subject->jvm_args, err);
    if (build->strategy == PLANS_C1_ONLY)
        VEC_PUSH(arena, subject->jvm_args, target_flag(TARGET_C1));
    return ok;
}

static ExitStatus build_strategy(Bench *bench, PlanStrategy strategy)
{
    const Crossval *study = bench->study;
    progress_update("Building %s", plan_strategy_names[strategy]);
    Build build = {
        {.profile = crossval_path(study, bench->program, "profile.csv")}, bench, strategy};
    if (strategy == PLANS_LEARNED || strategy == PLANS_SHUFFLED || strategy == PLANS_FOR_STARTUP)
        build.settings.plans = plan_model_path(
            study, bench->program, strategy == PLANS_FOR_STARTUP ? GOAL_STARTUP : bench->goal,
            strategy == PLANS_SHUFFLED);
    Invocation call = crossval_invocation(study, bench->program, &(Words){0}, &build);
    progress_mute_warnings(true); /* The collection has given them. */
    ExitStatus status = apply_job_run(&call, keep_build);
    progress_mute_warnings(false);
    arena_destroy(&call.arena);
    return status;
}

static ExitStatus build_all(Bench *bench)
{
    Arena *arena = &bench->call.arena;
    PlanMeasure measure = bench->goal == GOAL_STARTUP ? MEASURE_STARTUP : MEASURE_THROUGHPUT;
    SHA256Init(&bench->inputs);
    bench->rounds.names = bench->names;
    for (PlanStrategy s = 0; s < PLANS_STRATEGY_COUNT; s++) {
        if (!plan_table_has(measure, s))
            continue;
        VEC_PUSH(arena, bench->strategies, s);
        for (size_t i = 0; i < columns_each(bench); i++)
            bench->names[bench->rounds.columns++] =
                arena_printf(arena, "%s%s", plan_strategy_names[s], i > 0 ? "_compile" : "");
        ExitStatus status = build_strategy(bench, s);
        if (status != STATUS_DONE)
            return status;
    }
    const ArgumentList *args = &bench->options.workload.args;
    for (uint32_t i = 0; i < args->count; i++)
        hash_input(bench, args->items[i], strlen(args->items[i]));
    char digest[SHA256_DIGEST_STRING_LENGTH];
    bench->rounds.inputs = arena_printf(arena, "sha256-%.16s", SHA256End(&bench->inputs, digest));
    return STATUS_DONE;
}

static bool run_strategy(Bench *bench, PlanStrategy strategy, double *seconds, Error *err)
{
    const Subject *subject = &bench->subjects[strategy];
    Arena arena = {0};
    Observation seen = {0};
    Outcome outcome =
        bench->goal == GOAL_STARTUP
            ? observe_timed(&arena, bench->harness, *subject, (ArgumentList){0}, &seen, err)
            : harness_run(bench->harness, subject, allowed_slowdown, &seen.seconds, err);
    seconds[0] = seen.seconds;
    if (bench->goal == GOAL_STARTUP)
        seconds[1] = fmax(1e-9 * (double)seen.dump.compile_time, least_seconds);
    arena_destroy(&arena);
    return outcome == OUTCOME_OK ||
           error_add_context(err, "the strategy %s", plan_strategy_names[strategy]);
}

static bool run_rounds(Bench *bench, const char *path, Error *err)
{
    uint32_t runs = (uint32_t)bench->study->settings->runs;
    gsl_rng *random = random_create(bench->call.shared.seed + bench->rounds.list.count);
    size_t order[PLANS_STRATEGY_COUNT];
    for (size_t i = 0; i < COUNT_OF(order); i++)
        order[i] = i;
    bool ok = true;
    while (ok && bench->rounds.list.count < runs) {
        progress_update("Timing %s by the wall: round %u of %u", goal_names[bench->goal],
                        bench->rounds.list.count + 1, runs);
        gsl_ran_shuffle(random, order, bench->strategies.count, sizeof *order);
        StudyRound round = {0};
        for (size_t i = 0; ok && i < bench->strategies.count; i++)
            ok = run_strategy(bench, bench->strategies.items[order[i]],
                              &round.seconds[order[i] * columns_each(bench)], err);
        if (ok)
            VEC_PUSH(&bench->call.arena, bench->rounds.list, round);
        ok = ok && rounds_save(path, &bench->rounds, err);
    }
    gsl_rng_free(random);
    return ok;
}

/* A program need not be able to run twice in one JVM. It then has no rounds. */
static bool time_strategies(Bench *bench, Error *err)
{
    const char *path =
        crossval_path(bench->study, bench->program,
                      arena_printf(&bench->call.arena, "rounds-%s.csv", goal_names[bench->goal]));
    if (!rounds_load(&bench->call.arena, path, &bench->rounds, err))
        return false;
    if (bench->rounds.list.count >= (uint32_t)bench->study->settings->runs)
        return true;
    bench->harness = harness_open(&bench->options, err);
    if (bench->harness == NULL)
        return false;
    Outcome outcome = harness_prepare(bench->harness, err);
    if (outcome == OUTCOME_OK)
        return run_rounds(bench, path, err);
    if (bench->goal == GOAL_STARTUP || outcome == OUTCOME_INTERRUPTED ||
        !harness_original_failed(bench->harness))
        return false;
    progress_warn("%s gets no figures for throughput: %s",
                  bench->study->suite.items[bench->program].name, err->message);
    bench->rounds.list.count = 0;
    return true;
}

static bool prepare_workload(Bench *bench, Error *err)
{
    Invocation *call = &bench->call;
    const char *jar = call->operands.items[0];
    const PlanSettings *settings = bench->study->call->settings;
    call->shared.timing = TIMING_WALL;
    if (bench->goal == GOAL_STARTUP)
        return inputs_harness_options(call, call->operands, &bench->options, err);
    const char *main_class;
    if (!inputs_main_class(call, jar, &main_class, err))
        return false;
    call->shared.main_class = main_class;
    return inputs_harness_options(call, call->operands, &bench->options, err) &&
           file_make_folders(bench->folder, err) &&
           observe_repeat(&call->arena, bench->folder, main_class, settings->iterations,
                          &bench->options.workload, err);
}

static void summarize(const Bench *bench, PlanRow *row)
{
    for (size_t i = 0; bench->rounds.list.count > 0 && i < bench->strategies.count; i++) {
        PlanStrategy strategy = bench->strategies.items[i];
        size_t column = i * columns_each(bench);
        StudyCell wall = rounds_compare(&bench->rounds, 0, column);
        row->cells[bench->goal == GOAL_STARTUP ? MEASURE_STARTUP : MEASURE_THROUGHPUT][strategy] =
            (PlanCell){wall.estimate, wall.seconds, bench->rounds.list.count};
        if (bench->goal != GOAL_STARTUP ||
            rounds_compare(&bench->rounds, 1, 1).seconds < 2 * least_seconds)
            continue; /* Or the kernel does not tell threads' times. */
        row->cells[MEASURE_COMPILE_TIME][strategy] = (PlanCell){
            rounds_compare(&bench->rounds, column + 1, 1).estimate,
            rounds_compare(&bench->rounds, 1, column + 1).seconds, bench->rounds.list.count};
    }
}

ExitStatus plan_measure(const Crossval *study, size_t program, PlanTable *table)
{
    const SuiteProgram *listed = &study->suite.items[program];
    progress_say("== Measuring %s, %zu of %u", listed->name, program + 1, study->suite.count);
    PlanRow row = plan_table_blank_row(listed->name);
    ExitStatus status = STATUS_DONE;
    for (Goal goal = 0; status == STATUS_DONE && goal_names[goal] != NULL; goal++) {
        Bench bench = {.study = study,
                       .program = program,
                       .goal = goal,
                       .call = crossval_invocation(study, program, &listed->eval_args, NULL),
                       .folder = crossval_path(study, program, "built")};
        Error err;
        status = prepare_workload(&bench, &err) ? build_all(&bench)
                                                : crossval_fail(study, program, &err);
        if (status == STATUS_DONE && !time_strategies(&bench, &err))
            status = crossval_fail(study, program, &err);
        if (status == STATUS_DONE)
            summarize(&bench, &row);
        harness_close(bench.harness);
        file_remove_tree(bench.folder, &err);
        arena_destroy(&bench.call.arena);
    }
    VEC_PUSH(&study->call->arena, *table, row);
    return status;
}
