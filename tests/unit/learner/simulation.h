/* A made-up program whose sites have known gains, for testing the learner without a JVM. */
#ifndef TESTS_UNIT_LEARNER_SIMULATION_H
#define TESTS_UNIT_LEARNER_SIMULATION_H
#include "learner/inline/search.h"

typedef struct Simulation {
    ReplayBuffer buffer;
    double *gains; /* By site: the true log speedup of inlining it. */
    double noise;  /* Of one measurement's log ratio. */
    int repeats;   /* Measurements of a trial. */
    uint64_t seed;
    long crashing_site; /* Inlining it fails the trial; -1 for none. */
    long refused_site;  /* Never inlined, even if chosen; -1 for none. */
    uint32_t stop_draw; /* Measuring this draw ends the search; 0 for none. */
    uint32_t recorded;
} Simulation;

/* Heat falls off as in real programs. Small callees in small callers gain, many live locals lose,
 * and each site has a quirk that no attribute shows. The best choice gains `possible`. */
Simulation simulation_create(size_t site_count, double possible, uint64_t seed);
/* 3,000 sites, of which 300 are hot with Zipf heat; 8% to be won, and 0.6% noise in a trial. The
 * truth is a quadratic that is drawn from `family`, so no prior knows it, plus a part of each
 * site's own. */
Simulation simulation_create_large(uint64_t family, uint64_t seed);
void simulation_free(Simulation *simulation);
/* One worker, the default ε, and this simulation's callbacks. */
Search simulation_search(Simulation *simulation, uint32_t trials);
/* The true gain of what `beliefs` would inline, over that of the best choice. */
double simulation_share(Simulation *simulation, const Beliefs *beliefs);
#endif
