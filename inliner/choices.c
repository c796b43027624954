/* From priorities to the sites that a build tries, within the limit on the program's growth. */
#include "inliner/state.h"

#include <math.h>
#include <stdlib.h>

enum {
    /* A small program may grow by this much, whatever share of it that is. */
    LEAST_ALLOWED_BYTES = 1000
};

static int by_priority(const void *left, const void *right, void *context)
{
    const double *priorities = context;
    uint32_t first = *(const uint32_t *)left;
    uint32_t second = *(const uint32_t *)right;
    if (priorities[first] != priorities[second])
        return priorities[first] > priorities[second] ? -1 : 1;
    return (first > second) - (first < second);
}

void choices_sort(SiteIndices sites, const double *priorities)
{
    if (sites.count > 1)
        qsort_r(sites.items, sites.count, sizeof(uint32_t), by_priority, (void *)priorities);
}

static double allowed_growth(const Inliner *inliner)
{
    return fmax(LEAST_ALLOWED_BYTES, inliner->options.max_growth * (double)inliner->code_bytes);
}

static void drop(Inliner *inliner, uint32_t site)
{
    inliner->choices[site] = CHOICE_NONE;
    inliner->outcomes[site] = REFUSAL_GROWTH;
}

/* Saves building what is plainly too much. Some of these sites will be refused, and the passes will
 * make room, so the bound is loose. */
static void drop_hopeless(Inliner *inliner)
{
    double room = 3 * allowed_growth(inliner);
    for (uint32_t i = 0; i < inliner->ranked.count; i++) {
        uint32_t site = inliner->ranked.items[i];
        const CallSite *call = &inliner->sites->sites[site];
        if (inliner->outcomes[site] != REFUSAL_NONE || classfile_is_constructor(call->likely->name))
            continue;
        room -= inliner_growth(inliner, site);
        if (room < 0)
            drop(inliner, site);
    }
}

void choices_make(Inliner *inliner)
{
    const SiteTable *sites = inliner->sites;
    Arena *arena = &inliner->build_arena;
    inliner->outcomes = ARENA_ARRAY(arena, Refusal, sites->count);
    inliner->choices = ARENA_ARRAY(arena, uint8_t, sites->count);
    inliner->ranked = (SiteIndices){0};
    inliner->spares_idle = inliner->options.max_growth > 0 && !inliner->options.rewrite_all;
    inliner->keeps_lengths = false;
    for (uint32_t site = 0; site < sites->count; site++) {
        double priority = inliner->priorities[site];
        Refusal refusal =
            priority > 0 ? legality_of_site(&inliner->rules, site) : REFUSAL_NOT_CHOSEN;
        inliner->outcomes[site] = refusal;
        if (priority < 0)
            inliner->choices[site] = CHOICE_FORBIDDEN;
        /* A virtual call may still turn out to have one target where it is copied to. */
        if (refusal != REFUSAL_NONE &&
            (priority <= 0 || sites->sites[site].binding != BINDING_VIRTUAL))
            continue;
        inliner->choices[site] = CHOICE_CHOSEN;
        VEC_PUSH(arena, inliner->ranked, site);
    }
    if (inliner->options.max_growth > 0) {
        choices_sort(inliner->ranked, inliner->priorities);
        drop_hopeless(inliner);
    }
}

/* What the site has added to its own method, by the size that its callee has now. */
static double bytes_added(const Inliner *inliner, uint32_t site)
{
    const ClassMember *callee = inliner->sites->sites[site].likely;
    const Expansion *expansion = callee != NULL ? inliner_expansion(inliner, callee->id) : NULL;
    double inside = expansion != NULL ? (double)expansion->code->length - callee->code_length : 0;
    return fmax(1, inliner_growth(inliner, site) + inside);
}

/* Copies of copies make growth steeper than the estimates, so a round takes back only a part. */
static void drop_share(Inliner *inliner, const Refusal *outcomes, double share)
{
    double bytes = 0;
    for (uint32_t i = 0; i < inliner->ranked.count; i++) {
        uint32_t site = inliner->ranked.items[i];
        bytes += outcomes[site] == REFUSAL_NONE ? bytes_added(inliner, site) : 0;
    }
    for (bytes *= share; bytes >= 0 && inliner->ranked.count > 0;) {
        uint32_t site = inliner->ranked.items[--inliner->ranked.count];
        if (inliner->choices[site] != CHOICE_CHOSEN)
            continue;
        bytes -= outcomes[site] == REFUSAL_NONE ? bytes_added(inliner, site) : 0;
        drop(inliner, site);
        inliner->outcomes[site] = outcomes[site] != REFUSAL_NONE ? outcomes[site] : REFUSAL_GROWTH;
    }
}

bool choices_shrink(Inliner *inliner, const Refusal *outcomes, size_t code_bytes)
{
    double growth = (double)code_bytes - (double)inliner->code_bytes;
    double excess = growth - allowed_growth(inliner);
    if (inliner->options.max_growth <= 0 || excess <= 0)
        return false;
    if (inliner->spares_idle) {
        inliner->spares_idle = false;
        return true;
    }
    if (inliner->ranked.count == 0) { /* The passes alone have done it. */
        inliner->keeps_lengths = true;
        return false;
    }
    drop_share(inliner, outcomes, fmin(1.0 / 3, 0.75 * excess / growth + 1.0 / 64));
    return true;
}
