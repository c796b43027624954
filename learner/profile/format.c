/* profile.csv, as docs/profile.md describes it. */
#include "learner/benchmark_rows.h"
#include "learner/profile/profile.h"
#include "support/csv.h"
#include "support/table.h"
#include "support/words.h"

#include <math.h>
#include <strings.h>

enum {
    PROFILE_VERSION = 1
};

typedef enum RowKind {
    ROW_METHOD,
    ROW_LOOPS,
    ROW_UNMEASURED,
    ROW_SITE,
    ROW_RECEIVER,
    ROW_OWN_TIME,
    ROW_FRAME_TIME,
    ROW_C2_TIME,
    ROW_KIND_COUNT
} RowKind;

static const char *const kind_names[ROW_KIND_COUNT] = {
    "method", "loops", "unmeasured", "site", "receiver", "own-time", "frame-time", "c2-time"};

static void put_row(CsvWriter *writer, const Profile *profile, RowKind kind, const char *id,
                    const char *receiver, uint64_t count)
{
    csv_put_text(writer, kind_names[kind]);
    csv_put_text(writer, id);
    csv_put_text(writer, receiver);
    csv_put_count(writer, count);
    csv_put_number(writer, round(100 * (double)count / profile->seconds) / 100);
    csv_end_row(writer);
}

static bool has_counts(const MethodProfile *method)
{
    return method->calls > 0 && !method->unmeasured;
}

static void put_site(Arena *arena, CsvWriter *writer, const Profile *profile, size_t index)
{
    const SiteProfile *site = &profile->sites[index];
    if (site->count == 0 && !has_counts(&profile->methods[profile->table->sites[index].caller->id]))
        return;
    const char *id = sites_id(arena, &profile->table->sites[index]);
    put_row(writer, profile, ROW_SITE, id, "", site->count);
    for (uint32_t i = 0; i < site->receivers.count; i++)
        put_row(writer, profile, ROW_RECEIVER, id,
                sites_class_id(arena, site->receivers.items[i].name),
                site->receivers.items[i].count);
}

static void put_method(Arena *arena, CsvWriter *writer, const Profile *profile, size_t index)
{
    const MethodProfile *method = &profile->methods[index];
    const char *id = sites_method_id(arena, profile->table->program->methods[index]);
    if (method->calls > 0)
        put_row(writer, profile, ROW_METHOD, id, "", method->calls);
    if (method->loops > 0)
        put_row(writer, profile, ROW_LOOPS, id, "", method->loops);
    if (method->unmeasured)
        put_row(writer, profile, ROW_UNMEASURED, id, "", 0);
    const MethodSites *sites = &profile->table->methods[index];
    for (uint32_t i = 0; i < sites->site_count; i++)
        put_site(arena, writer, profile, sites->first_site + i);
}

static void put_times(Arena *arena, CsvWriter *writer, const Profile *profile,
                      const MethodTimes *times)
{
    const uint64_t counts[] = {times->own, times->frame, times->c2};
    for (RowKind i = 0; i < COUNT_OF(counts); i++)
        if (counts[i] > 0)
            put_row(writer, profile, ROW_OWN_TIME + i, sites_method_id(arena, times->method), "",
                    counts[i]);
}

bool profile_write(const Profile *profile, const char *path, Error *err)
{
    CsvWriter writer = {0};
    csv_put_version(&writer, PROFILE_VERSION);
    csv_put_property_number(&writer, "seconds", profile->seconds);
    csv_put_property(&writer, "cold sites", "listed");
    benchmark_rows_declare(&writer, profile->table->program);
    csv_put_header(&writer, "kind,id,class,count,heat");
    Arena arena = {0};
    for (size_t i = 0; i < profile->table->program->method_count; i++)
        put_method(&arena, &writer, profile, i);
    for (uint32_t i = 0; i < profile->times.count; i++)
        put_times(&arena, &writer, profile, &profile->times.items[i]);
    arena_destroy(&arena);
    return csv_save(&writer, path, err);
}

