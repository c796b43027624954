/* Inlining the chosen calls of one method, and then the chosen calls that this copies into it. */
#include "inliner/relocation.h"
#include "inliner/state.h"
#include "optimizer/ir/cleanup.h"
#include "optimizer/ir/clone.h"
#include "optimizer/ir/lower.h"
#include "optimizer/ir/monitors.h"
#include "support/hash.h"

#include <stdlib.h>

enum {
    MAX_DEPTH = 16,
    MAX_DEPTH_IN_CYCLE = 2,
    MAX_ATTEMPTS = 6,
    ROOM_WORTH_RETRYING = 200
};

/* The callees whose bodies lie around a copied call, innermost first. */
typedef struct Origin {
    const ClassMember *method;
    uint32_t depth;
    const struct Origin *outer;
} Origin;

typedef struct Candidate {
    IrValue *call;
    const Origin *origin; /* NULL for the method's own call. */
    bool amid_construction;
} Candidate;

/* What one attempt may do. */
typedef struct Terms {
    uint32_t budget; /* On the estimated size. */
    bool by_priority, may_lock;
} Terms;

typedef struct Attempt {
    Arena arena;
    Inliner *inliner;
    const ClassMember *method;
    Limits limits;
    Terms terms;
    IrFunction *function;
    VEC(Candidate) queue;
    Refusal *outcomes;
    uint32_t estimate, spliced;
    bool crowded;
} Attempt;

uint64_t expansion_key(const Expansion *expansion)
{
    return hash_mix(expansion->choice_key, expansion->crowded ? expansion->order_key : 0);
}

static int by_priority(const void *left, const void *right, void *context)
{
    const double *priorities = context;
    uint32_t first = *(const uint32_t *)left;
    uint32_t second = *(const uint32_t *)right;
    if (priorities[first] != priorities[second])
        return priorities[first] > priorities[second] ? -1 : 1;
    return (first > second) - (first < second);
}

/* The chosen sites of a method, in bytecode order unless `use_priorities`. */
static uint32_t *rank_sites(Arena *arena, const Inliner *inliner, const MethodSites *own,
                            bool use_priorities, uint32_t *count)
{
    uint32_t *ranked = ARENA_ARRAY(arena, uint32_t, own->site_count);
    *count = 0;
    for (uint32_t site = own->first_site; site < own->first_site + own->site_count; site++) {
        if (inliner->chosen[site])
            ranked[(*count)++] = site;
    }
    if (use_priorities)
        qsort_r(ranked, *count, sizeof *ranked, by_priority, (void *)inliner->priorities);
    return ranked;
}

static void queue_own_calls(Attempt *attempt, const Body *input)
{
    const MethodSites *own = &attempt->inliner->sites->methods[attempt->method->id];
    IrValue **calls = ARENA_ARRAY(&attempt->arena, IrValue *, own->site_count);
    IR_EACH_BLOCK (block, attempt->function) {
        IR_EACH_VALUE (value, block) {
            if (value->site != IR_NO_SITE)
                calls[value->site - own->first_site] = value;
        }
    }
    uint32_t count = 0;
    const uint32_t *ranked =
        rank_sites(&attempt->arena, attempt->inliner, own, attempt->terms.by_priority, &count);
    for (uint32_t i = 0; i < count; i++) {
        IrValue *call = calls[ranked[i] - own->first_site];
        attempt->outcomes[ranked[i] - own->first_site] = REFUSAL_UNREACHABLE;
        if (call != NULL)
            VEC_PUSH(&attempt->arena, attempt->queue,
                     (Candidate){call, NULL, input->amid_construction[call->id]});
    }
}

static bool recurses(const Attempt *attempt, const Origin *origin, const ClassMember *callee)
{
    const uint32_t *group = attempt->inliner->schedule.group;
    bool in_cycle = group[callee->id] == group[attempt->method->id];
    if (origin != NULL && origin->depth >= (in_cycle ? MAX_DEPTH_IN_CYCLE : MAX_DEPTH))
        return true;
    while (origin != NULL && origin->method != callee)
        origin = origin->outer;
    return origin != NULL || callee == attempt->method;
}

