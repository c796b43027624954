#include "learner/study/table.h"

#include "learner/inline/weights.h"

#include <math.h>
#include <sha2.h>

enum {
    TABLE_VERSION = 1,
    LONGEST_FOLDER_NAME = 60
};

const char *const strategy_names[STRATEGY_COUNT] = {
    "original",      "passes_only",  "heuristic",        "fully_inlined",
    "learned_cross", "learned_same", "best_encountered", "learned_cross_no_profile"};

/* All speedups come first, as in the paper's table, and then the other figures. */
static const struct {
    const char *suffix;
    size_t offset;
} figures[] = {{"", offsetof(StudyCell, estimate.speedup)},
               {"_low", offsetof(StudyCell, estimate.low)},
               {"_high", offsetof(StudyCell, estimate.high)},
               {"_seconds", offsetof(StudyCell, seconds)},
               {"_code_growth", offsetof(StudyCell, code_growth)}};

enum {
    FIGURE_COLUMNS = COUNT_OF(figures) * STRATEGY_COUNT
};

static const char *column_name(Arena *arena, size_t column)
{
    return arena_printf(arena, "%s%s", strategy_names[column % STRATEGY_COUNT],
                        figures[column / STRATEGY_COUNT].suffix);
}

static double *figure_of(StudyRow *row, size_t column)
{
    return (double *)((char *)&row->cells[column % STRATEGY_COUNT] +
                      figures[column / STRATEGY_COUNT].offset);
}

static bool read_row(const CsvFile *file, const CsvRow *fields, const char *const *columns,
                     StudyRow *row, Error *err)
{
    *row = (StudyRow){.program = csv_cell(file, fields, "program")};
    if (*row->program == '\0')
        return csv_fail(file, fields->line, err, "the program has no name");
    for (size_t i = 0; i < FIGURE_COLUMNS; i++) {
        int column = csv_column(file, columns[i]);
        double *figure = figure_of(row, i);
        *figure = NAN;
        if (*csv_text(fields, column) != '\0' && !csv_number(file, fields, column, figure, err))
            return false;
        if (*figure <= 0)
            return csv_fail(file, fields->line, err, "%s must be above 0", columns[i]);
    }
    return csv_count(file, fields, csv_column(file, "trials"), &row->trials, err) &&
           csv_count(file, fields, csv_column(file, "runs"), &row->runs, err) &&
           csv_count(file, fields, csv_column(file, "recoveries"), &row->recoveries, err);
}

static bool read_switch(const CsvFile *file, const char *key, bool *value, Error *err)
{
    const CsvProperty *property = csv_require_property(file, key, err);
    return property != NULL && csv_switch(file, property->line, property->value, value, err);
}

bool study_load(Arena *arena, const char *path, StudyTable *table, Error *err)
{
    const char *columns[FIGURE_COLUMNS + 5] = {
        [FIGURE_COLUMNS] = "program", "trials", "runs", "recoveries"};
    for (size_t i = 0; i < FIGURE_COLUMNS; i++)
        columns[i] = column_name(arena, i);
    *table = (StudyTable){0};
    CsvFile file;
    if (!csv_load(arena, path, columns, &file, err) ||
        !csv_require_version(&file, TABLE_VERSION, err) ||
        !weights_read_target(&file, &table->target, err) ||
        !read_switch(&file, "whole program", &table->whole_program, err) ||
        !read_switch(&file, "paper", &table->paper, err))
        return false;
    for (uint32_t i = 0; i < file.rows.count; i++) {
        StudyRow row;
        if (!read_row(&file, &file.rows.items[i], columns, &row, err))
            return false;
        for (uint32_t k = 0; k < i; k++) {
            if (strcmp(table->rows.items[k].program, row.program) == 0)
                return csv_fail(&file, file.rows.items[i].line, err, "%s is already on line %u",
                                row.program, file.rows.items[k].line);
        }
        VEC_PUSH(arena, table->rows, row);
    }
    return table->rows.count > 0 ||
           csv_fail(&file, file.header.line, err, "there is a header but no program");
}

bool study_save(const char *path, const StudyTable *table, Error *err)
{
    Arena arena = {0};
    CsvWriter writer = {0};
    csv_put_version(&writer, TABLE_VERSION);
    csv_put_property(&writer, "target", target_names[table->target]);
    csv_put_property(&writer, "whole program", table->whole_program ? "yes" : "no");
    csv_put_property(&writer, "paper", table->paper ? "yes" : "no");
    csv_put_text(&writer, "program");
    for (size_t i = 0; i < FIGURE_COLUMNS; i++)
        csv_put_text(&writer, column_name(&arena, i));
    csv_put_text(&writer, "trials");
    csv_put_text(&writer, "runs");
    csv_put_text(&writer, "recoveries");
    csv_end_row(&writer);
    for (uint32_t i = 0; i < table->rows.count; i++) {
        StudyRow row = table->rows.items[i];
        csv_put_text(&writer, row.program);
        for (size_t k = 0; k < FIGURE_COLUMNS; k++)
            csv_put_number(&writer, round(*figure_of(&row, k) * 1e5) / 1e5);
        csv_put_count(&writer, row.trials);
        csv_put_count(&writer, row.runs);
        csv_put_count(&writer, row.recoveries);
        csv_end_row(&writer);
    }
    arena_destroy(&arena);
    return csv_save(&writer, path, err);
}

Estimate study_mean(const StudyTable *table, Strategy strategy)
{
    Arena arena = {0};
    Estimate *estimates = ARENA_ARRAY(&arena, Estimate, table->rows.count);
    for (uint32_t i = 0; i < table->rows.count; i++)
        estimates[i] = table->rows.items[i].cells[strategy].estimate;
    Estimate mean = statistics_combine(estimates, table->rows.count);
    arena_destroy(&arena);
    return mean;
}

const char *study_program_folder(Arena *arena, const char *study, const char *program)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
    size_t length = strlen(program);
    size_t kept = strspn(program, plain);
    if (kept == length && length <= LONGEST_FOLDER_NAME)
        return arena_printf(arena, "%s/programs/%s", study, program);
    char digest[SHA256_DIGEST_STRING_LENGTH];
    return arena_printf(arena, "%s/programs/%.*s+%.12s", study,
                        (int)(kept < LONGEST_FOLDER_NAME ? kept : LONGEST_FOLDER_NAME), program,
                        SHA256Data((const uint8_t *)program, length, digest));
}
