/* Which bits change a method's cost beyond the noise, and which change a whole level's. */
#ifndef LEARNER_PLAN_EFFECTS_H
#define LEARNER_PLAN_EFFECTS_H
#include "learner/plan/cost.h"

typedef struct Costed {
    const ReplayMethod *method;
    Modifier modifier; /* Without the bits that changed nothing. */
    double cost;       /* Relative to the method's under the null modifier. */
} Costed;

typedef struct Effects {
    VEC(Costed) records;
    /* The JIT bits that lower the cost of a level's methods taken together. */
    Modifier usual[LEVEL_COUNT];
} Effects;

/* Leaves out the records whose modifier cannot serve the goal. */
Effects effects_find(Arena *arena, const ReplayBuffer *const *buffers, size_t count, Goal goal);
#endif
