#include "learner/inline/ridge.h"

#include <criterion/criterion.h>
#include <gsl/gsl_multifit.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

Test(ridge, descends_to_the_exact_minimum)
{
    /* Centred, the columns are orthogonal with squared length 4, and y = 5 + 3 a - 2 b. */
    double cells[] = {2, 1, 2, -1, 0, 1, 0, -1};
    double targets[] = {9, 13, 3, 7};
    double values[] = {40, 40};
    gsl_matrix x = gsl_matrix_view_array(cells, 4, 2).matrix;
    gsl_vector y = gsl_vector_view_array(targets, 4).vector;
    gsl_vector coefficients = gsl_vector_view_array(values, 2).vector;
    cr_expect_float_eq(ridge_descend(&x, &y, 4, 1e-9, &coefficients), 6.5, 1e-6);
    cr_expect_float_eq(values[0], 1.5, 1e-6);
    cr_expect_float_eq(values[1], -1, 1e-6);
}

static double centre(gsl_vector *vector)
{
    double mean = gsl_stats_mean(vector->data, vector->stride, vector->size);
    gsl_vector_add_constant(vector, -mean);
    return mean;
}

/* As in training, the columns' sizes span decades, and each odd one is nearly its neighbour. */
static void make_problem(gsl_matrix *x, gsl_vector *y, unsigned long seed)
{
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    gsl_rng_set(random, seed);
    for (size_t i = 0; i < x->size1; i++) {
        double sum = 0.05 + gsl_ran_gaussian(random, 0.006);
        for (size_t j = 0; j < x->size2; j++) {
            double cell = (0.3 + gsl_ran_ugaussian(random)) * 0.03 * pow(0.85, (double)j);
            cell = j % 2 == 1 ? gsl_matrix_get(x, i, j - 1) + cell / 10 : cell;
            gsl_matrix_set(x, i, j, cell);
            sum += cell * sin((double)j);
        }
        gsl_vector_set(y, i, sum);
    }
    gsl_rng_free(random);
}

Test(ridge, agrees_with_the_direct_solution_of_gsl)
{
    enum {
        ROWS = 150,
        COLUMNS = 60
    };
    const double lambda = 0.006;
    gsl_matrix *x = gsl_matrix_alloc(ROWS, COLUMNS);
    gsl_vector *y = gsl_vector_alloc(ROWS);
    gsl_vector *descended = gsl_vector_calloc(COLUMNS);
    gsl_vector *direct = gsl_vector_alloc(COLUMNS);
    gsl_multifit_linear_workspace *work = gsl_multifit_linear_alloc(ROWS, COLUMNS);
    for (unsigned long seed = 1; seed <= 5; seed++) {
        make_problem(x, y, seed);
        double intercept = ridge_descend(x, y, lambda * lambda, 1e-8, descended);
        double means[COLUMNS];
        double expected = centre(y);
        for (size_t j = 0; j < COLUMNS; j++) {
            gsl_vector_view column = gsl_matrix_column(x, j);
            means[j] = centre(&column.vector);
        }
        double residual;
        double norm;
        cr_assert_eq(gsl_multifit_linear_svd(x, work), 0);
        cr_assert_eq(gsl_multifit_linear_solve(lambda, x, y, direct, &residual, &norm, work), 0);
        cr_assert_gt(norm, 1);
        for (size_t j = 0; j < COLUMNS; j++) {
            cr_expect_float_eq(descended->data[j], direct->data[j], 1e-5, "column %zu", j);
            expected -= means[j] * direct->data[j];
        }
        cr_expect_float_eq(intercept, expected, 1e-7);
    }
    gsl_multifit_linear_free(work);
    gsl_vector_free(direct);
    gsl_vector_free(descended);
    gsl_vector_free(y);
    gsl_matrix_free(x);
}
