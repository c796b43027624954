/* Legality and growth of every site, before any is chosen. */
#include "inliner/state.h"
#include "support/pool.h"

static Refusal survey_call(Inliner *inliner, CallPlace place, const ClassMember *target)
{
    Refusal refusal =
        legality_of_target(&inliner->rules, &inliner->sites->sites[place.call->site], target);
    if (refusal != REFUSAL_NONE)
        return refusal;
    const Body *body = method_input(inliner, target);
    if (inliner->methods[target->id].oversteps)
        return REFUSAL_UNRESOLVED;
    SplicePlan plan;
    return body != NULL ? legality_of_splice(&inliner->rules, &place, body, &plan)
                        : REFUSAL_CALLEE_KEPT;
}

/* One legal guard is enough. */
static Refusal survey_site(Inliner *inliner, const Body *caller, const IrValue *call)
{
    const CallSite *site = &inliner->sites->sites[call->site];
    CallPlace place = {.host = caller->method,
                       .function = caller->function,
                       .call = call,
                       .amid_construction = caller->amid_construction[call->id],
                       .may_lock = caller->monitors_paired};
    if (site->target != NULL)
        return survey_call(inliner, place, site->target);
    if (!method_allows(inliner, caller->method, PASS_GUARDS))
        return REFUSAL_VIRTUAL;
    Refusal outcome = REFUSAL_VIRTUAL;
    for (uint32_t i = 0; i < site->guard_count && outcome != REFUSAL_NONE; i++) {
        place.guard = &site->guards[i];
        Refusal refusal = survey_call(inliner, place, place.guard->target);
        outcome = i == 0 || refusal == REFUSAL_NONE ? refusal : outcome;
    }
    return outcome;
}

void survey_method(Inliner *inliner, const ClassMember *method, Refusal *survey)
{
    const MethodSites *own = &inliner->sites->methods[method->id];
    bool any = false;
    for (uint32_t site = own->first_site; site < own->first_site + own->site_count; site++) {
        Refusal refusal = legality_of_site(&inliner->rules, site);
        any |= refusal == REFUSAL_NONE;
        survey[site] = refusal != REFUSAL_NONE ? refusal : REFUSAL_UNREACHABLE; /* Until found. */
    }
    const Body *caller = any ? method_input(inliner, method) : NULL;
    if (caller == NULL)
        return;
    IR_EACH_BLOCK (block, caller->function)
        IR_EACH_VALUE (call, block)
            if (call->site != IR_NO_SITE && survey[call->site] == REFUSAL_UNREACHABLE)
                survey[call->site] = survey_site(inliner, caller, call);
}

static void survey_task(void *context, size_t index, int worker)
{
    (void)worker;
    Inliner *inliner = context;
    survey_method(inliner, inliner->program->methods[index], inliner->survey);
}

const Refusal *inliner_survey(Inliner *inliner)
{
    if (inliner->survey == NULL) {
        inliner->survey = ARENA_ARRAY(&inliner->arena, Refusal, inliner->sites->count);
        pool_run(inliner->options.threads, inliner->program->method_count, survey_task, inliner);
    }
    return inliner->survey;
}

static uint32_t bytes_of(const ClassMember *callee)
{
    return callee != NULL && callee->code_length > CALL_AND_RETURN_BYTES
               ? callee->code_length - CALL_AND_RETURN_BYTES
               : 0;
}

double inliner_growth(const Inliner *inliner, size_t index)
{
    const CallSite *site = &inliner->sites->sites[index];
    uint32_t bytes = site->guard_count == 0 ? bytes_of(site->likely) : 0;
    for (uint32_t i = 0; i < site->guard_count; i++)
        bytes += GUARD_BYTES + bytes_of(site->guards[i].target);
    return bytes;
}
