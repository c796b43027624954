#include "learner/inline/race.h"

#include "support/pool.h"

#include <math.h>
#include <stdatomic.h>

typedef struct Lap {
    Finalist *finalist;
    Outcome outcome;
    Measurement measurement;
    Error err;
} Lap;

typedef struct Round {
    const Race *race;
    Lap *laps;
    size_t count;
    atomic_bool stopped; /* By an outcome that is no finalist's fault. */
} Round;

Finalist *race_leader(const Race *race)
{
    Finalist *leader = NULL;
    for (size_t i = 0; i < race->count; i++) {
        Finalist *finalist = &race->finalists[i];
        if (finalist->failure == NULL &&
            (leader == NULL || finalist->estimate.speedup > leader->estimate.speedup))
            leader = finalist;
    }
    return leader;
}

/* Laps go round the finalists, so that a slow spell of the machine is shared among them. */
static Round plan_round(Arena *arena, const Race *race)
{
    Round round = {race, ARENA_ARRAY(arena, Lap, RACE_LAPS * race->count), 0, false};
    const Finalist *leader = race_leader(race);
    for (int lap = 0; leader != NULL && lap < RACE_LAPS; lap++) {
        for (size_t i = 0; i < race->count; i++) {
            Finalist *finalist = &race->finalists[i];
            if (finalist->failure == NULL && finalist->estimate.high >= leader->estimate.low)
                round.laps[round.count++].finalist = finalist;
        }
    }
    return round;
}

static void run_lap(void *context, size_t index, int worker)
{
    Round *round = context;
    Lap *lap = &round->laps[index];
    if (round->stopped) /* It would build a jar in vain, and keep Ctrl-C waiting. */
        return;
    lap->outcome = round->race->measure(round->race->context, worker, lap->finalist,
                                        &lap->measurement, &lap->err);
    if (lap->outcome != OUTCOME_OK && !outcome_blames_subject(lap->outcome))
        round->stopped = true;
}

static bool score_lap(Arena *arena, const Lap *lap, Error *err)
{
    Finalist *finalist = lap->finalist;
    if (outcome_blames_subject(lap->outcome)) {
        finalist->failure = arena_strdup(arena, lap->err.message);
        return true;
    }
    if (lap->outcome != OUTCOME_OK) {
        *err = lap->err;
        return false;
    }
    for (int i = 0; i < lap->measurement.pair_count; i++) {
        Pair pair = lap->measurement.pairs[i];
        VEC_PUSH(arena, finalist->log_ratios, log(pair.original / pair.subject));
    }
    if (finalist->log_ratios.count > 1)
        finalist->estimate =
            statistics_estimate(finalist->log_ratios.items, finalist->log_ratios.count);
    return true;
}

bool race_run(Arena *arena, const Race *race, Error *err)
{
    for (int number = 0; number < race->rounds; number++) {
        Round round = plan_round(arena, race);
        if (number > 0 && round.count <= RACE_LAPS)
            break;
        pool_run(race->workers, round.count, run_lap, &round);
        for (size_t i = 0; i < round.count; i++) {
            if (!score_lap(arena, &round.laps[i], err))
                return false;
        }
    }
    return true;
}
