/* outcomes.csv: what a training made of each site that ran. */
#ifndef LEARNER_INLINE_OUTCOMES_H
#define LEARNER_INLINE_OUTCOMES_H
#include "inliner/refusal.h"
#include "support/arena.h"
#include "support/error.h"

typedef struct SiteOutcome {
    const char *site;
    double heat; /* 0 if no profile was taken. */
    double gain; /* With its offset; 0 if the site was not explored. */
    Refusal reason;
    bool needs_whole_program; /* It is refused, and would be legal with --whole-program. */
} SiteOutcome;

typedef VEC(SiteOutcome) SiteOutcomes;

/* Both put the hottest first. Everything lives in `arena`. Errors name the file and the line. */
bool outcomes_load(Arena *arena, const char *path, SiteOutcomes *outcomes, Error *err);
bool outcomes_save(const char *path, SiteOutcomes outcomes, Error *err);
#endif
