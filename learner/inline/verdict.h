/* What a training concludes about its winner. */
#ifndef LEARNER_INLINE_VERDICT_H
#define LEARNER_INLINE_VERDICT_H
#include "runner/statistics.h"

typedef enum Verdict {
    VERDICT_FASTER,
    VERDICT_UNCONFIRMED,
    VERDICT_NO_GAIN, /* The original is what to ship. */
    VERDICT_COUNT
} Verdict;

const char *verdict_name(Verdict verdict);
/* A clause for the user. */
const char *verdict_meaning(Verdict verdict);
/* Ignores letter case. Returns VERDICT_COUNT for an unknown name. */
Verdict verdict_parse(const char *name);
/* `duet` is NULL if the search was timed by the wall too. */
Verdict verdict_judge(const Estimate *wall, const Estimate *duet);
#endif
