/* One method on its own: lifting it, running the passes, and lowering it if that gains anything. */
#include "inliner/state.h"
#include "optimizer/ir/check.h"
#include "optimizer/ir/lift.h"
#include "optimizer/ir/lower.h"
#include "optimizer/ir/monitors.h"

bool method_run_passes(Inliner *inliner, const ClassMember *method, IrFunction *function,
                       bool *changed)
{
    PassOptions options = {.program = inliner->program,
                           .disabled = inliner->options.disabled_passes,
                           .check = inliner->options.check};
    Error err;
    if ((!options.check || ir_check(function, &err)) &&
        passes_run(function, &options, changed, &err))
        return true;
    /* The first method in the program's order is reported, whichever thread fails first. */
    pthread_mutex_lock(&inliner->lock);
    if (inliner->failed == NULL || method->id < inliner->failed->id) {
        inliner->failed = method;
        inliner->failure = err;
    }
    pthread_mutex_unlock(&inliner->lock);
    return false;
}

static void lower_if_useful(const Inliner *inliner, MethodState *state, const ClassMember *method,
                            const IrFunction *function, bool changed)
{
    bool forced = inliner->options.rewrite_all;
    if (!forced && (!changed || !ir_monitors_are_paired(function)))
        return;
    Error err;
    const Code *code = ir_lower(&state->arena, function, method, inliner->program, &err);
    if (code == NULL)
        state->skipped = arena_strdup(&state->arena, err.message);
    else if (forced && code->length > HUGE_METHOD_BYTES && method->code_length <= HUGE_METHOD_BYTES)
        state->skipped = "would grow too large for the JIT";
    else if (forced || code->length < method->code_length)
        state->code = code;
}

void method_prepare(Inliner *inliner, const ClassMember *method, bool needs_code)
{
    MethodState *state = &inliner->methods[method->id];
    const MethodSites *sites = &inliner->sites->methods[method->id];
    bool needs_input = state->wants_input && state->input == NULL;
    needs_code &= !state->optimized;
    state->optimized |= needs_code;
    if (method->code == NULL || (!needs_input && !needs_code) ||
        program_owner(inliner->program, method)->frozen)
        return;
    Arena scratch = {0};
    Error err;
    bool changed = false;
    IrFunction *function = ir_lift(&scratch, method, sites->first_site, &err);
    if (function == NULL) {
        state->skipped = arena_strdup(&state->arena, err.message);
    } else if (method_run_passes(inliner, method, function, &changed)) {
        if (needs_input)
            state->input = body_create(&state->arena, method, function, method->code_length);
        if (needs_code)
            lower_if_useful(inliner, state, method, function, changed);
    }
    arena_destroy(&scratch);
}
