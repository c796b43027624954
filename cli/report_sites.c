/* The parts of a report that are about call sites and their attributes. */
#include "cli/report_parts.h"

#include <math.h>
#include <stdlib.h>

enum {
    CHART_WIDTH = 320,
    CHART_HEIGHT = 230,
    BINS = 16,
    CURVE_STEPS = 24,
    SITES_SHOWN = 15
};

static Chart attribute_chart(const TrainingRecord *records, size_t count, Attribute attribute)
{
    Scale scale = records[0].model.scale;
    const char *name = attribute_name(attribute);
    Chart chart = {.width = CHART_WIDTH, .height = CHART_HEIGHT};
    chart.x_label = model_input(scale, attribute, 1) == 1
                        ? name
                        : arena_printf(&chart.arena, "ln(1 + %s)", name);
    VEC(double) values = {0};
    for (size_t i = 0; i < count; i++) {
        for (uint32_t k = 0; k < records[i].buffer.sites.count; k++)
            VEC_PUSH(&chart.arena, values,
                     model_input(scale, attribute,
                                 records[i].buffer.sites.items[k].attributes[attribute]));
    }
    chart_add_histogram(&chart, "explored sites", values.items, values.count, BINS);
    const Point *bins = chart.series.items[0]->points.items;
    for (size_t i = 0; i < count; i++) {
        const double *weights = records[i].model.weights;
        Series *curve = chart_add(&chart, SERIES_LINE, records[i].name);
        for (int step = 0; step <= CURVE_STEPS; step++) {
            double x = bins[0].x + (bins[BINS - 1].x - bins[0].x) * step / CURVE_STEPS;
            chart_point(&chart, curve, x,
                        weights[MODEL_CONSTANT_TERM] + weights[model_linear_term(attribute)] * x +
                            weights[model_square_term(attribute)] * x * x);
        }
    }
    return chart;
}

static void put_weights(Page *page, const TrainingRecord *records, size_t count)
{
    Arena arena = {0};
    page_open(page, BLOCK_DETAILS);
    page_put(page, STYLE_SUMMARY, "The weights as a table");
    page_open(page, BLOCK_TABLE);
    page_open(page, BLOCK_ROW);
    page_put(page, STYLE_TEXT_HEADER, "term");
    for (size_t i = 0; i < count; i++)
        page_put(page, STYLE_NUMBER_HEADER, "%s", records[i].name);
    page_close(page, BLOCK_ROW);
    for (size_t term = 0; term < MODEL_TERM_COUNT; term++) {
        page_open(page, BLOCK_ROW);
        page_put(page, STYLE_TEXT_CELL, "%s", model_term_name(&arena, term));
        for (size_t i = 0; i < count; i++)
            page_put(page, STYLE_NUMBER_CELL, "%.3g", records[i].model.weights[term]);
        page_close(page, BLOCK_ROW);
    }
    page_close(page, BLOCK_TABLE);
    page_close(page, BLOCK_DETAILS);
    arena_destroy(&arena);
}

void report_put_attributes(Page *page, const TrainingRecord *records, size_t count)
{
    page_put(page, STYLE_HEADING, "What each attribute contributes");
    page_put(
        page, STYLE_TEXT,
        "A curve is the constant weight plus the attribute's two terms, in %s. Attributes go "
        "together, so one curve alone does not say what to inline. The histogram counts sites.",
        records[0].is_paper ? "log speedup" : "nanoseconds saved per call");
    for (Attribute a = 0; a < ATTRIBUTE_COUNT; a++) {
        Chart chart = attribute_chart(records, count, a);
        if (a == 0) {
            page_legend(page, &chart);
            page_open(page, BLOCK_GRID);
        }
        page_chart(page, &chart, attribute_name(a));
    }
    page_close(page, BLOCK_GRID);
    put_weights(page, records, count);
}

static int weightier_first(const void *left, const void *right)
{
    const SiteOutcome *first = left;
    const SiteOutcome *second = right;
    if (fabs(first->gain) != fabs(second->gain))
        return fabs(first->gain) > fabs(second->gain) ? -1 : 1;
    return strcmp(first->site, second->site);
}

static void put_weightiest(Page *page, const TrainingRecord *record, const SiteOutcome *sorted)
{
    page_put(page, STYLE_TEXT,
             "The gain is what the model expects of inlining the site. It is an estimate from all "
             "trials, and was not timed by itself.");
    page_open_table(page, "site|#calls a second|#gain|outcome");
    for (uint32_t i = 0; i < record->outcomes.count && i < SITES_SHOWN && sorted[i].gain != 0;
         i++) {
        page_open(page, BLOCK_ROW);
        page_put(page, STYLE_CODE_CELL, "%s", sorted[i].site);
        if (record->is_paper)
            page_put(page, STYLE_NUMBER_CELL, "not counted");
        else
            page_put(page, STYLE_NUMBER_CELL, "%.0f", sorted[i].heat);
        page_put(page, STYLE_NUMBER_CELL, "%+.2f%%", 100 * sorted[i].gain);
        page_put(page, STYLE_TEXT_CELL, "%s",
                 sorted[i].reason == REFUSAL_NONE ? "inlined" : refusal_name(sorted[i].reason));
        page_close(page, BLOCK_ROW);
    }
    page_close(page, BLOCK_TABLE);
}

static void put_refused(Page *page, const TrainingRecord *record, const SiteOutcome *sorted)
{
    double total = 0;
    double unlocked = 0;
    for (uint32_t i = 0; i < record->outcomes.count; i++) {
        total += sorted[i].heat;
        unlocked += sorted[i].needs_whole_program ? sorted[i].heat : 0;
    }
    if (unlocked > 0)
        page_put(
            page, STYLE_TEXT,
            "With --whole-program, a further %.1f%% of all calls could be inlined. It promises "
            "that no other code extends these classes or depends on their access modifiers.",
            100 * unlocked / total);
    page_open_table(page, "site|#share of calls|reason|what would unlock it");
    for (uint32_t i = 0, shown = 0; i < record->outcomes.count && shown < SITES_SHOWN; i++) {
        if (sorted[i].reason == REFUSAL_NONE || sorted[i].reason == REFUSAL_NOT_CHOSEN)
            continue;
        shown++;
        page_open(page, BLOCK_ROW);
        page_put(page, STYLE_CODE_CELL, "%s", sorted[i].site);
        page_put(page, STYLE_NUMBER_CELL, "%.2f%%", 100 * sorted[i].heat / total);
        page_put(page, STYLE_TEXT_CELL, "%s", refusal_name(sorted[i].reason));
        page_put(page, STYLE_TEXT_CELL, "%s",
                 sorted[i].needs_whole_program ? "--whole-program."
                                               : refusal_remedy(sorted[i].reason));
        page_close(page, BLOCK_ROW);
    }
    page_close(page, BLOCK_TABLE);
}

void report_put_sites(Page *page, const TrainingRecord *record, Style heading)
{
    size_t count = record->outcomes.count;
    if (count == 0)
        return;
    Arena arena = {0};
    SiteOutcome *sorted = arena_copy(&arena, record->outcomes.items, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, weightier_first);
    page_put(page, heading, "The sites that mattered most");
    put_weightiest(page, record, sorted);
    page_put(page, heading, "The hottest refused sites");
    if (record->is_paper)
        page_put(page, STYLE_TEXT, "--paper counts no calls, so it does not know which are hot.");
    else
        put_refused(page, record, record->outcomes.items);
    arena_destroy(&arena);
}
