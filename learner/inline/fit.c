#include "learner/inline/fit.h"

#include "learner/inline/basis.h"
#include "learner/inline/ridge.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A doubtful site starts with an offset of this many times its gain against it. */
static const double doubt_factor = 1.5;
static const double tolerance = 1e-5;

typedef struct Fit {
    Arena arena;
    const ReplayBuffer *buffer;
    size_t site_count, column_count;
    LearnerSettings settings;
    Basis basis;
    double *site_columns;                /* BASIS_COLUMNS a site. */
    double *prior_gains, *prior_offsets; /* The first includes the second. */
    uint32_t trials_seen;
    double *rows;        /* A row for each trial that did not fail. */
    VEC(double) surplus; /* Its log speedup, less the prior's gains. */
    double noise_variance;
    double *coefficients; /* Those of the basis, and then the offsets. */
    double intercept;     /* The log speedup with nothing inlined: what the passes gain. */
    Beliefs beliefs;
} Fit;

/* Forgets all that was learned, so that the next update goes over every trial again. */
static void begin(Fit *fit, const Model *start)
{
    fit->settings.start = *start;
    double unit = basis_unit(fit->buffer, start);
    fit->basis = basis_create(&fit->buffer, 1, &fit->settings, unit);
    for (size_t i = 0; i < fit->site_count; i++) {
        const ReplaySite *site = &fit->buffer->sites.items[i];
        basis_describe(&fit->basis, site, &fit->site_columns[i * BASIS_COLUMNS]);
        double gain = model_gain(start, site->attributes, site->heat, site->bytes);
        fit->prior_offsets[i] = site->doubtful && gain > 0 ? -doubt_factor * gain : 0;
        fit->prior_gains[i] = gain + fit->prior_offsets[i];
    }
    memset(fit->coefficients, 0, fit->column_count * sizeof(double));
    fit->trials_seen = fit->surplus.count = 0;
    fit->intercept = 0;
}

static double offset_column(const Fit *fit, size_t site)
{
    return basis_offset_column(&fit->buffer->sites.items[site], fit->basis.unit);
}

static void add_row(Fit *fit, const Trial *trial)
{
    double *row = &fit->rows[fit->surplus.count * fit->column_count];
    memset(row, 0, fit->column_count * sizeof *row);
    double surplus = log(trial->speedup);
    for (size_t i = 0; i < fit->site_count; i++) {
        if (!bitset_has(trial->inlined, i))
            continue;
        surplus -= fit->prior_gains[i];
        for (size_t j = 0; j < BASIS_COLUMNS; j++)
            row[j] += fit->site_columns[i * BASIS_COLUMNS + j];
        if (i < BASIS_MAX_OFFSETS)
            row[BASIS_COLUMNS + i] = offset_column(fit, i);
    }
    VEC_PUSH(&fit->arena, fit->surplus, surplus);
}

/* Fits the other columns again, with the cost's coefficient held at its least. */
static double descend_holding_cost(Fit *fit, const gsl_matrix *x, const gsl_vector *y,
                                   gsl_vector *coefficients)
{
    const double held = BASIS_LEAST_COST_COEFFICIENT;
    gsl_matrix *others = gsl_matrix_alloc(x->size1, x->size2);
    gsl_vector *rest = gsl_vector_alloc(y->size);
    gsl_matrix_memcpy(others, x);
    for (size_t i = 0; i < y->size; i++) {
        gsl_vector_set(rest, i,
                       gsl_vector_get(y, i) - held * gsl_matrix_get(x, i, BASIS_COST_COLUMN));
        gsl_matrix_set(others, i, BASIS_COST_COLUMN, 0);
    }
    fit->coefficients[BASIS_COST_COLUMN] = 0;
    double intercept = ridge_descend(others, rest, fit->noise_variance, tolerance, coefficients);
    fit->coefficients[BASIS_COST_COLUMN] = held;
    gsl_matrix_free(others);
    gsl_vector_free(rest);
    return intercept;
}

