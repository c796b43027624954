#include "learner/inline/joint.h"

#include "learner/inline/basis.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_errno.h>
#include <gsl/gsl_linalg.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* A row of one program has its own columns, then the shared ones, and then the log speedup. */
enum {
    SHARED = BASIS_COLUMNS + 1
};

/* How far one program's weights may lie from the shared ones, in the latter's spreads. It keeps a
 * program with a strong signal from deciding for all. */
static const double program_spread = 0.5;
/* The weights never choose a doubtful site, so its gain is all its own. */
static const double doubtful_spread = 2;

size_t joint_count_trials(const ReplayBuffer *program, size_t window)
{
    size_t count = program->trials.count - replay_count_failures(program);
    return window > 0 && window < count ? window : count;
}

Model joint_start(Target target)
{
    return (Model){.cost_per_byte = model_prior(target).cost_per_byte, .target = target};
}

/* Zero weights have no size, so the prior gives it. */
static double unit_of(const ReplayBuffer *program, Target target)
{
    Model prior = model_prior(target);
    return basis_unit(program, &prior);
}

static gsl_matrix zero_matrix(Arena *arena, size_t rows, size_t columns)
{
    return gsl_matrix_view_array(ARENA_ARRAY(arena, double, rows *columns), rows, columns).matrix;
}

static void fill_row(const Basis *basis, const ReplayBuffer *program, const Trial *trial,
                     double unit, size_t own, double *row)
{
    double *shared = &row[own];
    shared[BASIS_COLUMNS] = log(trial->speedup);
    for (size_t i = 0; i < program->sites.count; i++) {
        const ReplaySite *site = &program->sites.items[i];
        if (!bitset_has(trial->inlined, i))
            continue;
        if (i < BASIS_MAX_OFFSETS)
            row[MODEL_TERM_COUNT + i] =
                basis_offset_column(site, unit) * (site->doubtful ? doubtful_spread : 1);
        if (site->doubtful)
            continue;
        double columns[BASIS_COLUMNS];
        basis_describe(basis, site, columns);
        for (size_t j = 0; j < BASIS_COLUMNS; j++)
            shared[j] += columns[j];
        shared[BASIS_COLUMNS] -=
            model_gain(&basis->start, site->attributes, site->heat, site->bytes);
    }
    for (size_t j = 0; j < MODEL_TERM_COUNT; j++)
        row[j] = program_spread * shared[j];
}

/* The newest `count` trials that did not fail. Centring the columns takes out the intercept. */
static gsl_matrix centred_rows(Arena *arena, const Basis *basis, const ReplayBuffer *program,
                               size_t count, size_t own)
{
    double unit = unit_of(program, basis->start.target);
    gsl_matrix rows = zero_matrix(arena, count, own + SHARED);
    for (size_t i = program->trials.count, filled = 0; filled < count;) {
        const Trial *trial = program->trials.items[--i];
        if (trial->failure == NULL)
            fill_row(basis, program, trial, unit, own, gsl_matrix_ptr(&rows, filled++, 0));
    }
    for (size_t j = 0; j < rows.size2; j++) {
        gsl_vector column = gsl_matrix_column(&rows, j).vector;
        gsl_vector_add_constant(&column, -gsl_stats_mean(column.data, column.stride, count));
    }
    return rows;
}

/* Adds the program's normal equations to `total`, with its own coefficients eliminated (a Schur
 * complement), so that time and memory grow only linearly with the number of programs. */
