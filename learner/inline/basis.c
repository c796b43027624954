#include "learner/inline/basis.h"

#include <math.h>

/* Spreads, as multiples of the unit and at the default rates. The constant's is 1. */
static const double linear_spread = 0.25;
static const double square_spread = 0.1;
static const double offset_spread = 0.6;
static const double least_at_stake = 0.2;
/* In log speedup. Weights that put more on a program's calls say nothing about it. */
static const double most_at_stake = 100;
static const double least_deviation = 0.25;

/* The log speedup, won or lost, that the model puts on all of a program's calls. */
static double at_stake(const ReplayBuffer *program, const Model *model)
{
    double total = 0;
    for (size_t i = 0; i < program->sites.count; i++) {
        const ReplaySite *site = &program->sites.items[i];
        total += fabs(model_gain(model, site->attributes, site->heat, 0));
    }
    return total;
}

bool basis_has_diverged(const ReplayBuffer *program, const Model *model)
{
    return !(model_is_sane(model) && at_stake(program, model) <= most_at_stake);
}

double basis_unit(const ReplayBuffer *program, const Model *model)
{
    double heat = 0;
    for (size_t i = 0; i < program->sites.count; i++)
        heat += program->sites.items[i].heat * MODEL_SECONDS_PER_UNIT;
    return heat > 0 ? fmax(least_at_stake, at_stake(program, model)) / heat : 0;
}

/* Weighted by the root of heat: the sites that matter count most, but no single one decides. */
static void add_moments(const ReplayBuffer *program, Attribute attribute, double share,
                        double *mean, double *mean_square)
{
    double total = 0;
    double sum = 0;
    double squares = 0;
    for (size_t i = 0; i < program->sites.count; i++) {
        double weight = sqrt(program->sites.items[i].heat);
        double value = attribute_scale(program->sites.items[i].attributes[attribute]);
        total += weight;
        sum += weight * value;
        squares += weight * value * value;
    }
    *mean += total > 0 ? share * sum / total : 0;
    *mean_square += total > 0 ? share * squares / total : 0;
}

Basis basis_create(const ReplayBuffer *const *programs, size_t count,
                   const LearnerSettings *settings, double unit)
{
    /* A rate scales a step, which a ridge does through the variance. */
    Basis basis = {.start = settings->start,
                   .unit = unit,
                   .linear_spread = linear_spread * sqrt(settings->rate / LEARNER_DEFAULT_RATE),
                   .square_spread =
                       square_spread * sqrt(settings->square_rate / LEARNER_DEFAULT_SQUARE_RATE)};
    for (Attribute a = 0; a < ATTRIBUTE_COUNT; a++) {
        double mean_square = 0;
        for (size_t i = 0; i < count; i++)
            add_moments(programs[i], a, 1 / (double)count, &basis.means[a], &mean_square);
        double variance = mean_square - basis.means[a] * basis.means[a];
        basis.deviations[a] = sqrt(fmax(variance, least_deviation * least_deviation));
    }
    return basis;
}

/* The constant follows the rate of the linear terms, as in the paper. */
static double constant_spread(const Basis *basis)
{
    return basis->linear_spread / linear_spread;
}

void basis_describe(const Basis *basis, const ReplaySite *site, double columns[BASIS_COLUMNS])
{
    double stake = site->heat * MODEL_SECONDS_PER_UNIT * basis->unit;
    columns[MODEL_CONSTANT_TERM] = stake * constant_spread(basis);
    for (Attribute a = 0; a < ATTRIBUTE_COUNT; a++) {
        double z = (attribute_scale(site->attributes[a]) - basis->means[a]) / basis->deviations[a];
        columns[model_linear_term(a)] = stake * basis->linear_spread * z;
        columns[model_square_term(a)] = stake * basis->square_spread * (z * z - 1);
    }
    columns[BASIS_COST_COLUMN] = -site->bytes * basis->start.cost_per_byte;
}

double basis_offset_column(const ReplaySite *site, double unit)
{
    return site->heat * MODEL_SECONDS_PER_UNIT * unit * offset_spread;
}

Model basis_fold(const Basis *basis, const double coefficients[BASIS_COLUMNS])
{
    Model model = basis->start;
    double constant = coefficients[MODEL_CONSTANT_TERM] * constant_spread(basis);
    for (Attribute a = 0; a < ATTRIBUTE_COUNT; a++) {
        double mean = basis->means[a];
        double deviation = basis->deviations[a];
        double variance = deviation * deviation;
        double linear = coefficients[model_linear_term(a)] * basis->linear_spread / deviation;
        double square = coefficients[model_square_term(a)] * basis->square_spread / variance;
        constant += square * (mean * mean - variance) - linear * mean;
        model.weights[model_linear_term(a)] += basis->unit * (linear - 2 * square * mean);
        model.weights[model_square_term(a)] += basis->unit * square;
    }
    model.weights[MODEL_CONSTANT_TERM] += basis->unit * constant;
    model.cost_per_byte *= 1 + coefficients[BASIS_COST_COLUMN];
    return model;
}
