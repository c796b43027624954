/* The methods of a program that get a plan, with their features and hotness. */
#ifndef LEARNER_PLAN_SUBJECTS_H
#define LEARNER_PLAN_SUBJECTS_H
#include "callsite-attrs/features.h"
#include "learner/modifier.h"
#include "learner/profile/profile.h"

typedef struct PlanSubject {
    const ClassMember
        *method;    /* With no code if only its name is known. It then has no features. */
    bool is_ours;   /* It is the input's, and may be changed. */
    bool is_jitted; /* The profile suggests that the JIT's bits matter to it. */
    double share;   /* Of the running time. */
    Level level;
    Features features;
    MethodTimes times; /* Zeros without samples. */
    Modifier modifier; /* For the caller to set. */
} PlanSubject;

/* In an order that depends on the program alone. */
typedef VEC(PlanSubject) PlanSubjects;

/* Those that ran or have times in `profile`; if that is NULL, all of ours, as cold. A caller takes
 * on the time of the calls that `priorities`, which is by site, would inline. */
PlanSubjects subjects_find(Arena *arena, const SiteTable *sites, const Profile *profile,
                           const double *priorities, int threads);
/* The part of the modifiers that is ours to obey. Returns the passes to leave out, by
 * ClassMember.id, and forbids sites in `priorities`. */
PassSet *subjects_impose(Arena *arena, PlanSubjects subjects, const SiteTable *sites,
                         double *priorities);
#endif
