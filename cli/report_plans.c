/* The report of a leave-one-out study of plans. */
#include "cli/report_parts.h"
#include "learner/study/plan_table.h"

#include <math.h>

static const char *const meanings[PLANS_STRATEGY_COUNT] = {
    [PLANS_LEARNED] = "Plans learned from the other programs alone, and aimed at this measure.",
    [PLANS_SHUFFLED] = "The same, with each level's labels shuffled, so that only hotness counts.",
    [PLANS_ORIGINAL] = "The input jar.",
    [PLANS_C1_ONLY] = "-XX:TieredStopAtLevel=1.",
    [PLANS_HOT_C2] = "C2 only for methods with 3% of the samples.",
    [PLANS_FOR_STARTUP] = "The plans that are aimed at start-up.",
};

static const struct {
    const char *title, *axis, *method;
} measures[MEASURE_COUNT] = {
    {"Start-up", "speedup", "One call of main in a fresh JVM, by the wall. Higher is better."},
    {"Compile time", "share of the null plan's",
     "The CPU time of the JIT's threads in those runs. Lower is better."},
    {"Throughput", "speedup", "Several calls of main in one JVM, by the wall. Higher is better."},
};

static void put_verdict(Page *page, const PlanTable *table)
{
    Estimate startup = plan_table_mean(table, MEASURE_STARTUP, PLANS_LEARNED);
    if (isnan(startup.speedup)) {
        page_put(page, STYLE_OTHER_NEWS, "No verdict: a program has no figure for start-up.");
        return;
    }
    const char *otherwise =
        startup.high < 1 ? "slow start-up down" : "make no clear difference to start-up";
    page_put(page, startup.low > 1 ? STYLE_GOOD_NEWS : STYLE_OTHER_NEWS,
             "Verdict: on programs that they were not learned from, the plans %s: %.3fx (95%% "
             "interval %.3f to %.3f).",
             startup.low > 1 ? "speed start-up up" : otherwise, startup.speedup, startup.low,
             startup.high);
}

static void put_means(Page *page, const PlanTable *table, PlanMeasure measure)
{
    page_open_table(page, "strategy|#ratio|#95% interval|what it is");
    for (PlanStrategy s = PLANS_NULL + 1; s < PLANS_STRATEGY_COUNT; s++) {
        if (!plan_table_has(measure, s))
            continue;
        page_open(page, BLOCK_ROW);
        page_put(page, STYLE_TEXT_CELL, "%s", plan_strategy_names[s]);
        report_put_estimate(page, plan_table_mean(table, measure, s));
        page_put(page, STYLE_TEXT_CELL, "%s", meanings[s]);
        page_close(page, BLOCK_ROW);
    }
    page_close(page, BLOCK_TABLE);
}

static void put_bars(Page *page, const PlanTable *table, PlanMeasure measure)
{
    Chart chart = {.y_label = measures[measure].axis, .width = 960, .height = 340, .baseline = 1};
    for (uint32_t i = 0; i < table->count; i++)
        VEC_PUSH(&chart.arena, chart.categories, table->items[i].program);
    VEC_PUSH(&chart.arena, chart.categories, "(mean)");
    double count = 0;
    for (PlanStrategy s = PLANS_NULL + 1; s < PLANS_STRATEGY_COUNT; s++)
        count += plan_table_has(measure, s);
    for (PlanStrategy s = PLANS_NULL + 1; s < PLANS_STRATEGY_COUNT; s++) {
        if (!plan_table_has(measure, s))
            continue;
        double place = chart.series.count - (count - 1) / 2;
        Series *bars = chart_add(&chart, SERIES_BARS, plan_strategy_names[s]);
        bars->width = 0.8 / count;
        for (uint32_t i = 0; i <= table->count; i++) {
            Estimate value = i < table->count ? table->items[i].cells[measure][s].ratio
                                              : plan_table_mean(table, measure, s);
            VEC_PUSH(&chart.arena, bars->points,
                     (Point){i + place * bars->width, value.speedup, value.low, value.high});
        }
    }
    page_legend(page, &chart);
    page_chart(page, &chart, measures[measure].title);
}

static void put_programs(Page *page, const PlanTable *table, PlanMeasure measure)
{
    page_open(page, BLOCK_DETAILS);
    page_put(page, STYLE_SUMMARY, "Each program's figures");
    page_open_table(page, "program|strategy|#ratio|#95% interval|#seconds|#runs");
    for (uint32_t i = 0; i < table->count; i++) {
        for (PlanStrategy s = 0; s < PLANS_STRATEGY_COUNT; s++) {
            const PlanCell *cell = &table->items[i].cells[measure][s];
            if (!plan_table_has(measure, s))
                continue;
            page_open(page, BLOCK_ROW);
            page_put(page, STYLE_TEXT_CELL, "%s", table->items[i].program);
            page_put(page, STYLE_TEXT_CELL, "%s", plan_strategy_names[s]);
            report_put_estimate(page, cell->ratio);
            page_put(page, STYLE_NUMBER_CELL, isnan(cell->seconds) ? "none" : "%.3f",
                     cell->seconds);
            page_put(page, STYLE_NUMBER_CELL, "%.0f", (double)cell->runs);
            page_close(page, BLOCK_ROW);
        }
    }
    page_close(page, BLOCK_TABLE);
    page_close(page, BLOCK_DETAILS);
}

bool report_plans(Page *page, const char *folder, Error *err)
{
    Arena arena = {0};
    PlanTable table;
    bool ok =
        plan_table_load(&arena, arena_printf(&arena, "%s/" PLAN_TABLE_NAME, folder), &table, err);
    if (ok) {
        page_begin(page, "Leave-one-out study of method plans");
        put_verdict(page, &table);
        page_put(page, STYLE_TEXT,
                 "Ratios are to the null plan, which is `apply --profile` with no plans. Means are "
                 "geometric, over %u programs. Their intervals are for the noise of timing these "
                 "programs, and say nothing of others.",
                 table.count);
    }
    for (PlanMeasure m = 0; ok && m < MEASURE_COUNT; m++) {
        page_put(page, STYLE_HEADING, "%s", measures[m].title);
        page_put(page, STYLE_TEXT, "%s", measures[m].method);
        put_means(page, &table, m);
        put_bars(page, &table, m);
        put_programs(page, &table, m);
    }
    arena_destroy(&arena);
    return ok;
}
