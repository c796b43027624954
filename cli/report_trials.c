/* The parts of a report that come from a training's trials. */
#include "cli/report_parts.h"
#include "cli/setup.h"

#include <math.h>
#include <unistd.h>

enum {
    CHART_WIDTH = 960,
    CHART_HEIGHT = 260,
    NOISE_BINS = 41,
    ERROR_WINDOW = 20,
    MOST_POINTS = 1000, /* Of a chart; a longer training is thinned. */
    MOST_FAILURES = 10
};

bool report_load_record(const char *folder, TrainingRecord *record, Error *err)
{
    Arena *arena = &record->buffer.arena;
    if (!store_read_folder(folder, &record->buffer, &record->facts, err))
        return false;
    if (record->buffer.methods.count > 0)
        return error_set(err,
                         "%s is the folder of a `plan collect`, which has no report; `plan export` "
                         "writes its records",
                         folder);
    record->is_paper = setup_is_paper(&record->facts);
    const char *path = arena_printf(arena, "%s/outcomes.csv", folder);
    return access(path, F_OK) != 0 || outcomes_load(arena, path, &record->outcomes, err);
}

void report_put_estimate(Page *page, Estimate estimate)
{
    if (isnan(estimate.speedup)) {
        page_put(page, STYLE_NUMBER_CELL, "failed");
        page_put(page, STYLE_NUMBER_CELL, "%s", "");
        return;
    }
    page_put(page, STYLE_NUMBER_CELL, "%.3f", estimate.speedup);
    page_put(page, STYLE_NUMBER_CELL, "%.3f to %.3f", estimate.low, estimate.high);
}

static Chart trial_chart(const char *y_label, double baseline)
{
    return (Chart){.x_label = "trial",
                   .y_label = y_label,
                   .width = CHART_WIDTH,
                   .height = CHART_HEIGHT,
                   .baseline = baseline};
}

static bool is_drawn(TrialList trials, uint32_t index)
{
    return index % (1 + trials.count / MOST_POINTS) == 0;
}

static void put_speedups(Page *page, const ReplayBuffer *buffer)
{
    const Trial *best = replay_best_trial(buffer, NULL, 0);
    page_put(page, STYLE_TEXT,
             "Each trial inlines other sites. The best, trial %u, measured %.3fx, which is partly "
             "luck: only fresh runs count.",
             best->number, best->speedup);
    Chart chart = trial_chart("speedup", 1);
    Series *points = chart_add(&chart, SERIES_POINTS, "trial");
    Series *line = chart_add(&chart, SERIES_LINE, "best so far");
    double so_far = 0;
    for (uint32_t i = 0; i < buffer->trials.count; i++) {
        const Trial *trial = buffer->trials.items[i];
        if (trial->failure != NULL)
            continue;
        so_far = fmax(so_far, trial->speedup);
        if (is_drawn(buffer->trials, i) || trial == best) {
            chart_point(&chart, points, trial->number, trial->speedup);
            chart_point(&chart, line, trial->number, so_far);
        }
    }
    page_legend(page, &chart);
    page_chart(page, &chart, "Speedup by trial");
}

static void put_errors(Page *page, TrialList trials)
{
    Chart chart = trial_chart("error, %", 0);
    Series *points = chart_add(&chart, SERIES_POINTS, "measured less predicted");
    Series *line = chart_add(&chart, SERIES_LINE, "root mean square of the last 20");
    double squares[ERROR_WINDOW] = {0};
    double recent = 0;
    for (uint32_t i = 0, seen = 0; i < trials.count; i++) {
        const Trial *trial = trials.items[i];
        if (trial->failure != NULL)
            continue;
        double error = 100 * log(trial->speedup / trial->predicted);
        squares[seen++ % ERROR_WINDOW] = error * error;
        double sum = 0;
        for (size_t k = 0; k < ERROR_WINDOW; k++)
            sum += squares[k];
        recent = sqrt(sum / fmin(seen, ERROR_WINDOW));
        if (is_drawn(trials, i)) {
            chart_point(&chart, points, trial->number, error);
            chart_point(&chart, line, trial->number, recent);
        }
    }
    page_put(page, STYLE_TEXT,
             "Each trial is predicted before it is learned from. The last predictions were off by "
             "about %.2f%%.",
             recent);
    page_legend(page, &chart);
    page_chart(page, &chart, "Error during training");
}

