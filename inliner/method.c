/* One method on its own: lifting it, running the passes, and lowering it if that gains anything. */
#include "inliner/state.h"
#include "optimizer/ir/check.h"
#include "optimizer/ir/lift.h"
#include "optimizer/ir/lower.h"
#include "optimizer/ir/monitors.h"

typedef bool Passes(IrFunction *function, const PassOptions *options, bool *changed, Error *err);

PassSet method_disabled_passes(const Inliner *inliner, const ClassMember *method)
{
    /* A pass could remove what must fail. */
    if (inliner->methods[method->id].oversteps)
        return ~(PassSet)0;
    const PassSet *further = inliner->options.disabled_by_method;
    return inliner->options.disabled_passes | (further == NULL ? 0 : further[method->id]);
}

bool method_allows(const Inliner *inliner, const ClassMember *method, InliningPass pass)
{
    return (method_disabled_passes(inliner, method) >> pass & 1) == 0;
}

PassSet inliner_passes_used(const Inliner *inliner, const ClassMember *method)
{
    return inliner->methods[method->id].passes_used;
}

static bool run_checked(Inliner *inliner, const ClassMember *method, Passes *passes,
                        IrFunction *function, bool *changed)
{
    PassSet edited = 0;
    PassOptions options = {.program = inliner->program,
                           .disabled = method_disabled_passes(inliner, method),
                           .edited = &edited,
                           .check = inliner->options.check,
                           .interpreted = inliner->sites->jvm.only_interprets};
    Error err;
    if ((!options.check || ir_check(function, &err)) && passes(function, &options, changed, &err)) {
        inliner->methods[method->id].passes_used |= edited;
        return true;
    }
    /* The first method in the program's order is reported, whichever thread fails first. */
    pthread_mutex_lock(&inliner->lock);
    if (inliner->failed == NULL || method->id < inliner->failed->id) {
        inliner->failed = method;
        inliner->failure = err;
    }
    pthread_mutex_unlock(&inliner->lock);
    return false;
}

bool method_run_passes(Inliner *inliner, const ClassMember *method, IrFunction *function,
                       bool *changed)
{
    return run_checked(inliner, method, passes_run, function, changed);
}

bool method_finish(Inliner *inliner, const ClassMember *method, IrFunction *function, bool *changed)
{
    return run_checked(inliner, method, passes_finish, function, changed);
}

/* Only a hot method is worth code that is faster without being shorter. */
static uint32_t longest_useful(const Inliner *inliner, const ClassMember *method)
{
    uint32_t length = method->code_length;
    if (!inliner->sites->methods[method->id].is_hot || length > HUGE_METHOD_BYTES)
        return length - 1;
    uint32_t limit = limits_for_jit(inliner->sites, method);
    limit = limit < HUGE_METHOD_BYTES ? limit : HUGE_METHOD_BYTES;
    return length + length / 2 < limit ? length + length / 2 : limit;
}

static void lower_if_useful(Inliner *inliner, const ClassMember *method, IrFunction *function,
                            bool changed)
{
    MethodState *state = &inliner->methods[method->id];
    bool forced = inliner->options.rewrite_all;
    if ((forced || inliner->sites->methods[method->id].is_hot) &&
        !method_finish(inliner, method, function, &changed))
        return;
    if (!forced && (!changed || !ir_monitors_are_paired(function)))
        return;
    Error err;
    const Code *code = ir_lower(&state->arena, function, method, inliner->program, &err);
    if (code == NULL)
        state->skipped = arena_strdup(&state->arena, err.message);
    else if (forced && code->length > HUGE_METHOD_BYTES && method->code_length <= HUGE_METHOD_BYTES)
        state->skipped = "would grow too large for the JIT";
    else if (forced || code->length <= longest_useful(inliner, method))
        state->code = code;
}

static void mark_cold_calls(const SiteTable *sites, const IrFunction *function)
{
    IR_EACH_BLOCK (block, function)
        IR_EACH_VALUE (value, block)
            if (value->site != IR_NO_SITE && sites->sites[value->site].is_cold)
                value->flags |= IR_COLD;
}

static void prepare(Inliner *inliner, const ClassMember *method, bool needs_input, bool needs_code)
{
    MethodState *state = &inliner->methods[method->id];
    Arena scratch = {0};
    Error err;
    bool changed = false;
    IrFunction *function =
        ir_lift(&scratch, method, inliner->sites->methods[method->id].first_site, &err);
    if (function == NULL)
        state->skipped = arena_strdup(&state->arena, err.message);
    else if (inliner->sites->is_profiled)
        mark_cold_calls(inliner->sites, function);
    /* Written only the first time, since other threads may be reading it by the second. */
    if (function != NULL && !state->oversteps &&
        legality_oversteps(&inliner->rules, method, function))
        state->oversteps = true;
    if (function != NULL && method_run_passes(inliner, method, function, &changed)) {
        if (needs_input)
            state->input = body_create(&state->arena, method, function, method->code_length);
        if (needs_code)
            lower_if_useful(inliner, method, function, changed);
    }
    arena_destroy(&scratch);
}

void method_prepare(Inliner *inliner, const ClassMember *method, bool needs_input, bool needs_code)
{
    MethodState *state = &inliner->methods[method->id];
    pthread_mutex_lock(&state->lock);
    needs_input &= !state->has_input;
    needs_code &= !state->optimized;
    state->has_input |= needs_input;
    state->optimized |= needs_code;
    if (method->code != NULL && (needs_input || needs_code) &&
        !program_owner(inliner->program, method)->frozen)
        prepare(inliner, method, needs_input, needs_code);
    pthread_mutex_unlock(&state->lock);
}

const Body *method_input(Inliner *inliner, const ClassMember *method)
{
    method_prepare(inliner, method, true, false);
    return inliner->methods[method->id].input;
}
