/* CSV over libcsv: every table that the tool reads or writes.
 *
 * A file is `# key: value` lines, a header, and rows. The reader also takes what spreadsheets and
 * Windows make of one: a BOM, CRLF, tabs, semicolons with decimal commas, quoted or padded comment
 * lines, blank rows, lines and columns in any order, and other letter case in keys and column
 * names. */
#ifndef SUPPORT_CSV_H
#define SUPPORT_CSV_H
#include "support/arena.h"
#include "support/buffer.h"
#include "support/error.h"

typedef struct CsvRow {
    const char **fields;
    uint32_t count; /* Empty fields at the end are left out. */
    uint32_t line;  /* Where the row starts, from 1. */
} CsvRow;

typedef struct CsvProperty {
    const char *key, *value;
    uint32_t line;
} CsvProperty;

typedef struct CsvFile {
    const char *path;
    char delimiter;
    VEC(CsvProperty) properties; /* In file order. A key may be repeated. */
    CsvRow header;
    VEC(CsvRow) rows;
} CsvFile;

/* Fills `file`, all of which lives in `arena`. The header is the row that names all `columns`, of
 * which there are two or more, and then NULL. Every error below names the path and the line. */
bool csv_load(Arena *arena, const char *path, const char *const *columns, CsvFile *file,
              Error *err);

/* The same for bytes at hand. `name` stands for the path. */
bool csv_read(Arena *arena, const char *name, const Buffer *bytes, const char *const *columns,
              CsvFile *file, Error *err);
/* The last property with this key, or NULL. */
const CsvProperty *csv_property(const CsvFile *file, const char *key);
/* Returns NULL with `err` set if the property is absent, or repeated with another value. */
const CsvProperty *csv_require_property(const CsvFile *file, const char *key, Error *err);
bool csv_property_number(const CsvFile *file, const char *key, double *value, Error *err);
/* Fails unless the file says `# version: <version>`. */
bool csv_require_version(const CsvFile *file, int version, Error *err);

/* The index of the column with this name, or -1. */
int csv_column(const CsvFile *file, const char *name);
/* The field's text; "" if the row is shorter or `column` is -1. */
const char *csv_text(const CsvRow *row, int column);
/* The same by the column's name. */
static inline const char *csv_cell(const CsvFile *file, const CsvRow *row, const char *column)
{
    return csv_text(row, csv_column(file, column));
}
/* A finite decimal number. */
bool csv_number(const CsvFile *file, const CsvRow *row, int column, double *value, Error *err);
/* A whole number from 0 up, in digits or as a spreadsheet's 1.5E+10 or 100.0. */
bool csv_count(const CsvFile *file, const CsvRow *row, int column, uint64_t *value, Error *err);
/* 1 or 0, yes or no, true or false: `text` from a field or a property on this line. */
bool csv_switch(const CsvFile *file, uint32_t line, const char *text, bool *value, Error *err);
/* Sets "<path>, line <line>: <message>". Returns false. */
bool csv_fail(const CsvFile *file, uint32_t line, Error *err, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* Empty when zeroed. The caller writes out `text` and frees it. */
typedef struct CsvWriter {
    Buffer text;
    bool in_row, owes_end_mark;
} CsvWriter;

/* Starts a file that is read back. It promises an end mark, which csv_save() adds, and without
 * which csv_load() refuses the file as cut short. */
void csv_put_version(CsvWriter *writer, int version);
/* A `# key: value` line. `key` must be a lower-case name without a colon. */
void csv_put_property(CsvWriter *writer, const char *key, const char *value);
void csv_put_property_number(CsvWriter *writer, const char *key, double value);
/* A whole row of our own column names, given as "a,b,c". */
void csv_put_header(CsvWriter *writer, const char *names);
/* Any text. What a spreadsheet would take for a formula, or the reader for a comment, gets an
 * apostrophe in front, which the reader takes off again. */
void csv_put_text(CsvWriter *writer, const char *text);
/* Enough digits to read back exactly. NaN and infinities leave the field empty. */
void csv_put_number(CsvWriter *writer, double value);
void csv_put_count(CsvWriter *writer, uint64_t value);
void csv_end_row(CsvWriter *writer);
/* Adds the end mark, if one is owed. The text is then complete. */
void csv_finish(CsvWriter *writer);
/* Finishes, replaces the file atomically, and frees the text either way. */
bool csv_save(CsvWriter *writer, const char *path, Error *err);
#endif