static double descend(Fit *fit, size_t first, size_t count)
{
    size_t columns = fit->column_count;
    gsl_matrix x = gsl_matrix_view_array(&fit->rows[first * columns], count, columns).matrix;
    gsl_vector y = gsl_vector_view_array(&fit->surplus.items[first], count).vector;
    gsl_vector coefficients = gsl_vector_view_array(fit->coefficients, columns).vector;
    double intercept = ridge_descend(&x, &y, fit->noise_variance, tolerance, &coefficients);
    if (fit->coefficients[BASIS_COST_COLUMN] >= BASIS_LEAST_COST_COEFFICIENT)
        return intercept;
    return descend_holding_cost(fit, &x, &y, &coefficients);
}

/* Returns false if the weights have diverged. */
static bool learn(Fit *fit, TrialList trials)
{
    for (; fit->trials_seen < trials.count; fit->trials_seen++) {
        if (trials.items[fit->trials_seen]->failure == NULL)
            add_row(fit, trials.items[fit->trials_seen]);
    }
    size_t window = fit->settings.window;
    size_t count = window > 0 && window < fit->surplus.count ? window : fit->surplus.count;
    if (count > 0)
        fit->intercept = descend(fit, fit->surplus.count - count, count);
    fit->beliefs.model = basis_fold(&fit->basis, fit->coefficients);
    return !basis_has_diverged(fit->buffer, &fit->beliefs.model);
}

/* From the prior and at the default rates; if even that diverges, the prior itself is left. */
static void recover(Fit *fit, TrialList trials)
{
    Model prior = model_prior(fit->settings.start.target);
    fit->beliefs.recoveries++;
    fit->settings.rate = fmin(fit->settings.rate, LEARNER_DEFAULT_RATE);
    fit->settings.square_rate = fmin(fit->settings.square_rate, LEARNER_DEFAULT_SQUARE_RATE);
    begin(fit, &prior);
    if (learn(fit, trials))
        return;
    begin(fit, &prior);
    fit->beliefs.model = prior;
}

static const Beliefs *update(void *state, TrialList trials)
{
    Fit *fit = state;
    Beliefs *beliefs = &fit->beliefs;
    fit->rows = memory_resize(fit->rows, (trials.count + 1) * fit->column_count * sizeof(double));
    fit->noise_variance = replay_prediction_variance(trials);
    if (!learn(fit, trials))
        recover(fit, trials);
    for (size_t i = 0; i < fit->site_count; i++) {
        const ReplaySite *site = &fit->buffer->sites.items[i];
        beliefs->offsets[i] = fit->prior_offsets[i];
        if (i < BASIS_MAX_OFFSETS)
            beliefs->offsets[i] += fit->coefficients[BASIS_COLUMNS + i] * offset_column(fit, i);
        beliefs->gains[i] = beliefs->offsets[i] +
                            model_gain(&beliefs->model, site->attributes, site->heat, site->bytes);
    }
    return beliefs;
}

static double predict(const void *state, const uint64_t *inlined)
{
    const Fit *fit = state;
    double total = fit->intercept;
    for (size_t i = 0; i < fit->site_count; i++)
        total += bitset_has(inlined, i) ? fit->beliefs.gains[i] : 0;
    return learner_speedup(total);
}

static void destroy(void *state)
{
    Fit *fit = state;
    free(fit->rows);
    arena_destroy(&fit->arena);
    free(fit);
}

Learner fit_create(const ReplayBuffer *buffer, const LearnerSettings *settings)
{
    Fit *fit = memory_resize(NULL, sizeof *fit);
    size_t count = buffer->sites.count;
    *fit = (Fit){.buffer = buffer, .site_count = count, .settings = *settings};
    fit->column_count = BASIS_COLUMNS + (count < BASIS_MAX_OFFSETS ? count : BASIS_MAX_OFFSETS);
    fit->site_columns = ARENA_ARRAY(&fit->arena, double, count *BASIS_COLUMNS);
    fit->prior_gains = ARENA_ARRAY(&fit->arena, double, count);
    fit->prior_offsets = ARENA_ARRAY(&fit->arena, double, count);
    fit->coefficients = ARENA_ARRAY(&fit->arena, double, fit->column_count);
    fit->beliefs.offsets = ARENA_ARRAY(&fit->arena, double, count);
    fit->beliefs.gains = ARENA_ARRAY(&fit->arena, double, count);
    begin(fit, &settings->start);
    return (Learner){update, predict, destroy, fit};
}
