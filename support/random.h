/* Seeded random numbers. */
#ifndef SUPPORT_RANDOM_H
#define SUPPORT_RANDOM_H
#include <gsl/gsl_rng.h>
#include <stdint.h>

/* The generator keeps 32 bits of a seed, so the upper half is folded in. */
static inline void random_restart(gsl_rng *random, uint64_t seed)
{
    gsl_rng_set(random, (uint32_t)(seed ^ (seed >> 32)));
}

/* Freed with gsl_rng_free(). */
static inline gsl_rng *random_create(uint64_t seed)
{
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    random_restart(random, seed);
    return random;
}
#endif
