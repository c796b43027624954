#include "learner/inline/learner.h"

#include "learner/inline/fit.h"
#include "learner/inline/paper.h"

#include <math.h>

LearnerSettings learner_settings(Model start)
{
    return (LearnerSettings){start, 0, LEARNER_DEFAULT_RATE, LEARNER_DEFAULT_SQUARE_RATE};
}

Learner learner_create(const ReplayBuffer *buffer, const LearnerSettings *settings)
{
    return (settings->start.scale == SCALE_PAPER ? paper_create : fit_create)(buffer, settings);
}

void learner_free(Learner *learner)
{
    if (learner->state != NULL)
        learner->free(learner->state);
    *learner = (Learner){0};
}

uint64_t *learner_greedy_choice(Arena *arena, const Beliefs *beliefs, size_t site_count)
{
    uint64_t *chosen = bitset_create(arena, site_count);
    for (size_t i = 0; i < site_count; i++) {
        if (model_accepts(&beliefs->model, beliefs->gains[i]))
            bitset_add(chosen, i);
    }
    return chosen;
}

double learner_speedup(double log_speedup)
{
    const double limit = 10;
    return exp(fmax(-limit, fmin(log_speedup, limit)));
}
