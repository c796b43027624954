/* The learner of the inlining paper: one step of gradient descent for each trial, on its speedup
 * over the trial before. That is predicted as the signed average of f(x) over the changed sites. */
#ifndef LEARNER_INLINE_PAPER_H
#define LEARNER_INLINE_PAPER_H
#include "learner/inline/learner.h"

Learner paper_create(const ReplayBuffer *buffer, const LearnerSettings *settings);
#endif
