/* The order in which methods are expanded: callees first, and cycles together. */
#ifndef INLINER_SCHEDULE_H
#define INLINER_SCHEDULE_H
#include "callsite-attrs/sites.h"

/* A group is a strongly connected part of the graph of chosen calls. Its chosen calls lead only to
 * itself and to groups of lower levels, so a level can be expanded in parallel. */
typedef struct Schedule {
    uint32_t *methods; /* Ids of those that have chosen sites, by level and then by group. */
    uint32_t count;
    uint32_t *group; /* By ClassMember.id; 0 for a method with no chosen site. */
    uint32_t *level; /* By ClassMember.id; likewise. */
} Schedule;

/* `chosen` is by site, and true only where the likely target is in the input. */
Schedule schedule_create(Arena *arena, const SiteTable *sites, const bool *chosen);
#endif
