#include "learner/replay/store.h"

#include "learner/replay/store_plans.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define APPLICATION_ID 1229737537 /* "ILNA" */
#define STORE_VERSION 1
#define QUOTE(number) #number
#define TEXT_OF(number) QUOTE(number)
/* In the order of Attribute. */
#define ATTRIBUTE_COLUMNS(type)                                                                    \
    "callee_size" type ", caller_size" type ", expansion" type ", arguments" type                  \
    ", constant_arguments" type ", callee_callers" type ", callee_sites" type                      \
    ", caller_sites" type ", live_locals" type ", loop_depth" type

struct Store {
    Arena arena;
    Database database;
};

/* clang-format off */
static const char schema[] =
    "PRAGMA application_id = " TEXT_OF(APPLICATION_ID) ";"
    "PRAGMA user_version = " TEXT_OF(STORE_VERSION) ";"
    "CREATE TABLE facts (key TEXT PRIMARY KEY, value TEXT NOT NULL);"
    "CREATE TABLE methods (id INTEGER PRIMARY KEY, signature TEXT NOT NULL UNIQUE);"
    "CREATE TABLE sites (bit INTEGER PRIMARY KEY, caller INTEGER NOT NULL REFERENCES methods,"
    " callee INTEGER NOT NULL REFERENCES methods, occurrence INTEGER NOT NULL,"
    " heat REAL NOT NULL, bytes REAL NOT NULL, " ATTRIBUTE_COLUMNS(" REAL NOT NULL") ","
    " doubtful INTEGER NOT NULL);"
    "CREATE TABLE trials (number INTEGER PRIMARY KEY, draw INTEGER NOT NULL,"
    " chosen BLOB NOT NULL, inlined BLOB NOT NULL, speedup REAL, predicted REAL, failure TEXT);"
    "CREATE TABLE times (trial INTEGER NOT NULL REFERENCES trials, repeat INTEGER NOT NULL,"
    " original REAL NOT NULL, variant REAL NOT NULL, PRIMARY KEY (trial, repeat));"
    "CREATE TABLE spent (seconds REAL NOT NULL, jvm_seconds REAL NOT NULL);"
    "INSERT INTO spent VALUES (0, 0);";
/* clang-format on */

static bool prepare_schema(Database *database, Error *err)
{
    database_begin(database);
    if (database_integer(database, "SELECT count(*) FROM sqlite_schema") == 0)
        database_execute(database, schema);
    if (database_integer(database, "PRAGMA application_id") != APPLICATION_ID)
        database_fail(database, "not an experience store; train in a new folder");
    if (database_integer(database, "PRAGMA user_version") != STORE_VERSION)
        database_fail(database, "written by another version of inline-learn; use that version, or "
                                "train in a new folder");
    return database_end(database, err);
}

Store *store_open(const char *path, Error *err)
{
    Store *store = memory_resize(NULL, sizeof *store);
    *store = (Store){0};
    if (database_open(&store->database, arena_strdup(&store->arena, path), err) &&
        prepare_schema(&store->database, err))
        return store;
    store_close(store);
    return NULL;
}

void store_close(Store *store)
{
    if (store == NULL)
        return;
    database_close(&store->database);
    arena_destroy(&store->arena);
    free(store);
}

const char *store_fact(const StoreFacts *facts, const char *key)
{
    for (uint32_t i = 0; i < facts->count; i++) {
        if (strcmp(facts->items[i].key, key) == 0)
            return facts->items[i].value;
    }
    return NULL;
}

static size_t bit_string_size(const ReplayBuffer *buffer)
{
    return (buffer->sites.count + 7) / 8;
}

static void read_bits(Database *database, sqlite3_stmt *row, int column, const ReplayBuffer *buffer,
                      uint64_t *set)
{
    const uint8_t *bytes = sqlite3_column_blob(row, column);
    database_expect(database, (size_t)sqlite3_column_bytes(row, column) == bit_string_size(buffer));
    for (size_t i = 0; !database->failed && i < buffer->sites.count; i++) {
        if ((bytes[i / 8] >> (i % 8)) & 1)
            bitset_add(set, i);
    }
}

static void load_facts(Database *database, Arena *arena, StoreFacts *facts, TimeSpent *spent)
{
    sqlite3_stmt *row = database_prepare(database, "SELECT key, value FROM facts ORDER BY rowid");
    while (database_step(database, row)) {
        StoreFact fact = {database_text(arena, row, 0), database_text(arena, row, 1)};
        database_expect(database, fact.key != NULL && fact.value != NULL);
        VEC_PUSH(arena, *facts, fact);
    }
    sqlite3_finalize(row);
    row = database_prepare(database, "SELECT seconds, jvm_seconds FROM spent");
    while (database_step(database, row))
        *spent = (TimeSpent){database_amount(database, row, 0), database_amount(database, row, 1)};
    sqlite3_finalize(row);
}

