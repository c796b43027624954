/* The model: what inlining a call saves, as a function of the site's ten attributes.
 *     f(x) = w_c + sum(w_a1 x_a + w_a2 x_a^2), where x_a = ln(1 + attribute a) */
#ifndef LEARNER_INLINE_MODEL_H
#define LEARNER_INLINE_MODEL_H
#include "callsite-attrs/sites.h"
#include "runner/jvm.h"

enum {
    MODEL_CONSTANT_TERM = 0,
    MODEL_TERM_COUNT = 1 + 2 * ATTRIBUTE_COUNT
};

/* f(x) is in nanoseconds saved per call. */
#define MODEL_SECONDS_PER_UNIT 1e-9

/* A second saved per call. Past this, sums of weights times heat could overflow. */
#define MODEL_LARGEST_WEIGHT 1e9

typedef enum Scale {
    SCALE_LOG,
    /* As in the inlining paper: four attributes stay raw, and f(x) is a site's whole gain in log
     * speedup, whatever its heat and bytes. */
    SCALE_PAPER,
    SCALE_COUNT
} Scale;

typedef struct Model {
    double weights[MODEL_TERM_COUNT];
    double cost_per_byte; /* The log speedup lost with each byte of bytecode added. */
    Target target;
    Scale scale;
} Model;

static inline size_t model_linear_term(Attribute attribute)
{
    return 1 + 2 * (size_t)attribute;
}

static inline size_t model_square_term(Attribute attribute)
{
    return 2 + 2 * (size_t)attribute;
}

static inline bool model_is_square_term(size_t term)
{
    return term != MODEL_CONSTANT_TERM && term % 2 == 0;
}

/* As in weights.csv: "constant", "callee_size", "callee_size^2" and so on. */
const char *model_term_name(Arena *arena, size_t term);
/* A prior that is guessed from rough costs of a call, and not learned from any program. */
Model model_prior(Target target);
/* Where the paper's learner starts: zero weights. */
Model model_paper(Target target);
/* Whether every number is one that weights.csv may hold. */
bool model_is_sane(const Model *model);
/* x_a, from the raw attribute. */
double model_input(Scale scale, Attribute attribute, double raw);
/* What each weight multiplies, from raw attributes. */
void model_terms(Scale scale, const double *attributes, double terms[MODEL_TERM_COUNT]);
double model_weigh(const Model *model, const double terms[MODEL_TERM_COUNT]);
/* f(x), from raw attributes. */
double model_score(const Model *model, const double *attributes);
/* The log speedup expected of inlining a site that runs `heat` times a second and adds `bytes`. */
double model_gain(const Model *model, const double *attributes, double heat, double bytes);
/* Whether a site with this gain is worth inlining. */
bool model_accepts(const Model *model, double gain);
#endif
