#include "learner/study/rounds.h"

#include "support/csv.h"

#include <math.h>
#include <unistd.h>

enum {
    ROUNDS_VERSION = 1
};

static const char *growth_key(Arena *arena, const char *name)
{
    return arena_printf(arena, "code growth of %s", name);
}

static bool read_round(const StudyRounds *rounds, const CsvFile *file, const CsvRow *row,
                       StudyRound *round, Error *err)
{
    for (size_t s = 0; s < rounds->columns; s++) {
        int column = csv_column(file, rounds->names[s]);
        bool failed = s > 0 && *csv_text(row, column) == '\0';
        round->seconds[s] = NAN;
        if (!failed && !csv_number(file, row, column, &round->seconds[s], err))
            return false;
        if (round->seconds[s] <= 0)
            return csv_fail(file, row->line, err, "a time must be above 0");
    }
    return true;
}

bool rounds_load(Arena *arena, const char *path, StudyRounds *rounds, Error *err)
{
    if (access(path, F_OK) != 0)
        return true;
    const char *columns[ROUNDS_MOST_COLUMNS + 1] = {0};
    memcpy(columns, rounds->names, rounds->columns * sizeof *columns);
    CsvFile file;
    if (!csv_load(arena, path, columns, &file, err) ||
        !csv_require_version(&file, ROUNDS_VERSION, err))
        return false;
    const CsvProperty *inputs = csv_require_property(&file, "inputs", err);
    if (inputs == NULL || strcmp(inputs->value, rounds->inputs) != 0)
        return inputs != NULL;
    for (size_t s = 0; rounds->code_growth != NULL && s < rounds->columns; s++) {
        if (!csv_property_number(&file, growth_key(arena, rounds->names[s]),
                                 &rounds->code_growth[s], err))
            return false;
    }
    bool has_failure = false;
    for (uint32_t i = 0; i < file.rows.count; i++) {
        StudyRound round = {0};
        if (!read_round(rounds, &file, &file.rows.items[i], &round, err))
            return false;
        VEC_PUSH(arena, rounds->list, round);
        for (size_t s = 0; s < rounds->columns; s++)
            has_failure = has_failure || isnan(round.seconds[s]);
    }
    if (has_failure)
        rounds->list.count = 0;
    return true;
}

bool rounds_save(const char *path, const StudyRounds *rounds, Error *err)
{
    Arena arena = {0};
    CsvWriter writer = {0};
    csv_put_version(&writer, ROUNDS_VERSION);
    csv_put_property(&writer, "inputs", rounds->inputs);
    for (size_t s = 0; rounds->code_growth != NULL && s < rounds->columns; s++)
        csv_put_property_number(&writer, growth_key(&arena, rounds->names[s]),
                                rounds->code_growth[s]);
    for (size_t s = 0; s < rounds->columns; s++)
        csv_put_text(&writer, rounds->names[s]);
    csv_end_row(&writer);
    for (uint32_t i = 0; i < rounds->list.count; i++) {
        for (size_t s = 0; s < rounds->columns; s++)
            csv_put_number(&writer, rounds->list.items[i].seconds[s]);
        csv_end_row(&writer);
    }
    arena_destroy(&arena);
    return csv_save(&writer, path, err);
}

StudyCell rounds_compare(const StudyRounds *rounds, size_t base, size_t column)
{
    Arena arena = {0};
    size_t count = rounds->list.count;
    double *log_ratios = ARENA_ARRAY(&arena, double, count);
    double log_seconds = 0;
    for (size_t i = 0; i < count; i++) {
        const double *seconds = rounds->list.items[i].seconds;
        log_ratios[i] = log(seconds[base] / seconds[column]);
        log_seconds += log(seconds[column]) / (double)count;
    }
    StudyCell cell = {statistics_estimate(log_ratios, count), exp(log_seconds),
                      rounds->code_growth == NULL ? 1 : rounds->code_growth[column]};
    arena_destroy(&arena);
    return cell;
}

void rounds_summarize(const StudyRounds *rounds, StudyRow *row)
{
    row->runs = rounds->list.count;
    for (Strategy s = 0; s < STRATEGY_COUNT; s++)
        row->cells[s] = rounds_compare(rounds, STRATEGY_ORIGINAL, s);
}