/* The call and the last return go; arguments, checks and locks add a little. */
static uint32_t estimate_growth(const IrValue *call, const SplicePlan *plan)
{
    enum {
        SAVED = 4,
        PER_ARGUMENT = 2,
        PER_CHECK = 4,
        FOR_LOCKING = 16
    };
    uint32_t added = plan->body->size + plan->body->size / 8 + PER_ARGUMENT * call->args.count +
                     PER_CHECK * (plan->casts_receiver + (plan->initializer != NULL)) +
                     (plan->locks ? FOR_LOCKING : 0);
    return added > SAVED ? added - SAVED : 1;
}

static Refusal try_body(Attempt *attempt, const Candidate *candidate, const Body *body)
{
    CallPlace place = {attempt->method, attempt->function, candidate->call,
                       candidate->amid_construction, attempt->terms.may_lock};
    SplicePlan plan;
    Refusal refusal = legality_of_splice(&attempt->inliner->rules, &place, body, &plan);
    if (refusal != REFUSAL_NONE)
        return refusal;
    uint32_t growth = estimate_growth(candidate->call, &plan);
    if (attempt->estimate + growth > attempt->terms.budget) {
        attempt->crowded = true;
        return REFUSAL_TOO_LARGE;
    }
    attempt->estimate += growth;
    attempt->spliced++;
    Origin *origin = ARENA_NEW(&attempt->arena, Origin);
    *origin = (Origin){body->method, 1, candidate->origin};
    origin->depth += candidate->origin != NULL ? candidate->origin->depth : 0;
    CopiedCalls copied =
        splice(attempt->function, candidate->call, &plan, attempt->inliner->positions);
    for (uint32_t i = 0; i < copied.count; i++) {
        const CopiedCall *item = &copied.items[i];
        if (item->call->site != IR_NO_SITE && attempt->inliner->chosen[item->call->site])
            VEC_PUSH(&attempt->arena, attempt->queue,
                     (Candidate){item->call, origin,
                                 item->amid_construction || candidate->amid_construction});
    }
    return REFUSAL_NONE;
}

static Refusal try_candidate(Attempt *attempt, const Candidate *candidate)
{
    const Inliner *inliner = attempt->inliner;
    const ClassMember *callee = inliner->sites->sites[candidate->call->site].target;
    const Body *input = inliner->methods[callee->id].input;
    if (input == NULL)
        return REFUSAL_CALLEE_KEPT;
    if (recurses(attempt, candidate->origin, callee))
        return REFUSAL_RECURSIVE;
    if (inliner->schedule.group[callee->id] != inliner->schedule.group[attempt->method->id]) {
        const Expansion *expansion = inliner_expansion(inliner, callee->id);
        if (expansion != NULL && try_body(attempt, candidate, expansion->body) == REFUSAL_NONE)
            return REFUSAL_NONE;
    }
    return try_body(attempt, candidate, input);
}

static void splice_all(Attempt *attempt)
{
    const Body *input = attempt->inliner->methods[attempt->method->id].input;
    const MethodSites *own = &attempt->inliner->sites->methods[attempt->method->id];
    attempt->function = ir_clone(&attempt->arena, input->function);
    attempt->outcomes = ARENA_ARRAY(&attempt->arena, Refusal, own->site_count);
    attempt->estimate = input->size;
    queue_own_calls(attempt, input);
    for (uint32_t next = 0; next < attempt->queue.count; next++) {
        Candidate candidate = attempt->queue.items[next];
        uint32_t site = candidate.call->site;
        Refusal refusal = try_candidate(attempt, &candidate);
        if (candidate.origin == NULL)
            attempt->outcomes[site - own->first_site] = refusal;
    }
}

static void set_outcomes(const Attempt *attempt, Expansion *expansion, Refusal for_spliced)
{
    uint32_t count = attempt->inliner->sites->methods[attempt->method->id].site_count;
    expansion->outcomes = ARENA_ARRAY(&expansion->arena, Refusal, count);
    for (uint32_t i = 0; i < count; i++)
        expansion->outcomes[i] =
            attempt->outcomes[i] == REFUSAL_NONE ? for_spliced : attempt->outcomes[i];
}

