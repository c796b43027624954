/* Inlining the calls of one attempt: outright where the target is known, and else behind guards. */
#include "callsite-attrs/binding.h"
#include "inliner/attempt.h"
#include "optimizer/ir/fork.h"

enum {
    MAX_DEPTH = 16,
    MAX_DEPTH_IN_CYCLE = 2,
    /* The most bytes of a target that the site's decision was not made for. */
    MAX_UNEXPECTED_BYTES = 120
};

/* One way to inline a call. */
typedef struct Way {
    const ClassMember *callee;
    const Guard *guard; /* May be NULL. */
    bool is_tentative;
} Way;

static bool recurses(const Attempt *attempt, const Origin *origin, const ClassMember *callee,
                     bool in_cycle)
{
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
                     PER_CHECK * ((plan->cast != NULL) + (plan->initializer != NULL)) +
                     (plan->locks ? FOR_LOCKING : 0) + (plan->guard != NULL ? GUARD_BYTES : 0);
    return added > SAVED ? added - SAVED : 1;
}

/* Leaves `*call` as the fallback, and returns the twin of it that runs if the guard holds. */
static IrValue *insert_guard(IrFunction *function, IrValue **call, const Guard *guard)
{
    IrValue *test =
        ir_insert_operation(function, *call, IR_INSTANCE_OF, IR_INT, ir_arg(*call, 0), NULL);
    test->name = guard->type->file->name;
    test->flags = IR_GUARD | (guard->exact ? IR_EXACT : 0);
    ir_cover(function, test);
    IrFork fork = ir_fork_on_zero(function, *call, IR_NE, test);
    fork.if_false->flags |= IR_FALLBACK;
    *call = fork.if_false;
    return fork.if_true;
}

static bool is_chosen(const Attempt *attempt, const IrValue *call)
{
    return call->site != IR_NO_SITE &&
           reliances_ask_site(attempt->reliances, call->site) == CHOICE_CHOSEN;
}

static Refusal try_body(Attempt *attempt, Candidate *candidate, Way way, const Body *body)
{
    Progress *progress = &attempt->progress;
    CallPlace place = {
        attempt->method,         progress->function, candidate->call, candidate->amid_construction,
        attempt->terms.may_lock, way.guard,          way.is_tentative};
    SplicePlan plan;
    Refusal refusal = legality_of_splice(&attempt->inliner->rules, &place, body, &plan);
    if (refusal != REFUSAL_NONE)
        return refusal;
    uint32_t growth = estimate_growth(candidate->call, &plan);
    uint64_t edges = (uint64_t)body->throwers * ir_handler_count(candidate->call->block) +
                     body->handler_edges + progress->handler_edges;
    if (progress->estimate + growth > attempt->terms.budget || edges > IR_MAX_HANDLER_EDGES) {
        attempt->crowded = true;
        return REFUSAL_TOO_LARGE;
    }
    progress->estimate += growth;
    progress->handler_edges = (uint32_t)edges;
    progress->spliced++;
    Origin *origin = ARENA_NEW(&attempt->arena, Origin);
    *origin = (Origin){body->method, 1, candidate->origin};
    origin->depth += candidate->origin != NULL ? candidate->origin->depth : 0;
    IrValue *call = way.guard != NULL
                        ? insert_guard(progress->function, &candidate->call, way.guard)
                        : candidate->call;
    CopiedCalls copied = splice_call(progress->function, call, &plan, attempt->inliner->positions);
    for (uint32_t i = 0; i < copied.count; i++) {
        const CopiedCall *item = &copied.items[i];
        if (is_chosen(attempt, item->call))
            VEC_PUSH(&attempt->arena, attempt->queue,
                     (Candidate){item->call, origin,
                                 item->amid_construction || candidate->amid_construction});
    }
    return REFUSAL_NONE;
}

static Refusal try_way(Attempt *attempt, Candidate *candidate, Way way)
{
    const Body *input = method_input(attempt->inliner, way.callee);
    if (input == NULL)
        return REFUSAL_CALLEE_KEPT;
    if (attempt->inliner->methods[way.callee->id].oversteps)
        return REFUSAL_UNRESOLVED;
    CalleeView view = reliances_ask_callee(attempt->reliances, way.callee);
    if (recurses(attempt, candidate->origin, way.callee, view.in_cycle))
        return REFUSAL_RECURSIVE;
    if (view.expansion != NULL && !way.is_tentative &&
        try_body(attempt, candidate, way, view.expansion->body) == REFUSAL_NONE)
        return REFUSAL_NONE;
    return try_body(attempt, candidate, way, input);
}

const ClassMember *attempt_target(const Attempt *attempt, const IrValue *call, KnownClass receiver)
{
    const Inliner *inliner = attempt->inliner;
    if (call->site == IR_NO_SITE)
        return NULL;
    const CallSite *site = &inliner->sites->sites[call->site];
    const ClassMember *target =
        site->binding == BINDING_VIRTUAL
            ? binding_for_class(inliner->sites, site, receiver.type, receiver.exact)
            : site->target;
    return target != NULL && legality_of_target(&inliner->rules, site, target) == REFUSAL_NONE
               ? target
               : NULL;
}

