/* The report of a leave-one-out study. */
#include "cli/crossval_state.h"
#include "cli/report_parts.h"
#include "learner/inline/weights.h"

#include <math.h>

static const char *const meanings[STRATEGY_COUNT] = {
    [STRATEGY_PASSES_ONLY] = "The passes, with nothing inlined.",
    [STRATEGY_HEURISTIC] = "Soot's size limits.",
    [STRATEGY_FULLY_INLINED] = "Every legal site.",
    [STRATEGY_LEARNED_CROSS] = "Weights learned from the other programs alone.",
    [STRATEGY_LEARNED_SAME] = "What was learned from the program itself.",
    [STRATEGY_BEST_ENCOUNTERED] = "Its best trial, timed again.",
    [STRATEGY_CROSS_NO_PROFILE] = "The other programs' weights, with heat guessed and not counted.",
};

static void put_verdict(Page *page, const StudyTable *table)
{
    Estimate learned = study_mean(table, STRATEGY_LEARNED_CROSS);
    Estimate heuristic = study_mean(table, STRATEGY_HEURISTIC);
    if (isnan(learned.speedup) || isnan(heuristic.speedup)) {
        page_put(page, STYLE_OTHER_NEWS, "No verdict: a strategy failed on a program.");
        return;
    }
    bool wins = learned.low > heuristic.high;
    const char *otherwise = learned.high < heuristic.low ? "lose to" : "cannot be told from";
    page_put(page, wins && learned.low > 1 ? STYLE_GOOD_NEWS : STYLE_OTHER_NEWS,
             "Verdict: on programs that they were not learned from, the weights %s the heuristic. "
             "They give %.3fx (95%% interval %.3f to %.3f), and it gives %.3fx (%.3f to %.3f).",
             wins ? "beat" : otherwise, learned.speedup, learned.low, learned.high,
             heuristic.speedup, heuristic.low, heuristic.high);
}

static void put_means(Page *page, const StudyTable *table)
{
    page_put(
        page, STYLE_TEXT,
        "Geometric means of %u programs, from fresh runs by the wall, for --target %s%s%s. The "
        "intervals are for the noise of timing these programs, and say nothing of others.",
        table->rows.count, target_names[table->target],
        table->whole_program ? " --whole-program" : "", table->paper ? " --paper" : "");
    page_put(page, STYLE_TEXT, "%s",
             table->paper ? "No strategy has a profile."
                          : "All strategies but the last have a profile of the program itself. "
                            "Only the learned ones and the best trial are held to --max-growth.");
    page_open_table(page, "strategy|#speedup|#95% interval|what it is");
    for (Strategy s = STRATEGY_ORIGINAL + 1; s < STRATEGY_COUNT; s++) {
        page_open(page, BLOCK_ROW);
        page_put(page, STYLE_TEXT_CELL, "%s", strategy_names[s]);
        report_put_estimate(page, study_mean(table, s));
        page_put(page, STYLE_TEXT_CELL, "%s", meanings[s]);
        page_close(page, BLOCK_ROW);
    }
    page_close(page, BLOCK_TABLE);
}

static void put_bars(Page *page, const StudyTable *table)
{
    Chart chart = {.y_label = "speedup", .width = 960, .height = 380, .baseline = 1};
    for (uint32_t i = 0; i < table->rows.count; i++)
        VEC_PUSH(&chart.arena, chart.categories, table->rows.items[i].program);
    VEC_PUSH(&chart.arena, chart.categories, "(mean)");
    for (Strategy s = STRATEGY_ORIGINAL + 1; s < STRATEGY_COUNT; s++) {
        Series *bars = chart_add(&chart, SERIES_BARS, strategy_names[s]);
        bars->width = 0.9 / STRATEGY_COUNT;
        for (uint32_t i = 0; i <= table->rows.count; i++) {
            Estimate value = i < table->rows.count ? table->rows.items[i].cells[s].estimate
                                                   : study_mean(table, s);
            double x = i + (s - STRATEGY_COUNT / 2.0) * bars->width;
            VEC_PUSH(&chart.arena, bars->points, (Point){x, value.speedup, value.low, value.high});
        }
    }
    page_legend(page, &chart);
    page_chart(page, &chart, "Speedup by program and strategy");
}

