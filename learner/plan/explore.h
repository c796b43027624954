/* Exploring plans: runs in which every method has another modifier. */
#ifndef LEARNER_PLAN_EXPLORE_H
#define LEARNER_PLAN_EXPLORE_H
#include "inliner/inliner.h"
#include "learner/plan/queue.h"
#include "learner/plan/subjects.h"
#include "learner/replay/buffer.h"

/* The caller sets the fields up to `buffer`, which all outlive the exploration. */
typedef struct Exploration {
    Arena *arena;
    const SiteTable *sites;
    InlinerOptions options;
    const double *priorities; /* By site, under the null plan. */
    PlanSubjects subjects;
    Harness *harness; /* Prepared. */
    ReplayBuffer *buffer;
    PlanSubject **explored; /* Like the buffer's methods. */
    ModifierQueue *queue;
} Exploration;

/* Gives an empty buffer the methods that are worth exploring. `inliner` has built the null plan. */
bool explore_select(const Exploration *work, const Profile *profile, const Inliner *inliner,
                    Error *err);
/* How many modifiers each method meets in so many runs, beside the null one. */
uint32_t explore_turns(const ReplayBuffer *buffer, uint32_t runs);
/* Goes on from the buffer's runs, whose queue had these settings. */
bool explore_open(Exploration *work, const QueueSettings *settings, Error *err);
void explore_close(Exploration *work);
/* Adds the next run to the buffer, also one that the modifiers have made fail. */
bool explore_run(Exploration *work, Error *err);
#endif
