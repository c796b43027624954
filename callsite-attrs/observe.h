/* Bringing a profile and the kind of JVM into a site table: guards, and what is hot or cold. */
#ifndef CALLSITE_ATTRS_OBSERVE_H
#define CALLSITE_ATTRS_OBSERVE_H
#include "callsite-attrs/sites.h"

typedef struct Observations {
    JvmTraits jvm;
    const SiteProfile *sites;     /* Like SiteTable.sites; NULL without a profile. */
    const MethodProfile *methods; /* By ClassMember.id; likewise. */
    double seconds;
    /* Without a profile, guard the calls that the input's classes give one or two targets. */
    bool guess_receivers;
} Observations;

/* Call it once, before an inliner is made of the table. Nothing of `observations` is kept. */
void sites_observe(SiteTable *table, const Observations *observations);
#endif
