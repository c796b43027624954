/* Ranking and training, on a made-up program whose best plans are known. */
#include "learner/plan/planner.h"
#include "learner/plan/queue.h"
#include "learner/replay/store.h"
#include "tests/unit/program/sample.h"

#include <criterion/criterion.h>
#include <gsl/gsl_randist.h>
#include <math.h>

enum {
    METHODS = 120,
    RUNS = 150
};

static ReplayBuffer buffer;
static const ReplayBuffer *buffers[] = {&buffer};
static Error err;

static void finish(void)
{
    arena_destroy(&buffer.arena);
    sample_clean();
}

TestSuite(planner, .fini = finish);

static Features features_of(int method)
{
    Features features = {0};
    features.values[FEATURE_NODES] = (uint16_t)(10 + method);
    features.values[FEATURE_ALLOCATES] = method % 2;
    return features;
}

/* What one of the JIT's bits does. No other does anything. */
typedef struct Truth {
    Switch bit;
    double saved;      /* Seconds of compile time. A method runs for about 0.01. */
    double factors[2]; /* On the running time, by whether the method allocates. */
} Truth;

static const Truth by_feature = {SWITCH_C2, 0.1, {3, 1}};

/* The random search's runs are faster as a whole. */
static void make_runs(Truth truth)
{
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    ModifierQueue *queue = queue_create(&(QueueSettings){PLAN_SEARCH_BOTH, METHODS, 300, 1});
    for (int i = 0; i < METHODS; i++)
        VEC_PUSH(&buffer.arena, buffer.methods,
                 (ReplayMethod){.id = arena_printf(&buffer.arena, "A.m%d()V", i),
                                .level = LEVEL_WARM,
                                .features = features_of(i),
                                .relevant = modifier_jit_bits() | 0xFF});
    for (int r = 0; r < RUNS; r++) {
        const Modifier *drawn = r == 0 ? NULL : queue_next(queue);
        PlanRun run = {.seconds = 1};
        for (uint32_t i = 0; i < METHODS; i++) {
            PlanRecord record = {
                .method = i, .drawn = drawn == NULL ? 0 : drawn[i], .compile_seconds = truth.saved};
            record.applied = modifier_simplify(record.drawn & buffer.methods.items[i].relevant);
            record.seconds = (r % 2 ? 0.006 : 0.01) * exp(gsl_ran_gaussian(random, 0.3));
            if (record.applied & modifier_switch(truth.bit)) {
                record.compile_seconds = 0;
                record.seconds *= truth.factors[i % 2];
            }
            VEC_PUSH(&buffer.arena, run.records, record);
        }
        VEC_PUSH(&buffer.arena, buffer.runs, run);
    }
    queue_free(queue);
    gsl_rng_free(random);
}

static Ranking rank(Goal goal, Selection selection)
{
    return rank_records(&buffer.arena, buffers, 1, goal, selection);
}

/* Of methods that it has not seen. */
static int count_right(const Ranking *ranking)
{
    Planner planner = planner_train(&buffer.arena, ranking, 10);
    int right = 0;
    for (int i = 0; i < METHODS; i++) {
        Features features = features_of(i);
        features.values[FEATURE_NODES] += 7;
        right += planner_predict(&planner, LEVEL_WARM, &features) ==
                 (i % 2 ? modifier_switch(SWITCH_C2) : 0);
    }
    return right;
}

static int count_with(const Ranking *ranking, Modifier bits)
{
    const DataSet *warm = &ranking->levels[LEVEL_WARM];
    int count = 0;
    for (uint32_t i = 0; i < warm->instances.count; i++)
        count += (warm->coding.labels.items[warm->instances.items[i].label - 1] & bits) != 0;
    return count;
}

static int count_labelled(const Ranking *ranking)
{
    return count_with(ranking, ~(Modifier)0);
}

Test(planner, the_cost_is_the_papers)
{
    ReplayMethod method = {.level = LEVEL_COLD};
    PlanRecord record = {.seconds = 1.9995, .calls = 1000, .compile_seconds = 5};
    cr_expect_float_eq(cost_of_record(&method, &record, GOAL_STARTUP),
                       2.0 / 1000 + 5 / cost_trigger(&method, GOAL_STARTUP), 1e-12);
    double plain = cost_trigger(&method, GOAL_STARTUP);
    cr_expect_gt(cost_trigger(&method, GOAL_THROUGHPUT), plain);
    method.features.values[FEATURE_LOOPS] = 1;
    double looping = cost_trigger(&method, GOAL_STARTUP);
    method.features.values[FEATURE_MANY_ITERATIONS] = 1;
    cr_expect(plain > looping && looping > cost_trigger(&method, GOAL_STARTUP));
}

