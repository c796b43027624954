#include "support/csv.h"

#include "support/csv_private.h"
#include "support/file.h"
#include "support/words.h"

#include <csv.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    NUMBER_ROOM = 64,
    MAX_COLUMNS = 1024
};

static const char digits[] = "0123456789";

bool csv_fail(const CsvFile *file, uint32_t line, Error *err, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(err->message, sizeof err->message, format, arguments);
    va_end(arguments);
    return error_add_context(err, "%s, line %" PRIu32, file->path, line);
}

typedef struct Reader {
    Arena *arena;
    CsvFile *file;
    Words fields;      /* Of the row in progress. */
    uint32_t row_line; /* Where that row starts. */
    bool row_ended;
} Reader;

/* The length of the first line, with its LF, CRLF or CR. */
static size_t line_length(const char *text)
{
    size_t length = strcspn(text, "\r\n");
    length += text[length] == '\r';
    return length + (text[length] == '\n');
}

/* Sorting moves it with its line. */
static const char *skip_byte_order_mark(const char *line)
{
    return strncmp(line, "\xEF\xBB\xBF", 3) == 0 ? line + 3 : line;
}

static bool is_separator(char character)
{
    return character == ',' || character == ';' || character == '\t';
}

/* `cell` is as in the file, perhaps quoted or padded, and ends before `end`. */
static bool names_a_column(const char *cell, const char *end, const char *const *columns)
{
    cell += strspn(cell, " \"");
    for (; *columns != NULL; columns++) {
        size_t length = strlen(*columns);
        if (strncasecmp(cell, *columns, length) == 0 &&
            cell + length + strspn(cell + length, " \"") == end)
            return true;
    }
    return false;
}

/* The separator beside a column's name, or NUL. Rows cannot tell, as ids hold semicolons. */
static char find_delimiter(const char *text, const char *const *columns)
{
    char fallback = '\0';
    for (; *text != '\0'; text += line_length(text)) {
        if (text[strspn(text, " \t\",;")] == '#')
            continue;
        for (const char *cell = text;;) {
            const char *end = cell + strcspn(cell, ",;\t\r\n");
            bool last = !is_separator(*end);
            if (names_a_column(cell, end, columns)) {
                if (!last || cell != text)
                    return *(last ? cell - 1 : end);
                fallback = ','; /* A title, or a header that has lost its other columns. */
            }
            if (last)
                break;
            cell = end + 1;
        }
    }
    return fallback;
}

static void on_field(void *data, size_t size, void *context)
{
    Reader *reader = context;
    char *field = arena_alloc(reader->arena, size + 1);
    if (size > 0)
        memcpy(field, data, size);
    VEC_PUSH(reader->arena, reader->fields, field);
}

static char *trimmed(char *text)
{
    text += strspn(text, " \t");
    for (size_t end = strlen(text); end > 0 && (text[end - 1] == ' ' || text[end - 1] == '\t');)
        text[--end] = '\0';
    return text;
}

/* An unquoted comment may have been split into fields; a comment without a colon is prose. */
static void add_comment(Reader *reader, uint32_t first, uint32_t count)
{
    Buffer joined = {0};
    for (uint32_t i = first; i < count; i++) {
        if (i > first)
            buffer_append(&joined, &reader->file->delimiter, 1);
        buffer_printf(&joined, "%s", reader->fields.items[i]);
    }
    char *text = arena_strdup(reader->arena, buffer_text(&joined));
    buffer_free(&joined);
    char *colon = strchr(text, ':');
    if (colon == NULL)
        return;
    *colon = '\0';
    CsvProperty property = {trimmed(text + 1), trimmed(colon + 1), reader->row_line};
    VEC_PUSH(reader->arena, reader->file->properties, property);
}

static void add_row(Reader *reader, uint32_t count)
{
    CsvRow row = {ARENA_ARRAY(reader->arena, const char *, count), count, reader->row_line};
    for (uint32_t i = 0; i < count; i++) {
        const char *field = reader->fields.items[i];
        row.fields[i] = field + (field[0] == '\'' && csv_needs_guard(field[1]));
    }
    VEC_PUSH(reader->arena, reader->file->rows, row);
}