static void load_sites(Database *database, ReplayBuffer *buffer)
{
    sqlite3_stmt *row = database_prepare(
        database,
        "SELECT bit, a.signature || '>' || b.signature || '#' || occurrence, heat, bytes,"
        " " ATTRIBUTE_COLUMNS("") ", doubtful FROM sites LEFT JOIN methods a ON a.id = caller"
                                  " LEFT JOIN methods b ON b.id = callee ORDER BY bit");
    while (database_step(database, row)) {
        ReplaySite site = {.id = database_text(&buffer->arena, row, 1),
                           .heat = database_amount(database, row, 2),
                           .bytes = database_amount(database, row, 3),
                           .doubtful = database_amount(database, row, 4 + ATTRIBUTE_COUNT) > 0};
        database_expect(database,
                        site.id != NULL && sqlite3_column_int64(row, 0) == buffer->sites.count);
        for (int a = 0; a < ATTRIBUTE_COUNT; a++)
            site.attributes[a] = database_amount(database, row, 4 + a);
        VEC_PUSH(&buffer->arena, buffer->sites, site);
    }
    sqlite3_finalize(row);
}

static void load_trials(Database *database, ReplayBuffer *buffer)
{
    sqlite3_stmt *row = database_prepare(
        database, "SELECT number, draw, chosen, inlined, speedup, predicted, failure FROM trials"
                  " ORDER BY number");
    sqlite3_stmt *times = database_prepare(
        database, "SELECT original, variant FROM times WHERE trial = ? ORDER BY repeat");
    while (database_step(database, row)) {
        Arena arena = {0};
        Trial trial = replay_blank_trial(&arena, buffer);
        database_expect(database, sqlite3_column_int64(row, 0) == buffer->trials.count + 1);
        trial.draw = (uint32_t)sqlite3_column_int64(row, 1);
        read_bits(database, row, 2, buffer, trial.chosen);
        read_bits(database, row, 3, buffer, trial.inlined);
        trial.speedup = database_amount(database, row, 4);
        trial.predicted = database_amount(database, row, 5);
        trial.failure = database_text(&arena, row, 6);
        database_expect(database,
                        trial.failure != NULL || (trial.speedup > 0 && trial.predicted > 0));
        sqlite3_bind_int64(times, 1, buffer->trials.count + 1);
        while (database_step(database, times))
            VEC_PUSH(&arena, trial.times,
                     (TrialTimes){database_amount(database, times, 0),
                                  database_amount(database, times, 1)});
        replay_add_trial(buffer, &trial);
        arena_destroy(&arena);
    }
    sqlite3_finalize(times);
    sqlite3_finalize(row);
}

bool store_load(Store *store, ReplayBuffer *buffer, StoreFacts *facts, TimeSpent *spent, Error *err)
{
    *facts = (StoreFacts){0};
    *spent = (TimeSpent){0};
    database_begin(&store->database);
    load_facts(&store->database, &buffer->arena, facts, spent);
    load_sites(&store->database, buffer);
    load_trials(&store->database, buffer);
    store_plans_load(&store->database, buffer, facts);
    return database_end(&store->database, err);
}

bool store_read_folder(const char *folder, ReplayBuffer *buffer, StoreFacts *facts, Error *err)
{
    const char *path = arena_printf(&buffer->arena, "%s/" STORE_NAME, folder);
    struct stat status;
    if (stat(path, &status) != 0 || status.st_size == 0)
        return error_set(err,
                         "%s holds no experience.db; give the folder of an `inline-learn train` or "
                         "`plan collect`",
                         folder);
    Store *store = store_open(path, err);
    TimeSpent spent;
    bool ok = store != NULL && store_load(store, buffer, facts, &spent, err);
    store_close(store);
    return ok;
}

