#include "learner/inline/model.h"

#include <math.h>

typedef struct Prior {
    double call;          /* Nanoseconds saved by removing a call to a tiny method. */
    double largest;       /* The callee size, in statements, at which nothing is saved. */
    double cost_per_byte; /* Loading and verifying, and under a JIT compiling too. */
} Prior;

/* The more a JVM inlines by itself, the less is left to save, and the sooner a grown caller
 * passes the JIT's own size limits. */
static const Prior priors[TARGET_COUNT] = {
    [TARGET_INTERPRETER] = {.call = 30, .largest = 1000, .cost_per_byte = 2e-7},
    [TARGET_NO_INLINE] = {.call = 2, .largest = 200, .cost_per_byte = 2e-6},
    [TARGET_C1] = {.call = 1.2, .largest = 150, .cost_per_byte = 2e-6},
    [TARGET_TIERED] = {.call = 0.4, .largest = 25, .cost_per_byte = 4e-6},
};

const char *model_term_name(Arena *arena, size_t term)
{
    if (term == MODEL_CONSTANT_TERM)
        return "constant";
    Attribute attribute = (Attribute)((term - 1) / 2);
    const char *name = attribute_name(attribute);
    return term == model_linear_term(attribute) ? name : arena_printf(arena, "%s^2", name);
}

Model model_prior(Target target)
{
    const Prior *prior = &priors[target];
    double largest = attribute_scale(prior->largest);
    Model model = {.cost_per_byte = prior->cost_per_byte, .target = target};
    model.weights[MODEL_CONSTANT_TERM] = prior->call;
    model.weights[model_square_term(ATTRIBUTE_CALLEE_SIZE)] = -prior->call / (largest * largest);
    /* A constant argument gives the passes something to fold. */
    model.weights[model_linear_term(ATTRIBUTE_CONSTANT_ARGUMENTS)] = prior->call / 5;
    return model;
}

Model model_paper(Target target)
{
    return (Model){.target = target, .scale = SCALE_PAPER};
}

bool model_is_sane(const Model *model)
{
    bool sane = model->cost_per_byte >= 0 && model->cost_per_byte <= 1;
    for (size_t term = 0; term < MODEL_TERM_COUNT; term++)
        sane = sane && fabs(model->weights[term]) <= MODEL_LARGEST_WEIGHT;
    return sane;
}

double model_input(Scale scale, Attribute attribute, double raw)
{
    bool has_narrow_range = attribute == ATTRIBUTE_EXPANSION || attribute == ATTRIBUTE_ARGUMENTS ||
                            attribute == ATTRIBUTE_CONSTANT_ARGUMENTS ||
                            attribute == ATTRIBUTE_LOOP_DEPTH;
    return scale == SCALE_PAPER && has_narrow_range ? raw : attribute_scale(raw);
}

void model_terms(Scale scale, const double *attributes, double terms[MODEL_TERM_COUNT])
{
    terms[MODEL_CONSTANT_TERM] = 1;
    for (Attribute a = 0; a < ATTRIBUTE_COUNT; a++) {
        double x = model_input(scale, a, attributes[a]);
        terms[model_linear_term(a)] = x;
        terms[model_square_term(a)] = x * x;
    }
}

double model_weigh(const Model *model, const double terms[MODEL_TERM_COUNT])
{
    double sum = 0;
    for (size_t term = 0; term < MODEL_TERM_COUNT; term++)
        sum += terms[term] * model->weights[term];
    return sum;
}

double model_score(const Model *model, const double *attributes)
{
    double terms[MODEL_TERM_COUNT];
    model_terms(model->scale, attributes, terms);
    return model_weigh(model, terms);
}

double model_gain(const Model *model, const double *attributes, double heat, double bytes)
{
    double score = model_score(model, attributes);
    if (model->scale == SCALE_PAPER)
        return score;
    return heat * MODEL_SECONDS_PER_UNIT * score - model->cost_per_byte * bytes;
}

bool model_accepts(const Model *model, double gain)
{
    return model->scale == SCALE_PAPER ? gain >= 0 : gain > 0;
}
