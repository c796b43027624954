/* One fit over the trials of several programs, for weights that carry over to others. */
#ifndef LEARNER_INLINE_JOINT_H
#define LEARNER_INLINE_JOINT_H
#include "learner/inline/learner.h"

/* Each program has an intercept, offsets and a departure from the weights of its own, which are
 * fitted and dropped. The result depends on nothing but the arguments. Fails if no trial can be
 * learned from, or if the weights come out absurd. */
bool joint_fit(const ReplayBuffer *const *programs, size_t count, const LearnerSettings *settings,
               Model *model, Error *err);
/* How many of a program's trials such a fit learns from. */
size_t joint_count_trials(const ReplayBuffer *program, size_t window);
/* Zero weights, with the prior's cost per byte. */
Model joint_start(Target target);
#endif
