/* Learners: what turns one program's trials into a gain for each of its sites. */
#ifndef LEARNER_INLINE_LEARNER_H
#define LEARNER_INLINE_LEARNER_H
#include "learner/inline/model.h"
#include "learner/replay/buffer.h"

#define LEARNER_DEFAULT_RATE 0.01
#define LEARNER_DEFAULT_SQUARE_RATE 0.001

typedef struct LearnerSettings {
    Model start;   /* Its scale picks the learner. */
    size_t window; /* How many of the newest trials to learn from; 0 is all. */
    /* The paper's step sizes. The default learner solves its own, and takes these for how far the
     * weights may move from the start. */
    double rate, square_rate;
} LearnerSettings;

typedef struct Beliefs {
    Model model;
    double *offsets;     /* By site of the buffer, in log speedup. */
    double *gains;       /* Likewise: the model's gain plus the offset. */
    unsigned recoveries; /* How often the weights began to diverge, and were taken back. */
} Beliefs;

/* One thread uses a learner at a time. */
typedef struct Learner {
    /* `trials` must extend the list of the last call. The result is good until the next. */
    const Beliefs *(*update)(void *state, TrialList trials);
    /* The speedup that the last update expects of inlining this set of sites. */
    double (*predict)(const void *state, const uint64_t *inlined);
    void (*free)(void *state);
    void *state;
} Learner;

/* With the default window and rates. */
LearnerSettings learner_settings(Model start);
/* Borrows the buffer's sites. */
Learner learner_create(const ReplayBuffer *buffer, const LearnerSettings *settings);
/* Accepts a zeroed learner. */
void learner_free(Learner *learner);
/* The sites that are worth inlining. */
uint64_t *learner_greedy_choice(Arena *arena, const Beliefs *beliefs, size_t site_count);
/* exp(), kept to a number that can be stored, since starting weights can be absurd. */
double learner_speedup(double log_speedup);
#endif
