#include "learner/plan/subjects.h"

#include "support/pool.h"

#include <math.h>
#include <stdlib.h>

/* The least share of the running time at each level. */
static const double level_shares[LEVEL_COUNT] = {0, 0.003, 0.02};

enum {
    INLINED_DEPTH = 3,
    JITTED_COUNT = 2000 /* Calls and loop turns, for a profile with no times. */
};

typedef struct Finder {
    Arena *arena;
    const SiteTable *sites;
    const Profile *profile;
    MethodTimes *times; /* By ClassMember.id. */
    double *own_shares; /* The same. */
    double total;       /* What the shares are of. */
    Table overridden;
    PlanSubjects subjects;
} Finder;

static bool is_input(const Finder *finder, const ClassMember *method)
{
    return method->code != NULL &&
           program_owner(finder->sites->program, method)->origin == ORIGIN_INPUT;
}

/* With no times, each statement of a method is taken to run on every call and loop turn. */
static void find_own_shares(Finder *finder)
{
    const Profile *profile = finder->profile;
    size_t count = finder->sites->program->method_count;
    for (uint32_t i = 0; i < profile->times.count; i++) {
        const MethodTimes *times = &profile->times.items[i];
        finder->total += (double)times->own;
        if (is_input(finder, times->method)) {
            finder->times[times->method->id] = *times;
            finder->own_shares[times->method->id] = (double)times->own;
        }
    }
    for (size_t id = 0; profile->times.count == 0 && id < count; id++) {
        const MethodProfile *counts = &profile->methods[id];
        finder->own_shares[id] =
            ((double)counts->calls + (double)counts->loops) * finder->sites->methods[id].statements;
        finder->total += finder->own_shares[id];
    }
    finder->total = fmax(finder->total, 1);
    for (size_t id = 0; id < count; id++)
        finder->own_shares[id] /= finder->total;
}

static const double *shares_after_inlining(const Finder *finder, const double *priorities)
{
    const SiteTable *sites = finder->sites;
    size_t size = sites->program->method_count * sizeof(double);
    const double *shares = finder->own_shares;
    for (int depth = 0; depth < INLINED_DEPTH; depth++) {
        double *next = arena_copy(finder->arena, finder->own_shares, size);
        for (size_t i = 0; i < sites->count; i++) {
            const CallSite *site = &sites->sites[i];
            const ClassMember *callee = priorities[i] > 0 ? sites_input_callee(sites, site) : NULL;
            if (callee != NULL && callee != site->caller && site->count > 0)
                next[site->caller->id] +=
                    shares[callee->id] *
                    fmin(1, (double)site->count /
                                (double)(finder->profile->methods[callee->id].calls + 1));
        }
        shares = next;
    }
    return shares;
}

static void add(Finder *finder, PlanSubject subject)
{
    subject.share = fmax(subject.share, (double)subject.times.frame / finder->total);
    while (subject.level + 1 < LEVEL_COUNT && subject.share >= level_shares[subject.level + 1])
        subject.level++;
    if (subject.method->code != NULL || subject.level > LEVEL_COLD)
        VEC_PUSH(finder->arena, finder->subjects, subject);
}

static void add_inputs(Finder *finder, const double *shares)
{
    const Program *program = finder->sites->program;
    const Profile *profile = finder->profile;
    for (size_t id = 0; id < program->method_count; id++) {
        const ClassMember *method = program->methods[id];
        PlanSubject subject = {.method = method,
                               .is_ours = !program_owner(program, method)->frozen,
                               .share = shares[id],
                               .times = finder->times[id]};
        uint64_t count =
            profile == NULL ? 0 : profile->methods[id].calls + profile->methods[id].loops;
        if (profile != NULL && profile->times.count > 0)
            subject.is_jitted =
                subject.times.method != NULL || subject.share >= level_shares[LEVEL_WARM];
        else
            subject.is_jitted = count >= JITTED_COUNT;
        if (method->code != NULL &&
            (subject.is_jitted || (subject.is_ours && (profile == NULL || count > 0))))
            add(finder, subject);
    }
}

static int compare_names(const void *left, const void *right)
{
    const ClassMember *first = ((const PlanSubject *)left)->method;
    const ClassMember *second = ((const PlanSubject *)right)->method;
    int order = strcmp(first->owner->name, second->owner->name);
    order = order != 0 ? order : strcmp(first->name, second->name);
    return order != 0 ? order : strcmp(first->descriptor, second->descriptor);
}

static void measure(void *context, size_t index, int worker)
{
    (void)worker;
    const Finder *finder = context;
    PlanSubject *subject = &finder->subjects.items[index];
    if (subject->method->code != NULL)
        subject->features = features_measure(subject->method, &finder->overridden);
}

PlanSubjects subjects_find(Arena *arena, const SiteTable *sites, const Profile *profile,
                           const double *priorities, int threads)
{
    size_t count = sites->program->method_count;
    Finder finder = {.arena = arena,
                     .sites = sites,
                     .profile = profile,
                     .times = ARENA_ARRAY(arena, MethodTimes, count),
                     .own_shares = ARENA_ARRAY(arena, double, count),
                     .total = profile == NULL ? 1 : 0,
                     .overridden = features_find_overridden(arena, sites->program)};
    if (profile != NULL)
        find_own_shares(&finder);
    add_inputs(&finder,
               profile == NULL ? finder.own_shares : shares_after_inlining(&finder, priorities));
    for (uint32_t i = 0; profile != NULL && i < profile->times.count; i++) {
        const MethodTimes *times = &profile->times.items[i];
        if (!is_input(&finder, times->method))
            add(&finder, (PlanSubject){.method = times->method,
                                       .is_jitted = true,
                                       .share = (double)times->own / finder.total,
                                       .times = *times});
    }
    if (finder.subjects.count > 1)
        qsort(finder.subjects.items, finder.subjects.count, sizeof(PlanSubject), compare_names);
    pool_run(threads, finder.subjects.count, measure, &finder);
    return finder.subjects;
}

PassSet *subjects_impose(Arena *arena, PlanSubjects subjects, const SiteTable *sites,
                         double *priorities)
{
    PassSet *disabled = ARENA_ARRAY(arena, PassSet, sites->program->method_count);
    for (uint32_t i = 0; i < subjects.count; i++) {
        const PlanSubject *subject = &subjects.items[i];
        if (!subject->is_ours)
            continue;
        disabled[subject->method->id] = modifier_passes(subject->modifier);
        const MethodSites *own = &sites->methods[subject->method->id];
        for (uint32_t k = 0;
             (subject->modifier & modifier_switch(SWITCH_INLINING)) && k < own->site_count; k++)
            priorities[own->first_site + k] = -1;
    }
    return disabled;
}
