#include "learner/inline/verdict.h"

#include <strings.h>

const char *verdict_name(Verdict verdict)
{
    static const char *const names[VERDICT_COUNT] = {"faster", "unconfirmed", "no-gain"};
    return names[verdict];
}

const char *verdict_meaning(Verdict verdict)
{
    static const char *const meanings[VERDICT_COUNT] = {
        [VERDICT_FASTER] = "fresh runs confirm the gain",
        [VERDICT_UNCONFIRMED] = "duets show a gain, but by the wall it is within the noise",
        [VERDICT_NO_GAIN] = "no gain was shown, so the result is the original",
    };
    return meanings[verdict];
}

Verdict verdict_parse(const char *name)
{
    Verdict verdict = 0;
    while (verdict < VERDICT_COUNT && strcasecmp(name, verdict_name(verdict)) != 0)
        verdict++;
    return verdict;
}

Verdict verdict_judge(const Estimate *wall, const Estimate *duet)
{
    if (wall->low > 1)
        return VERDICT_FASTER;
    if (duet != NULL && duet->low > 1 && wall->speedup >= 1)
        return VERDICT_UNCONFIRMED;
    return VERDICT_NO_GAIN;
}
