/* Legality and growth of every site, before any is chosen. */
#include "inliner/state.h"
#include "support/pool.h"

static void prepare_input(void *context, size_t index, int worker)
{
    (void)worker;
    Inliner *inliner = context;
    method_prepare(inliner, inliner->program->methods[index], false);
}

static void survey_method(void *context, size_t index, int worker)
{
    (void)worker;
    Inliner *inliner = context;
    const Body *caller = inliner->methods[index].input;
    if (caller == NULL)
        return;
    IR_EACH_BLOCK (block, caller->function) {
        IR_EACH_VALUE (call, block) {
            if (call->site == IR_NO_SITE || inliner->survey[call->site] != REFUSAL_NOT_CHOSEN)
                continue;
            const Body *body = inliner->methods[inliner->sites->sites[call->site].target->id].input;
            CallPlace place = {caller->method, caller->function, call,
                               caller->amid_construction[call->id], caller->monitors_paired};
            SplicePlan plan;
            inliner->survey[call->site] =
                body != NULL ? legality_of_splice(&inliner->rules, &place, body, &plan)
                             : REFUSAL_CALLEE_KEPT;
        }
    }
}

const Refusal *inliner_survey(Inliner *inliner)
{
    const SiteTable *sites = inliner->sites;
    if (inliner->survey != NULL)
        return inliner->survey;
    Refusal *survey = inliner->survey = ARENA_ARRAY(&inliner->arena, Refusal, sites->count);
    for (size_t site = 0; site < sites->count; site++) {
        survey[site] = legality_of_site(&inliner->rules, site);
        if (survey[site] != REFUSAL_NONE)
            continue;
        survey[site] = REFUSAL_NOT_CHOSEN; /* Until its call is found. */
        inliner->methods[sites->sites[site].caller->id].wants_input = true;
        inliner->methods[sites->sites[site].target->id].wants_input = true;
    }
    pool_run(inliner->options.threads, inliner->program->method_count, prepare_input, inliner);
    pool_run(inliner->options.threads, inliner->program->method_count, survey_method, inliner);
    for (size_t site = 0; site < sites->count; site++) {
        if (survey[site] == REFUSAL_NOT_CHOSEN)
            survey[site] = REFUSAL_UNREACHABLE;
    }
    return survey;
}

double inliner_growth(const Inliner *inliner, size_t site)
{
    enum {
        CALL_AND_RETURN_BYTES = 4
    };
    const ClassMember *target = inliner->sites->sites[site].target;
    if (target == NULL || target->code_length < CALL_AND_RETURN_BYTES)
        return 0;
    return target->code_length - CALL_AND_RETURN_BYTES;
}
