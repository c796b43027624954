#include "runner/statistics.h"

#include <assert.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

static double half_width(double deviation, size_t count)
{
    return gsl_cdf_tdist_Pinv(0.975, (double)count - 1) * deviation / sqrt((double)count);
}

Estimate statistics_estimate(const double *log_ratios, size_t count)
{
    assert(count >= 2);
    double mean = gsl_stats_mean(log_ratios, 1, count);
    double margin = half_width(gsl_stats_sd_m(log_ratios, 1, count, mean), count);
    return (Estimate){exp(mean), exp(mean - margin), exp(mean + margin)};
}

double statistics_median(double *values, size_t count)
{
    gsl_sort(values, 1, count);
    return gsl_stats_median_from_sorted_data(values, 1, count);
}

int statistics_pairs_needed(double noise, double expected_speedup)
{
    double wanted = fmax(log(expected_speedup) / 3, 0.01);
    int pairs = STATISTICS_MIN_PAIRS;
    while (pairs < STATISTICS_MAX_PAIRS && half_width(noise, (size_t)pairs) > wanted)
        pairs++;
    return pairs;
}

Estimate statistics_combine(const Estimate *estimates, size_t count)
{
    double sum = 0;
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        sum += log(estimates[i].speedup);
        squares += pow(log(estimates[i].high / estimates[i].low) / 2, 2);
    }
    double mean = sum / (double)count;
    double margin = sqrt(squares) / (double)count;
    return (Estimate){exp(mean), exp(mean - margin), exp(mean + margin)};
}
