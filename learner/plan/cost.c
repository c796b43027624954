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

enum {
    INTERCEPT_COLUMN,
    CROWD_COLUMN,
    FIRST_BIT_COLUMN
};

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

typedef struct Point {
    Modifier modifier;
    double cost;
    double crowd; /* The mean number of bits that the run's other methods had, which changes the
                     JIT's load. */
} Point;

/* One method's records from one kind of run, which alone can be compared. */
typedef VEC(Point) Series;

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

/* By least squares over all bits at once, since the searches do not set them independently. Takes
 * the crowd's effect off the costs. */
static Modifier effective_bits(Series *series)
{
    Modifier bits[8 * sizeof(Modifier) + FIRST_BIT_COLUMN] = {0}; /* By column. */
    size_t columns = FIRST_BIT_COLUMN;
    for (Modifier rest = varying_bits(series); rest != 0; rest &= rest - 1)
        bits[columns++] = rest & -rest;
    if (columns == FIRST_BIT_COLUMN || series->count <= columns)
        return 0;
    double usual_crowd = 0;
    for (uint32_t i = 0; i < series->count; i++)
        usual_crowd += series->items[i].crowd / series->count;
    gsl_matrix *x = gsl_matrix_alloc(series->count, columns);
    gsl_vector *y = gsl_vector_alloc(series->count);
    for (uint32_t i = 0; i < series->count; i++) {
        gsl_vector_set(y, i, series->items[i].cost);
        for (size_t k = 0; k < columns; k++)
            gsl_matrix_set(x, i, k, (series->items[i].modifier & bits[k]) == bits[k]);
        gsl_matrix_set(x, i, CROWD_COLUMN,
                       round(100 * (series->items[i].crowd - usual_crowd)) / 100);
    }
    gsl_vector *effects = gsl_vector_alloc(columns);
    gsl_matrix *covariance = gsl_matrix_alloc(columns, columns);
    gsl_multifit_linear_workspace *room = gsl_multifit_linear_alloc(series->count, columns);
    double squares;
    size_t rank;
    gsl_multifit_linear_tsvd(x, y, 1e-9, effects, covariance, &squares, &rank, room);
    double limit = gsl_cdf_tdist_Qinv(false_alarms / 2, (double)(series->count - rank));
    double rounding = 1e-9 * fabs(gsl_vector_get(effects, INTERCEPT_COLUMN));
    Modifier effective = 0;
    for (size_t k = FIRST_BIT_COLUMN; k < columns; k++)
        if (fabs(gsl_vector_get(effects, k)) >
            limit * sqrt(gsl_matrix_get(covariance, k, k)) + rounding)
            effective |= bits[k];
    for (uint32_t i = 0; i < series->count; i++)
        series->items[i].cost -=
            gsl_vector_get(effects, CROWD_COLUMN) * gsl_matrix_get(x, i, CROWD_COLUMN);
    gsl_multifit_linear_free(room);
    gsl_matrix_free(covariance);
    gsl_vector_free(effects);
    gsl_vector_free(y);
    gsl_matrix_free(x);
    return effective;
}

static void add_series(Arena *arena, const ReplayMethod *method, Series *series, CostedList *out)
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
        Point record = series->items[i];
        VEC_PUSH(
            arena, *out,
            (Costed){method, record.modifier & effective, record.cost * null_count / null_total});
    }
}

void cost_records(Arena *arena, const ReplayBuffer *buffer, Goal goal, CostedList *out)
{
    Arena scratch = {0};
    size_t count = 2 * (size_t)buffer->methods.count;
    Series *series = ARENA_ARRAY(&scratch, Series, count);
    for (uint32_t r = 0; r < buffer->runs.count; r++) {
        const PlanRun *run = &buffer->runs.items[r];
        double bits = 0;
        for (uint32_t i = 0; i < run->records.count; i++)
            bits += __builtin_popcount(run->records.items[i].applied);
        for (uint32_t i = 0; i < run->records.count; i++) {
            const PlanRecord *record = &run->records.items[i];
            const ReplayMethod *method = &buffer->methods.items[record->method];
            Series *own = &series[2 * record->method + run->is_probed];
            double crowd =
                (bits - __builtin_popcount(record->applied)) / fmax(1, run->records.count - 1);
            VEC_PUSH(&scratch, *own,
                     (Point){record->applied, cost_of_record(method, record, goal), crowd});
        }
    }
    for (size_t i = 0; i < count; i++)
        add_series(arena, &buffer->methods.items[i / 2], &series[i], out);
    arena_destroy(&scratch);
}