static void put_speedups(Page *page, const StudyTable *table)
{
    page_open(page, BLOCK_TABLE);
    page_open(page, BLOCK_ROW);
    page_put(page, STYLE_TEXT_HEADER, "program");
    for (Strategy s = STRATEGY_ORIGINAL + 1; s < STRATEGY_COUNT; s++) {
        char words[64]; /* With spaces, so that it can wrap. */
        snprintf(words, sizeof words, "%s", strategy_names[s]);
        for (char *gap; (gap = strchr(words, '_')) != NULL;)
            *gap = ' ';
        page_put(page, STYLE_NUMBER_HEADER, "%s", words);
    }
    page_close(page, BLOCK_ROW);
    for (uint32_t i = 0; i < table->rows.count; i++) {
        page_open(page, BLOCK_ROW);
        page_put(page, STYLE_TEXT_CELL, "%s", table->rows.items[i].program);
        for (Strategy s = STRATEGY_ORIGINAL + 1; s < STRATEGY_COUNT; s++) {
            Estimate value = table->rows.items[i].cells[s].estimate;
            if (isnan(value.speedup))
                page_put(page, STYLE_NUMBER_CELL, "failed");
            else
                page_put(page, STYLE_NUMBER_CELL, "%.3f \u00b1 %.3f", value.speedup,
                         (value.high - value.low) / 2);
        }
        page_close(page, BLOCK_ROW);
    }
    page_close(page, BLOCK_TABLE);
}

static void put_program(Page *page, const StudyRow *row, const TrainingRecord *record)
{
    page_open(page, BLOCK_DETAILS);
    page_put(page, STYLE_SUMMARY, "%s", row->program);
    page_put(page, STYLE_TEXT, "%u trials, and %.0f runs of each strategy.",
             record->buffer.trials.count, (double)row->runs);
    if (row->recoveries > 0)
        page_put(page, STYLE_TEXT, "Weights began to diverge, and were taken back (times: %.0f).",
                 (double)row->recoveries);
    page_open_table(page, "strategy|#speedup|#95% interval|#seconds|#bytecode, out over in");
    for (Strategy s = 0; s < STRATEGY_COUNT; s++) {
        page_open(page, BLOCK_ROW);
        page_put(page, STYLE_TEXT_CELL, "%s", strategy_names[s]);
        report_put_estimate(page, row->cells[s].estimate);
        page_put(page, STYLE_NUMBER_CELL, isnan(row->cells[s].seconds) ? "failed" : "%.3f",
                 row->cells[s].seconds);
        page_put(page, STYLE_NUMBER_CELL, "%.3f", row->cells[s].code_growth);
        page_close(page, BLOCK_ROW);
    }
    page_close(page, BLOCK_TABLE);
    report_put_trials(page, record, STYLE_SUBHEADING);
    report_put_sites(page, record, STYLE_SUBHEADING);
    report_put_setup(page, record, STYLE_SUBHEADING);
    page_close(page, BLOCK_DETAILS);
}

static void put_study(Page *page, const StudyTable *table, const TrainingRecord *records)
{
    page_begin(page, "Leave-one-out study");
    put_verdict(page, table);
    for (uint32_t i = 0; i < table->rows.count; i++) {
        if (records[i].buffer.trials.count != table->rows.items[i].trials) {
            page_put(page, STYLE_OTHER_NEWS,
                     "Training has gone on since these figures; the same `crossval` command brings "
                     "them up to date.");
            break;
        }
    }
    put_means(page, table);
    page_put(page, STYLE_HEADING, "Strategies by program");
    put_bars(page, table);
    put_speedups(page, table);
    report_put_attributes(page, records, table->rows.count);
    page_put(page, STYLE_HEADING, "Each program's training");
    for (uint32_t i = 0; i < table->rows.count; i++)
        put_program(page, &table->rows.items[i], &records[i]);
}

bool report_study(Page *page, const char *folder, Error *err)
{
    Arena arena = {0};
    StudyTable table;
    bool ok = study_load(&arena, arena_printf(&arena, "%s/crossval.csv", folder), &table, err);
    TrainingRecord *records = ARENA_ARRAY(&arena, TrainingRecord, table.rows.count);
    for (uint32_t i = 0; ok && i < table.rows.count; i++) {
        const char *program = table.rows.items[i].program;
        const char *own = study_program_folder(&arena, folder, program);
        records[i].name = arena_printf(&arena, "without %s", program);
        ok = report_load_record(own, &records[i], err) &&
             weights_load(arena_printf(&arena, "%s/" CROSS_WEIGHTS, own), &records[i].model, err);
    }
    if (ok)
        put_study(page, &table, records);
    for (uint32_t i = 0; i < table.rows.count; i++)
        arena_destroy(&records[i].buffer.arena);
    arena_destroy(&arena);
    return ok;
}
