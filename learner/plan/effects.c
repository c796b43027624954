#include "learner/plan/effects.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_multifit.h>
#include <gsl/gsl_rstat.h>
#include <math.h>

/* The chance that a bit with no effect is taken to have one. */
static const double false_alarms = 0.005;
/* Of a method's mean cost. Hundreds of methods make the least bias look real. */
static const double least_usual_gain = 0.02;

enum {
    /* All methods share each run, so a few records of each would let one odd run decide. */
    LEAST_USUAL_RECORDS = 3
};

enum {
    INTERCEPT_COLUMN,
    CROWD_COLUMN,
    FIRST_BIT_COLUMN
};

typedef struct Point {
    Modifier modifier;
    double cost;
    double crowd; /* The mean number of bits that the run's other methods had, which changes the
                     JIT's load. */
} Point;

/* One method's records from one kind of run, which alone can be compared. */
typedef struct Series {
    const ReplayMethod *method;
    const struct Series *sampled; /* If these runs are probed, the method's others. */
    VEC(Point) points;
    Modifier effective;
} Series;

typedef VEC(Series *) SeriesList;

static Modifier varying_bits(const Series *series)
{
    Modifier some = 0;
    Modifier all = ~(Modifier)0;
    for (uint32_t i = 0; i < series->points.count; i++) {
        some |= series->points.items[i].modifier;
        all &= series->points.items[i].modifier;
    }
    return some & ~all;
}

/* By least squares over all bits at once, since the searches do not set them independently. Takes
 * the crowd's effect off the costs. */
static Modifier effective_bits(Series *series)
{
    Modifier bits[8 * sizeof(Modifier) + FIRST_BIT_COLUMN] = {0}; /* By column. */
    size_t columns = FIRST_BIT_COLUMN;
    for (Modifier rest = varying_bits(series); rest != 0; rest &= rest - 1)
        bits[columns++] = rest & -rest;
    if (columns == FIRST_BIT_COLUMN || series->points.count <= columns)
        return 0;
    double usual_crowd = 0;
    for (uint32_t i = 0; i < series->points.count; i++)
        usual_crowd += series->points.items[i].crowd / series->points.count;
    gsl_matrix *x = gsl_matrix_alloc(series->points.count, columns);
    gsl_vector *y = gsl_vector_alloc(series->points.count);
    for (uint32_t i = 0; i < series->points.count; i++) {
        gsl_vector_set(y, i, series->points.items[i].cost);
        for (size_t k = 0; k < columns; k++)
            gsl_matrix_set(x, i, k, (series->points.items[i].modifier & bits[k]) == bits[k]);
        gsl_matrix_set(x, i, CROWD_COLUMN,
                       round(100 * (series->points.items[i].crowd - usual_crowd)) / 100);
    }
    gsl_vector *effects = gsl_vector_alloc(columns);
    gsl_matrix *covariance = gsl_matrix_alloc(columns, columns);
    gsl_multifit_linear_workspace *room = gsl_multifit_linear_alloc(series->points.count, columns);
    double squares;
    size_t rank;
    gsl_multifit_linear_tsvd(x, y, 1e-9, effects, covariance, &squares, &rank, room);
    double limit = gsl_cdf_tdist_Qinv(false_alarms / 2, (double)(series->points.count - rank));
    double rounding = 1e-9 * fabs(gsl_vector_get(effects, INTERCEPT_COLUMN));
    Modifier effective = 0;
    for (size_t k = FIRST_BIT_COLUMN; k < columns; k++)
        if (fabs(gsl_vector_get(effects, k)) >
            limit * sqrt(gsl_matrix_get(covariance, k, k)) + rounding)
            effective |= bits[k];
    for (uint32_t i = 0; i < series->points.count; i++)
        series->points.items[i].cost -=
            gsl_vector_get(effects, CROWD_COLUMN) * gsl_matrix_get(x, i, CROWD_COLUMN);
    gsl_multifit_linear_free(room);
    gsl_matrix_free(covariance);
    gsl_vector_free(effects);
    gsl_vector_free(y);
    gsl_matrix_free(x);
    return effective;
}

/* Over the records whose bits in `mask` are `bits`. NaN if they are fewer than `least`. */
static double mean_cost(const Series *series, Modifier mask, Modifier bits, int least)
{
    double total = 0;
    double count = 0;
    for (uint32_t i = 0; i < series->points.count; i++) {
        bool is_match = (series->points.items[i].modifier & mask) == bits;
        total += is_match ? series->points.items[i].cost : 0;
        count += is_match;
    }
    return count >= least ? total / count : NAN;
}

/* What the level's methods save on average when their JIT bits go from `before` to `after`, or 0
 * if that could be chance. */
