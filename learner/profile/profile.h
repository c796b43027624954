/* Profiles: how often each call site and method of the input ran. See docs/profile.md. */
#ifndef LEARNER_PROFILE_PROFILE_H
#define LEARNER_PROFILE_PROFILE_H
#include "callsite-attrs/sites.h"
#include "runner/harness.h"

typedef struct Profile {
    Arena arena;
    const SiteTable *table; /* Borrowed. */
    double seconds;         /* Of one run without instrumentation; above 0. */
    SiteProfile *sites;     /* Like SiteTable.sites. */
    MethodProfile *methods; /* By ClassMember.id. */
    /* Set by profile_read(): all rows, and those that name something the program lacks. */
    size_t rows, stale_rows;
} Profile;

/* A profile in which nothing ran. */
Profile *profile_create(const SiteTable *table, double seconds);
/* Accepts NULL. */
void profile_free(Profile *profile);
/* Puts each site's receivers in order, once they are all there. Equal counts go by name. */
void profile_sort_receivers(Profile *profile);
/* A site with no row, in a method that ran, was added since. Guesses its count, and those of the
 * method that it calls if that never ran. */
void profile_guess_new_sites(Profile *profile, const bool *has_row);

/* Runs an instrumented copy of the table's one jar, once. The harness must be prepared, with that
 * jar as its original. Sets `*profile` on OUTCOME_OK, and `err` on any other outcome. */
Outcome profile_collect(const SiteTable *table, Harness *harness, int threads, Profile **profile,
                        Error *err);
/* Replaces the file atomically. Reading it back gives exactly the same counts and heats. */
bool profile_write(const Profile *profile, const char *path, Error *err);
/* Returns NULL with `err` set for a missing or malformed file. Stale rows are no error. */
Profile *profile_read(SiteTable *table, const char *path, Error *err);

/* Calls per second of the uninstrumented run. */
static inline double profile_heat(const Profile *profile, size_t site)
{
    return (double)profile->sites[site].count / profile->seconds;
}

typedef struct ProfileSummary {
    size_t sites_run, methods_run, methods_unmeasured;
    uint64_t calls; /* Over all sites. */
} ProfileSummary;

ProfileSummary profile_summarize(const Profile *profile);
#endif
