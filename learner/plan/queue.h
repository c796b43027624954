/* The search for plans: which modifier each method tries in each run. */
#ifndef LEARNER_PLAN_QUEUE_H
#define LEARNER_PLAN_QUEUE_H
#include "learner/modifier.h"

enum {
    QUEUE_MOST_USES = 50,
    QUEUE_DEFAULT_LENGTH = 2000 /* The paper's L. */
};

typedef enum PlanSearch {
    PLAN_SEARCH_RANDOM,
    PLAN_SEARCH_PROGRESSIVE,
    PLAN_SEARCH_BOTH
} PlanSearch;

/* Ended by NULL. */
extern const char *const plan_search_names[];

typedef struct QueueSettings {
    PlanSearch search;
    uint32_t methods;
    uint32_t length; /* L: the number of modifiers over which the progressive search rises. */
    uint64_t seed;
} QueueSettings;

typedef struct ModifierQueue ModifierQueue;

/* L for a budget of so many turns: `most`, or as many progressive modifiers as those draw. */
uint32_t queue_length_for(const QueueSettings *settings, uint32_t turns, uint32_t most);
/* D_i: the chance of each bit in the progressive search's modifier number `index`. */
double queue_probability(uint32_t index, uint32_t length);

ModifierQueue *queue_create(const QueueSettings *settings);
void queue_free(ModifierQueue *queue);
/* The modifiers of the next turn, by method; good until the next call. They differ from each other
 * and from 0, and no method meets one twice. The same settings give the same turns. */
const Modifier *queue_next(ModifierQueue *queue);
#endif
