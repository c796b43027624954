#include "learner/inline/race.h"
#include "learner/inline/verdict.h"

#include <criterion/criterion.h>

/* A finalist's first priority stands for its true speedup, or if negative for an outcome. */
static Outcome measure(void *context, int worker, const Finalist *finalist,
                       Measurement *measurement, Error *err)
{
    (void)worker;
    if (context != NULL)
        ++*(int *)context;
    double speedup = finalist->priorities[0];
    if (speedup < 0) {
        error_set(err, "broken");
        return (Outcome)-speedup;
    }
    *measurement =
        (Measurement){.pairs = {{speedup, 0.99}, {speedup, 1}, {speedup, 1.01}}, .pair_count = 3};
    return OUTCOME_OK;
}

Test(race, close_finalists_run_longer_and_a_failed_one_never_wins)
{
    const double speedups[] = {1.0, 1.2, -OUTCOME_WRONG_OUTPUT, 1.201};
    Finalist finalists[COUNT_OF(speedups)];
    for (size_t i = 0; i < COUNT_OF(speedups); i++)
        finalists[i] = (Finalist){.priorities = &speedups[i]};
    Race race = {finalists, COUNT_OF(finalists), .rounds = 3, .workers = 2, .measure = measure};
    Arena arena = {0};
    Error err;
    cr_assert(race_run(&arena, &race, &err));
    cr_expect_eq(race_leader(&race), &finalists[3]);
    cr_expect_eq(finalists[0].log_ratios.count, 3 * RACE_LAPS);
    cr_expect_eq(finalists[1].log_ratios.count, 3 * 3 * RACE_LAPS);
    cr_expect_str_eq(finalists[2].failure, "broken");
    finalists[3].failure = "later";
    cr_expect_eq(race_leader(&race), &finalists[1]);
    arena_destroy(&arena);
}

Test(race, an_interruption_blames_no_finalist_and_starts_no_further_lap)
{
    const double outcome = -OUTCOME_INTERRUPTED;
    Finalist finalist = {.priorities = &outcome};
    int laps = 0;
    Race race = {&finalist, 1, .rounds = 1, .workers = 1, .measure = measure, .context = &laps};
    Arena arena = {0};
    Error err;
    cr_expect_not(race_run(&arena, &race, &err));
    cr_expect_null(finalist.failure);
    cr_expect_eq(laps, 1);
    arena_destroy(&arena);
}

Test(verdict, only_the_wall_confirms)
{
    const Estimate gain = {1.05, 1.01, 1.09};
    const Estimate unclear = {1.01, 0.99, 1.03};
    const Estimate loss = {0.99, 0.97, 1.01};
    cr_expect_eq(verdict_judge(&gain, &loss), VERDICT_FASTER);
    cr_expect_eq(verdict_judge(&unclear, &gain), VERDICT_UNCONFIRMED);
    cr_expect_eq(verdict_judge(&unclear, &unclear), VERDICT_NO_GAIN);
    cr_expect_eq(verdict_judge(&unclear, NULL), VERDICT_NO_GAIN);
    cr_expect_eq(verdict_judge(&loss, &gain), VERDICT_NO_GAIN);
}