typedef struct Reader {
    Arena arena;
    CsvFile file;
    int kind, id, receiver, count; /* Columns. */
    SiteTable *table;
    Table methods, classes;   /* The input's, by id. */
    Table seen;               /* Rows, by what they count. */
    bool *has_row;            /* By site. */
    uint32_t *receiver_lines; /* By site: its last receiver row. */
    Profile *profile;
} Reader;

typedef struct Row {
    RowKind kind;
    Symbol id, receiver;
    uint64_t count;
    uint32_t line;
    bool is_benchmark;
} Row;

static Symbol moved_id(Reader *reader, const char *id)
{
    return symbol_of(relocation_move_id(&reader->arena, reader->table->relocations, id));
}

static bool parse_row(Reader *reader, const CsvRow *fields, Row *row, Error *err)
{
    const CsvFile *file = &reader->file;
    const char *kind = csv_text(fields, reader->kind);
    const char *id = csv_text(fields, reader->id);
    const char *receiver = csv_text(fields, reader->receiver);
    *row = (Row){.id = moved_id(reader, id),
                 .receiver = moved_id(reader, receiver),
                 .line = fields->line,
                 .is_benchmark =
                     benchmark_rows_include(file, id) || benchmark_rows_include(file, receiver)};
    row->kind = words_find(kind_names, ROW_KIND_COUNT, kind);
    if (row->kind == ROW_KIND_COUNT)
        return csv_fail(file, fields->line, err,
                        "the kind '%s' is not method, loops, unmeasured, site, receiver, own-time, "
                        "frame-time or c2-time",
                        kind);
    if (row->id[0] == '\0')
        return csv_fail(file, fields->line, err, "the id is empty");
    if ((row->receiver[0] != '\0') != (row->kind == ROW_RECEIVER))
        return csv_fail(file, fields->line, err, "a receiver row needs a class, and no other does");
    Symbol what = row->kind == ROW_RECEIVER ? row->receiver : kind_names[row->kind];
    const CsvRow *earlier = table_get(&reader->seen, TABLE_KEY(row->id, what));
    if (earlier != NULL)
        return csv_fail(file, fields->line, err,
                        "this counts the same as line %u; keep one of them", earlier->line);
    table_put(&reader->arena, &reader->seen, TABLE_KEY(row->id, what), fields);
    return csv_count(file, fields, reader->count, &row->count, err);
}

/* This and the next return false for a stale row. */
static bool take_method_row(Reader *reader, const Row *row)
{
    const ClassMember *member = table_get(&reader->methods, TABLE_KEY(row->id, 0));
    if (member == NULL)
        return false;
    MethodProfile *method = &reader->profile->methods[member->id];
    if (row->kind == ROW_METHOD)
        method->calls = row->count;
    else if (row->kind == ROW_LOOPS)
        method->loops = row->count;
    else
        method->unmeasured = true;
    return true;
}

static bool take_site_row(Reader *reader, const Row *row)
{
    long index = sites_find(reader->table, row->id);
    if (index < 0)
        return false;
    SiteProfile *site = &reader->profile->sites[index];
    if (row->kind == ROW_SITE) {
        site->count = row->count;
        reader->has_row[index] = true;
        return true;
    }
    /* An id differs from the class's name only for characters that the two encode differently. */
    const ProgramClass *type = table_get(&reader->classes, TABLE_KEY(row->receiver, 0));
    if (type == NULL)
        type = program_class(reader->table->program, row->receiver);
    if (type == NULL)
        return false;
    VEC_PUSH(&reader->profile->arena, site->receivers,
             (ReceiverCount){type->file->name, row->count});
    reader->receiver_lines[index] = row->line;
    return true;
}

