/* A study's fresh runs: each strategy's jar, built as `apply` would, in rounds by the wall. */
#include "cli/apply_job.h"
#include "cli/crossval_state.h"
#include "cli/inputs.h"
#include "cli/progress.h"
#include "learner/inline/weights.h"
#include "learner/study/rounds.h"
#include "runner/interrupt.h"
#include "support/file.h"
#include "support/random.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <sha2.h>

/* A jar with everything inlined can be far slower than any trial, and is to be timed all the same.
 */
static const double allowed_slowdown = 5;

typedef struct Bench {
    Crossval *study;
    size_t program;
    Invocation call;
    HarnessOptions options;
    Harness *harness;
    const char *zero_weights; /* With --paper. */
    const char *jars[STRATEGY_COUNT];
    Strategy twins[STRATEGY_COUNT]; /* The first strategy with the same jar; they share its runs. */
    StudyRounds rounds;
} Bench;

/* `apply` hands its callback the settings, and the rest comes along behind them. */
typedef struct Build {
    ApplySettings settings;
    Bench *bench;
    Strategy strategy;
} Build;

/* The trainings have checked the rest: the JVM, its flags and the libraries. */
static bool hash_inputs(Bench *bench, Error *err)
{
    static const char *const names[] = {CROSS_WEIGHTS, SAME_DECISIONS, BEST_DECISIONS,
                                        "profile.csv"};
    Buffer all = {0};
    bool ok = file_read(bench->call.operands.items[0], &all, err);
    for (size_t i = 0; ok && i < COUNT_OF(names) - bench->call.shared.paper; i++)
        ok = file_read(crossval_path(bench->study, bench->program, names[i]), &all, err);
    for (uint32_t i = 0; i < bench->call.program_args.count; i++)
        shell_append(&all, bench->call.program_args.items[i]);
    char digest[SHA256_DIGEST_STRING_LENGTH];
    bench->rounds.inputs =
        arena_printf(&bench->call.arena, "sha256-%.16s", SHA256Data(all.data, all.size, digest));
    buffer_free(&all);
    return ok;
}

/* The baselines get the profile too, and no limit on growth, as `apply --policy` has none. */
static ApplySettings settings_for(const Bench *bench, Strategy strategy)
{
    const Crossval *study = bench->study;
    const SharedOptions *shared = &bench->call.shared;
    ApplySettings settings = {.policy = POLICY_LEARNED, .max_growth = shared->max_growth};
    if (strategy == STRATEGY_PASSES_ONLY)
        settings = (ApplySettings){.policy = POLICY_PASSES_ONLY};
    else if (strategy == STRATEGY_HEURISTIC)
        settings = (ApplySettings){.policy = POLICY_HEURISTIC};
    else if (strategy == STRATEGY_FULLY_INLINED && shared->paper) /* `all` would guess guards. */
        settings = (ApplySettings){.weights = bench->zero_weights};
    else if (strategy == STRATEGY_FULLY_INLINED)
        settings = (ApplySettings){.policy = POLICY_ALL};
    else if (strategy == STRATEGY_LEARNED_CROSS || strategy == STRATEGY_CROSS_NO_PROFILE)
        settings.weights = crossval_path(study, bench->program, CROSS_WEIGHTS);
    else {
        settings.weights = crossval_path(study, bench->program, "weights.csv");
        settings.decisions =
            crossval_path(study, bench->program,
                          strategy == STRATEGY_LEARNED_SAME ? SAME_DECISIONS : BEST_DECISIONS);
    }
    if (!shared->paper && strategy != STRATEGY_CROSS_NO_PROFILE)
        settings.profile = crossval_path(study, bench->program, "profile.csv");
    return settings;
}

/* All jars lie side by side under the input's name, the original too. */
static bool place(Bench *bench, Strategy strategy, const void *bytes, size_t size, Error *err)
{
    Arena *arena = &bench->call.arena;
    const char *folder = arena_printf(arena, "%s/%d", harness_scratch(bench->harness), strategy);
    bench->jars[strategy] =
        arena_printf(arena, "%s/%s", folder, basename(bench->call.operands.items[0]));
    Strategy *twin = &bench->twins[strategy];
    while (*twin < strategy && !file_holds(bench->jars[*twin], bytes, size))
        ++*twin;
    return file_make_folders(folder, err) &&
           file_write_scratch(bench->jars[strategy], bytes, size, err);
}

static bool keep_jar(Invocation *call, const ApplyJob *job, Error *err)
{
    const Build *build = call->settings;
    Bench *bench = build->bench;
    const Jar *input = job->program->jars[0];
    const InlineResult *result = job->result;
    bench->rounds.code_growth[build->strategy] =
        fmax(1, (double)result->code_bytes_out) / fmax(1, (double)result->code_bytes_in);
    Buffer jar = {0};
    bool ok = (bench->jars[STRATEGY_ORIGINAL] != NULL ||
               place(bench, STRATEGY_ORIGINAL, input->bytes, input->size, err)) &&
              inliner_write(job->input.inliner, 0, &jar, err) &&
              place(bench, build->strategy, jar.data, jar.size, err);
    buffer_free(&jar);
    return ok;
}