static void note_use(const Attempt *attempt, InliningPass pass)
{
    attempt->inliner->methods[attempt->method->id].passes_used |= (PassSet)1 << pass;
}

static Refusal try_guards(Attempt *attempt, Candidate *candidate, const CallSite *site)
{
    if ((candidate->call->flags & IR_FALLBACK) ||
        !method_allows(attempt->inliner, attempt->method, PASS_GUARDS))
        return REFUSAL_VIRTUAL;
    Refusal outcome = REFUSAL_VIRTUAL;
    for (uint32_t i = 0; i < site->guard_count; i++) {
        const Guard *guard = &site->guards[i];
        Refusal refusal = legality_of_target(&attempt->inliner->rules, site, guard->target);
        if (refusal == REFUSAL_NONE)
            refusal = try_way(attempt, candidate, (Way){.callee = guard->target, .guard = guard});
        outcome = i == 0 || refusal == REFUSAL_NONE ? refusal : outcome;
    }
    if (outcome == REFUSAL_NONE)
        note_use(attempt, PASS_GUARDS);
    return outcome;
}

static const ClassMember *known_target(const Attempt *attempt, const IrValue *call)
{
    if (!method_allows(attempt->inliner, attempt->method, PASS_DEVIRTUALIZE))
        return NULL;
    return attempt_target(
        attempt, call,
        known_class(attempt->inliner->program, attempt->progress.function, ir_arg(call, 0)));
}

static Refusal try_virtual(Attempt *attempt, Candidate *candidate, bool may_guard)
{
    uint32_t index = candidate->call->site;
    const CallSite *site = &attempt->inliner->sites->sites[index];
    const ClassMember *target = known_target(attempt, candidate->call);
    if (target == NULL)
        return may_guard ? try_guards(attempt, candidate, site) : REFUSAL_VIRTUAL;
    if (target != site->likely && target->code_length > MAX_UNEXPECTED_BYTES)
        return REFUSAL_VIRTUAL;
    Refusal refusal = try_way(attempt, candidate, (Way){.callee = target});
    if (refusal == REFUSAL_NONE) {
        VEC_PUSH(&attempt->arena, attempt->progress.also_inlined, index);
        note_use(attempt, PASS_DEVIRTUALIZE);
    }
    return refusal;
}

static Refusal try_candidate(Attempt *attempt, Candidate candidate)
{
    const CallSite *site = &attempt->inliner->sites->sites[candidate.call->site];
    return site->target != NULL ? try_way(attempt, &candidate, (Way){.callee = site->target})
                                : try_virtual(attempt, &candidate, true);
}

static void drain_queue(Attempt *attempt)
{
    for (uint32_t next = 0; next < attempt->queue.count; next++)
        try_candidate(attempt, attempt->queue.items[next]);
    attempt->queue.count = 0;
}

void attempt_inline_sites(Attempt *attempt, const uint32_t *sites, uint32_t count)
{
    const MethodSites *own = &attempt->inliner->sites->methods[attempt->method->id];
    const Body *input = method_input(attempt->inliner, attempt->method);
    IrValue **calls = ARENA_ARRAY(&attempt->arena, IrValue *, own->site_count);
    IR_EACH_BLOCK (block, attempt->progress.function)
        IR_EACH_VALUE (value, block)
            if (value->site != IR_NO_SITE)
                calls[value->site - own->first_site] = value;
    for (uint32_t i = 0; i < count; i++) {
        IrValue *call = calls[sites[i] - own->first_site];
        attempt->outcomes[sites[i] - own->first_site] =
            call == NULL ? REFUSAL_UNREACHABLE
                         : try_candidate(attempt, (Candidate){call, NULL,
                                                              input->amid_construction[call->id]});
    }
    drain_queue(attempt);
}

bool attempt_inline_exposed(Attempt *attempt)
{
    const SiteTable *sites = attempt->inliner->sites;
    VEC(IrValue *) calls = {0};
    IR_EACH_BLOCK (block, attempt->progress.function)
        IR_EACH_VALUE (value, block)
            if (value->site != IR_NO_SITE && sites->sites[value->site].binding == BINDING_VIRTUAL &&
                is_chosen(attempt, value))
                VEC_PUSH(&attempt->arena, calls, value);
    uint32_t before = attempt->progress.spliced;
    for (uint32_t i = 0; i < calls.count; i++)
        try_virtual(attempt, &(Candidate){.call = calls.items[i]}, false);
    drain_queue(attempt);
    return attempt->progress.spliced > before;
}

bool attempt_inline_tentatively(Attempt *attempt, IrValue *call, const ClassMember *callee)
{
    VEC_PUSH(&attempt->arena, attempt->progress.also_inlined, call->site);
    Way way = {.callee = callee, .is_tentative = true};
    bool inlined = try_way(attempt, &(Candidate){.call = call}, way) == REFUSAL_NONE;
    drain_queue(attempt);
    return inlined;
}
