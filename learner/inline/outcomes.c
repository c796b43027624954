#include "learner/inline/outcomes.h"

#include "support/csv.h"

#include <stdlib.h>
#include <strings.h>

enum {
    OUTCOMES_VERSION = 1
};

static int hotter_first(const void *left, const void *right)
{
    const SiteOutcome *first = left;
    const SiteOutcome *second = right;
    if (first->heat != second->heat)
        return first->heat > second->heat ? -1 : 1;
    return strcmp(first->site, second->site);
}

static void sort(SiteOutcomes outcomes)
{
    if (outcomes.count > 0)
        qsort(outcomes.items, outcomes.count, sizeof(SiteOutcome), hotter_first);
}

static bool read_row(const CsvFile *file, const CsvRow *row, SiteOutcome *outcome, Error *err)
{
    const char *reason = csv_cell(file, row, "reason");
    *outcome = (SiteOutcome){.site = csv_cell(file, row, "site")};
    while (outcome->reason < REFUSAL_COUNT &&
           strcasecmp(reason, refusal_name(outcome->reason)) != 0)
        outcome->reason++;
    if (outcome->reason == REFUSAL_COUNT)
        return csv_fail(file, row->line, err, "unknown reason '%s'", reason);
    uint64_t needs = 0;
    bool ok = csv_number(file, row, csv_column(file, "heat"), &outcome->heat, err) &&
              csv_number(file, row, csv_column(file, "gain"), &outcome->gain, err) &&
              csv_count(file, row, csv_column(file, "needs_whole_program"), &needs, err);
    outcome->needs_whole_program = needs > 0;
    return ok;
}

bool outcomes_load(Arena *arena, const char *path, SiteOutcomes *outcomes, Error *err)
{
    static const char *const required[] = {"site",   "heat", "gain", "needs_whole_program",
                                           "reason", NULL};
    *outcomes = (SiteOutcomes){0};
    CsvFile file;
    if (!csv_load(arena, path, required, &file, err) ||
        !csv_require_version(&file, OUTCOMES_VERSION, err))
        return false;
    for (uint32_t i = 0; i < file.rows.count; i++) {
        SiteOutcome outcome;
        if (!read_row(&file, &file.rows.items[i], &outcome, err))
            return false;
        VEC_PUSH(arena, *outcomes, outcome);
    }
    sort(*outcomes);
    return true;
}

bool outcomes_save(const char *path, SiteOutcomes outcomes, Error *err)
{
    sort(outcomes);
    CsvWriter writer = {0};
    csv_put_version(&writer, OUTCOMES_VERSION);
    csv_put_header(&writer, "site,heat,gain,needs_whole_program,reason");
    for (uint32_t i = 0; i < outcomes.count; i++) {
        const SiteOutcome *outcome = &outcomes.items[i];
        csv_put_text(&writer, outcome->site);
        csv_put_number(&writer, outcome->heat);
        csv_put_number(&writer, outcome->gain);
        csv_put_count(&writer, outcome->needs_whole_program);
        csv_put_text(&writer, refusal_name(outcome->reason));
        csv_end_row(&writer);
    }
    return csv_save(&writer, path, err);
}