static double level_gain(SeriesList all, Level level, Modifier before, Modifier after)
{
    gsl_rstat_workspace *gains = gsl_rstat_alloc();
    for (uint32_t i = 0; i < all.count; i++) {
        const Series *series = all.items[i];
        if (series->method->level != level)
            continue;
        double gain = (mean_cost(series, modifier_jit_bits(), before, LEAST_USUAL_RECORDS) -
                       mean_cost(series, modifier_jit_bits(), after, LEAST_USUAL_RECORDS)) /
                      mean_cost(series, 0, 0, 1);
        if (isfinite(gain))
            gsl_rstat_add(gain, gains);
    }
    double count = (double)gsl_rstat_n(gains);
    double mean = gsl_rstat_mean(gains);
    double error = gsl_rstat_sd_mean(gains);
    gsl_rstat_free(gains);
    if (count < 2)
        return 0;
    double noise = gsl_cdf_tdist_Qinv(false_alarms / 2, count - 1) * error;
    return mean > fmax(noise, least_usual_gain) ? mean : 0;
}

/* The best bit first, since what one does depends on the others. */
static Modifier usual_bits(SeriesList all, Level level)
{
    Modifier usual = 0;
    while (true) {
        Modifier best = usual;
        double most = 0;
        for (Modifier rest = modifier_jit_bits() & ~usual; rest != 0; rest &= rest - 1) {
            Modifier next = usual | (rest & -rest);
            double gain = next == modifier_simplify(next) ? level_gain(all, level, usual, next) : 0;
            best = gain > most ? next : best;
            most = fmax(most, gain);
        }
        if (best == usual)
            return usual;
        usual = best;
    }
}

static void add_series(Arena *arena, const ReplayBuffer *buffer, Goal goal, SeriesList *all)
{
    size_t count = 2 * (size_t)buffer->methods.count;
    Series *series = ARENA_ARRAY(arena, Series, count);
    for (size_t i = 0; i < count; i++) {
        series[i] =
            (Series){&buffer->methods.items[i / 2], .sampled = i % 2 ? &series[i - 1] : NULL};
        VEC_PUSH(arena, *all, &series[i]);
    }
    for (uint32_t r = 0; r < buffer->runs.count; r++) {
        const PlanRun *run = &buffer->runs.items[r];
        double bits = 0;
        for (uint32_t i = 0; i < run->records.count; i++)
            bits += __builtin_popcount(run->records.items[i].applied);
        for (uint32_t i = 0; i < run->records.count; i++) {
            const PlanRecord *record = &run->records.items[i];
            Series *own = &series[2 * record->method + run->is_probed];
            double crowd =
                (bits - __builtin_popcount(record->applied)) / fmax(1, run->records.count - 1);
            VEC_PUSH(arena, own->points,
                     (Point){record->applied, cost_of_record(own->method, record, goal), crowd});
        }
    }
}

/* Probed runs leave the JIT's bits clear. What they show is taken to hold with the usual ones. */
static void add_records(Arena *arena, const Series *series, Modifier barred, Effects *effects)
{
    Modifier usual = effects->usual[series->method->level];
    Modifier kept = series->effective | usual;
    Modifier assumed = series->sampled != NULL ? usual : 0;
    double null_cost = mean_cost(series, kept, 0, 1);
    if (assumed != 0) {
        Modifier mask = series->sampled->effective | usual;
        null_cost *=
            mean_cost(series->sampled, mask, 0, 1) / mean_cost(series->sampled, mask, usual, 1);
    }
    for (uint32_t i = 0; null_cost > 0 && i < series->points.count; i++) {
        Point point = series->points.items[i];
        if ((point.modifier & kept & barred) == 0)
            VEC_PUSH(arena, effects->records,
                     (Costed){series->method, (point.modifier & kept) | assumed,
                              point.cost / null_cost});
    }
}

/* A collection's runs are mostly warm-up. What helps all their methods says nothing about
 * throughput, and they end too soon to show what a method loses for good without C2's best code. */
Effects effects_find(Arena *arena, const ReplayBuffer *const *buffers, size_t count, Goal goal)
{
    Arena scratch = {0};
    SeriesList all = {0};
    for (size_t i = 0; i < count; i++)
        add_series(&scratch, buffers[i], goal, &all);
    for (uint32_t i = 0; i < all.count; i++)
        all.items[i]->effective = effective_bits(all.items[i]);
    Effects effects = {0};
    for (Level level = 0; goal == GOAL_STARTUP && level < LEVEL_COUNT; level++)
        effects.usual[level] = usual_bits(all, level);
    Modifier barred =
        goal == GOAL_STARTUP ? 0 : modifier_switch(SWITCH_C2) | modifier_switch(SWITCH_C2_INLINING);
    for (uint32_t i = 0; i < all.count; i++)
        add_records(arena, all.items[i], barred, &effects);
    arena_destroy(&scratch);
    return effects;
}