static void save_sites(Database *database, const ReplayBuffer *buffer)
{
    sqlite3_stmt *methods =
        database_prepare(database, "INSERT OR IGNORE INTO methods (signature) VALUES (?), (?)");
    sqlite3_stmt *row = database_prepare(
        database, "INSERT INTO sites VALUES (?3, (SELECT id FROM methods WHERE signature = ?1),"
                  " (SELECT id FROM methods WHERE signature = ?2), ?4, ?, ?,"
                  " ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    for (uint32_t i = 0; i < buffer->sites.count; i++) {
        const ReplaySite *site = &buffer->sites.items[i];
        /* The caller's name may be "<init>", so look for the separator after it. */
        const char *arrow = strchr(strchr(site->id, ')'), '>');
        const char *hash = strrchr(arrow, '#');
        sqlite3_stmt *both[] = {methods, row};
        for (size_t k = 0; k < COUNT_OF(both); k++) {
            sqlite3_bind_text(both[k], 1, site->id, (int)(arrow - site->id), SQLITE_STATIC);
            sqlite3_bind_text(both[k], 2, arrow + 1, (int)(hash - arrow - 1), SQLITE_STATIC);
        }
        sqlite3_bind_int64(row, 3, i);
        sqlite3_bind_text(row, 4, hash + 1, -1, SQLITE_STATIC);
        sqlite3_bind_double(row, 5, site->heat);
        sqlite3_bind_double(row, 6, site->bytes);
        sqlite3_bind_int(row, 7 + ATTRIBUTE_COUNT, site->doubtful);
        for (int a = 0; a < ATTRIBUTE_COUNT; a++)
            sqlite3_bind_double(row, 7 + a, site->attributes[a]);
        database_step(database, methods);
        database_step(database, row);
    }
    sqlite3_finalize(row);
    sqlite3_finalize(methods);
}

bool store_begin(Store *store, const ReplayBuffer *buffer, const StoreFacts *facts, Error *err)
{
    Database *database = &store->database;
    database_begin(database);
    if (database_integer(database, "SELECT count(*) FROM trials") > 0)
        database_fail(database, "already holds trials");
    database_execute(database, "DELETE FROM facts; DELETE FROM sites; DELETE FROM methods");
    sqlite3_stmt *row = database_prepare(database, "INSERT INTO facts VALUES (?, ?)");
    for (uint32_t i = 0; i < facts->count; i++) {
        sqlite3_bind_text(row, 1, facts->items[i].key, -1, SQLITE_STATIC);
        sqlite3_bind_text(row, 2, facts->items[i].value, -1, SQLITE_STATIC);
        database_step(database, row);
    }
    sqlite3_finalize(row);
    save_sites(database, buffer);
    store_plans_begin(database, buffer);
    return database_end(database, err);
}

static void bind_bits(sqlite3_stmt *row, int parameter, const ReplayBuffer *buffer,
                      const uint64_t *set)
{
    size_t size = bit_string_size(buffer);
    uint8_t *bytes = memory_resize(NULL, size + 1);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(set[i / 8] >> (8 * (i % 8)));
    sqlite3_bind_blob(row, parameter, bytes, (int)size, free);
}

static void save_time(Database *database, TimeSpent spent)
{
    sqlite3_stmt *row = database_prepare(database, "UPDATE spent SET seconds = ?, jvm_seconds = ?");
    sqlite3_bind_double(row, 1, spent.seconds);
    sqlite3_bind_double(row, 2, spent.jvm_seconds);
    database_step(database, row);
    sqlite3_finalize(row);
}

bool store_add_trial(Store *store, const ReplayBuffer *buffer, const Trial *trial, TimeSpent spent,
                     Error *err)
{
    Database *database = &store->database;
    database_begin(database);
    sqlite3_stmt *row =
        database_prepare(database, "INSERT INTO trials VALUES (?, ?, ?, ?, ?, ?, ?)");
    sqlite3_bind_int64(row, 1, trial->number);
    sqlite3_bind_int64(row, 2, trial->draw);
    bind_bits(row, 3, buffer, trial->chosen);
    bind_bits(row, 4, buffer, trial->inlined);
    if (trial->failure == NULL) {
        sqlite3_bind_double(row, 5, trial->speedup);
        sqlite3_bind_double(row, 6, trial->predicted);
    }
    sqlite3_bind_text(row, 7, trial->failure, -1, SQLITE_STATIC);
    database_step(database, row);
    sqlite3_finalize(row);
    row = database_prepare(database, "INSERT INTO times VALUES (?, ?, ?, ?)");
    for (uint32_t i = 0; i < trial->times.count; i++) {
        sqlite3_bind_int64(row, 1, trial->number);
        sqlite3_bind_int64(row, 2, i + 1);
        sqlite3_bind_double(row, 3, trial->times.items[i].original);
        sqlite3_bind_double(row, 4, trial->times.items[i].variant);
        database_step(database, row);
    }
    sqlite3_finalize(row);
    save_time(database, spent);
    return database_end(database, err);
}

bool store_add_run(Store *store, const ReplayBuffer *buffer, Error *err)
{
    database_begin(&store->database);
    store_plans_add_run(&store->database, buffer);
    return database_end(&store->database, err);
}

bool store_set_time(Store *store, TimeSpent spent, Error *err)
{
    database_begin(&store->database);
    save_time(&store->database, spent);
    return database_end(&store->database, err);
}
