/* Heat: a site's calls per second of run time. */
#ifndef LEARNER_INLINE_HEAT_H
#define LEARNER_INLINE_HEAT_H
#include "learner/profile/profile.h"

/* By site. */
double *heat_from_profile(Arena *arena, const Profile *profile);
/* Tells the table what `profile`, which may be NULL, has seen and how the JVM will run; see
 * sites_observe(). Returns the heats by site. Without a profile they are a guess, which rises with
 * the loops around the site and the calls to its method. */
double *heat_observe(Arena *arena, SiteTable *sites, const Profile *profile, Target target,
                     bool guess_receivers);
#endif
