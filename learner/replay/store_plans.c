#include "learner/replay/store_plans.h"

static const char schema[] =
    "CREATE TABLE plan_methods (number INTEGER PRIMARY KEY,"
    " method INTEGER NOT NULL REFERENCES methods, level TEXT NOT NULL, features BLOB NOT NULL,"
    " relevant TEXT NOT NULL, calls INTEGER NOT NULL, probed INTEGER NOT NULL);"
    "CREATE TABLE plan_runs (number INTEGER PRIMARY KEY, probed INTEGER NOT NULL,"
    " seconds REAL NOT NULL, build_seconds REAL NOT NULL, failure TEXT);"
    "CREATE TABLE plan_records (run INTEGER NOT NULL REFERENCES plan_runs,"
    " method INTEGER NOT NULL REFERENCES plan_methods, drawn TEXT NOT NULL, applied TEXT NOT NULL,"
    " seconds REAL NOT NULL, calls INTEGER NOT NULL, compile_seconds REAL NOT NULL,"
    " PRIMARY KEY (run, method)) WITHOUT ROWID;";

static bool has_tables(Database *database)
{
    return database_integer(database,
                            "SELECT count(*) FROM sqlite_schema WHERE name = 'plan_runs'") > 0;
}

static Modifier read_modifier(Database *database, const BitOrder *order, sqlite3_stmt *row,
                              int column)
{
    Modifier modifier;
    database_expect(
        database,
        modifier_parse_in(order, (const char *)sqlite3_column_text(row, column), &modifier));
    return modifier;
}

static uint64_t read_count(Database *database, sqlite3_stmt *row, int column)
{
    int64_t count = sqlite3_column_int64(row, column);
    database_expect(database, count >= 0);
    return (uint64_t)count;
}

static void load_methods(Database *database, const BitOrder *order, ReplayBuffer *buffer)
{
    sqlite3_stmt *row = database_prepare(
        database, "SELECT number, signature, level, features, relevant, calls, probed"
                  " FROM plan_methods LEFT JOIN methods ON id = method ORDER BY number");
    while (database_step(database, row)) {
        const char *level = (const char *)sqlite3_column_text(row, 2);
        ReplayMethod method = {.id = database_text(&buffer->arena, row, 1),
                               .level = level_named(level == NULL ? "" : level),
                               .relevant = read_modifier(database, order, row, 4),
                               .calls = read_count(database, row, 5),
                               .is_probed = read_count(database, row, 6) > 0};
        const uint8_t *bytes = sqlite3_column_blob(row, 3);
        database_expect(database, read_count(database, row, 0) == buffer->methods.count &&
                                      method.id != NULL && method.level < LEVEL_COUNT &&
                                      sqlite3_column_bytes(row, 3) == 2 * FEATURE_COUNT);
        for (size_t i = 0; !database->failed && i < FEATURE_COUNT; i++)
            method.features.values[i] = (uint16_t)(bytes[2 * i] | bytes[2 * i + 1] << 8);
        VEC_PUSH(&buffer->arena, buffer->methods, method);
    }
    sqlite3_finalize(row);
}

static void load_runs(Database *database, const BitOrder *order, ReplayBuffer *buffer)
{
    sqlite3_stmt *row = database_prepare(
        database,
        "SELECT number, probed, seconds, build_seconds, failure FROM plan_runs ORDER BY number");
    sqlite3_stmt *records = database_prepare(
        database, "SELECT method, drawn, applied, seconds, calls, compile_seconds FROM plan_records"
                  " WHERE run = ? ORDER BY method");
    while (database_step(database, row)) {
        database_expect(database, read_count(database, row, 0) == buffer->runs.count + 1);
        PlanRun run = {.is_probed = read_count(database, row, 1) > 0,
                       .seconds = database_amount(database, row, 2),
                       .build_seconds = database_amount(database, row, 3),
                       .failure = database_text(&buffer->arena, row, 4)};
        sqlite3_bind_int64(records, 1, buffer->runs.count + 1);
        while (database_step(database, records)) {
            uint64_t method = read_count(database, records, 0);
            database_expect(database, method < buffer->methods.count);
            VEC_PUSH(&buffer->arena, run.records,
                     (PlanRecord){(uint32_t)method, read_modifier(database, order, records, 1),
                                  read_modifier(database, order, records, 2),
                                  database_amount(database, records, 3),
                                  read_count(database, records, 4),
                                  database_amount(database, records, 5)});
        }
        VEC_PUSH(&buffer->arena, buffer->runs, run);
    }
    sqlite3_finalize(records);
    sqlite3_finalize(row);
}