/* Lowers the attempt, and makes it the expansion if it is within the limits. Returns its load,
 * or 0 if it does not lower. */
static uint32_t adopt_if_it_fits(const Attempt *attempt, Expansion *expansion)
{
    const Inliner *inliner = attempt->inliner;
    const ClassMember *method = attempt->method;
    Arena arena = {0};
    Error err;
    const Code *code = ir_lower(&arena, attempt->function, method, inliner->program, &err);
    uint32_t load =
        code != NULL ? limits_load(attempt->limits, attempt->function, code->length) : 0;
    if (code == NULL || load > attempt->limits.bytes) {
        arena_destroy(&arena);
        if (expansion->code == NULL)
            set_outcomes(attempt, expansion, load == 0 ? REFUSAL_CALLER_KEPT : REFUSAL_TOO_LARGE);
        return load;
    }
    arena_destroy(&expansion->arena);
    expansion->arena = arena;
    expansion->code = code;
    expansion->body = body_create(&expansion->arena, method, attempt->function, code->length);
    expansion->widenings =
        relocation_widenings(&expansion->arena, &inliner->rules,
                             program_owner(inliner->program, method), attempt->function);
    set_outcomes(attempt, expansion, REFUSAL_NONE);
    return load;
}

/* Returns whether another attempt, on the terms that it leaves, might do better. */
static bool run_attempt(Attempt *attempt, Expansion *expansion)
{
    Terms *terms = &attempt->terms;
    uint32_t limit = attempt->limits.bytes;
    splice_all(attempt);
    if (attempt->crowded && !terms->by_priority) {
        expansion->crowded = terms->by_priority = true;
        return true;
    }
    bool changed = false;
    ir_tidy(attempt->function);
    if (expansion->code == NULL)
        set_outcomes(attempt, expansion, REFUSAL_CALLER_KEPT);
    if (attempt->spliced == 0 ||
        !method_run_passes(attempt->inliner, attempt->method, attempt->function, &changed))
        return false;
    if (terms->may_lock && !ir_monitors_are_paired(attempt->function)) {
        terms->may_lock = false;
        return true;
    }
    uint32_t load = adopt_if_it_fits(attempt, expansion);
    if (load > limit) {
        uint32_t base = attempt->method->code_length;
        uint64_t allowed = (uint64_t)(attempt->estimate - base) * (limit - base) / (load - base);
        terms->budget = base + (uint32_t)(allowed - allowed / 16);
        expansion->crowded = terms->by_priority = true;
        return expansion->code == NULL;
    }
    /* The estimate is rough, so a crowded method may have room left. */
    terms->budget = attempt->estimate + (limit - load) * 3 / 4;
    return load != 0 && attempt->crowded && limit - load > ROOM_WORTH_RETRYING &&
           terms->budget > limit && attempt->estimate <= limit;
}

void expand_method(Inliner *inliner, const ClassMember *method, uint64_t choice_key)
{
    MethodState *state = &inliner->methods[method->id];
    Expansion *expansion = &state->expansion;
    Arena scratch = {0};
    uint32_t count = 0;
    const uint32_t *ranked =
        rank_sites(&scratch, inliner, &inliner->sites->methods[method->id], true, &count);
    uint64_t order_key = hash_bytes((const char *)ranked, sizeof *ranked * count);
    arena_destroy(&scratch);
    if (expansion->outcomes != NULL && expansion->choice_key == choice_key &&
        (!expansion->crowded || expansion->order_key == order_key))
        return;
    arena_destroy(&expansion->arena);
    *expansion = (Expansion){.choice_key = choice_key, .order_key = order_key};
    if (state->input == NULL)
        return;
    Limits limits = limits_of(state->input);
    Terms terms = {.budget = limits.bytes, .may_lock = state->input->monitors_paired};
    bool again = true;
    for (int attempts = 0; again && attempts < MAX_ATTEMPTS; attempts++) {
        Attempt attempt = {.inliner = inliner, .method = method, .limits = limits, .terms = terms};
        again = run_attempt(&attempt, expansion);
        terms = attempt.terms;
        arena_destroy(&attempt.arena);
    }
}