static ExitStatus build_jars(Bench *bench)
{
    ExitStatus status = STATUS_DONE;
    bench->rounds.code_growth[STRATEGY_ORIGINAL] = 1;
    progress_mute_warnings(true); /* The training has given them. */
    for (Strategy s = 1; status == STATUS_DONE && s < STRATEGY_COUNT && !interrupt_requested();
         s++) {
        progress_update("Building %s", strategy_names[s]);
        Build build = {settings_for(bench, s), bench, s};
        Invocation call = crossval_invocation(bench->study, bench->program, &(Words){0}, &build);
        VEC_PUSH(&call.arena, call.given, "max-growth");
        VEC_PUSH(&call.arena, call.given, "target");
        status = apply_job_run(&call, keep_jar);
        arena_destroy(&call.arena);
    }
    progress_mute_warnings(false);
    return status;
}

static bool run_strategy(Bench *bench, Strategy strategy, double *seconds, Error *err)
{
    const StudyRounds *rounds = &bench->rounds;
    *seconds = NAN;
    if (rounds->list.count > 0 &&
        isnan(rounds->list.items[rounds->list.count - 1].seconds[strategy]))
        return true;
    Outcome outcome = harness_run(bench->harness, &(Subject){.jar = bench->jars[strategy]},
                                  allowed_slowdown, seconds, err);
    if (!outcome_blames_subject(outcome))
        return outcome == OUTCOME_OK;
    if (strategy == STRATEGY_ORIGINAL)
        return error_add_context(err, "an unchanged copy of the jar does not run as it does");
    progress_warn(
        "%s failed, and gets no figure: %s\n  Unless the program varies by itself, this is a "
        "bug in inline-learn; `inline-learn bisect` finds the cause",
        strategy_names[strategy], err->message);
    *seconds = NAN;
    return true;
}

static bool run_round(Bench *bench, gsl_rng *random, Error *err)
{
    Strategy order[STRATEGY_COUNT];
    for (Strategy s = 0; s < STRATEGY_COUNT; s++)
        order[s] = s;
    gsl_ran_shuffle(random, order, STRATEGY_COUNT, sizeof *order);
    StudyRound round = {0};
    for (size_t i = 0; i < STRATEGY_COUNT; i++) {
        Strategy s = order[i];
        if (bench->twins[s] == s && !run_strategy(bench, s, &round.seconds[s], err))
            return false;
    }
    for (Strategy s = 0; s < STRATEGY_COUNT; s++)
        round.seconds[s] = round.seconds[bench->twins[s]];
    VEC_PUSH(&bench->call.arena, bench->rounds.list, round);
    return rounds_save(crossval_path(bench->study, bench->program, "rounds.csv"), &bench->rounds,
                       err);
}

static bool run_rounds(Bench *bench, Error *err)
{
    uint32_t runs = (uint32_t)bench->study->settings->runs;
    gsl_rng *random = random_create(bench->call.shared.seed + bench->rounds.list.count);
    bool ok = harness_prepare(bench->harness, err) == OUTCOME_OK;
    while (ok && bench->rounds.list.count < runs) {
        progress_update("Timing every strategy by the wall: round %u of %u",
                        bench->rounds.list.count + 1, runs);
        ok = run_round(bench, random, err);
    }
    gsl_rng_free(random);
    return ok;
}

static ExitStatus measure(Bench *bench)
{
    Error err;
    const char *path = crossval_path(bench->study, bench->program, "rounds.csv");
    if (!hash_inputs(bench, &err) || !rounds_load(&bench->call.arena, path, &bench->rounds, &err))
        return crossval_fail(bench->study, bench->program, &err);
    if (bench->rounds.list.count >= (uint32_t)bench->study->settings->runs)
        return STATUS_DONE;
    bench->call.shared.timing = TIMING_WALL;
    bench->call.shared.launcher = NULL; /* A round compares runs, so they need one machine. */
    if (inputs_harness_options(&bench->call, bench->call.operands, &bench->options, &err))
        bench->harness = harness_open(&bench->options, &err);
    if (bench->harness == NULL)
        return crossval_fail(bench->study, bench->program, &err);
    bench->zero_weights =
        arena_printf(&bench->call.arena, "%s/zero.csv", harness_scratch(bench->harness));
    if (bench->call.shared.paper && !weights_save(bench->zero_weights, &bench->study->start, &err))
        return crossval_fail(bench->study, bench->program, &err);
    ExitStatus status = build_jars(bench);
    return status != STATUS_DONE || run_rounds(bench, &err)
               ? status
               : crossval_fail(bench->study, bench->program, &err);
}

ExitStatus crossval_measure(Crossval *study, size_t program)
{
    const SuiteProgram *row = &study->suite.items[program];
    progress_say("== Measuring %s, %zu of %u", row->name, program + 1, study->suite.count);
    Bench bench = {.study = study,
                   .program = program,
                   .call = crossval_invocation(study, program, &row->eval_args, NULL)};
    double code_growth[STRATEGY_COUNT] = {0};
    bench.rounds = (StudyRounds){
        .names = strategy_names, .columns = STRATEGY_COUNT, .code_growth = code_growth};
    ExitStatus status = measure(&bench);
    if (status == STATUS_DONE)
        rounds_summarize(&bench.rounds, &study->table.rows.items[program]);
    harness_close(bench.harness);
    arena_destroy(&bench.call.arena);
    return status;
}
