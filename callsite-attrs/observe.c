#include "callsite-attrs/observe.h"

#include "callsite-attrs/binding.h"
#include "callsite-attrs/storage.h"
#include "optimizer/program/hierarchy.h"

enum {
    MAX_RECEIVERS = 16, /* That are looked at for one site. */
    CALLS_PER_COLD_CALL = 100
};

/* A failed guard costs about a third of what one that holds saves. */
static const double least_guard_share = 0.2;
static const double least_guarded_share = 0.5;
/* Calls or turns in a second. Below that, no rewriting of a method can show in the run time. */
static const double least_hot_rate = 2000;

typedef struct Tally {
    Guard guard;
    uint64_t count;
} Tally;

typedef struct Tallies {
    Tally items[MAX_RECEIVERS];
    size_t count;
} Tallies;

static bool may_name(const SiteTable *table, const CallSite *site, const ProgramClass *type)
{
    return table->whole_program || (type->file->access_flags & ACC_PUBLIC) ||
           type->file->package == site->caller->owner->package;
}

/* An instanceof of the highest class that settles the target, or else a test of the exact class,
 * which costs the interpreter more than the call. The guard has no type if neither will do. */
static Guard guard_for(const SiteTable *table, const CallSite *site, const ProgramClass *receiver)
{
    Guard guard = {.target = binding_for_class(table, site, receiver, true)};
    if (guard.target == NULL)
        return guard;
    /* An abstract class above the target's may settle it too, but the body could not use that type.
     */
    const ProgramClass *owner = program_owner(table->program, guard.target);
    for (const ProgramClass *type = receiver;
         hierarchy_is_subtype(type, owner) &&
         binding_for_class(table, site, type, false) == guard.target;
         type = type->super)
        guard.type = may_name(table, site, type) ? type : guard.type;
    if (guard.type == NULL && !table->jvm.only_interprets)
        guard = (Guard){receiver, guard.target, true};
    return guard;
}

/* Keeps the tallies in order, commonest first. */
static void count_guard(Tallies *tallies, Guard guard, uint64_t count)
{
    size_t at = 0;
    while (at < tallies->count && (tallies->items[at].guard.type != guard.type ||
                                   tallies->items[at].guard.exact != guard.exact))
        at++;
    if (at == tallies->count)
        tallies->items[tallies->count++] = (Tally){guard, 0};
    Tally tally = {guard, tallies->items[at].count + count};
    for (; at > 0 && tallies->items[at - 1].count < tally.count; at--)
        tallies->items[at] = tallies->items[at - 1];
    tallies->items[at] = tally;
}

static void choose_guards(SiteTable *table, CallSite *site, const SiteProfile *profile)
{
    Tallies tallies = {0};
    for (uint32_t i = 0; i < profile->receivers.count && i < MAX_RECEIVERS; i++) {
        ReceiverCount seen = profile->receivers.items[i];
        Guard guard = guard_for(table, site, program_class(table->program, seen.name));
        site->likely = i == 0 ? guard.target : site->likely;
        if (guard.type != NULL)
            count_guard(&tallies, guard, seen.count);
    }
    Guard guards[SITE_MAX_GUARDS] = {0};
    size_t count = 0;
    double guarded = 0;
    for (; count < tallies.count && count < SITE_MAX_GUARDS; count++) {
        double share = (double)tallies.items[count].count / (double)profile->count;
        if (share < least_guard_share)
            break;
        guards[count] = tallies.items[count].guard;
        guarded += share;
    }
    if (guarded >= least_guarded_share) {
        site->guards = arena_copy(&table->storage->arena, guards, sizeof(Guard) * count);
        site->guard_count = (uint8_t)count;
        site->likely = guards[0].target;
    }
    sites_measure_callee(table, site);
}

/* As if each concrete class below the named one had been seen once. */
static const SiteProfile *guess_profile(Arena *arena, const SiteTable *table, Table *guesses,
                                        Symbol name)
{
    SiteProfile *guess = table_get(guesses, TABLE_KEY(name, 0));
    if (guess != NULL)
        return guess;
    guess = ARENA_NEW(arena, SiteProfile);
    table_put(arena, guesses, TABLE_KEY(name, 0), guess);
    const ProgramClass *named = program_class(table->program, name);
    if (named == NULL || named->origin != ORIGIN_INPUT)
        return guess;
    ClassList subtypes = world_subtypes(arena, table->world, named);
    for (uint32_t i = 0; i < subtypes.count; i++)
        if (!(subtypes.items[i]->file->access_flags & (ACC_ABSTRACT | ACC_INTERFACE)))
            VEC_PUSH(arena, guess->receivers, (ReceiverCount){subtypes.items[i]->file->name, 1});
    guess->count = guess->receivers.count;
    return guess;
}

static void observe_rates(SiteTable *table, const Observations *observations)
{
    for (size_t id = 0; id < table->program->method_count; id++) {
        const MethodProfile *counted = &observations->methods[id];
        MethodSites *method = &table->methods[id];
        double least = least_hot_rate * observations->seconds;
        method->is_called_often = (double)counted->calls >= least;
        method->is_hot = (double)counted->calls + (double)counted->loops >= least;
        method->is_idle = counted->calls == 0 && !counted->unmeasured;
        for (uint32_t i = method->first_site; i < method->first_site + method->site_count; i++) {
            CallSite *site = &table->sites[i];
            site->count = observations->sites[i].count;
            site->is_cold =
                !counted->unmeasured && site->count < counted->calls / CALLS_PER_COLD_CALL;
        }
    }
}

void sites_observe(SiteTable *table, const Observations *observations)
{
    table->jvm = observations->jvm;
    table->is_profiled = observations->sites != NULL;
    if (table->is_profiled)
        observe_rates(table, observations);
    else if (!observations->guess_receivers)
        return;
    Arena scratch = {0};
    Table guesses = {0};
    for (size_t i = 0; i < table->count; i++) {
        CallSite *site = &table->sites[i];
        if (site->binding != BINDING_VIRTUAL || !site->reachable)
            continue;
        const SiteProfile *profile =
            table->is_profiled ? &observations->sites[i]
                               : guess_profile(&scratch, table, &guesses, site->reference->text);
        if (profile->count > 0)
            choose_guards(table, site, profile);
    }
    arena_destroy(&scratch);
}
