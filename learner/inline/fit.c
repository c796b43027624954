#include "learner/inline/fit.h"

#include "learner/inline/ridge.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The columns of the regression. Each coefficient is a departure from the prior, in units of the
 * spread expected of it, so a smaller spread is a heavier ridge penalty. */
enum {
    COST_COLUMN = MODEL_TERM_COUNT,
    FIRST_OFFSET_COLUMN,
    /* Only the hottest sites get offsets: no number of trials could measure the others'. */
    MAX_OFFSETS = 400,
    /* Until this many trials are in, a prediction's error says little about the noise. */
    SETTLING_TRIALS = 3,
    MIN_NOISE_TRIALS = 20,
};

/* Spreads, as multiples of Fit.unit. */
static const double constant_spread = 1.0;
static const double linear_spread = 0.25;
static const double square_spread = 0.1;
static const double offset_spread = 0.6;
/* The log speedup at stake if every call's time changed by one unit. */
static const double total_at_stake = 0.2;
static const double initial_noise = 0.01;
static const double least_noise = 0.002;
static const double least_deviation = 0.25;
/* Trials inline no cold site, so they cannot show that cold code is free to grow. */
static const double least_cost_share = 0.5;
/* A doubtful site starts with an offset of this many times its gain against it. */
static const double doubt_factor = 1.5;
static const double tolerance = 1e-5;

struct Fit {
    Arena arena;
    const ReplaySite *sites;
    size_t site_count, column_count;
    Model prior;
    double unit; /* The plausible size of f(x), in nanoseconds. */
    double means[ATTRIBUTE_COUNT], deviations[ATTRIBUTE_COUNT]; /* Of the scaled attributes. */
    double *site_columns; /* FIRST_OFFSET_COLUMN a site: what inlining it adds to a row. */
    double *prior_gains, *prior_offsets; /* The first includes the second. */
    uint32_t trials_seen;
    double *rows;         /* A row for each trial that did not fail. */
    VEC(double) surplus;  /* Its log speedup, less the prior's gains. */
    VEC(double) mistakes; /* Its log speedup, less what was predicted. */
    double *coefficients;
    FitEstimate estimate;
};

/* Weighted by the root of heat: the sites that matter count most, but no single one decides. */
static void measure_attribute(Fit *fit, Attribute attribute)
{
    double total = 0;
    double sum = 0;
    double squares = 0;
    for (size_t i = 0; i < fit->site_count; i++) {
        double weight = sqrt(fit->sites[i].heat);
        double value = attribute_scale(fit->sites[i].attributes[attribute]);
        total += weight;
        sum += weight * value;
        squares += weight * value * value;
    }
    double mean = total > 0 ? sum / total : 0;
    double variance = total > 0 ? squares / total - mean * mean : 0;
    fit->means[attribute] = mean;
    fit->deviations[attribute] = sqrt(fmax(variance, least_deviation * least_deviation));
}

static double choose_unit(const Fit *fit)
{
    double heat = 0;
    double prior_total = 0;
    for (size_t i = 0; i < fit->site_count; i++) {
        const ReplaySite *site = &fit->sites[i];
        heat += site->heat * MODEL_SECONDS_PER_UNIT;
        prior_total += fabs(model_gain(&fit->prior, site->attributes, site->heat, 0));
    }
    return heat > 0 ? fmax(total_at_stake, prior_total) / heat : 0;
}

/* The log speedup of saving one unit on every call of the site. */
static double site_stake(const Fit *fit, size_t site)
{
    return fit->sites[site].heat * MODEL_SECONDS_PER_UNIT * fit->unit;
}

static void describe_site(Fit *fit, size_t index)
{
    const ReplaySite *site = &fit->sites[index];
    double *columns = &fit->site_columns[index * FIRST_OFFSET_COLUMN];
    double stake = site_stake(fit, index);
    columns[MODEL_CONSTANT_TERM] = stake * constant_spread;
    for (Attribute a = 0; a < ATTRIBUTE_COUNT; a++) {
        double z = (attribute_scale(site->attributes[a]) - fit->means[a]) / fit->deviations[a];
        columns[model_linear_term(a)] = stake * linear_spread * z;
        columns[model_square_term(a)] = stake * square_spread * (z * z - 1);
    }
    columns[COST_COLUMN] = -site->bytes * fit->prior.cost_per_byte;
    double gain = model_gain(&fit->prior, site->attributes, site->heat, site->bytes);
    fit->prior_offsets[index] = site->doubtful && gain > 0 ? -doubt_factor * gain : 0;
    fit->prior_gains[index] = gain + fit->prior_offsets[index];
}

Fit *fit_create(const ReplayBuffer *buffer, const Model *prior)
{
    Fit *fit = memory_resize(NULL, sizeof *fit);
    size_t count = buffer->sites.count;
    *fit = (Fit){.sites = buffer->sites.items, .site_count = count, .prior = *prior};
    fit->column_count = FIRST_OFFSET_COLUMN + (count < MAX_OFFSETS ? count : MAX_OFFSETS);
    fit->site_columns = ARENA_ARRAY(&fit->arena, double, count *FIRST_OFFSET_COLUMN);
    fit->prior_gains = ARENA_ARRAY(&fit->arena, double, count);
    fit->prior_offsets = ARENA_ARRAY(&fit->arena, double, count);
    fit->coefficients = ARENA_ARRAY(&fit->arena, double, fit->column_count);
    fit->estimate.offsets = ARENA_ARRAY(&fit->arena, double, count);
    fit->estimate.gains = ARENA_ARRAY(&fit->arena, double, count);
    fit->unit = choose_unit(fit);
    for (Attribute a = 0; a < ATTRIBUTE_COUNT; a++)
        measure_attribute(fit, a);
    for (size_t i = 0; i < count; i++)
        describe_site(fit, i);
    return fit;
}

