#include "learner/plan/coding.h"

#include "support/csv.h"

#include <strings.h>

enum {
    CODING_VERSION = 1
};

Codings coding_of(const Ranking *ranking)
{
    Codings codings = {.goal = ranking->goal};
    for (Level level = 0; level < LEVEL_COUNT; level++)
        codings.levels[level] = ranking->levels[level].coding;
    return codings;
}

/* Bits go by their names, since a spreadsheet would turn a string of digits into a number. */
Buffer coding_write_labels(const Codings *codings)
{
    Arena arena = {0};
    CsvWriter writer = {0};
    csv_put_version(&writer, CODING_VERSION);
    csv_put_property(&writer, "goal", goal_names[codings->goal]);
    csv_put_property(&writer, "bits", modifier_bit_list(&arena));
    csv_put_header(&writer, "level,label,modifier");
    for (Level level = 0; level < LEVEL_COUNT; level++) {
        for (uint32_t i = 0; i < codings->levels[level].labels.count; i++) {
            csv_put_text(&writer, level_names[level]);
            csv_put_count(&writer, i + 1);
            csv_put_text(&writer,
                         modifier_describe(&arena, codings->levels[level].labels.items[i]));
            csv_end_row(&writer);
        }
    }
    csv_finish(&writer);
    arena_destroy(&arena);
    return writer.text;
}

Buffer coding_write_scaling(const Codings *codings)
{
    CsvWriter writer = {0};
    csv_put_version(&writer, CODING_VERSION);
    csv_put_header(&writer, "level,index,feature,least,most");
    for (Level level = 0; level < LEVEL_COUNT; level++) {
        for (Feature f = 0; f < FEATURE_COUNT; f++) {
            csv_put_text(&writer, level_names[level]);
            csv_put_count(&writer, f + 1);
            csv_put_text(&writer, feature_names[f]);
            csv_put_count(&writer, codings->levels[level].least.values[f]);
            csv_put_count(&writer, codings->levels[level].most.values[f]);
            csv_end_row(&writer);
        }
    }
    csv_finish(&writer);
    return writer.text;
}

static bool read_count(const CsvFile *file, const CsvRow *row, const char *column, uint64_t least,
                       uint64_t most, uint64_t *value, Error *err)
{
    if (!csv_count(file, row, csv_column(file, column), value, err))
        return false;
    if (*value >= least && *value <= most)
        return true;
    csv_fail(file, row->line, err, "%s must be from %d to %d", column, (int)least, (int)most);
    return false;
}

static bool read_level(const CsvFile *file, const CsvRow *row, Level *level, Error *err)
{
    *level = level_named(csv_cell(file, row, "level"));
    return *level < LEVEL_COUNT ||
           csv_fail(file, row->line, err, "the level is not cold, warm or hot");
}

static bool refuse_list(const CsvFile *file, uint32_t line, const char *kind, Error *err)
{
    return csv_fail(
        file, line, err,
        "the model was made for another list of %s; make it again with `inline-learn plan "
        "collect` and `plan train`",
        kind);
}

static bool read_labels_head(Arena *arena, const CsvFile *file, Codings *codings, Error *err)
{
    if (!csv_require_version(file, CODING_VERSION, err))
        return false;
    const CsvProperty *bits = csv_require_property(file, "bits", err);
    const CsvProperty *goal = bits == NULL ? NULL : csv_require_property(file, "goal", err);
    if (goal == NULL)
        return false;
    BitOrder order;
    if (!modifier_order_named(arena, bits->value, &order))
        return refuse_list(file, bits->line, "passes", err);
    codings->goal =
        strcasecmp(goal->value, goal_names[GOAL_STARTUP]) == 0 ? GOAL_STARTUP : GOAL_THROUGHPUT;
    return strcasecmp(goal->value, goal_names[codings->goal]) == 0 ||
           csv_fail(file, goal->line, err, "the goal is not startup or throughput");
}

bool coding_read_labels(Arena *arena, const char *path, const Buffer *text, Codings *codings,
                        Error *err)
{
    static const char *const columns[] = {"level", "label", "modifier", NULL};
    CsvFile file;
    if (!csv_read(arena, path, text, columns, &file, err) ||
        !read_labels_head(arena, &file, codings, err))
        return false;
    uint64_t seen[LEVEL_COUNT] = {0};
    for (uint32_t i = 0; i < file.rows.count; i++) {
        const CsvRow *row = &file.rows.items[i];
        Level level;
        uint64_t label;
        if (!read_level(&file, row, &level, err) ||
            !read_count(&file, row, "label", 1, RANK_MOST_LABELS, &label, err))
            return false;
        if (seen[level] >> (label - 1) & 1)
            return csv_fail(&file, row->line, err, "this label is listed twice");
        seen[level] |= (uint64_t)1 << (label - 1);
        Coding *coding = &codings->levels[level];
        while (coding->labels.count < label)
            VEC_PUSH(arena, coding->labels, 0);
        if (!modifier_named(arena, csv_cell(&file, row, "modifier"),
                            &coding->labels.items[label - 1]))
            return csv_fail(&file, row->line, err,
                            "the modifier has a name that is not among the bits");
    }
    for (Level level = 0; level < LEVEL_COUNT; level++)
        if (seen[level] == 0 || (seen[level] & (seen[level] + 1)) != 0)
            return error_set(err, "%s: the %s labels must run from 1 with no gap", path,
                             level_names[level]);
    return true;
}

bool coding_read_scaling(Arena *arena, const char *path, const Buffer *text, Codings *codings,
                         Error *err)
{
    static const char *const columns[] = {"level", "index", "feature", "least", "most", NULL};
    CsvFile file;
    if (!csv_read(arena, path, text, columns, &file, err) ||
        !csv_require_version(&file, CODING_VERSION, err))
        return false;
    bool seen[LEVEL_COUNT][FEATURE_COUNT] = {0};
    for (uint32_t i = 0; i < file.rows.count; i++) {
        const CsvRow *row = &file.rows.items[i];
        Level level;
        uint64_t index;
        uint64_t least;
        uint64_t most;
        if (!read_level(&file, row, &level, err) ||
            !read_count(&file, row, "index", 1, UINT16_MAX, &index, err) ||
            !read_count(&file, row, "least", 0, UINT16_MAX, &least, err) ||
            !read_count(&file, row, "most", least, UINT16_MAX, &most, err))
            return false;
        if (index > FEATURE_COUNT ||
            strcasecmp(csv_cell(&file, row, "feature"), feature_names[index - 1]) != 0)
            return refuse_list(&file, row->line, "features", err);
        if (seen[level][index - 1])
            return csv_fail(&file, row->line, err, "this feature is listed twice");
        seen[level][index - 1] = true;
        codings->levels[level].least.values[index - 1] = (uint16_t)least;
        codings->levels[level].most.values[index - 1] = (uint16_t)most;
    }
    return file.rows.count == LEVEL_COUNT * FEATURE_COUNT ||
           refuse_list(&file, file.header.line, "features", err);
}