/* A formula that failed must not hide its row. */
static bool starts_comment(const char *field)
{
    return field[0] == '#' &&
           !words_contain("#N/A #NUM! #VALUE! #DIV/0! #REF! #NAME? #NULL!", field);
}

static void on_row(int terminator, void *context)
{
    (void)terminator;
    Reader *reader = context;
    uint32_t count = reader->fields.count;
    while (count > 0 && reader->fields.items[count - 1][0] == '\0')
        count--;
    uint32_t first = 0; /* Comments move with the column that a spreadsheet put them in. */
    while (first < count && reader->fields.items[first][0] == '\0')
        first++;
    if (count > 0 && starts_comment(reader->fields.items[first]))
        add_comment(reader, first, count);
    else if (count > 0)
        add_row(reader, count);
    reader->fields.count = 0;
    reader->row_ended = true;
}

/* libcsv counts no lines, so it is fed one at a time. */
static bool parse_lines(Reader *reader, const char *text, Error *err)
{
    struct csv_parser parser;
    (void)csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)reader->file->delimiter);
    csv_set_realloc_func(&parser, memory_resize);
    csv_set_blk_size(&parser, 1 << 16);
    for (uint32_t line = 1; *text != '\0'; line++) {
        if (reader->row_ended) {
            reader->row_line = line;
            text = skip_byte_order_mark(text);
        }
        size_t length = line_length(text);
        reader->row_ended = false;
        (void)csv_parse(&parser, text, length, on_field, on_row, reader);
        text += length;
    }
    (void)csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    bool closed = csv_fini(&parser, on_field, on_row, reader) == 0;
    csv_free(&parser);
    return closed || csv_fail(reader->file, reader->row_line, err,
                              "a quote is never closed; is the file cut short?");
}

/* The mark may be anywhere, since rows may have been sorted or added. */
static bool check_end_mark(const Reader *reader, Error *err)
{
    const CsvFile *file = reader->file;
    const CsvProperty *promise = NULL;
    for (uint32_t i = 0; i < file->properties.count; i++) {
        const CsvProperty *property = &file->properties.items[i];
        if (strcasecmp(property->key, END_MARK_KEY) != 0)
            continue;
        if (strcasecmp(property->value, END_MARK_REACHED) == 0)
            return true;
        if (strcasecmp(property->value, END_MARK_PROMISED) == 0)
            promise = property;
    }
    return promise == NULL ||
           csv_fail(file, reader->row_line, err,
                    "the file is cut short, as '# %s: %s' is missing; copy it again, or remove "
                    "line %" PRIu32 " if nothing else is lost",
                    END_MARK_KEY, END_MARK_REACHED, promise->line);
}

