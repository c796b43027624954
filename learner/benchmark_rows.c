#include "learner/benchmark_rows.h"

#include "callsite-attrs/sites.h"
#include "optimizer/program/jmh.h"
#include "support/words.h"

#include <strings.h>

static const char key[] = "benchmark";

void benchmark_rows_declare(CsvWriter *writer, const Program *program)
{
    Arena arena = {0};
    for (size_t i = 0; i < program->class_count; i++)
        if (jmh_is_benchmark(program->classes[i]->file))
            csv_put_property(writer, key, sites_class_id(&arena, program->classes[i]->file->name));
    arena_destroy(&arena);
}

bool benchmark_rows_include(const CsvFile *file, const char *id)
{
    for (uint32_t i = 0; i < file->properties.count; i++) {
        const CsvProperty *property = &file->properties.items[i];
        if (strcasecmp(property->key, key) == 0 && *property->value != '\0' &&
            word_starts_with(id, property->value) &&
            strchr(".$/", id[strlen(property->value)]) != NULL)
            return true;
    }
    return false;
}
