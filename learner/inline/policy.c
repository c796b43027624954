#include "learner/inline/policy.h"

#include <math.h>

enum {
    HEURISTIC_MAX_CALLEE = 20,
    HEURISTIC_MAX_CALLER = 5000,
    HEURISTIC_MAX_GROWTH = 3
};

const char *const policy_names[] = {"learned", "heuristic", "all", "passes-only", NULL};

double policy_priority(double heat, double bytes)
{
    /* Whole numbers survive a spreadsheet's rounding. */
    return 1 + round(heat / (1 + bytes));
}

/* The limits count the statements that earlier sites have added to the same caller. */
static void choose_by_size(const PolicyInput *input, double *priorities)
{
    const Refusal *refusals = inliner_survey(input->inliner);
    const ClassMember *caller = NULL;
    double added = 0;
    for (size_t i = 0; i < input->sites->count; i++) {
        const CallSite *site = &input->sites->sites[i];
        if (site->caller != caller)
            added = 0;
        caller = site->caller;
        double callee_size = site->attributes[ATTRIBUTE_CALLEE_SIZE];
        double caller_size = site->attributes[ATTRIBUTE_CALLER_SIZE];
        double limit = fmin(HEURISTIC_MAX_CALLER, HEURISTIC_MAX_GROWTH * caller_size);
        if (site->target != NULL && refusals[i] == REFUSAL_NONE &&
            callee_size <= HEURISTIC_MAX_CALLEE && caller_size + added + callee_size <= limit) {
            priorities[i] = policy_priority(input->heat[i], inliner_growth(input->inliner, i));
            added += callee_size;
        }
    }
}

/* Legality is left to the build, where inlining one call can make another legal. */
static void choose_by_gain(const PolicyInput *input, const Model *model, double *priorities)
{
    for (size_t i = 0; i < input->sites->count; i++) {
        const CallSite *site = &input->sites->sites[i];
        double bytes = inliner_growth(input->inliner, i);
        if (model == NULL ||
            (site->binding != BINDING_UNRESOLVED && !inliner_doubts(input->inliner, i) &&
             model_accepts(model, model_gain(model, site->attributes, input->heat[i], bytes))))
            priorities[i] = policy_priority(input->heat[i], bytes);
    }
}

double *policy_choose(Arena *arena, Policy policy, const PolicyInput *input, const Model *model)
{
    double *priorities = ARENA_ARRAY(arena, double, input->sites->count);
    if (policy == POLICY_HEURISTIC)
        choose_by_size(input, priorities);
    else if (policy != POLICY_PASSES_ONLY)
        choose_by_gain(input, policy == POLICY_ALL ? NULL : model, priorities);
    return priorities;
}
