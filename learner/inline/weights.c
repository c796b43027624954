#include "learner/inline/weights.h"

#include "learner/inline/embedded.h"
#include "support/words.h"

#include <math.h>
#include <sha2.h>
#include <strings.h>

enum {
    WEIGHTS_VERSION = 1
};

static const char *const scale_names[SCALE_COUNT] = {"log1p", "paper"};
static const char *const columns[] = {"term", "weight", NULL};

bool weights_read_target(const CsvFile *file, Target *target, Error *err)
{
    const CsvProperty *property = csv_require_property(file, "target", err);
    if (property == NULL)
        return false;
    *target = (Target)words_find(target_names, TARGET_COUNT, property->value);
    return *target < TARGET_COUNT ||
           csv_fail(file, property->line, err,
                    "unknown target '%s'; use tiered, c1, interpreter or no-inline",
                    property->value);
}

static bool read_properties(const CsvFile *file, Model *model, Error *err)
{
    if (!csv_require_version(file, WEIGHTS_VERSION, err))
        return false;
    const CsvProperty *scale = csv_require_property(file, "scale", err);
    if (scale == NULL)
        return false;
    model->scale = words_find(scale_names, SCALE_COUNT, scale->value);
    if (model->scale == SCALE_COUNT)
        return csv_fail(file, scale->line, err, "unknown scale '%s'; use log1p or paper",
                        scale->value);
    if (!weights_read_target(file, &model->target, err) ||
        !csv_property_number(file, "cost per byte", &model->cost_per_byte, err))
        return false;
    if (model->cost_per_byte < 0 || model->cost_per_byte > 1)
        return csv_fail(file, csv_property(file, "cost per byte")->line, err,
                        "the cost per byte must be from 0 to 1");
    return true;
}

static size_t find_term(Arena *arena, const char *name)
{
    size_t term = 0;
    while (term < MODEL_TERM_COUNT && strcasecmp(name, model_term_name(arena, term)) != 0)
        term++;
    return term;
}

static bool read_terms(Arena *arena, const CsvFile *file, Model *model, Error *err)
{
    int term_column = csv_column(file, "term");
    int weight_column = csv_column(file, "weight");
    uint32_t lines[MODEL_TERM_COUNT] = {0};
    for (uint32_t i = 0; i < file->rows.count; i++) {
        const CsvRow *row = &file->rows.items[i];
        const char *name = csv_text(row, term_column);
        size_t term = find_term(arena, name);
        if (term == MODEL_TERM_COUNT)
            return csv_fail(file, row->line, err, "unknown term '%s'", name);
        if (lines[term] != 0)
            return csv_fail(file, row->line, err, "the term '%s' is already on line %u", name,
                            lines[term]);
        lines[term] = row->line;
        if (!csv_number(file, row, weight_column, &model->weights[term], err))
            return false;
        if (fabs(model->weights[term]) > MODEL_LARGEST_WEIGHT)
            return csv_fail(file, row->line, err,
                            "the weight of '%s' is too large; weights are nanoseconds per call",
                            name);
    }
    for (size_t term = 0; term < MODEL_TERM_COUNT; term++) {
        if (lines[term] == 0)
            return error_set(err, "%s: the term '%s' is missing; add a row for it", file->path,
                             model_term_name(arena, term));
    }
    return true;
}

static bool read_model(Arena *arena, const CsvFile *file, Model *model, Error *err)
{
    return read_properties(file, model, err) && read_terms(arena, file, model, err);
}

bool weights_load(const char *path, Model *model, Error *err)
{
    Arena arena = {0};
    CsvFile file;
    bool ok = csv_load(&arena, path, columns, &file, err) && read_model(&arena, &file, model, err);
    arena_destroy(&arena);
    return ok;
}

bool weights_builtin(Target target, Model *model, Error *err)
{
    static const Embedded *const files[TARGET_COUNT] = {
        [TARGET_INTERPRETER] = &builtin_interpreter,
        [TARGET_NO_INLINE] = &builtin_no_inline,
        [TARGET_C1] = &builtin_c1,
        [TARGET_TIERED] = &builtin_tiered,
    };
    Arena arena = {0};
    Buffer text = {0};
    CsvFile file;
    buffer_append(&text, files[target]->bytes, files[target]->size);
    bool ok = csv_read(&arena, "the built-in weights", &text, columns, &file, err) &&
              read_model(&arena, &file, model, err);
    buffer_free(&text);
    arena_destroy(&arena);
    return ok;
}

bool weights_save(const char *path, const Model *model, Error *err)
{
    Arena arena = {0};
    CsvWriter writer = {0};
    csv_put_version(&writer, WEIGHTS_VERSION);
    csv_put_property(&writer, "scale", scale_names[model->scale]);
    csv_put_property(&writer, "target", target_names[model->target]);
    csv_put_property_number(&writer, "cost per byte", model->cost_per_byte);
    csv_put_header(&writer, "term,weight");
    for (size_t term = 0; term < MODEL_TERM_COUNT; term++) {
        csv_put_text(&writer, model_term_name(&arena, term));
        csv_put_number(&writer, model->weights[term]);
        csv_end_row(&writer);
    }
    arena_destroy(&arena);
    return csv_save(&writer, path, err);
}

const char *weights_digest(Arena *arena, const Model *model)
{
    SHA2_CTX hash;
    char digest[SHA256_DIGEST_STRING_LENGTH];
    SHA256Init(&hash);
    SHA256Update(&hash, (const uint8_t *)model->weights, sizeof model->weights);
    SHA256Update(&hash, (const uint8_t *)&model->cost_per_byte, sizeof(double));
    if (model->scale == SCALE_PAPER)
        SHA256Update(&hash, (const uint8_t *)"paper", strlen("paper"));
    return arena_printf(arena, "%.16s", SHA256End(&hash, digest));
}