void fit_free(Fit *fit)
{
    if (fit == NULL)
        return;
    free(fit->rows);
    arena_destroy(&fit->arena);
    free(fit);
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
        for (size_t j = 0; j < FIRST_OFFSET_COLUMN; j++)
            row[j] += fit->site_columns[i * FIRST_OFFSET_COLUMN + j];
        if (i < MAX_OFFSETS)
            row[FIRST_OFFSET_COLUMN + i] = site_stake(fit, i) * offset_spread;
    }
    VEC_PUSH(&fit->arena, fit->surplus, surplus);
    VEC_PUSH(&fit->arena, fit->mistakes, log(trial->speedup / trial->predicted));
}

/* The mean squared error of the later predictions. Unlike the spread of repeated runs, it
 * includes what the model cannot express, such as sites that interact in the JIT. */
static double noise_variance(const Fit *fit)
{
    size_t count = fit->mistakes.count;
    size_t recent = count / 2 > MIN_NOISE_TRIALS ? count / 2 : MIN_NOISE_TRIALS;
    size_t first = count > recent + SETTLING_TRIALS ? count - recent : SETTLING_TRIALS;
    double squares = initial_noise * initial_noise;
    size_t samples = 1;
    for (size_t i = first; i < count; i++, samples++)
        squares += fit->mistakes.items[i] * fit->mistakes.items[i];
    return fmax(squares / (double)samples, least_noise * least_noise);
}

/* Fits the other columns again, with the cost's coefficient held at `held`. */
static double descend_holding_cost(Fit *fit, const gsl_matrix *x, const gsl_vector *y, double held,
                                   gsl_vector *coefficients)
{
    gsl_matrix *others = gsl_matrix_alloc(x->size1, x->size2);
    gsl_vector *rest = gsl_vector_alloc(y->size);
    gsl_matrix_memcpy(others, x);
    for (size_t i = 0; i < y->size; i++) {
        gsl_vector_set(rest, i, gsl_vector_get(y, i) - held * gsl_matrix_get(x, i, COST_COLUMN));
        gsl_matrix_set(others, i, COST_COLUMN, 0);
    }
    fit->coefficients[COST_COLUMN] = 0;
    double intercept = ridge_descend(others, rest, noise_variance(fit), tolerance, coefficients);
    fit->coefficients[COST_COLUMN] = held;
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
    double intercept = ridge_descend(&x, &y, noise_variance(fit), tolerance, &coefficients);
    if (fit->coefficients[COST_COLUMN] >= least_cost_share - 1)
        return intercept;
    return descend_holding_cost(fit, &x, &y, least_cost_share - 1, &coefficients);
}

/* Expands the polynomials in standardized attributes into the 21 weights. */
static Model fold_weights(const Fit *fit)
{
    Model model = fit->prior;
    const double *coefficients = fit->coefficients;
    double constant = coefficients[MODEL_CONSTANT_TERM] * constant_spread;
    for (Attribute a = 0; a < ATTRIBUTE_COUNT; a++) {
        double mean = fit->means[a];
        double variance = fit->deviations[a] * fit->deviations[a];
        double linear = coefficients[model_linear_term(a)] * linear_spread / fit->deviations[a];
        double square = coefficients[model_square_term(a)] * square_spread / variance;
        constant += square * (mean * mean - variance) - linear * mean;
        model.weights[model_linear_term(a)] += fit->unit * (linear - 2 * square * mean);
        model.weights[model_square_term(a)] += fit->unit * square;
    }
    model.weights[MODEL_CONSTANT_TERM] += fit->unit * constant;
    model.cost_per_byte *= 1 + coefficients[COST_COLUMN];
    return model;
}

const FitEstimate *fit_update(Fit *fit, TrialList trials, size_t window)
{
    FitEstimate *estimate = &fit->estimate;
    fit->rows = memory_resize(fit->rows, (trials.count + 1) * fit->column_count * sizeof(double));
    for (; fit->trials_seen < trials.count; fit->trials_seen++) {
        if (trials.items[fit->trials_seen]->failure == NULL)
            add_row(fit, trials.items[fit->trials_seen]);
    }
    size_t count = window > 0 && window < fit->surplus.count ? window : fit->surplus.count;
    if (count > 0)
        estimate->intercept = descend(fit, fit->surplus.count - count, count);
    estimate->model = fold_weights(fit);
    for (size_t i = 0; i < fit->site_count; i++) {
        const ReplaySite *site = &fit->sites[i];
        estimate->offsets[i] = fit->prior_offsets[i];
        if (i < MAX_OFFSETS)
            estimate->offsets[i] +=
                fit->coefficients[FIRST_OFFSET_COLUMN + i] * site_stake(fit, i) * offset_spread;
        estimate->gains[i] = estimate->offsets[i] + model_gain(&estimate->model, site->attributes,
                                                               site->heat, site->bytes);
    }
    return estimate;
}

double fit_predict(const Fit *fit, const uint64_t *inlined)
{
    double total = fit->estimate.intercept;
    for (size_t i = 0; i < fit->site_count; i++)
        total += bitset_has(inlined, i) ? fit->estimate.gains[i] : 0;
    /* Starting weights can be absurd, and the prediction must stay a number that can be stored. */
    const double limit = 10;
    return exp(fmax(-limit, fmin(total, limit)));
}
