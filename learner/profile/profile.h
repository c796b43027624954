/* Profiles: how often each call site and method of the input ran. See docs/profile.md. */
#ifndef LEARNER_PROFILE_PROFILE_H
#define LEARNER_PROFILE_PROFILE_H
#include "callsite-attrs/sites.h"
#include "runner/harness.h"

/* In seconds. No JVM runs in less, and it keeps every heat finite. */
#define PROFILE_SHORTEST_RUN 1e-6

/* Microseconds in one run, by samples. The method may be a library's or the JDK's. */
typedef struct MethodTimes {
    const ClassMember *method; /* If it was not found, one with just its names, and no code. */
    uint64_t own, frame;       /* As in DumpMethod. */
    uint64_t c2;               /* Spent compiling it there. */
} MethodTimes;

typedef struct Profile {
    Arena arena;
    const SiteTable *table; /* Borrowed. */
    double seconds;         /* Of one run without instrumentation; above 0. */
    SiteProfile *sites;     /* Like SiteTable.sites. */
    MethodProfile *methods; /* By ClassMember.id. */
    VEC(MethodTimes) times; /* Of the methods that have any; empty if no samples were taken. */
    Table time_places;      /* For profile_times_of(). */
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

/* Runs an instrumented copy of the table's jars, once. The harness must be prepared, with those
 * jars as its original. Sets `*profile` on OUTCOME_OK, and `err` on any other outcome. */
Outcome profile_collect(const SiteTable *table, Harness *harness, int threads, Profile **profile,
                        Error *err);
/* Sets `times` from runs of the original under the flight recorder. On failure they stay empty. */
Outcome profile_sample(Profile *profile, Harness *harness, Error *err);
/* The times of the method with this id, added as zeros if need be, and good until the next call.
 * NULL if the id is malformed. */
MethodTimes *profile_times_of(Profile *profile, const char *id);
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
