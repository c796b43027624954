/* Tarjan's algorithm, with a stack of its own, since call chains can be very deep. */
#include "inliner/schedule.h"

#include <stdlib.h>

typedef struct Search {
    const SiteTable *sites;
    const bool *chosen;
    Schedule schedule;
    bool *has_chosen;
    uint32_t *number, *low, *next_site; /* By method. */
    uint32_t *path, *open;              /* Methods being searched, and those in no group yet. */
    uint32_t path_length, open_count, numbered, groups;
} Search;

static void enter(Search *search, uint32_t method)
{
    search->number[method] = search->low[method] = ++search->numbered;
    search->path[search->path_length++] = method;
    search->open[search->open_count++] = method;
}

static void close_group(Search *search, uint32_t root)
{
    Schedule *schedule = &search->schedule;
    uint32_t first = schedule->count;
    uint32_t level = 0;
    search->groups++;
    for (uint32_t method = UINT32_MAX; method != root;) {
        method = search->open[--search->open_count];
        schedule->group[method] = search->groups;
        schedule->methods[schedule->count++] = method;
        const MethodSites *own = &search->sites->methods[method];
        for (uint32_t site = own->first_site; site < own->first_site + own->site_count; site++) {
            if (search->chosen[site] &&
                schedule->level[search->sites->sites[site].likely->id] > level)
                level = schedule->level[search->sites->sites[site].likely->id];
        }
    }
    for (uint32_t i = first; i < schedule->count; i++)
        schedule->level[schedule->methods[i]] = level + 1;
}

static void search_from(Search *search, uint32_t start)
{
    for (enter(search, start); search->path_length > 0;) {
        uint32_t method = search->path[search->path_length - 1];
        const MethodSites *own = &search->sites->methods[method];
        if (search->next_site[method] == own->site_count) {
            search->path_length--;
            if (search->low[method] == search->number[method])
                close_group(search, method);
            continue;
        }
        uint32_t site = own->first_site + search->next_site[method];
        uint32_t callee = search->chosen[site] ? search->sites->sites[site].likely->id : method;
        if (search->has_chosen[callee] && search->number[callee] == 0) {
            enter(search, callee); /* The same site is looked at again on the way back. */
            continue;
        }
        if (search->has_chosen[callee] && search->schedule.group[callee] == 0 &&
            search->low[callee] < search->low[method])
            search->low[method] = search->low[callee];
        search->next_site[method]++;
    }
}

static int by_level(const void *left, const void *right, void *context)
{
    const Schedule *schedule = context;
    uint32_t first = *(const uint32_t *)left;
    uint32_t second = *(const uint32_t *)right;
    if (schedule->level[first] != schedule->level[second])
        return schedule->level[first] < schedule->level[second] ? -1 : 1;
    if (schedule->group[first] != schedule->group[second])
        return schedule->group[first] < schedule->group[second] ? -1 : 1;
    return first < second ? -1 : 1;
}

Schedule schedule_create(Arena *arena, const SiteTable *sites, const bool *chosen)
{
    size_t count = sites->program->method_count;
    Search search = {
        .sites = sites, .chosen = chosen, .has_chosen = ARENA_ARRAY(arena, bool, count)};
    uint32_t **arrays[] = {&search.schedule.methods,
                           &search.schedule.group,
                           &search.schedule.level,
                           &search.number,
                           &search.low,
                           &search.next_site,
                           &search.path,
                           &search.open};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        *arrays[i] = ARENA_ARRAY(arena, uint32_t, count);
    for (size_t site = 0; site < sites->count; site++) {
        if (chosen[site])
            search.has_chosen[sites->sites[site].caller->id] = true;
    }
    for (uint32_t method = 0; method < count; method++) {
        if (search.has_chosen[method] && search.number[method] == 0)
            search_from(&search, method);
    }
    qsort_r(search.schedule.methods, search.schedule.count, sizeof(uint32_t), by_level,
            &search.schedule);
    return search.schedule;
}
