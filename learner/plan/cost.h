/* The cost of a record: V = R/I + C/T. */
#ifndef LEARNER_PLAN_COST_H
#define LEARNER_PLAN_COST_H
#include "learner/replay/buffer.h"

typedef enum Goal {
    GOAL_STARTUP,
    GOAL_THROUGHPUT
} Goal;

/* Ended by NULL. */
extern const char *const goal_names[];

/* T: the calls over which the method's compile time is spread. */
double cost_trigger(const ReplayMethod *method, Goal goal);
/* V, in seconds a call. */
double cost_of_record(const ReplayMethod *method, const PlanRecord *record, Goal goal);
#endif
