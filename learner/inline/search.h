/* The training loop: choose sites ε-greedily, have them measured, and learn from the result. */
#ifndef LEARNER_INLINE_SEARCH_H
#define LEARNER_INLINE_SEARCH_H
#include "learner/inline/learner.h"

/* So many failures in a row end a search, which then has nothing to learn from. */
enum {
    SEARCH_MAX_FAILURES = 20
};

typedef struct Search {
    uint32_t trials; /* In all, with those that the buffer already holds. */
    double epsilon;
    uint64_t seed;
    int workers;
    double time_limit; /* No trial starts after this many seconds; 0 is no limit. */
    /* Given `trial->chosen`, fills in `inlined` and either `times` or `failure`, from `arena`.
     * Workers call at the same time. Returning false drops the trial and ends the search. */
    bool (*measure)(void *context, int worker, Arena *arena, Trial *trial, Error *err);
    /* Told of each trial as it joins the buffer, one at a time. False ends the search. */
    bool (*record)(void *context, const Trial *trial, Error *err);
    void *context;
} Search;

/* Adds trials to `buffer`, which `learner` was made from. Fails with the first error of a callback.
 */
bool search_run(const Search *search, ReplayBuffer *buffer, const Learner *learner, Error *err);
#endif