static void put_noise(Page *page, TrialList trials)
{
    Chart chart = trial_chart("measurements", 0);
    chart.x_label = "distance from the trial's mean, %";
    VEC(double) distances = {0};
    double squares = 0;
    double freedom = 0;
    for (uint32_t i = 0; i < trials.count; i++) {
        const TrialTimes *times = trials.items[i]->times.items;
        uint32_t count = trials.items[i]->times.count;
        double mean = 0;
        for (uint32_t k = 0; k < count; k++)
            mean += log(times[k].original / times[k].variant) / count;
        for (uint32_t k = 0; count > 1 && k < count; k++) {
            double distance = 100 * (log(times[k].original / times[k].variant) - mean);
            VEC_PUSH(&chart.arena, distances, distance);
            squares += distance * distance;
            freedom += k > 0;
        }
    }
    if (freedom > 0)
        page_put(page, STYLE_TEXT,
                 "Repeated measurements of one jar have a standard deviation of %.2f%%.",
                 sqrt(squares / freedom));
    else
        page_put(page, STYLE_TEXT, "No trial was measured twice, so the noise is unknown.");
    chart_add_histogram(&chart, NULL, distances.items, distances.count, NOISE_BINS);
    page_chart(page, &chart, "The noise of repeated measurements");
}

static void put_failures(Page *page, const ReplayBuffer *buffer)
{
    page_put(page, STYLE_TEXT, "%zu of %u trials failed, and were not learned from.",
             replay_count_failures(buffer), buffer->trials.count);
    page_open_table(page, "#trial|failure");
    for (uint32_t i = 0, shown = 0; i < buffer->trials.count && shown < MOST_FAILURES; i++) {
        const Trial *trial = buffer->trials.items[i];
        if (trial->failure == NULL)
            continue;
        shown++;
        page_open(page, BLOCK_ROW);
        page_put(page, STYLE_NUMBER_CELL, "%u", trial->number);
        page_put(page, STYLE_CODE_CELL, "%s", trial->failure);
        page_close(page, BLOCK_ROW);
    }
    page_close(page, BLOCK_TABLE);
}

void report_put_trials(Page *page, const TrainingRecord *record, Style heading)
{
    const ReplayBuffer *buffer = &record->buffer;
    size_t failures = replay_count_failures(buffer);
    if (failures > 0) {
        page_put(page, heading, "Failed trials");
        put_failures(page, buffer);
    }
    if (failures == buffer->trials.count)
        return;
    page_put(page, heading, "Speedup by trial");
    put_speedups(page, buffer);
    page_put(page, heading, "Error during training");
    put_errors(page, buffer->trials);
    page_put(page, heading, "Noise");
    put_noise(page, buffer->trials);
}

void report_put_setup(Page *page, const TrainingRecord *record, Style heading)
{
    page_put(page, heading, "Set-up");
    page_open(page, BLOCK_TABLE);
    for (uint32_t i = 0; i < record->facts.count; i++) {
        const StoreFact *fact = &record->facts.items[i];
        /* A report gets passed around, and need not name the user's machine. */
        if (*fact->value == '\0' || strcmp(fact->key, "host") == 0)
            continue;
        page_open(page, BLOCK_ROW);
        page_put(page, STYLE_TEXT_CELL, "%s", fact->key);
        page_put(page, STYLE_CODE_CELL, "%s", fact->value);
        page_close(page, BLOCK_ROW);
    }
    page_close(page, BLOCK_TABLE);
}
