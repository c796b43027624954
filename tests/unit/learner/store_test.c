#include "learner/replay/store.h"
#include "support/file.h"
#include "tests/unit/learner/scratch.h"
#include "tests/unit/learner/simulation.h"

#include <criterion/criterion.h>
#include <sqlite3.h>

static ReplayBuffer loaded;
static StoreFacts facts;
static TimeSpent spent;
static Error err;

static void finish(void)
{
    arena_destroy(&loaded.arena);
    scratch_remove();
}

TestSuite(store, .init = scratch_create, .fini = finish);

static void execute(const char *sql)
{
    sqlite3 *connection = NULL;
    cr_assert_eq(sqlite3_open(scratch_path(), &connection), SQLITE_OK);
    sqlite3_exec(connection, "PRAGMA synchronous = OFF", NULL, NULL, NULL);
    cr_assert_eq(sqlite3_exec(connection, sql, NULL, NULL, NULL), SQLITE_OK, "%s", sql);
    sqlite3_close(connection);
}

static void create_sample(void)
{
    Buffer sql = {0};
    cr_assert(file_read("tests/formats/experience-v1.sql", &sql, &err), "%s", err.message);
    scratch_write("");
    execute(buffer_text(&sql));
    buffer_free(&sql);
}

static bool load(void)
{
    arena_destroy(&loaded.arena);
    loaded = (ReplayBuffer){0};
    Store *store = store_open(scratch_path(), &err);
    bool ok = store != NULL && store_load(store, &loaded, &facts, &spent, &err);
    store_close(store);
    return ok;
}

static void expect_same_trial(const Trial *actual, const Trial *expected, size_t words)
{
    cr_expect_eq(actual->draw, expected->draw);
    cr_expect_arr_eq(actual->chosen, expected->chosen, words * sizeof(uint64_t));
    cr_expect_arr_eq(actual->inlined, expected->inlined, words * sizeof(uint64_t));
    cr_expect_eq(actual->speedup, expected->speedup);
    cr_expect_eq(actual->predicted, expected->predicted);
    cr_expect_str_eq(actual->failure ? actual->failure : "",
                     expected->failure ? expected->failure : "");
    cr_assert_eq(actual->times.count, expected->times.count);
    for (uint32_t i = 0; i < actual->times.count; i++)
        cr_expect_eq(actual->times.items[i].variant, expected->times.items[i].variant);
}

Test(store, gives_back_exactly_what_it_was_given)
{
    Simulation simulation = simulation_create(70, 0.08, 1);
    ReplayBuffer *buffer = &simulation.buffer;
    simulation.refused_site = 1;
    LearnerSettings settings = learner_settings(model_prior(TARGET_C1));
    Learner learner = learner_create(buffer, &settings);
    Search search = simulation_search(&simulation, 3);
    cr_assert(search_run(&search, buffer, &learner, &err));
    simulation.crashing_site = 0;
    search.trials = 6;
    search.epsilon = 0.5;
    cr_assert(search_run(&search, buffer, &learner, &err));
    cr_assert_gt(replay_count_failures(buffer), 0);

    StoreFacts given = {0};
    VEC_PUSH(&buffer->arena, given, (StoreFact){"argument list", "'); DROP TABLE sites; --"});
    Store *store = store_open(scratch_path(), &err);
    cr_assert(store != NULL && store_begin(store, buffer, &given, &err), "%s", err.message);
    for (uint32_t i = 0; i < 6; i++)
        cr_assert(store_add_trial(store, buffer, buffer->trials.items[i], (TimeSpent){i, 1}, &err));
    cr_expect_not(store_begin(store, buffer, &given, &err));
    store_close(store);

    cr_assert(load(), "%s", err.message);
    cr_expect_str_eq(store_fact(&facts, "argument list"), given.items[0].value);
    cr_expect_eq(spent.seconds, 5);
    cr_assert(loaded.sites.count == 70 && loaded.trials.count == 6);
    for (size_t i = 0; i < 70; i++) {
        const ReplaySite *site = &buffer->sites.items[i];
        cr_expect_str_eq(loaded.sites.items[i].id, site->id);
        cr_expect(loaded.sites.items[i].heat == site->heat &&
                  loaded.sites.items[i].bytes == site->bytes);
        cr_expect_arr_eq(loaded.sites.items[i].attributes, site->attributes,
                         sizeof site->attributes);
    }
    for (size_t i = 0; i < 6; i++)
        expect_same_trial(loaded.trials.items[i], buffer->trials.items[i], 2);
    learner_free(&learner);
    simulation_free(&simulation);
}

Test(store, reads_version_1)
{
    create_sample();
    cr_assert(load(), "%s", err.message);
    cr_expect_str_eq(loaded.sites.items[1].id, "Main.<init>()V>Main.square(I)I#1");
    cr_expect_eq(loaded.sites.items[0].attributes[ATTRIBUTE_LIVE_LOCALS], 9);
    const Trial *first = loaded.trials.items[0];
    cr_expect(first->chosen[0] == 3 && first->inlined[0] == 2 && first->speedup == 1.25);
    cr_expect_eq(first->times.items[0].variant, 0.8);
    cr_expect_str_eq(loaded.trials.items[1]->failure, "crashed");
    cr_expect_eq(spent.jvm_seconds, 12);
}

Test(store, a_trial_is_stored_whole_or_not_at_all)
{
    create_sample();
    execute("CREATE TRIGGER full BEFORE INSERT ON times BEGIN SELECT RAISE(FAIL, 'no room'); END");
    cr_assert(load());
    Trial trial = *loaded.trials.items[0];
    trial.number = 3;
    Store *store = store_open(scratch_path(), &err);
    cr_expect_not(store_add_trial(store, &loaded, &trial, spent, &err));
    expect_message(&err, "no room");
    store_close(store);
    cr_assert(load());
    cr_expect_eq(loaded.trials.count, 2);
}

Test(store, refuses_what_it_did_not_write)
{
    static const char *const cases[][2] = {
        {"PRAGMA user_version = 2", "another version"},
        {"PRAGMA application_id = 0", "not an experience store"},
        {"UPDATE trials SET inlined = X''", "damaged"},
        {"UPDATE trials SET speedup = 0", "damaged"},
        {"UPDATE sites SET heat = -1", "damaged"},
        {"DELETE FROM methods", "damaged"},
        {"DELETE FROM sites WHERE bit = 0", "damaged"},
        {"DELETE FROM trials WHERE number = 1", "damaged"},
        {"DROP TABLE times", "times"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        create_sample();
        execute(cases[i][0]);
        cr_expect_not(load(), "%s", cases[i][0]);
        expect_message(&err, cases[i][1]);
    }
    scratch_write("term,weight\n");
    cr_expect_not(load());
    expect_message(&err, "not an experience store");
}
