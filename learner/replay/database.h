/* The store's access to SQLite. The first failure sticks and turns later calls into no-ops, so
 * that a transaction is checked once, at its end. */
#ifndef LEARNER_REPLAY_DATABASE_H
#define LEARNER_REPLAY_DATABASE_H
#include "support/arena.h"
#include "support/error.h"

#include <sqlite3.h>

typedef struct Database {
    sqlite3 *connection;
    const char *path;
    bool failed;
    Error error;
} Database;

/* `path` is borrowed. Close the database even if this fails. */
bool database_open(Database *database, const char *path, Error *err);
void database_close(Database *database);

void database_begin(Database *database);
/* Commits; or, after any failure, rolls back and gives that failure, with the path. */
bool database_end(Database *database, Error *err);
/* Records a failure of the caller's own, unless there is one already. */
void database_fail(Database *database, const char *message);

/* Runs statements that take no parameters. */
void database_execute(Database *database, const char *sql);
/* Returns NULL after a failure, which SQLite's bind and finalize functions accept. */
sqlite3_stmt *database_prepare(Database *database, const char *sql);
/* Whether there is another row. If not, the statement is ready to run again. */
bool database_step(Database *database, sqlite3_stmt *statement);
/* The first column of the first row of a query. */
int64_t database_integer(Database *database, const char *sql);
/* A copy of a column's text, or NULL for SQL's NULL. */
const char *database_text(Arena *arena, sqlite3_stmt *statement, int column);
/* Fails as damaged unless `condition` holds. */
void database_expect(Database *database, bool condition);
/* A column that must be a finite number from 0 up. */
double database_amount(Database *database, sqlite3_stmt *row, int column);
#endif
