#include "learner/inline/heat.h"

#include "callsite-attrs/observe.h"
#include "inliner/limits.h"

#include <math.h>

/* Calls in a second, over all sites. Compiled code makes more of them, and each saves less. */
static const double interpreted_calls = 5e6;
static const double compiled_calls = 5e7;
static const double loop_factor = 4;
static const double deepest_loop = 2;
/* Below 1, so that a long chain of guesses does not take all the heat. */
static const double damping = 0.8;

enum {
    CALL_DEPTH = 3
};

/* The more calls a method has, the fewer of them lie on any one path through it. */
static double guess_site(const CallSite *site, const double *calls_to, Symbol class_initializer)
{
    if (!site->reachable || site->caller->name == class_initializer)
        return 0;
    return pow(1 + calls_to[site->caller->id], damping) *
           pow(loop_factor, fmin(site->attributes[ATTRIBUTE_LOOP_DEPTH], deepest_loop)) /
           sqrt(fmax(1, site->attributes[ATTRIBUTE_CALLER_SITES]));
}

/* C2 knows which paths of a large method are hot, where we would guess. And a short run waits for
 * that method to be compiled, so that any change to it can cost more than its calls do. */
static bool is_left_to_jit(const CallSite *site, Target target)
{
    return target == TARGET_TIERED && site->caller->code_length > HOT_METHOD_BYTES;
}

static double *heat_estimate(Arena *arena, const SiteTable *sites, Target target)
{
    size_t methods = sites->program->method_count;
    double *heat = ARENA_ARRAY(arena, double, sites->count);
    double *calls_to = ARENA_ARRAY(arena, double, methods);
    Symbol class_initializer = symbol_of("<clinit>");
    double total = 0;
    for (int depth = 0; depth < CALL_DEPTH; depth++) {
        for (size_t i = 0; i < sites->count; i++)
            heat[i] = guess_site(&sites->sites[i], calls_to, class_initializer);
        memset(calls_to, 0, methods * sizeof *calls_to);
        total = 0;
        for (size_t i = 0; i < sites->count; i++) {
            const ClassMember *callee = sites_input_callee(sites, &sites->sites[i]);
            total += heat[i];
            if (callee != NULL)
                calls_to[callee->id] += heat[i];
        }
    }
    double calls = target == TARGET_INTERPRETER ? interpreted_calls : compiled_calls;
    for (size_t i = 0; total > 0 && i < sites->count; i++)
        heat[i] *= is_left_to_jit(&sites->sites[i], target) ? 0 : calls / total;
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
