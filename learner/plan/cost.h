/* The cost of a record: V = R/I + C/T, relative to the method's cost under the null modifier. */
#ifndef LEARNER_PLAN_COST_H
#define LEARNER_PLAN_COST_H
#include "learner/replay/buffer.h"

typedef enum Goal {
    GOAL_STARTUP,
    GOAL_THROUGHPUT
} Goal;

/* Ended by NULL. */
extern const char *const goal_names[];

typedef struct Costed {
    const ReplayMethod *method;
    Modifier modifier; /* Without the bits that changed nothing. */
    double cost;
} Costed;

typedef VEC(Costed) CostedList;

/* T: the calls over which the method's compile time is spread. */
double cost_trigger(const ReplayMethod *method, Goal goal);
/* V, in seconds a call. */
double cost_of_record(const ReplayMethod *method, const PlanRecord *record, Goal goal);
/* Appends the buffer's records. */
void cost_records(Arena *arena, const ReplayBuffer *buffer, Goal goal, CostedList *out);
#endif
