/* The end of a training: the race of the finalists, and the winner's time by the wall. */
#include "cli/progress.h"
#include "cli/train_state.h"
#include "learner/jar_set.h"

#include <math.h>
#include <string.h>

/* The end takes time in proportion to the search, so that a short training stays short. */
enum {
    TRIALS_PER_ROUND = 100,
    MAX_ROUNDS = 4,
    TRIALS_PER_WALL_PAIR = 3,
    TRIALS_FOR_RUNNER_UP = 200,
    FIXED_FINALISTS = 3
};

static int count_rounds(uint32_t trials)
{
    uint32_t rounds = 1 + trials / TRIALS_PER_ROUND;
    return rounds < MAX_ROUNDS ? (int)rounds : MAX_ROUNDS;
}

static size_t count_best_trials(uint32_t trials)
{
    return trials < TRIALS_FOR_RUNNER_UP ? 1 : 2;
}

/* Fixed before the first of them runs, so that the interval means what it says. */
static int count_wall_pairs(const Training *training, uint32_t trials, double expected_speedup)
{
    if (training->settings->confirm_runs > 0)
        return training->settings->confirm_runs;
    double noise = harness_facts(training->harness)->wall_noise;
    int needed = statistics_pairs_needed(noise, expected_speedup);
    int affordable = (int)(trials / TRIALS_PER_WALL_PAIR);
    return (int)fmax(STATISTICS_MIN_PAIRS, fmin(needed, affordable));
}

static double confirmation_seconds(const HarnessFacts *facts, int pairs)
{
    return 2 * pairs * facts->wall_seconds / (facts->timing == TIMING_WALL ? facts->workers : 1);
}

double train_finish_seconds(const Training *training, uint32_t trials)
{
    const HarnessFacts *facts = harness_facts(training->harness);
    /* About half of the finalists drop out after the first round. */
    double rounds = (1 + count_rounds(trials)) / 2.0;
    double laps = RACE_LAPS * (double)(FIXED_FINALISTS + count_best_trials(trials)) * rounds;
    int pairs = count_wall_pairs(training, trials, fmax(1, training->best_speedup));
    return laps * facts->measure_seconds / facts->workers + confirmation_seconds(facts, pairs);
}

static void enter(Training *training, const char *name, const double *priorities)
{
    size_t size = training->input.sites->count * sizeof *priorities;
    for (size_t i = 0; i < training->race.count; i++) {
        if (memcmp(training->finalists[i].priorities, priorities, size) == 0)
            return;
    }
    training->finalists[training->race.count++] =
        (Finalist){.name = name, .priorities = priorities};
}

static bool has_failed(const ReplayBuffer *buffer, const uint64_t *chosen)
{
    size_t size = bitset_words(buffer->sites.count) * sizeof *chosen;
    for (uint32_t i = 0; i < buffer->trials.count; i++) {
        const Trial *trial = buffer->trials.items[i];
        if (trial->failure != NULL && memcmp(trial->chosen, chosen, size) == 0)
            return true;
    }
    return false;
}

/* Decisions that failed once stay out, even though they might pass the next run. */
static void enter_choice(Training *training, const char *name, const uint64_t *chosen)
{
    if (!has_failed(&training->buffer, chosen))
        enter(training, name,
              experiment_priorities(training->arena, &training->experiment, chosen));
}

static void choose_finalists(Training *training)
{
    Arena *arena = training->arena;
    const ReplayBuffer *buffer = &training->buffer;
    bool is_paper = training->call->shared.paper; /* Its result is the model, whatever else wins. */
    if (!is_paper)
        enter_choice(training, policy_names[POLICY_PASSES_ONLY],
                     bitset_create(arena, buffer->sites.count));
    enter_choice(training, "model",
                 learner_greedy_choice(arena, training->beliefs, buffer->sites.count));
    if (is_paper)
        return;
    const Trial *best[TRAIN_MAX_FINALISTS - FIXED_FINALISTS] = {0};
    for (size_t i = 0; i < count_best_trials(buffer->trials.count); i++) {
        best[i] = replay_best_trial(buffer, best, i);
        if (best[i] != NULL)
            enter_choice(training, arena_printf(arena, "trial %u", best[i]->number),
                         best[i]->chosen);
    }
    enter(training, policy_names[POLICY_HEURISTIC],
          policy_choose(arena, POLICY_HEURISTIC, &training->input, NULL));
}

static Outcome measure_finalist(void *context, int worker, const Finalist *finalist,
                                Measurement *measurement, Error *err)
{
    Training *training = context;
    progress_update("Timing the finalists on fresh runs: %s", finalist->name);
    return experiment_measure(&training->experiment, worker, finalist->priorities, NULL,
                              measurement, err);
}

/* If the leader fails here, the next takes its place. */
static bool confirm(Training *training, Error *err)
{
    const HarnessFacts *facts = harness_facts(training->harness);
    training->verdict = VERDICT_NO_GAIN;
    for (Finalist *leader; (leader = race_leader(&training->race)) != NULL;) {
        uint32_t trials = training->buffer.trials.count;
        /* The noise is worth measuring well only where it can change the number of pairs. */
        if (training->settings->confirm_runs == 0 &&
            trials / TRIALS_PER_WALL_PAIR >= 2 * STATISTICS_MIN_PAIRS &&
            harness_measure_wall_noise(training->harness, err) != OUTCOME_OK)
            return false;
        int pairs = count_wall_pairs(training, trials, leader->estimate.speedup);
        progress_say("Confirming the winner (%s, %.3fx) on %d pairs of runs %s: about %s.",
                     leader->name, leader->estimate.speedup, pairs,
                     figure_source(training->options.workload.figure.kind),
                     progress_duration(confirmation_seconds(facts, pairs)).text);
        Subject subject;
        Outcome outcome = experiment_build(training->arena, &training->experiment, 0,
                                           leader->priorities, NULL, &subject, err);
        if (outcome == OUTCOME_OK)
            outcome = harness_compare(training->harness, &subject, TIMING_WALL, pairs,
                                      &training->wall, err);
        if (outcome == OUTCOME_OK) {
            training->winner = leader;
            /* One time in forty, noise alone makes a jar faster than itself. */
            if (!jar_set_is_input(training->program, &subject))
                training->verdict =
                    verdict_judge(&training->wall.estimate,
                                  facts->timing == TIMING_DUET ? &leader->estimate : NULL);
            return true;
        }
        if (!outcome_blames_subject(outcome))
            return false;
        leader->failure = arena_strdup(training->arena, err->message);
    }
    return true;
}

bool train_finish(Training *training, Error *err)
{
    training->race = (Race){.finalists = training->finalists,
                            .rounds = count_rounds(training->buffer.trials.count),
                            .workers = harness_facts(training->harness)->workers,
                            .measure = measure_finalist,
                            .context = training};
    choose_finalists(training);
    if (!race_run(training->arena, &training->race, err) || !confirm(training, err))
        return false;
    for (size_t i = 0; i < training->race.count; i++) {
        const Finalist *finalist = &training->finalists[i];
        if (finalist->failure != NULL)
            train_report_bug(training,
                             arena_printf(training->arena, "the finalist '%s'", finalist->name),
                             finalist->failure, finalist->priorities);
    }
    return true;
}
