#include "learner/plan/queue.h"
#include "support/table.h"

#include <criterion/criterion.h>

enum {
    METHODS = 130,
    TURNS = 200
};

Test(queue, no_method_meets_a_modifier_twice_and_each_retires_after_50_uses)
{
    for (PlanSearch search = 0; plan_search_names[search] != NULL; search++) {
        Arena arena = {0};
        Table met = {0};
        Table uses = {0};
        QueueSettings settings = {search, METHODS, 500, 7};
        ModifierQueue *queue = queue_create(&settings);
        ModifierQueue *again = queue_create(&settings);
        int most = 0;
        for (int turn = 1; turn <= TURNS; turn++) {
            const Modifier *modifiers = queue_next(queue);
            cr_assert_arr_eq(modifiers, queue_next(again), METHODS * sizeof(Modifier));
            for (int i = 0; i < METHODS; i++) {
                cr_assert(modifiers[i] != 0 && modifiers[i] >> modifier_bit_count() == 0);
                cr_assert_null(table_get(&met, TABLE_KEY(modifiers[i], i)));
                table_put(&arena, &met, TABLE_KEY(modifiers[i], i), queue);
                int *used = table_entry(&arena, &uses, TABLE_KEY(modifiers[i], 0), 2 * sizeof(int));
                cr_assert_neq(used[1], turn, "two methods share one in a run");
                used[1] = turn;
                most = ++used[0] > most ? used[0] : most;
            }
        }
        cr_expect(most > 40 && most <= 50, "%d uses", most);
        queue_free(queue);
        queue_free(again);
        arena_destroy(&arena);
    }
}

static double share_of_bits(ModifierQueue *queue, int turns_to_skip)
{
    while (turns_to_skip-- > 0)
        queue_next(queue);
    const Modifier *modifiers = queue_next(queue);
    double bits = 0;
    for (int i = 0; i < METHODS; i++)
        bits += __builtin_popcount(modifiers[i]);
    return bits / METHODS / (double)modifier_bit_count();
}

Test(queue, the_progressive_search_rises_to_a_quarter_within_the_budget)
{
    cr_expect_float_eq(queue_probability(1, 2000), 0.000125, 1e-12);
    cr_expect_float_eq(queue_probability(2000, 2000), 0.25, 1e-12);
    QueueSettings settings = {PLAN_SEARCH_PROGRESSIVE, METHODS, 0, 1};
    cr_expect_eq(queue_length_for(&settings, 100000, 2000), 2000);
    settings.length = queue_length_for(&settings, TURNS, 2000);
    cr_expect_eq(settings.length, METHODS + 3 * (TURNS - 1));
    ModifierQueue *queue = queue_create(&settings);
    cr_expect_lt(share_of_bits(queue, 0), 0.1);
    double share = share_of_bits(queue, TURNS - 2);
    cr_expect_float_eq(share, 0.23, 0.03);
    queue_free(queue);

    settings.search = PLAN_SEARCH_BOTH;
    queue = queue_create(&settings);
    share = share_of_bits(queue, 0);
    cr_expect_float_eq(share, 0.5, 0.04);
    cr_expect_lt(share_of_bits(queue, 0), 0.1);
    queue_free(queue);
}
