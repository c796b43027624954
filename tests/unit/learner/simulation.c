#include "tests/unit/learner/simulation.h"

#include <gsl/gsl_randist.h>
#include <math.h>

static const double passes_gain = 0.03;

static gsl_rng *create_random(uint64_t seed)
{
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    gsl_rng_set(random, seed);
    return random;
}

static double best_gain(const Simulation *simulation)
{
    double total = 0;
    for (uint32_t i = 0; i < simulation->buffer.sites.count; i++)
        total += fmax(0, simulation->gains[i]);
    return total;
}

static void scale_gains(Simulation *simulation, double possible)
{
    double scale = possible / best_gain(simulation);
    for (uint32_t i = 0; i < simulation->buffer.sites.count; i++)
        simulation->gains[i] *= scale;
}

Simulation simulation_create(size_t site_count, double possible, uint64_t seed)
{
    Simulation simulation = {.noise = 0.01, .repeats = 3, .crashing_site = -1, .refused_site = -1};
    Arena *arena = &simulation.buffer.arena;
    simulation.gains = ARENA_ARRAY(arena, double, site_count);
    gsl_rng *random = create_random(seed);
    for (size_t i = 0; i < site_count; i++) {
        ReplaySite site = {.id =
                               arena_printf(arena, "a/B.<init>(I)V>a/C.m%zu()I#%zu", i / 3, i % 3),
                           .heat = 1e8 * pow((double)i + 5, -1.5)};
        for (Attribute a = 0; a < ATTRIBUTE_COUNT; a++)
            site.attributes[a] = floor(gsl_ran_lognormal(random, 2, 0.9));
        site.bytes = 3 * site.attributes[ATTRIBUTE_CALLEE_SIZE];
        double callee = attribute_scale(site.attributes[ATTRIBUTE_CALLEE_SIZE]);
        double locals = attribute_scale(site.attributes[ATTRIBUTE_LIVE_LOCALS]);
        double saved = 2.4 - 0.4 * callee - 0.25 * locals * locals + gsl_ran_gaussian(random, 0.6);
        simulation.gains[i] = site.heat * saved;
        VEC_PUSH(arena, simulation.buffer.sites, site);
    }
    gsl_rng_free(random);
    scale_gains(&simulation, possible);
    return simulation;
}

Simulation simulation_create_large(uint64_t family, uint64_t seed)
{
    enum {
        SITES = 3000,
        HOT_SITES = 300
    };
    Simulation simulation = simulation_create(SITES, 1, seed);
    simulation.noise = 0.006;
    simulation.repeats = 1;
    simulation.seed = seed;
    gsl_rng *shape = create_random(5000 + family);
    double linear[ATTRIBUTE_COUNT];
    double square[ATTRIBUTE_COUNT];
    for (Attribute a = 0; a < ATTRIBUTE_COUNT; a++) {
        linear[a] = gsl_ran_gaussian(shape, 0.3);
        square[a] = gsl_ran_gaussian(shape, 0.1);
    }
    gsl_rng *random = create_random(9000 + seed);
    for (size_t i = 0; i < SITES; i++) {
        ReplaySite *site = &simulation.buffer.sites.items[i];
        site->heat = i < HOT_SITES ? 2e7 / (double)(i + 1) : 10;
        double saved = gsl_ran_gaussian(random, 0.5);
        for (Attribute a = 0; a < ATTRIBUTE_COUNT; a++) {
            double z = (attribute_scale(site->attributes[a]) - 2.1) / 0.8;
            saved += linear[a] * z + square[a] * (z * z - 1);
        }
        simulation.gains[i] = site->heat * saved;
    }
    gsl_rng_free(random);
    gsl_rng_free(shape);
    scale_gains(&simulation, 0.08);
    return simulation;
}

void simulation_free(Simulation *simulation)
{
    arena_destroy(&simulation->buffer.arena);
}

static bool measure(void *context, int worker, Arena *arena, Trial *trial, Error *err)
{
    (void)worker;
    const Simulation *simulation = context;
    if (trial->draw == simulation->stop_draw)
        return error_set(err, "stopped");
    double gain = passes_gain;
    for (long i = 0; i < simulation->buffer.sites.count; i++) {
        if (!bitset_has(trial->chosen, (size_t)i) || i == simulation->refused_site)
            continue;
        bitset_add(trial->inlined, (size_t)i);
        gain += simulation->gains[i];
        if (i == simulation->crashing_site)
            trial->failure = "crashed: it's \"bad\";\n--";
    }
    gsl_rng *random = create_random(1000 + trial->draw + 100000 * simulation->seed);
    for (int i = 0; trial->failure == NULL && i < simulation->repeats; i++)
        VEC_PUSH(arena, trial->times,
                 (TrialTimes){1, exp(gsl_ran_gaussian(random, simulation->noise) - gain)});
    gsl_rng_free(random);
    return true;
}

static bool record(void *context, const Trial *trial, Error *err)
{
    Simulation *simulation = context;
    simulation->recorded++;
    return trial->number == simulation->recorded || error_set(err, "a trial is out of order");
}

Search simulation_search(Simulation *simulation, uint32_t trials)
{
    return (Search){.trials = trials,
                    .epsilon = 0.125,
                    .seed = 1,
                    .workers = 1,
                    .measure = measure,
                    .record = record,
                    .context = simulation};
}

double simulation_share(Simulation *simulation, const Beliefs *beliefs)
{
    size_t count = simulation->buffer.sites.count;
    const uint64_t *chosen = learner_greedy_choice(&simulation->buffer.arena, beliefs, count);
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += bitset_has(chosen, i) ? simulation->gains[i] : 0;
    return total / best_gain(simulation);
}
