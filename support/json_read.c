#include "support/json_read.h"

#include "support/file.h"

#include <math.h>
#include <sqlite3.h>

/* Newer versions of SQLite put quotes around a key that has an underscore. */
static const char query[] = "SELECT replace(ltrim(fullkey, '$.'), '\"', ''), atom FROM json_tree(?)"
                            " WHERE atom IS NOT NULL";

static JsonLeaf read_leaf(Arena *arena, sqlite3_stmt *row)
{
    JsonLeaf leaf = {arena_strdup(arena, (const char *)sqlite3_column_text(row, 0)), NULL, NAN};
    if (sqlite3_column_type(row, 1) == SQLITE_TEXT)
        leaf.text = arena_strdup(arena, (const char *)sqlite3_column_text(row, 1));
    else
        leaf.number = sqlite3_column_double(row, 1);
    return leaf;
}

bool json_load(Arena *arena, const char *path, JsonDocument *document, Error *err)
{
    *document = (JsonDocument){0};
    Buffer text = {0};
    sqlite3 *database = NULL;
    sqlite3_stmt *row = NULL;
    bool ok = file_read(path, &text, err);
    int status = SQLITE_ERROR;
    if (ok && sqlite3_open(":memory:", &database) == SQLITE_OK &&
        sqlite3_prepare_v2(database, query, -1, &row, NULL) == SQLITE_OK) {
        sqlite3_bind_text(row, 1, buffer_text(&text), -1, SQLITE_STATIC);
        while ((status = sqlite3_step(row)) == SQLITE_ROW)
            VEC_PUSH(arena, *document, read_leaf(arena, row));
    }
    if (ok && status != SQLITE_DONE)
        ok = error_set(err, "%s: %s", path, sqlite3_errmsg(database));
    sqlite3_finalize(row);
    sqlite3_close(database);
    buffer_free(&text);
    return ok;
}

JsonLeaf json_find(JsonDocument document, const char *format, ...)
{
    char path[128];
    va_list args;
    va_start(args, format);
    vsnprintf(path, sizeof path, format, args);
    va_end(args);
    for (uint32_t i = 0; i < document.count; i++) {
        if (strcmp(document.items[i].path, path) == 0)
            return document.items[i];
    }
    return (JsonLeaf){.number = NAN};
}
