#include "learner/study/plan_table.h"

#include "support/csv.h"
#include "support/words.h"

#include <math.h>
#include <strings.h>

enum {
    PLAN_TABLE_VERSION = 1
};

const char *const plan_measure_names[MEASURE_COUNT] = {"startup", "compile_time", "throughput"};
const char *const plan_strategy_names[PLANS_STRATEGY_COUNT] = {
    "null_plan", "learned", "shuffled", "original", "c1_only", "hot_c2", "learned_for_startup"};

static const char *const columns[] = {"program", "measure", "strategy", "runs", "ratio",
                                      "low",     "high",    "seconds",  NULL};
enum {
    FIRST_FIGURE = 4,
    FIGURES = 4
};

bool plan_table_has(PlanMeasure measure, PlanStrategy strategy)
{
    return strategy <= PLANS_SHUFFLED ||
           (measure == MEASURE_THROUGHPUT) == (strategy == PLANS_FOR_STARTUP);
}

PlanRow plan_table_blank_row(const char *program)
{
    PlanRow row = {.program = program};
    for (PlanMeasure m = 0; m < MEASURE_COUNT; m++)
        for (PlanStrategy s = 0; s < PLANS_STRATEGY_COUNT; s++)
            row.cells[m][s] = (PlanCell){{NAN, NAN, NAN}, NAN, 0};
    return row;
}

Estimate plan_table_mean(const PlanTable *table, PlanMeasure measure, PlanStrategy strategy)
{
    Arena arena = {0};
    Estimate *ratios = ARENA_ARRAY(&arena, Estimate, table->count);
    for (uint32_t i = 0; i < table->count; i++)
        ratios[i] = table->items[i].cells[measure][strategy].ratio;
    Estimate mean = statistics_combine(ratios, table->count);
    arena_destroy(&arena);
    return mean;
}

static double *figure_of(PlanCell *cell, size_t index)
{
    double *figures[FIGURES] = {&cell->ratio.speedup, &cell->ratio.low, &cell->ratio.high,
                                &cell->seconds};
    return figures[index];
}

static void put_cell(CsvWriter *writer, const PlanRow *row, PlanMeasure measure,
                     PlanStrategy strategy)
{
    PlanCell cell = row->cells[measure][strategy];
    csv_put_text(writer, row->program);
    csv_put_text(writer, plan_measure_names[measure]);
    csv_put_text(writer, plan_strategy_names[strategy]);
    csv_put_count(writer, cell.runs);
    for (size_t i = 0; i < FIGURES; i++)
        csv_put_number(writer, round(*figure_of(&cell, i) * 1e5) / 1e5);
    csv_end_row(writer);
}

bool plan_table_save(const char *path, const PlanTable *table, Error *err)
{
    CsvWriter writer = {0};
    csv_put_version(&writer, PLAN_TABLE_VERSION);
    for (const char *const *name = columns; *name != NULL; name++)
        csv_put_text(&writer, *name);
    csv_end_row(&writer);
    for (uint32_t i = 0; i < table->count; i++)
        for (PlanMeasure m = 0; m < MEASURE_COUNT; m++)
            for (PlanStrategy s = 0; s < PLANS_STRATEGY_COUNT; s++)
                if (plan_table_has(m, s))
                    put_cell(&writer, &table->items[i], m, s);
    return csv_save(&writer, path, err);
}

static PlanRow *row_of(Arena *arena, PlanTable *table, const char *program)
{
    for (uint32_t i = 0; i < table->count; i++)
        if (strcmp(table->items[i].program, program) == 0)
            return &table->items[i];
    VEC_PUSH(arena, *table, plan_table_blank_row(program));
    return &table->items[table->count - 1];
}

static bool read_cell(Arena *arena, const CsvFile *file, const CsvRow *row, PlanTable *table,
                      Error *err)
{
    size_t measure = words_find(plan_measure_names, MEASURE_COUNT, csv_cell(file, row, "measure"));
    size_t strategy =
        words_find(plan_strategy_names, PLANS_STRATEGY_COUNT, csv_cell(file, row, "strategy"));
    if (measure == MEASURE_COUNT || strategy == PLANS_STRATEGY_COUNT)
        return csv_fail(file, row->line, err, "a study has no such measure or strategy");
    PlanCell *cell =
        &row_of(arena, table, csv_cell(file, row, "program"))->cells[measure][strategy];
    if (cell->runs > 0)
        return csv_fail(file, row->line, err, "this figure is listed twice");
    if (!csv_count(file, row, csv_column(file, "runs"), &cell->runs, err))
        return false;
    bool is_empty = *csv_cell(file, row, "ratio") == '\0';
    for (size_t i = 0; !is_empty && i < FIGURES; i++)
        if (!csv_number(file, row, csv_column(file, columns[FIRST_FIGURE + i]), figure_of(cell, i),
                        err))
            return false;
    return true;
}

bool plan_table_load(Arena *arena, const char *path, PlanTable *table, Error *err)
{
    *table = (PlanTable){0};
    CsvFile file;
    if (!csv_load(arena, path, columns, &file, err) ||
        !csv_require_version(&file, PLAN_TABLE_VERSION, err))
        return false;
    for (uint32_t i = 0; i < file.rows.count; i++)
        if (!read_cell(arena, &file, &file.rows.items[i], table, err))
            return false;
    return table->count > 0 || error_set(err, "%s has no rows", path);
}
