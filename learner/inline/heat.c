#include "learner/inline/heat.h"

#include "callsite-attrs/observe.h"

#include <math.h>

/* Most sites of a real program never run, so a site outside any loop is taken to be cool: it pays
 * for less than a byte. Compiled code makes more calls in a second, and each saves less. */
static const double interpreted_heat = 4;
static const double compiled_heat = 800;
static const double loop_factor = 8;
static const double deepest_loop = 3;

/* By method: whether some loop calls it. */
static bool *find_loop_callees(Arena *arena, const SiteTable *table)
{
    bool *called = ARENA_ARRAY(arena, bool, table->program->method_count);
    for (size_t i = 0; i < table->count; i++) {
        const CallSite *site = &table->sites[i];
        const ClassMember *callee = sites_input_callee(table, site);
        if (callee != NULL && site->attributes[ATTRIBUTE_LOOP_DEPTH] > 0)
            called[callee->id] = true;
    }
    return called;
}

static double *heat_estimate(Arena *arena, const SiteTable *sites, Target target)
{
    double *heat = ARENA_ARRAY(arena, double, sites->count);
    const bool *called_in_loop = find_loop_callees(arena, sites);
    double base = target == TARGET_INTERPRETER ? interpreted_heat : compiled_heat;
    Symbol class_initializer = symbol_of("<clinit>");
    for (size_t i = 0; i < sites->count; i++) {
        const CallSite *site = &sites->sites[i];
        double depth = site->attributes[ATTRIBUTE_LOOP_DEPTH] + called_in_loop[site->caller->id];
        if (site->reachable && site->caller->name != class_initializer)
            heat[i] = base * pow(loop_factor, fmin(depth, deepest_loop));
    }
    return heat;
}

double *heat_from_profile(Arena *arena, const Profile *profile)
{
    double *heat = ARENA_ARRAY(arena, double, profile->table->count);
    for (size_t i = 0; i < profile->table->count; i++)
        heat[i] = profile_heat(profile, i);
    return heat;
}

double *heat_observe(Arena *arena, SiteTable *sites, const Profile *profile, Target target,
                     bool guess_receivers)
{
    Observations observations = {
        .jvm = {.only_interprets = target == TARGET_INTERPRETER,
                .inlines_small = target == TARGET_C1 || target == TARGET_TIERED,
                .inlines_hot = target == TARGET_TIERED},
        .guess_receivers = guess_receivers};
    if (profile != NULL) {
        observations.sites = profile->sites;
        observations.methods = profile->methods;
        observations.seconds = profile->seconds;
    }
    sites_observe(sites, &observations);
    return profile != NULL ? heat_from_profile(arena, profile)
                           : heat_estimate(arena, sites, target);
}
