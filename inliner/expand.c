/* Expanding one method: attempts at inlining its chosen calls, until one is within the limits. */
#include "inliner/attempt.h"
#include "inliner/move.h"
#include "optimizer/ir/cleanup.h"
#include "optimizer/ir/clone.h"
#include "optimizer/ir/lower.h"
#include "optimizer/ir/monitors.h"
#include "support/hash.h"

enum {
    MAX_ATTEMPTS = 6,
    ROOM_WORTH_RETRYING = 200
};

uint64_t expansion_key(const Expansion *expansion)
{
    return hash_mix(expansion->key, expansion->crowded ? expansion->order_key : 0);
}

/* The chosen sites of a method, in bytecode order unless `use_priorities`. */
static SiteIndices rank_sites(Arena *arena, const Inliner *inliner, const ClassMember *method,
                              bool use_priorities)
{
    const MethodSites *own = &inliner->sites->methods[method->id];
    SiteIndices ranked = {0};
    for (uint32_t site = own->first_site; site < own->first_site + own->site_count; site++)
        if (inliner->choices[site] == CHOICE_CHOSEN)
            VEC_PUSH(arena, ranked, site);
    if (use_priorities)
        choices_sort(ranked, inliner->priorities);
    return ranked;
}

static void set_outcomes(const Attempt *attempt, Expansion *expansion, Refusal for_spliced)
{
    uint32_t count = attempt->inliner->sites->methods[attempt->method->id].site_count;
    expansion->outcomes = ARENA_ARRAY(&expansion->arena, Refusal, count);
    for (uint32_t i = 0; i < count; i++) {
        Refusal outcome = attempt->outcomes[i] == REFUSAL_NONE ? for_spliced : attempt->outcomes[i];
        bool is_for_jit = outcome == REFUSAL_TOO_LARGE && attempt->limits.bytes < HUGE_METHOD_BYTES;
        expansion->outcomes[i] = is_for_jit ? REFUSAL_JIT_LIMIT : outcome;
    }
}

/* Lowers the attempt, and makes it the expansion if it is within the limits. Returns its load,
 * or 0 if it does not lower. */
static uint32_t adopt_if_it_fits(Attempt *attempt, Expansion *expansion)
{
    Inliner *inliner = attempt->inliner;
    const ClassMember *method = attempt->method;
    IrFunction *function = attempt->progress.function;
    Arena arena = {0};
    Error err;
    bool changed = false;
    IrFunction *finished = ir_clone(&attempt->arena, function);
    const Code *code = method_finish(inliner, method, finished, &changed)
                           ? ir_lower(&arena, finished, method, inliner->program, &err)
                           : NULL;
    uint32_t load = code != NULL ? limits_load(attempt->limits, finished, code->length) : 0;
    if (code == NULL || load > attempt->limits.bytes) {
        arena_destroy(&arena);
        if (expansion->code == NULL)
            set_outcomes(attempt, expansion, load == 0 ? REFUSAL_CALLER_KEPT : REFUSAL_TOO_LARGE);
        return load;
    }
    arena_destroy(&expansion->arena);
    expansion->arena = arena;
    expansion->code = code;
    expansion->body = body_create(&expansion->arena, method, function, code->length);
    expansion->widenings = move_widenings(&expansion->arena, &inliner->rules,
                                          program_owner(inliner->program, method), function);
    expansion->also_inlined = (SiteIndices){0};
    for (uint32_t i = 0; i < attempt->progress.also_inlined.count; i++)
        VEC_PUSH(&expansion->arena, expansion->also_inlined,
                 attempt->progress.also_inlined.items[i]);
    set_outcomes(attempt, expansion, REFUSAL_NONE);
    return load;
}

static bool simplify(Attempt *attempt)
{
    bool changed = false;
    ir_tidy(attempt->progress.function);
    return method_run_passes(attempt->inliner, attempt->method, attempt->progress.function,
                             &changed);
}

/* Goes after what inlining has exposed. Returns false if a check has failed. */
static bool look_again(Attempt *attempt)
{
    if (attempt->progress.spliced > 0 && attempt_inline_exposed(attempt) && !simplify(attempt))
        return false;
    return !attempt_remove_objects(attempt) || !attempt_inline_exposed(attempt) ||
           simplify(attempt);
}