Test(planner, learns_the_truth_and_not_from_shuffled_labels)
{
    make_runs(by_feature);
    Ranking ranking = rank(GOAL_STARTUP, (Selection){SELECT_NEAR_BEST, 0});
    const DataSet *warm = &ranking.levels[LEVEL_WARM];
    cr_expect(warm->merged.instances == (size_t)METHODS * RUNS && warm->merged.vectors == METHODS &&
              warm->ranked.vectors == METHODS);
    cr_expect_eq(count_right(&ranking), METHODS);
    rank_shuffle(&ranking, 1);
    cr_expect_lt(count_right(&ranking), METHODS * 3 / 4);
    ranking = rank(GOAL_THROUGHPUT, (Selection){SELECT_NEAR_BEST, 0});
    cr_expect_leq(count_labelled(&ranking), METHODS / 10);
}

Test(planner, noise_gets_the_null_modifier)
{
    make_runs((Truth){SWITCH_C2, 0, {1, 1}});
    Ranking ranking = rank(GOAL_STARTUP, (Selection){SELECT_PERCENT, 100});
    cr_expect_leq(count_labelled(&ranking), METHODS / 20);
    Planner planner = planner_train(&buffer.arena, &ranking, 10);
    Features features = features_of(1);
    for (Level level = 0; level < LEVEL_COUNT; level++)
        cr_expect_eq(planner_predict(&planner, level, &features), 0);
}

Test(planner, methods_share_what_only_their_level_shows)
{
    make_runs((Truth){SWITCH_C2, 0.008, {1, 1}});
    Ranking ranking = rank(GOAL_STARTUP, (Selection){SELECT_TOP, 1});
    cr_expect_geq(count_with(&ranking, modifier_switch(SWITCH_C2)), METHODS * 9 / 10);
    cr_expect_leq(count_with(&ranking, ~modifier_switch(SWITCH_C2)), METHODS / 10);
}

/* The methods that get the truth's bit. */
static int count_taking(Truth truth, Goal goal)
{
    arena_destroy(&buffer.arena);
    buffer = (ReplayBuffer){0};
    make_runs(truth);
    Ranking ranking = rank(goal, (Selection){SELECT_TOP, 1});
    cr_assert_eq(ranking.levels[LEVEL_WARM].instances.count, METHODS);
    return count_with(&ranking, modifier_switch(truth.bit));
}

Test(planner, throughput_takes_less_than_start_up)
{
    const Truth truths[] = {{SWITCH_C2, 0, {0.5, 0.5}},
                            {SWITCH_C2_INLINING, 0, {0.5, 0.5}},
                            {SWITCH_LATE, 0.1, {1, 1}},
                            {SWITCH_EARLY, 0, {0.93, 0.93}}};
    for (size_t i = 0; i < COUNT_OF(truths); i++) {
        cr_expect_geq(count_taking(truths[i], GOAL_STARTUP), METHODS * 9 / 10, "truth %zu", i);
        cr_expect_leq(count_taking(truths[i], GOAL_THROUGHPUT), METHODS / 10, "truth %zu", i);
    }
    cr_expect_geq(count_taking((Truth){SWITCH_EARLY, 0, {0.5, 0.5}}, GOAL_THROUGHPUT),
                  METHODS * 9 / 10);
}

Test(planner, what_probes_find_is_added_to_the_usual_bits)
{
    Modifier inlining = modifier_switch(SWITCH_INLINING);
    make_runs((Truth){SWITCH_C2, 0.1, {1, 1}});
    for (int r = 0; r < 60; r++) {
        PlanRun run = {.is_probed = true};
        VEC_PUSH(&buffer.arena, run.records,
                 (PlanRecord){.applied = r % 2 ? inlining : 0, .seconds = r % 2 ? 0.6 : 1});
        VEC_PUSH(&buffer.arena, buffer.runs, run);
    }
    Ranking ranking = rank(GOAL_STARTUP, (Selection){SELECT_TOP, 1});
    const DataSet *warm = &ranking.levels[LEVEL_WARM];
    cr_expect_eq(warm->coding.labels.items[warm->instances.items[0].label - 1],
                 inlining | modifier_switch(SWITCH_C2));
}

Test(planner, one_slow_run_makes_no_usual_bits)
{
    make_runs((Truth){SWITCH_C2, 0, {1, 1}});
    buffer.runs.count = 3;
    for (uint32_t i = 0; i < METHODS; i++)
        buffer.runs.items[0].records.items[i].seconds *= 3;
    Ranking ranking = rank(GOAL_STARTUP, (Selection){SELECT_TOP, 1});
    cr_expect_eq(count_labelled(&ranking), 0);
}

