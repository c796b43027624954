/* Sites where inlining may well cost more than it saves, because of what the JIT does by itself. */
#include "inliner/state.h"

/* The sites with the most calls for their bytes get the room that there is. */
static void find_crossings(Inliner *inliner, const ClassMember *method, Refusal *survey,
                           double *worth)
{
    const MethodSites *own = &inliner->sites->methods[method->id];
    uint32_t limit = limits_for_jit(inliner->sites, method);
    if (limit == UINT32_MAX)
        return;
    survey_method(inliner, method, survey);
    Arena scratch = {0};
    SiteIndices ranked = {0};
    for (uint32_t site = own->first_site; site < own->first_site + own->site_count; site++) {
        worth[site] =
            (double)inliner->sites->sites[site].count / (1 + inliner_growth(inliner, site));
        if (survey[site] == REFUSAL_NONE && worth[site] > 0)
            VEC_PUSH(&scratch, ranked, site);
    }
    choices_sort(ranked, worth);
    double size = method->code_length;
    for (uint32_t i = 0; i < ranked.count; i++) {
        uint32_t site = ranked.items[i];
        if (size + inliner_growth(inliner, site) > limit)
            inliner->doubts[site] |= DOUBT_CROSSES_LIMIT;
        else if (inliner->doubts[site] == 0)
            size += inliner_growth(inliner, site);
    }
    arena_destroy(&scratch);
}

void doubts_find(Inliner *inliner)
{
    const SiteTable *sites = inliner->sites;
    inliner->doubts = ARENA_ARRAY(&inliner->arena, uint8_t, sites->count);
    if (!sites->is_profiled || !sites->jvm.inlines_small)
        return;
    /* C2 makes its own guards, from better counts, and C1's inline cache does the same test. */
    for (size_t site = 0; site < sites->count; site++)
        inliner->doubts[site] = sites->sites[site].guard_count > 0 ? DOUBT_NEEDLESS_GUARD : 0;
    Arena scratch = {0};
    Refusal *survey = ARENA_ARRAY(&scratch, Refusal, sites->count);
    double *worth = ARENA_ARRAY(&scratch, double, sites->count);
    for (size_t id = 0; id < sites->program->method_count; id++)
        find_crossings(inliner, sites->program->methods[id], survey, worth);
    arena_destroy(&scratch);
}

bool inliner_doubts(const Inliner *inliner, size_t site)
{
    return inliner->doubts[site] != 0;
}

uint32_t doubts_size_limit(const Inliner *inliner, const ClassMember *method)
{
    const MethodSites *own = &inliner->sites->methods[method->id];
    for (uint32_t site = own->first_site; site < own->first_site + own->site_count; site++)
        if (inliner->choices[site] == CHOICE_CHOSEN &&
            (inliner->doubts[site] & DOUBT_CROSSES_LIMIT))
            return UINT32_MAX;
    return limits_for_jit(inliner->sites, method);
}
