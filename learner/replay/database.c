#include "learner/replay/database.h"

#include <math.h>

/* Someone may be reading the store while training writes it. */
enum {
    BUSY_MILLISECONDS = 30000
};

void database_fail(Database *database, const char *message)
{
    if (!database->failed)
        error_set(&database->error, "%s: %s", database->path, message);
    database->failed = true;
}

static void check(Database *database, int status)
{
    if (status == SQLITE_NOTADB || status == SQLITE_CORRUPT)
        database_fail(database, "damaged, or not an experience store; train in a new folder");
    else if (status != SQLITE_OK)
        database_fail(database, sqlite3_errmsg(database->connection));
}

bool database_open(Database *database, const char *path, Error *err)
{
    *database = (Database){.path = path};
    /* SQLite would read a name that starts with "file:" as a URI. */
    char *name = sqlite3_mprintf("%s%s", path[0] == '/' ? "" : "./", path);
    check(database, sqlite3_open(name, &database->connection));
    sqlite3_free(name);
    if (database->failed)
        *err = database->error;
    else
        sqlite3_busy_timeout(database->connection, BUSY_MILLISECONDS);
    return !database->failed;
}

void database_close(Database *database)
{
    sqlite3_close(database->connection);
}

void database_execute(Database *database, const char *sql)
{
    if (!database->failed)
        check(database, sqlite3_exec(database->connection, sql, NULL, NULL, NULL));
}

void database_begin(Database *database)
{
    database->failed = false;
    database_execute(database, "BEGIN");
}

bool database_end(Database *database, Error *err)
{
    database_execute(database, "COMMIT");
    if (!database->failed)
        return true;
    sqlite3_exec(database->connection, "ROLLBACK", NULL, NULL, NULL);
    *err = database->error;
    return false;
}

sqlite3_stmt *database_prepare(Database *database, const char *sql)
{
    sqlite3_stmt *statement = NULL;
    if (!database->failed)
        check(database, sqlite3_prepare_v2(database->connection, sql, -1, &statement, NULL));
    return statement;
}

bool database_step(Database *database, sqlite3_stmt *statement)
{
    if (database->failed)
        return false;
    if (sqlite3_step(statement) == SQLITE_ROW)
        return true;
    check(database, sqlite3_reset(statement));
    return false;
}

int64_t database_integer(Database *database, const char *sql)
{
    sqlite3_stmt *statement = database_prepare(database, sql);
    int64_t value = database_step(database, statement) ? sqlite3_column_int64(statement, 0) : 0;
    sqlite3_finalize(statement);
    return value;
}

const char *database_text(Arena *arena, sqlite3_stmt *statement, int column)
{
    const char *text = (const char *)sqlite3_column_text(statement, column);
    return text == NULL ? NULL : arena_strdup(arena, text);
}

void database_expect(Database *database, bool condition)
{
    if (!condition)
        database_fail(database, "damaged: it holds a value that training never writes; train in a "
                                "new folder");
}

double database_amount(Database *database, sqlite3_stmt *row, int column)
{
    double value = sqlite3_column_double(row, column);
    database_expect(database, isfinite(value) && value >= 0);
    return value;
}