void store_plans_load(Database *database, ReplayBuffer *buffer, const StoreFacts *facts)
{
    if (!has_tables(database))
        return;
    const char *bits = store_fact(facts, STORE_BITS_FACT);
    const char *features = store_fact(facts, STORE_FEATURES_FACT);
    BitOrder order = {0};
    if (bits == NULL || !modifier_order_named(&buffer->arena, bits, &order) || features == NULL ||
        strcmp(features, features_list(&buffer->arena)) != 0)
        database_fail(database, "its plans are for another list of passes or features; collect "
                                "again, in a new folder");
    load_methods(database, &order, buffer);
    load_runs(database, &order, buffer);
}

static void bind_modifier(sqlite3_stmt *row, int parameter, Modifier modifier)
{
    ModifierText text = modifier_text(modifier);
    sqlite3_bind_text(row, parameter, text.text, -1, SQLITE_TRANSIENT);
}

void store_plans_begin(Database *database, const ReplayBuffer *buffer)
{
    if (has_tables(database) && database_integer(database, "SELECT count(*) FROM plan_runs") > 0)
        database_fail(database, "already holds the runs of `plan collect`; give another folder");
    database_execute(database, "DROP TABLE IF EXISTS plan_records; DROP TABLE IF EXISTS plan_runs;"
                               "DROP TABLE IF EXISTS plan_methods");
    if (buffer->methods.count == 0)
        return;
    database_execute(database, schema);
    sqlite3_stmt *name =
        database_prepare(database, "INSERT OR IGNORE INTO methods (signature) VALUES (?)");
    sqlite3_stmt *row = database_prepare(
        database,
        "INSERT INTO plan_methods VALUES (?, (SELECT id FROM methods WHERE signature = ?),"
        " ?, ?, ?, ?, ?)");
    for (uint32_t i = 0; i < buffer->methods.count; i++) {
        const ReplayMethod *method = &buffer->methods.items[i];
        uint8_t bytes[2 * FEATURE_COUNT];
        for (size_t k = 0; k < sizeof bytes; k++)
            bytes[k] = (uint8_t)(method->features.values[k / 2] >> (8 * (k % 2)));
        sqlite3_bind_text(name, 1, method->id, -1, SQLITE_STATIC);
        database_step(database, name);
        sqlite3_bind_int64(row, 1, i);
        sqlite3_bind_text(row, 2, method->id, -1, SQLITE_STATIC);
        sqlite3_bind_text(row, 3, level_names[method->level], -1, SQLITE_STATIC);
        sqlite3_bind_blob(row, 4, bytes, sizeof bytes, SQLITE_TRANSIENT);
        bind_modifier(row, 5, method->relevant);
        sqlite3_bind_int64(row, 6, (int64_t)method->calls);
        sqlite3_bind_int(row, 7, method->is_probed);
        database_step(database, row);
    }
    sqlite3_finalize(row);
    sqlite3_finalize(name);
}

void store_plans_add_run(Database *database, const ReplayBuffer *buffer)
{
    const PlanRun *run = &buffer->runs.items[buffer->runs.count - 1];
    sqlite3_stmt *row = database_prepare(database, "INSERT INTO plan_runs VALUES (?, ?, ?, ?, ?)");
    sqlite3_bind_int64(row, 1, buffer->runs.count);
    sqlite3_bind_int(row, 2, run->is_probed);
    sqlite3_bind_double(row, 3, run->seconds);
    sqlite3_bind_double(row, 4, run->build_seconds);
    sqlite3_bind_text(row, 5, run->failure, -1, SQLITE_STATIC);
    database_step(database, row);
    sqlite3_finalize(row);
    row = database_prepare(database, "INSERT INTO plan_records VALUES (?, ?, ?, ?, ?, ?, ?)");
    for (uint32_t i = 0; i < run->records.count; i++) {
        const PlanRecord *record = &run->records.items[i];
        sqlite3_bind_int64(row, 1, buffer->runs.count);
        sqlite3_bind_int64(row, 2, record->method);
        bind_modifier(row, 3, record->drawn);
        bind_modifier(row, 4, record->applied);
        sqlite3_bind_double(row, 5, record->seconds);
        sqlite3_bind_int64(row, 6, (int64_t)record->calls);
        sqlite3_bind_double(row, 7, record->compile_seconds);
        database_step(database, row);
    }
    sqlite3_finalize(row);
}
