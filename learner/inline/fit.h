/* The default learner. A trial's log speedup is predicted as an intercept plus, for each inlined
 * site, the model's gain and the site's own offset. Each update descends over the replay window. */
#ifndef LEARNER_INLINE_FIT_H
#define LEARNER_INLINE_FIT_H
#include "learner/inline/learner.h"

Learner fit_create(const ReplayBuffer *buffer, const LearnerSettings *settings);
#endif
