#include "learner/inline/decisions.h"

#include "learner/benchmark_rows.h"
#include "learner/inline/weights.h"
#include "support/symbol.h"
#include "support/table.h"

#include <string.h>
#include <strings.h>

typedef struct Columns {
    int site, decision, priority;
} Columns;

static bool read_growth(const CsvFile *file, double *percent, Error *err)
{
    const CsvProperty *growth = csv_property(file, "max growth");
    if (growth == NULL)
        return true;
    return csv_property_number(file, "max growth", percent, err) &&
           (*percent >= 0 || csv_fail(file, growth->line, err, "the growth must not be negative"));
}

static bool read_setup(Arena *arena, const CsvFile *file, DecisionSetup *setup, Error *err)
{
    const CsvProperty *verdict = csv_require_property(file, "verdict", err);
    if (verdict == NULL)
        return false;
    setup->verdict = verdict_parse(verdict->value);
    if (setup->verdict == VERDICT_COUNT)
        return csv_fail(file, verdict->line, err,
                        "unknown verdict '%s'; use faster, unconfirmed or no-gain", verdict->value);
    const CsvProperty *mode = csv_require_property(file, "whole program", err);
    if (mode == NULL || !csv_switch(file, mode->line, mode->value, &setup->whole_program, err))
        return false;
    if (!read_growth(file, &setup->max_growth, err))
        return false;
    if (csv_property(file, "class path") != NULL) {
        const CsvProperty *class_path = csv_require_property(file, "class path", err);
        if (class_path == NULL)
            return false;
        setup->class_path = class_path->value;
    }
    for (uint32_t i = 0; i < file->properties.count; i++) {
        if (strcasecmp(file->properties.items[i].key, "exclude") == 0)
            VEC_PUSH(arena, setup->excludes, file->properties.items[i].value);
    }
    return weights_read_target(file, &setup->target, err);
}

static bool read_row(const CsvFile *file, const CsvRow *row, Columns columns, Decision *decision,
                     Error *err)
{
    *decision = (Decision){.site = csv_text(row, columns.site)};
    if (strchr(decision->site, '>') == NULL || strchr(decision->site, '#') == NULL)
        return csv_fail(file, row->line, err,
                        "'%s' is not a site id; `inline-learn sites` lists them", decision->site);
    decision->is_benchmark = benchmark_rows_include(file, decision->site);
    bool chosen = false;
    if (!csv_switch(file, row->line, csv_text(row, columns.decision), &chosen, err))
        return false;
    double priority = 0;
    if (*csv_text(row, columns.priority) != '\0' &&
        !csv_number(file, row, columns.priority, &priority, err))
        return false;
    if (chosen)
        decision->priority = priority > 0 ? priority : 1;
    return true;
}

bool decisions_load(Arena *arena, const char *path, Decisions *decisions, Error *err)
{
    static const char *const required[] = {"site", "decision", NULL};
    *decisions = (Decisions){0};
    CsvFile file;
    if (!csv_load(arena, path, required, &file, err) ||
        !csv_require_version(&file, DECISIONS_VERSION, err))
        return false;
    Columns columns = {csv_column(&file, "site"), csv_column(&file, "decision"),
                       csv_column(&file, "priority")};
    decisions->has_setup = csv_property(&file, "verdict") != NULL;
    if (decisions->has_setup && !read_setup(arena, &file, &decisions->setup, err))
        return false;
    Table seen = {0};
    for (uint32_t i = 0; i < file.rows.count; i++) {
        const CsvRow *row = &file.rows.items[i];
        Decision decision;
        if (!read_row(&file, row, columns, &decision, err))
            return false;
        TableKey key = TABLE_KEY(symbol_of(decision.site), 0);
        const CsvRow *earlier = table_get(&seen, key);
        if (earlier != NULL)
            return csv_fail(&file, row->line, err, "the site %s is already on line %u",
                            decision.site, earlier->line);
        table_put(arena, &seen, key, row);
        VEC_PUSH(arena, decisions->rows, decision);
    }
    return true;
}

static void write_setup(CsvWriter *writer, const DecisionSetup *setup)
{
    csv_put_property(writer, "verdict", verdict_name(setup->verdict));
    csv_put_property(writer, "target", target_names[setup->target]);
    csv_put_property(writer, "whole program", setup->whole_program ? "yes" : "no");
    if (setup->max_growth > 0)
        csv_put_property_number(writer, "max growth", setup->max_growth);
    if (setup->class_path != NULL)
        csv_put_property(writer, "class path", setup->class_path);
    for (uint32_t i = 0; i < setup->excludes.count; i++)
        csv_put_property(writer, "exclude", setup->excludes.items[i]);
}

bool decisions_save(const char *path, const Decisions *decisions, Error *err)
{
    CsvWriter writer = {0};
    csv_put_version(&writer, DECISIONS_VERSION);
    if (decisions->has_setup)
        write_setup(&writer, &decisions->setup);
    if (decisions->program != NULL)
        benchmark_rows_declare(&writer, decisions->program);
    csv_put_header(&writer, "site,decision,priority,offset");
    for (uint32_t i = 0; i < decisions->rows.count; i++) {
        const Decision *decision = &decisions->rows.items[i];
        csv_put_text(&writer, decision->site);
        csv_put_count(&writer, decision->priority > 0);
        csv_put_number(&writer, decision->priority);
        csv_put_number(&writer, decision->offset);
        csv_end_row(&writer);
    }
    return csv_save(&writer, path, err);
}

size_t decisions_impose(const Decisions *decisions, SiteTable *sites, double *priorities,
                        size_t *rows)
{
    Arena arena = {0};
    size_t stale = 0;
    *rows = 0;
    for (uint32_t i = 0; i < decisions->rows.count; i++) {
        const Decision *row = &decisions->rows.items[i];
        long site = sites_find(sites, relocation_move_id(&arena, sites->relocations, row->site));
        if (site >= 0)
            priorities[site] = row->priority;
        stale += site < 0 && !row->is_benchmark;
        *rows += site >= 0 || !row->is_benchmark;
    }
    arena_destroy(&arena);
    return stale;
}
