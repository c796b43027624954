/* The report of one training. */
#include "cli/report_parts.h"
#include "cli/train_state.h"
#include "learner/inline/weights.h"
#include "support/json_read.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

/* `prefix` leads to the object that has the keys. */
static Estimate find_estimate(JsonDocument summary, const char *prefix)
{
    return (Estimate){json_find(summary, "%sspeedup", prefix).number,
                      json_find(summary, "%sci95[0]", prefix).number,
                      json_find(summary, "%sci95[1]", prefix).number};
}

static void put_verdict(Page *page, JsonDocument summary, Verdict verdict)
{
    Estimate wall = find_estimate(summary, "");
    const char *figure = json_find(summary, "figure").text;
    FigureKind kind = FIGURE_JMH;
    while (kind != FIGURE_NONE && (figure == NULL || strcmp(figure, figure_names[kind]) != 0))
        kind--;
    page_put(page, verdict == VERDICT_FASTER ? STYLE_GOOD_NEWS : STYLE_OTHER_NEWS,
             "Verdict: %s. %.3fx %s (95%% interval %.3f to %.3f); %s.", verdict_name(verdict),
             wall.speedup, figure_source(kind), wall.low, wall.high, verdict_meaning(verdict));
    const char *winner = json_find(summary, "winner").text;
    page_put(page, STYLE_TEXT,
             "That is the best finalist (%s) against the original, on %.0f fresh pairs of runs. "
             "Training explored %.0f sites in %.0f trials, and the result has %.0f inlined.",
             winner == NULL ? "none" : winner, json_find(summary, "runs").number,
             json_find(summary, "sites_explored").number, json_find(summary, "trials").number,
             json_find(summary, "sites_inlined").number);
    const char *command = json_find(summary, "apply").text;
    if (verdict != VERDICT_NO_GAIN && command != NULL)
        page_put(page, STYLE_COMMAND, "%s", command);
}

static void put_finalists(Page *page, JsonDocument summary)
{
    const char *timing = json_find(summary, "timing").text;
    page_put(page, STYLE_HEADING, "Strategies");
    page_put(page, STYLE_TEXT,
             "The finalists on fresh runs, timed %s. The same runs pick the winner, so its figure "
             "here leans high.",
             timing != NULL && strcmp(timing, "duet") == 0 ? "by CPU time in duets"
                                                           : "by the wall");
    Chart chart = {.y_label = "speedup", .width = 960, .height = 280, .baseline = 1};
    Series *bars = chart_add(&chart, SERIES_BARS, NULL);
    bars->width = 0.5;
    page_open_table(page, "finalist|#speedup|#95% interval");
    const char *name;
    for (int i = 0; (name = json_find(summary, "finalists[%d].name", i).text) != NULL; i++) {
        Estimate estimate = find_estimate(summary, arena_printf(&chart.arena, "finalists[%d].", i));
        VEC_PUSH(&chart.arena, chart.categories, name);
        VEC_PUSH(&chart.arena, bars->points,
                 (Point){i, estimate.speedup, estimate.low, estimate.high});
        page_open(page, BLOCK_ROW);
        page_put(page, STYLE_TEXT_CELL, "%s", name);
        report_put_estimate(page, estimate);
        page_close(page, BLOCK_ROW);
    }
    page_close(page, BLOCK_TABLE);
    page_chart(page, &chart, "Speedup by strategy");
}

static bool put_summary(Page *page, const char *folder, TrainingRecord *record, Error *err)
{
    Arena *arena = &record->buffer.arena;
    const char *path = arena_printf(arena, "%s/summary.json", folder);
    uint32_t trials = record->buffer.trials.count;
    if (access(path, F_OK) != 0) {
        page_put(page, STYLE_OTHER_NEWS,
                 "No verdict: none of the %u trials has been confirmed on fresh runs. "
                 "`inline-learn train` on this folder goes on to that.",
                 trials);
        return true;
    }
    JsonDocument summary;
    if (!json_load(arena, path, &summary, err))
        return false;
    const char *name = json_find(summary, "verdict").text;
    Verdict verdict = verdict_parse(name == NULL ? "" : name);
    if (json_find(summary, "version").number != SUMMARY_VERSION || verdict == VERDICT_COUNT)
        return error_set(err, "%s is not the summary of a training by this version", path);
    if (isnan(json_find(summary, "speedup").number))
        page_put(page, STYLE_OTHER_NEWS,
                 "Verdict: %s. Every finalist failed, so the result is the original.", name);
    else
        put_verdict(page, summary, verdict);
    if (json_find(summary, "trials").number < trials)
        page_put(page, STYLE_TEXT, "Training has gone on since this verdict, to %u trials.",
                 trials);
    put_finalists(page, summary);
    return true;
}

static bool put_training(Page *page, const char *folder, TrainingRecord *record, Error *err)
{
    const char *weights = arena_printf(&record->buffer.arena, "%s/weights.csv", folder);
    bool has_weights = access(weights, F_OK) == 0;
    if (!report_load_record(folder, record, err) ||
        (has_weights && !weights_load(weights, &record->model, err)))
        return false;
    const char *jar = store_fact(&record->facts, "name");
    page_begin(page, arena_printf(&record->buffer.arena, "Training of %s", jar ? jar : folder));
    if (!put_summary(page, folder, record, err))
        return false;
    report_put_sites(page, record, STYLE_HEADING);
    report_put_trials(page, record, STYLE_HEADING);
    if (has_weights)
        report_put_attributes(page, record, 1);
    report_put_setup(page, record, STYLE_HEADING);
    return true;
}

bool report_training(Page *page, const char *folder, Error *err)
{
    TrainingRecord record = {.name = "learned weights"};
    bool ok = put_training(page, folder, &record, err);
    arena_destroy(&record.buffer.arena);
    return ok;
}