/* Three bits save 20%, 21% and 3.5% of one method, with no noise. */
Test(planner, selections)
{
    VEC_PUSH(&buffer.arena, buffer.methods, (ReplayMethod){.id = "A.m()V", .level = LEVEL_WARM});
    for (Modifier bits = 0; bits < 16; bits++) {
        PlanRun run = {0};
        double seconds = 100 - 20.0 * (bits & 1) - 21.0 * (bits >> 1 & 1) - 3.5 * (bits >> 2 & 1);
        VEC_PUSH(&buffer.arena, run.records, (PlanRecord){.applied = bits, .seconds = seconds});
        VEC_PUSH(&buffer.arena, buffer.runs, run);
    }
    const struct {
        const char *text;
        int count;
    } cases[] = {{"best", 1}, {"top:3", 3}, {"top:100", 6}, {"percent:50", 4}, {"percent:1", 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Selection selection;
        cr_assert(rank_parse_selection(cases[i].text, &selection, &err));
        Ranking ranking = rank(GOAL_STARTUP, selection);
        const DataSet *warm = &ranking.levels[LEVEL_WARM];
        cr_expect_eq(count_labelled(&ranking), cases[i].count, "%s", cases[i].text);
        cr_expect_eq(warm->coding.labels.items[warm->instances.items[0].label - 1], 7,
                     "the idle bit is cleared");
    }
    Ranking ranking = rank(GOAL_STARTUP, (Selection){SELECT_NEAR_BEST, 0});
    cr_expect_eq(count_labelled(&ranking), 1, "59 is not within 95%% of 55.5");
    const char *bad[] = {"top:0",       "top:1.5", "top:",  "percent:101",
                         "percent:nan", "worst",   "best:1"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        cr_expect_not(rank_parse_selection(bad[i], &(Selection){0}, &err), "%s", bad[i]);
}

Test(planner, a_saved_model_predicts_the_same_and_any_cut_is_refused)
{
    make_runs(by_feature);
    Ranking ranking = rank(GOAL_STARTUP, (Selection){SELECT_NEAR_BEST, 0});
    Planner trained = planner_train(&buffer.arena, &ranking, 10);
    Planner loaded;
    const char *folder = sample_path("model");
    cr_assert(planner_save(folder, &trained, &err) &&
                  planner_load(&buffer.arena, folder, &loaded, &err),
              "%s", err.message);
    for (int i = 0; i < METHODS; i++) {
        Features features = features_of(i);
        cr_expect_eq(planner_predict(&loaded, LEVEL_WARM, &features),
                     planner_predict(&trained, LEVEL_WARM, &features));
    }
    Buffer text = {0};
    svm_write(&trained.svms[LEVEL_WARM], &text);
    for (size_t size = text.size; size-- > 0;) {
        text.data[size] = '\0';
        cr_assert_not(
            svm_parse(&buffer.arena, buffer_text(&text), RANK_MOST_LABELS, &(Svm){0}, &err),
            "%zu bytes", size);
    }
    buffer_free(&text);
}

Test(planner, runs_come_back_from_the_store)
{
    make_runs(by_feature);
    buffer.runs.count = 2;
    buffer.methods.items[3].features.values[FEATURE_TYPE_INT] = 65535;
    StoreFacts facts = {0};
    VEC_PUSH(&buffer.arena, facts, (StoreFact){STORE_BITS_FACT, modifier_bit_list(&buffer.arena)});
    VEC_PUSH(&buffer.arena, facts, (StoreFact){STORE_FEATURES_FACT, features_list(&buffer.arena)});
    Store *store = store_open(sample_path("experience.db"), &err);
    cr_assert(store_begin(store, &buffer, &facts, &err), "%s", err.message);
    for (buffer.runs.count = 1; buffer.runs.count <= 2; buffer.runs.count++)
        cr_assert(store_add_run(store, &buffer, &err), "%s", err.message);
    cr_expect_not(store_begin(store, &buffer, &facts, &err));
    ReplayBuffer read = {0};
    cr_assert(store_load(store, &read, &facts, &(TimeSpent){0}, &err), "%s", err.message);
    cr_assert(read.runs.count == 2 && read.methods.count == METHODS &&
              read.runs.items[1].records.count == METHODS);
    cr_expect_arr_eq(&read.methods.items[3].features, &buffer.methods.items[3].features,
                     sizeof(Features));
    PlanRecord got = read.runs.items[1].records.items[5];
    PlanRecord put = buffer.runs.items[1].records.items[5];
    cr_expect(got.drawn == put.drawn && got.applied == put.applied && got.seconds == put.seconds &&
              got.compile_seconds == put.compile_seconds);
    store_close(store);
    arena_destroy(&read.arena);
}
