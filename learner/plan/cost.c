#include "learner/plan/cost.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_multifit.h>
#include <math.h>

const char *const goal_names[] = {"startup", "throughput", NULL};

/* HotSpot's calls before C2, for a method with no loops, with loops, and with many iterations. */
static const double triggers[] = {5000, 600, 60};
/* A hotter method is called more often after it is compiled. */
static const double level_factors[LEVEL_COUNT] = {10, 30, 100};
static const double goal_factors[] = {1, 1000};
/* Half a sample, since a method with none has still run. */
static const double unseen_seconds = 0.0005;
/* The chance that a bit with no effect is taken to have one. */
static const double false_alarms = 0.005;

double cost_trigger(const ReplayMethod *method, Goal goal)
{
    const uint16_t *features = method->features.values;
    size_t loops = features[FEATURE_MANY_ITERATIONS] ? 2 : features[FEATURE_LOOPS] > 0;
    return triggers[loops] * level_factors[method->level] * goal_factors[goal];
}

double cost_of_record(const ReplayMethod *method, const PlanRecord *record, Goal goal)
{
    double calls = record->calls > 0 ? (double)record->calls : cost_trigger(method, GOAL_STARTUP);
    return (record->seconds + unseen_seconds) / calls +
           record->compile_seconds / cost_trigger(method, goal);
}

/* One method's records from one kind of run, which alone can be compared. */
typedef VEC(Costed) Series;

static Modifier varying_bits(const Series *series)
{
    Modifier some = 0;
    Modifier all = ~(Modifier)0;
    for (uint32_t i = 0; i < series->count; i++) {
        some |= series->items[i].modifier;
        all &= series->items[i].modifier;
    }
    return some & ~all;
}

/* By least squares over all bits at once, since the searches do not set them independently. */
static Modifier effective_bits(const Series *series)
{
    Modifier bits[8 * sizeof(Modifier) + 1] = {0}; /* By column; the first is the intercept. */
    size_t columns = 1;
    for (Modifier rest = varying_bits(series); rest != 0; rest &= rest - 1)
        bits[columns++] = rest & -rest;
    if (columns == 1 || series->count <= columns)
        return 0;
    gsl_matrix *x = gsl_matrix_alloc(series->count, columns);
    gsl_vector *y = gsl_vector_alloc(series->count);
    for (uint32_t i = 0; i < series->count; i++) {
        gsl_vector_set(y, i, series->items[i].cost);
        for (size_t k = 0; k < columns; k++)
            gsl_matrix_set(x, i, k, (series->items[i].modifier & bits[k]) == bits[k]);
    }
    gsl_vector *effects = gsl_vector_alloc(columns);
    gsl_matrix *covariance = gsl_matrix_alloc(columns, columns);
    gsl_multifit_linear_workspace *room = gsl_multifit_linear_alloc(series->count, columns);
    double squares;
    size_t rank;
    gsl_multifit_linear_tsvd(x, y, 1e-9, effects, covariance, &squares, &rank, room);
    double limit = gsl_cdf_tdist_Qinv(false_alarms / 2, (double)(series->count - rank));
    double rounding = 1e-9 * fabs(gsl_vector_get(effects, 0));
    Modifier effective = 0;
    for (size_t k = 1; k < columns; k++)
        if (fabs(gsl_vector_get(effects, k)) >
            limit * sqrt(gsl_matrix_get(covariance, k, k)) + rounding)
            effective |= bits[k];
    gsl_multifit_linear_free(room);
    gsl_matrix_free(covariance);
    gsl_vector_free(effects);
    gsl_vector_free(y);
    gsl_matrix_free(x);
    return effective;
}

static void add_series(Arena *arena, const Series *series, CostedList *out)
{
    Modifier effective = effective_bits(series);
    double null_total = 0;
    double null_count = 0;
    for (uint32_t i = 0; i < series->count; i++) {
        bool is_null = (series->items[i].modifier & effective) == 0;
        null_total += is_null ? series->items[i].cost : 0;
        null_count += is_null;
    }
    for (uint32_t i = 0; null_total > 0 && i < series->count; i++) {
        Costed record = series->items[i];
        VEC_PUSH(arena, *out,
                 (Costed){record.method, record.modifier & effective,
                          record.cost * null_count / null_total});
    }
}

void cost_records(Arena *arena, const ReplayBuffer *buffer, Goal goal, CostedList *out)
{
    Arena scratch = {0};
    size_t count = 2 * (size_t)buffer->methods.count;
    Series *series = ARENA_ARRAY(&scratch, Series, count);
    for (uint32_t r = 0; r < buffer->runs.count; r++) {
        const PlanRun *run = &buffer->runs.items[r];
        for (uint32_t i = 0; i < run->records.count; i++) {
            const PlanRecord *record = &run->records.items[i];
            const ReplayMethod *method = &buffer->methods.items[record->method];
            Series *own = &series[2 * record->method + run->is_probed];
            VEC_PUSH(&scratch, *own,
                     (Costed){method, record->applied, cost_of_record(method, record, goal)});
        }
    }
    for (size_t i = 0; i < count; i++)
        add_series(arena, &series[i], out);
    arena_destroy(&scratch);
}
