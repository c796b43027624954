/* The unranked tables of an export: every record, and every method's features. */
#ifndef LEARNER_PLAN_RECORDS_H
#define LEARNER_PLAN_RECORDS_H
#include "learner/plan/cost.h"
#include "support/buffer.h"

/* Both give CSV text. `folders` says where each of the buffers came from. */
Buffer records_write(const ReplayBuffer *const *buffers, const char *const *folders, size_t count,
                     Goal goal);
Buffer records_write_methods(const ReplayBuffer *const *buffers, const char *const *folders,
                             size_t count);
#endif
