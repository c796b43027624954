/* The columns of the regressions. Heat spans many decades, so each coefficient is a departure from
 * the starting weights in units of the spread expected of it; a smaller spread is then a heavier
 * ridge penalty. */
#ifndef LEARNER_INLINE_BASIS_H
#define LEARNER_INLINE_BASIS_H
#include "learner/inline/learner.h"

enum {
    BASIS_COST_COLUMN = MODEL_TERM_COUNT,
    BASIS_COLUMNS,
    /* Only the hottest sites get offsets: no number of trials could measure the others'. */
    BASIS_MAX_OFFSETS = 400
};

/* Trials inline no cold site, so they cannot show that cold code is free to grow: the cost per byte
 * stays at half its start or more. */
#define BASIS_LEAST_COST_COEFFICIENT (-0.5)

typedef struct Basis {
    Model start;
    double unit; /* The plausible size of f(x), in nanoseconds. */
    double linear_spread, square_spread;
    double means[ATTRIBUTE_COUNT], deviations[ATTRIBUTE_COUNT]; /* Of the scaled attributes. */
} Basis;

/* Whether the weights are absurd in themselves, or for this program's calls. */
bool basis_has_diverged(const ReplayBuffer *program, const Model *model);
/* The unit for a program, by what the model puts at stake there. */
double basis_unit(const ReplayBuffer *program, const Model *model);
/* Standardizes over the sites of these programs and no others. Each program counts alike. */
Basis basis_create(const ReplayBuffer *const *programs, size_t count,
                   const LearnerSettings *settings, double unit);
/* What inlining the site adds to a trial's row. */
void basis_describe(const Basis *basis, const ReplaySite *site, double columns[BASIS_COLUMNS]);
/* The same for the column of the site's own offset. */
double basis_offset_column(const ReplaySite *site, double unit);
/* Expands the polynomials in standardized attributes into the 21 weights and the cost. */
Model basis_fold(const Basis *basis, const double coefficients[BASIS_COLUMNS]);
#endif