/* Such a row is never stale, since another JDK has other methods. */
static void take_time_row(Reader *reader, const Row *row)
{
    MethodTimes *times = profile_times_of(reader->profile, row->id);
    if (times == NULL)
        return;
    uint64_t *counts[] = {&times->own, &times->frame, &times->c2};
    *counts[row->kind - ROW_OWN_TIME] = row->count;
}

static bool check_receivers(Reader *reader, size_t index, Error *err)
{
    const SiteProfile *site = &reader->profile->sites[index];
    uint64_t left = site->count;
    for (uint32_t i = 0; i < site->receivers.count; i++) {
        if (site->receivers.items[i].count > left)
            return csv_fail(&reader->file, reader->receiver_lines[index], err,
                            "the receivers of %s add up to more than its site row",
                            sites_id(&reader->arena, &reader->table->sites[index]));
        left -= site->receivers.items[i].count;
    }
    return true;
}

static void index_ids(Reader *reader)
{
    const Program *program = reader->table->program;
    for (size_t i = 0; i < program->method_count; i++) {
        Symbol id = symbol_of(sites_method_id(&reader->arena, program->methods[i]));
        table_put(&reader->arena, &reader->methods, TABLE_KEY(id, 0), program->methods[i]);
    }
    for (size_t i = 0; i < program->class_count; i++) {
        Symbol id = symbol_of(sites_class_id(&reader->arena, program->classes[i]->file->name));
        table_put(&reader->arena, &reader->classes, TABLE_KEY(id, 0), program->classes[i]);
    }
}

static bool read_rows(Reader *reader, Error *err)
{
    index_ids(reader);
    reader->receiver_lines = ARENA_ARRAY(&reader->arena, uint32_t, reader->table->count);
    reader->has_row = ARENA_ARRAY(&reader->arena, bool, reader->table->count);
    Profile *profile = reader->profile;
    for (uint32_t i = 0; i < reader->file.rows.count; i++) {
        Row row;
        if (!parse_row(reader, &reader->file.rows.items[i], &row, err))
            return false;
        if (row.kind >= ROW_OWN_TIME) {
            take_time_row(reader, &row);
            continue;
        }
        bool is_site = row.kind == ROW_SITE || row.kind == ROW_RECEIVER;
        bool matches = (is_site ? take_site_row : take_method_row)(reader, &row);
        profile->rows += matches || !row.is_benchmark;
        profile->stale_rows += !matches && !row.is_benchmark;
    }
    profile_sort_receivers(profile);
    for (size_t i = 0; i < reader->table->count; i++)
        if (!check_receivers(reader, i, err))
            return false;
    const CsvProperty *cold = csv_property(&reader->file, "cold sites");
    if (cold != NULL && strcasecmp(cold->value, "listed") == 0)
        profile_guess_new_sites(profile, reader->has_row);
    return true;
}

static bool read_head(Reader *reader, const char *path, double *seconds, Error *err)
{
    static const char *const required[] = {"kind", "id", "class", "count", NULL};
    CsvFile *file = &reader->file;
    if (!csv_load(&reader->arena, path, required, file, err) ||
        !csv_require_version(file, PROFILE_VERSION, err) ||
        !csv_property_number(file, "seconds", seconds, err))
        return false;
    reader->kind = csv_column(file, "kind");
    reader->id = csv_column(file, "id");
    reader->receiver = csv_column(file, "class");
    reader->count = csv_column(file, "count");
    if (*seconds < PROFILE_SHORTEST_RUN)
        return csv_fail(file, csv_property(file, "seconds")->line, err,
                        "seconds must be at least %f", PROFILE_SHORTEST_RUN);
    return true;
}

Profile *profile_read(SiteTable *table, const char *path, Error *err)
{
    Reader reader = {.table = table};
    double seconds = 0;
    if (read_head(&reader, path, &seconds, err)) {
        reader.profile = profile_create(table, seconds);
        if (!read_rows(&reader, err)) {
            profile_free(reader.profile);
            reader.profile = NULL;
        }
    }
    arena_destroy(&reader.arena);
    return reader.profile;
}
