/* Statistics of paired times. Ratios are handled as logarithms, and no pair is ever dropped. */
#ifndef RUNNER_STATISTICS_H
#define RUNNER_STATISTICS_H
#include <stddef.h>

enum {
    STATISTICS_MIN_PAIRS = 30,
    STATISTICS_MAX_PAIRS = 200
};

typedef struct Estimate {
    double speedup;   /* The geometric mean. */
    double low, high; /* Its 95% interval, by Student's t. */
} Estimate;

/* Needs at least two values. */
Estimate statistics_estimate(const double *log_ratios, size_t count);
/* The geometric mean of independent estimates; NaN if any is. */
Estimate statistics_combine(const Estimate *estimates, size_t count);
/* Sorts `values`. */
double statistics_median(double *values, size_t count);
/* How many pairs, within the limits above, narrow the interval to a third of the expected gain,
 * or to 1% if that is wider. `noise` is the standard deviation of one pair's log ratio. */
int statistics_pairs_needed(double noise, double expected_speedup);
#endif
