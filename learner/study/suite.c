#include "learner/study/suite.h"

#include "support/csv.h"
#include "support/words.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *locate(Arena *arena, const CsvFile *file, const char *path)
{
    const char *slash = strrchr(file->path, '/');
    int folder = slash == NULL || path[0] == '/' ? 0 : (int)(slash + 1 - file->path);
    return arena_printf(arena, "%.*s%s", folder, file->path, path);
}

static const char *locate_class_path(Arena *arena, const CsvFile *file, const char *text)
{
    const char *joined = NULL;
    Words entries = words_split(arena, text, ":");
    for (uint32_t i = 0; i < entries.count; i++) {
        const char *path = locate(arena, file, entries.items[i]);
        joined = joined == NULL ? path : arena_printf(arena, "%s:%s", joined, path);
    }
    return joined;
}

static bool read_words(Arena *arena, const CsvFile *file, const CsvRow *row, const char *column,
                       Words *words, Error *err)
{
    Error cause;
    return shell_split(arena, csv_cell(file, row, column), words, &cause) ||
           csv_fail(file, row->line, err, "%s: %s", column, cause.message);
}

static bool read_program(Arena *arena, const CsvFile *file, const CsvRow *row,
                         SuiteProgram *program, Error *err)
{
    const char *name = csv_cell(file, row, "name");
    const char *jar = csv_cell(file, row, "jar");
    const char *main_class = csv_cell(file, row, "main");
    if (*name == '\0' || *jar == '\0')
        return csv_fail(file, row->line, err, "a program needs a name and a jar");
    *program = (SuiteProgram){
        .name = name,
        .jar = locate(arena, file, jar),
        .main_class = *main_class != '\0' ? main_class : NULL,
        .class_path = locate_class_path(arena, file, csv_cell(file, row, "cp")),
    };
    if (!read_words(arena, file, row, "args", &program->args, err) ||
        !read_words(arena, file, row, "eval_args", &program->eval_args, err))
        return false;
    if (program->eval_args.count == 0)
        program->eval_args = program->args;
    return true;
}

static int by_name(const void *left, const void *right)
{
    return strcmp(((const SuiteProgram *)left)->name, ((const SuiteProgram *)right)->name);
}

void suite_sort(Suite *suite)
{
    qsort(suite->items, suite->count, sizeof *suite->items, by_name);
}

bool suite_load(Arena *arena, const char *path, Suite *suite, Error *err)
{
    static const char *const required[] = {"name", "jar", NULL};
    *suite = (Suite){0};
    CsvFile file;
    if (!csv_load(arena, path, required, &file, err))
        return false;
    if (file.rows.count == 0)
        return csv_fail(&file, file.header.line, err, "there is a header but no program");
    for (uint32_t i = 0; i < file.rows.count; i++) {
        const CsvRow *row = &file.rows.items[i];
        SuiteProgram program = {0};
        if (!read_program(arena, &file, row, &program, err))
            return false;
        for (uint32_t k = 0; k < i; k++) {
            if (strcasecmp(suite->items[k].name, csv_cell(&file, row, "name")) == 0)
                return csv_fail(&file, row->line, err, "the name %s is already on line %u",
                                program.name, file.rows.items[k].line);
        }
        VEC_PUSH(arena, *suite, program);
    }
    suite_sort(suite);
    return true;
}