static bool add_program(const Basis *basis, const ReplayBuffer *program, size_t window,
                        gsl_matrix *total)
{
    Arena arena = {0};
    size_t sites = program->sites.count;
    size_t own = MODEL_TERM_COUNT + (sites < BASIS_MAX_OFFSETS ? sites : BASIS_MAX_OFFSETS);
    gsl_matrix rows =
        centred_rows(&arena, basis, program, joint_count_trials(program, window), own);
    gsl_matrix products = zero_matrix(&arena, own + SHARED, own + SHARED);
    gsl_blas_dgemm(CblasTrans, CblasNoTrans, 1 / replay_prediction_variance(program->trials), &rows,
                   &rows, 0, &products);
    gsl_matrix inner = gsl_matrix_submatrix(&products, 0, 0, own, own).matrix;
    gsl_matrix across = gsl_matrix_submatrix(&products, 0, own, own, SHARED).matrix;
    gsl_matrix outer = gsl_matrix_submatrix(&products, own, own, SHARED, SHARED).matrix;
    gsl_matrix_add_diagonal(&inner, 1);
    bool ok = gsl_linalg_cholesky_decomp1(&inner) == GSL_SUCCESS;
    if (ok) {
        gsl_blas_dtrsm(CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, 1, &inner, &across);
        gsl_blas_dgemm(CblasTrans, CblasNoTrans, -1, &across, &across, 1, &outer);
        gsl_matrix_add(total, &outer);
    }
    arena_destroy(&arena);
    return ok;
}

/* Solves for the first `count` coefficients, with the others held where they are. */
static bool solve(const gsl_matrix *total, size_t count, double coefficients[BASIS_COLUMNS])
{
    double cells[BASIS_COLUMNS * BASIS_COLUMNS];
    gsl_matrix left = gsl_matrix_view_array(cells, count, count).matrix;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < count; j++)
            gsl_matrix_set(&left, i, j, gsl_matrix_get(total, i, j) + (i == j));
        coefficients[i] = gsl_matrix_get(total, i, BASIS_COLUMNS);
        for (size_t j = count; j < BASIS_COLUMNS; j++)
            coefficients[i] -= gsl_matrix_get(total, i, j) * coefficients[j];
    }
    gsl_vector right = gsl_vector_view_array(coefficients, count).vector;
    return gsl_linalg_cholesky_decomp1(&left) == GSL_SUCCESS &&
           gsl_linalg_cholesky_svx(&left, &right) == GSL_SUCCESS;
}

static bool fit_programs(const ReplayBuffer *const *programs, size_t count,
                         const LearnerSettings *settings, Model *model)
{
    double log_unit = 0;
    for (size_t i = 0; i < count; i++)
        log_unit += log(unit_of(programs[i], settings->start.target)) / (double)count;
    Basis basis = basis_create(programs, count, settings, exp(log_unit));
    double cells[SHARED * SHARED] = {0};
    gsl_matrix total = gsl_matrix_view_array(cells, SHARED, SHARED).matrix;
    for (size_t i = 0; i < count; i++) {
        if (!add_program(&basis, programs[i], settings->window, &total))
            return false;
    }
    double coefficients[BASIS_COLUMNS] = {0};
    bool ok = solve(&total, BASIS_COLUMNS, coefficients);
    if (ok && coefficients[BASIS_COST_COLUMN] < BASIS_LEAST_COST_COEFFICIENT) {
        coefficients[BASIS_COST_COLUMN] = BASIS_LEAST_COST_COEFFICIENT;
        ok = solve(&total, BASIS_COST_COLUMN, coefficients);
    }
    *model = basis_fold(&basis, coefficients);
    for (size_t i = 0; ok && i < count; i++)
        ok = !basis_has_diverged(programs[i], model);
    return ok;
}

bool joint_fit(const ReplayBuffer *const *programs, size_t count, const LearnerSettings *settings,
               Model *model, Error *err)
{
    Arena arena = {0};
    VEC(const ReplayBuffer *) useful = {0};
    for (size_t i = 0; i < count; i++) {
        /* The intercept takes all of a single trial. */
        if (joint_count_trials(programs[i], settings->window) >= 2 &&
            unit_of(programs[i], settings->start.target) > 0)
            VEC_PUSH(&arena, useful, programs[i]);
    }
    /* GSL would end the process on a matrix that has overflowed. */
    gsl_error_handler_t *handler = gsl_set_error_handler_off();
    bool ok = useful.count > 0 && fit_programs(useful.items, useful.count, settings, model);
    gsl_set_error_handler(handler);
    if (!ok)
        error_set(err, useful.count == 0
                           ? "there is nothing to learn from: no program has two trials that passed"
                           : "the weights diverged; lower the rates, or start from other weights");
    arena_destroy(&arena);
    return ok;
}
