/* What a training made of each site, kept for the report, which has no jar to look at. */
#include "cli/train_state.h"
#include "learner/inline/heat.h"
#include "learner/inline/outcomes.h"

/* By site: whether it is legal under --whole-program. */
static bool survey_whole_program(Training *training, bool *legal, Error *err)
{
    const SharedOptions *shared = &training->call->shared;
    SiteTable *sites = sites_create(training->program, true, shared->threads);
    Profile *profile = profile_read(sites, train_path(training, "profile.csv"), err);
    bool ok = profile != NULL;
    if (ok) {
        heat_observe(training->arena, sites, profile, shared->target, false);
        Inliner *inliner = inliner_create(sites, &(InlinerOptions){.threads = shared->threads});
        const Refusal *obstacles = inliner_survey(inliner);
        for (size_t i = 0; i < sites->count; i++)
            legal[i] = obstacles[i] == REFUSAL_NONE;
        inliner_free(inliner);
    }
    profile_free(profile);
    sites_free(sites);
    return ok;
}

bool train_write_outcomes(Training *training, const double *priorities, const char *path,
                          Error *err)
{
    Arena *arena = training->arena;
    const SharedOptions *shared = &training->call->shared;
    const PolicyInput *input = &training->input;
    size_t count = input->sites->count;
    bool *legal_if_whole = ARENA_ARRAY(arena, bool, count);
    if (!shared->whole_program && !survey_whole_program(training, legal_if_whole, err))
        return false;
    const Refusal *obstacles = inliner_survey(input->inliner);
    const InlineResult *result = inliner_build(input->inliner, priorities, err);
    if (result == NULL)
        return false;
    double *gains = ARENA_ARRAY(arena, double, count);
    for (uint32_t i = 0; i < training->buffer.sites.count; i++)
        gains[training->experiment.indices[i]] = training->beliefs->gains[i];
    SiteOutcomes outcomes = {0};
    for (size_t i = 0; i < count; i++) {
        bool is_refused = result->outcomes[i] != REFUSAL_NONE && obstacles[i] != REFUSAL_NONE;
        if (input->heat[i] > 0)
            VEC_PUSH(arena, outcomes,
                     (SiteOutcome){.site = sites_id(arena, &input->sites->sites[i]),
                                   .heat = shared->paper ? 0 : input->heat[i],
                                   .gain = gains[i],
                                   .reason = refusal_to_report(result->outcomes[i], obstacles[i]),
                                   .needs_whole_program = is_refused && legal_if_whole[i]});
    }
    return outcomes_save(path, outcomes, err);
}