/* Takes back what most often stops a function from lowering. Returns whether there was any. */
static bool give_up_some(Terms *terms, bool monitors_paired)
{
    bool *given_up =
        monitors_paired || !terms->may_lock ? &terms->may_look_again : &terms->may_lock;
    bool had_it = *given_up;
    *given_up = false;
    return had_it;
}

/* Returns whether another attempt, on the terms that it leaves, might do better. */
static bool run_attempt(Attempt *attempt, const Body *input, Expansion *expansion)
{
    Terms *terms = &attempt->terms;
    Progress *progress = &attempt->progress;
    const Inliner *inliner = attempt->inliner;
    *progress = (Progress){ir_clone(&attempt->arena, input->function), .estimate = input->size,
                           .handler_edges = input->handler_edges};
    attempt->outcomes = ARENA_ARRAY(&attempt->arena, Refusal,
                                    inliner->sites->methods[attempt->method->id].site_count);
    SiteIndices ranked = rank_sites(&attempt->arena, inliner, attempt->method, terms->by_priority);
    attempt_inline_sites(attempt, ranked.items, ranked.count);
    if (attempt->crowded && !terms->by_priority) {
        expansion->crowded = terms->by_priority = true;
        return true;
    }
    if (expansion->code == NULL)
        set_outcomes(attempt, expansion, REFUSAL_CALLER_KEPT);
    if ((progress->spliced > 0 && !simplify(attempt)) ||
        (terms->may_look_again && !look_again(attempt)) || progress->spliced == 0)
        return false;
    if (input->monitors_paired && !ir_monitors_are_paired(progress->function))
        return give_up_some(terms, false);
    uint32_t limit = attempt->limits.bytes;
    uint32_t load = adopt_if_it_fits(attempt, expansion);
    if (load == 0)
        return expansion->code == NULL && give_up_some(terms, true);
    if (load > limit) {
        uint32_t base = attempt->method->code_length;
        uint64_t allowed = (uint64_t)(progress->estimate - base) * (limit - base) / (load - base);
        terms->budget = base + (uint32_t)(allowed - allowed / 16);
        expansion->crowded = terms->by_priority = true;
        return expansion->code == NULL;
    }
    /* The estimate is rough, so a crowded method may have room left. */
    terms->budget = progress->estimate + (limit - load) * 3 / 4;
    return attempt->crowded && limit - load > ROOM_WORTH_RETRYING && terms->budget > limit &&
           progress->estimate <= limit;
}

static void run_attempts(Reliances *reliances, Inliner *inliner, const Body *input)
{
    const ClassMember *method = input->method;
    Limits limits = limits_of(input);
    Terms terms = {
        .budget = limits.bytes, .may_lock = input->monitors_paired, .may_look_again = true};
    uint32_t for_jit = doubts_size_limit(inliner, method);
    limits.bytes = for_jit < limits.bytes ? for_jit : limits.bytes;
    bool again = true;
    for (int attempts = 0; again && attempts < MAX_ATTEMPTS; attempts++) {
        Attempt attempt = {.inliner = inliner,
                           .method = method,
                           .reliances = reliances,
                           .limits = limits,
                           .terms = terms};
        again = run_attempt(&attempt, input, &inliner->methods[method->id].expansion);
        terms = attempt.terms;
        arena_destroy(&attempt.arena);
    }
}

void expand_method(Inliner *inliner, const ClassMember *method)
{
    Expansion *expansion = &inliner->methods[method->id].expansion;
    const MethodSites *own = &inliner->sites->methods[method->id];
    Arena scratch = {0};
    SiteIndices ranked = rank_sites(&scratch, inliner, method, true);
    uint64_t order_key = hash_bytes((const char *)ranked.items, sizeof(uint32_t) * ranked.count);
    uint64_t own_key =
        hash_bytes((const char *)inliner->choices + own->first_site, own->site_count);
    arena_destroy(&scratch);
    if (expansion->outcomes != NULL && expansion->own_key == own_key &&
        (!expansion->crowded || expansion->order_key == order_key) &&
        reliances_hold(inliner, method))
        return;
    arena_destroy(&expansion->arena);
    *expansion = (Expansion){.own_key = own_key, .order_key = order_key};
    Reliances reliances = {.inliner = inliner, .host = method};
    const Body *input = method_input(inliner, method);
    if (input != NULL)
        run_attempts(&reliances, inliner, input);
    reliances_finish(&reliances, expansion);
}
