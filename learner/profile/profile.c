#include "learner/profile/profile.h"

#include <stdlib.h>
#include <string.h>

Profile *profile_create(const SiteTable *table, double seconds)
{
    Arena arena = {0};
    Profile *profile = ARENA_NEW(&arena, Profile);
    profile->table = table;
    profile->seconds = seconds;
    profile->sites = ARENA_ARRAY(&arena, SiteProfile, table->count);
    profile->methods = ARENA_ARRAY(&arena, MethodProfile, table->program->method_count);
    profile->arena = arena;
    return profile;
}

void profile_free(Profile *profile)
{
    if (profile == NULL)
        return;
    Arena arena = profile->arena; /* A copy, because the profile lives in it. */
    arena_destroy(&arena);
}

static int compare_receivers(const void *left, const void *right)
{
    const ReceiverCount *first = left;
    const ReceiverCount *second = right;
    if (first->count != second->count)
        return first->count > second->count ? -1 : 1;
    return strcmp(first->name, second->name);
}

void profile_sort_receivers(Profile *profile)
{
    for (size_t i = 0; i < profile->table->count; i++) {
        SiteProfile *site = &profile->sites[i];
        if (site->receivers.count > 1)
            qsort(site->receivers.items, site->receivers.count, sizeof(ReceiverCount),
                  compare_receivers);
    }
}

/* Half of what its place allows, since it may lie behind a branch. */
static uint64_t guess_count(const CallSite *site, const MethodProfile *caller)
{
    bool in_loop = site->attributes[ATTRIBUTE_LOOP_DEPTH] > 0 && caller->loops > caller->calls;
    uint64_t most = in_loop ? caller->loops : caller->calls;
    return site->reachable && !caller->unmeasured ? most - most / 2 : 0;
}

void profile_guess_new_sites(Profile *profile, const bool *has_row)
{
    const SiteTable *table = profile->table;
    Arena scratch = {0};
    uint64_t *new_calls = ARENA_ARRAY(&scratch, uint64_t, table->program->method_count);
    for (size_t i = 0; i < table->count; i++) {
        const CallSite *site = &table->sites[i];
        if (has_row[i])
            continue;
        uint64_t count = guess_count(site, &profile->methods[site->caller->id]);
        const ClassMember *callee = sites_input_callee(table, site);
        profile->sites[i].count = count;
        if (callee != NULL && profile->methods[callee->id].calls == 0 &&
            count > new_calls[callee->id])
            new_calls[callee->id] = count;
    }
    for (size_t id = 0; id < table->program->method_count; id++) {
        if (new_calls[id] == 0)
            continue;
        profile->methods[id].calls = new_calls[id];
        const MethodSites *method = &table->methods[id];
        for (size_t i = method->first_site; i < method->first_site + method->site_count; i++) {
            if (!has_row[i])
                profile->sites[i].count = guess_count(&table->sites[i], &profile->methods[id]);
        }
    }
    arena_destroy(&scratch);
}

ProfileSummary profile_summarize(const Profile *profile)
{
    ProfileSummary summary = {0};
    for (size_t i = 0; i < profile->table->count; i++) {
        summary.sites_run += profile->sites[i].count > 0;
        summary.calls += profile->sites[i].count;
    }
    for (size_t i = 0; i < profile->table->program->method_count; i++) {
        summary.methods_run += profile->methods[i].calls > 0;
        summary.methods_unmeasured += profile->methods[i].unmeasured;
    }
    return summary;
}