static int fold_letter(char letter)
{
    if (letter == ' ' || letter == '-')
        return '_';
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

/* People write eval_args as "Eval Args" too. */
static bool is_same_name(const char *first, const char *second)
{
    for (; fold_letter(*first) == fold_letter(*second); first++, second++) {
        if (*first == '\0')
            return true;
    }
    return false;
}

static int find_field(const CsvRow *row, const char *text)
{
    for (uint32_t i = 0; i < row->count; i++) {
        if (is_same_name(row->fields[i], text))
            return (int)i;
    }
    return -1;
}

static bool fail_headless(const CsvFile *file, const char *const *columns, Error *err)
{
    return error_set(err,
                     "%s: no line is a header with the columns '%s' and '%s'; is this the right "
                     "file, and all of it?",
                     file->path, columns[0], columns[1]);
}

/* Takes the first of the rows that name the most columns: sorting moves a header too. */
static bool take_header(CsvFile *file, const char *const *columns, Error *err)
{
    uint32_t index = 0;
    size_t most = 0;
    for (uint32_t i = 0; i < file->rows.count && columns[most] != NULL; i++) {
        size_t named = 0;
        for (const char *const *name = columns; *name != NULL; name++)
            named += find_field(&file->rows.items[i], *name) >= 0;
        if (named > most) {
            most = named;
            index = i;
        }
    }
    if (most == 0)
        return fail_headless(file, columns, err);
    CsvRow *header = &file->rows.items[index];
    file->header = *header;
    memmove(header, header + 1, (--file->rows.count - index) * sizeof *header);
    for (; *columns != NULL; columns++) {
        if (csv_column(file, *columns) < 0)
            return csv_fail(file, file->header.line, err, "the header has no column '%s'",
                            *columns);
    }
    return true;
}

static bool check_shape(const CsvFile *file, Error *err)
{
    const CsvRow *header = &file->header;
    if (header->count > MAX_COLUMNS)
        return csv_fail(file, header->line, err, "more than %d columns", MAX_COLUMNS);
    for (uint32_t i = 0; i < header->count; i++) {
        if (header->fields[i][0] != '\0' && csv_column(file, header->fields[i]) != (int)i)
            return csv_fail(file, header->line, err, "the column '%s' is repeated; remove one",
                            header->fields[i]);
    }
    for (uint32_t i = 0; i < file->rows.count; i++) {
        const CsvRow *row = &file->rows.items[i];
        if (row->count == 1 && row->line < header->line)
            return csv_fail(file, row->line, err, "'%s' is not a row; start a title with #",
                            row->fields[0]);
        if (row->count > header->count)
            return csv_fail(file, row->line, err,
                            "%" PRIu32 " fields, but the header on line %" PRIu32 " has %" PRIu32
                            "; quote a field that holds a separator",
                            row->count, header->line, header->count);
    }
    return true;
}

static bool read_text(Reader *reader, const Buffer *bytes, const char *const *columns, Error *err)
{
    CsvFile *file = reader->file;
    const char *text = buffer_text(bytes);
    if (strlen(text) != bytes->size)
        return error_set(err, "%s: this is not UTF-8 text; save it as CSV in UTF-8", file->path);
    text = skip_byte_order_mark(text);
    if (strncasecmp(text, "sep=", 4) == 0) /* Excel's hint; the header tells as much. */
        text += strcspn(text, "\r\n");
    file->delimiter = find_delimiter(text, columns);
    if (file->delimiter == '\0')
        return fail_headless(file, columns, err);
    return parse_lines(reader, text, err) && check_end_mark(reader, err) &&
           take_header(file, columns, err) && check_shape(file, err);
}

bool csv_read(Arena *arena, const char *name, const Buffer *bytes, const char *const *columns,
              CsvFile *file, Error *err)
{
    *file = (CsvFile){.path = arena_strdup(arena, name)};
    Reader reader = {.arena = arena, .file = file, .row_ended = true};
    return read_text(&reader, bytes, columns, err);
}

bool csv_load(Arena *arena, const char *path, const char *const *columns, CsvFile *file, Error *err)
{
    *file = (CsvFile){0};
    Buffer bytes = {0};
    bool ok = file_read(path, &bytes, err) && csv_read(arena, path, &bytes, columns, file, err);
    buffer_free(&bytes);
    return ok;
}

/* Where commas are decimal, 1.234 may mean 1234. */
static bool is_ambiguous(const CsvFile *file, const char *text)
{
    text += text[0] == '-' || text[0] == '+';
    size_t whole = strspn(text, digits);
    return file->delimiter == ';' && whole >= 1 && whole <= 3 && text[0] != '0' &&
           text[whole] == '.' && strspn(text + whole + 1, digits) == 3 && text[whole + 4] == '\0';
}

static bool parse_number(const CsvFile *file, const char *text, double *value)
{
    char copy[NUMBER_ROOM];
    size_t length = strlen(text);
    if (length == 0 || length >= sizeof copy || strspn(text, "0123456789+-.,eE") != length ||
        is_ambiguous(file, text))
        return false;
    memcpy(copy, text, length + 1);
    char *comma = strchr(copy, ',');
    if (comma != NULL && file->delimiter == ';')
        *comma = '.';
    char *end = NULL;
    *value = strtod(copy, &end);
    return *end == '\0' && isfinite(*value);
}

static bool fail_number(const CsvFile *file, uint32_t line, const char *name, const char *text,
                        Error *err)
{
    if (is_ambiguous(file, text))
        return csv_fail(
            file, line, err,
            "%s is '%s', where the point may separate thousands; drop it, or write a decimal comma",
            name, text);
    return csv_fail(file, line, err, "%s is '%s'; write a finite number such as -1234.5", name,
                    text);
}

const CsvProperty *csv_property(const CsvFile *file, const char *key)
{
    for (uint32_t i = file->properties.count; i-- > 0;) {
        if (strcasecmp(file->properties.items[i].key, key) == 0)
            return &file->properties.items[i];
    }
    return NULL;
}

const CsvProperty *csv_require_property(const CsvFile *file, const char *key, Error *err)
{
    const CsvProperty *last = csv_property(file, key);
    if (last == NULL) {
        error_set(err, "%s: the line '# %s: ...' is missing; is this the right file?", file->path,
                  key);
        return NULL;
    }
    for (const CsvProperty *other = file->properties.items; other != last; other++) {
        if (strcasecmp(other->key, key) == 0 && strcmp(other->value, last->value) != 0) {
            csv_fail(file, last->line, err, "'%s' has another value on line %" PRIu32, key,
                     other->line);
            return NULL;
        }
    }
    return last;
}

bool csv_property_number(const CsvFile *file, const char *key, double *value, Error *err)
{
    const CsvProperty *property = csv_require_property(file, key, err);
    return property != NULL && (parse_number(file, property->value, value) ||
                                fail_number(file, property->line, key, property->value, err));
}

bool csv_require_version(const CsvFile *file, int version, Error *err)
{
    double found = 0;
    if (!csv_property_number(file, "version", &found, err))
        return false;
    return found == version ||
           csv_fail(file, csv_property(file, "version")->line, err,
                    "format version %g, but this inline-learn reads version %d; use the release "
                    "that wrote the file",
                    found, version);
}

int csv_column(const CsvFile *file, const char *name)
{
    return find_field(&file->header, name);
}

const char *csv_text(const CsvRow *row, int column)
{
    return column >= 0 && (uint32_t)column < row->count ? row->fields[column] : "";
}

bool csv_number(const CsvFile *file, const CsvRow *row, int column, double *value, Error *err)
{
    const char *text = csv_text(row, column);
    return parse_number(file, text, value) ||
           fail_number(file, row->line, csv_text(&file->header, column), text, err);
}

/* As 1.5E+10 or 100.0. Not 100.000, whose zeros may be thousands. */
static bool is_whole_in_decimals(const char *text)
{
    const char *fraction = strpbrk(text, ".,");
    return strpbrk(text, "eE") != NULL || (fraction != NULL && strlen(fraction + 1) < 3);
}

bool csv_count(const CsvFile *file, const CsvRow *row, int column, uint64_t *value, Error *err)
{
    const char *text = csv_text(row, column);
    double number = 0;
    if (text[0] != '\0' && text[strspn(text, digits)] == '\0') {
        errno = 0;
        *value = strtoull(text, NULL, 10);
        if (errno == 0)
            return true;
    } else if (is_whole_in_decimals(text) && parse_number(file, text, &number) && number >= 0 &&
               number < 0x1p64 && number == floor(number)) {
        *value = (uint64_t)number;
        return true;
    }
    return csv_fail(file, row->line, err, "%s is '%s'; write a whole number in plain digits",
                    csv_text(&file->header, column), text);
}

/* Spreadsheets turn one spelling into another. */
bool csv_switch(const CsvFile *file, uint32_t line, const char *text, bool *value, Error *err)
{
    static const char *const spellings[] = {"0",   "1",  "0.0", "1.0",   "0,0",
                                            "1,0", "no", "yes", "false", "true"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        *value = i % 2 == 1;
        if (strcasecmp(text, spellings[i]) == 0)
            return true;
    }
    return csv_fail(file, line, err, "expected 1 or 0 (or yes or no), not '%s'", text);
}
