/* Policies: rules that choose sites without running anything. */
#ifndef LEARNER_INLINE_POLICY_H
#define LEARNER_INLINE_POLICY_H
#include "inliner/inliner.h"
#include "learner/inline/model.h"

typedef enum Policy {
    POLICY_LEARNED,
    POLICY_HEURISTIC, /* Soot's size limits, as the inlining paper gives them. */
    POLICY_ALL,
    POLICY_PASSES_ONLY
} Policy;

enum {
    POLICY_DEFAULT_GROWTH = 5 /* Percent of the bytecode that the learned policy may add. */
};

/* Indexed by Policy, and ended by NULL. */
extern const char *const policy_names[];

/* A program as a policy sees it. */
typedef struct PolicyInput {
    SiteTable *sites;
    Inliner *inliner;
    const double *heat; /* By site. */
} PolicyInput;

/* By site, what inliner_build() takes. Only POLICY_LEARNED reads `model`. */
double *policy_choose(Arena *arena, Policy policy, const PolicyInput *input, const Model *model);
/* The priority of a chosen site. It does not depend on the model, so that a method whose
 * decisions stay the same from one trial to the next is not rebuilt. */
double policy_priority(double heat, double bytes);
#endif
