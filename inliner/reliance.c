#include "inliner/reliance.h"

#include "support/hash.h"

static CalleeView view_of(const Inliner *inliner, uint32_t host, uint32_t callee)
{
    const Schedule *schedule = &inliner->schedule;
    bool is_earlier = schedule->level[callee] < schedule->level[host];
    return (CalleeView){schedule->group[callee] == schedule->group[host],
                        is_earlier ? inliner_expansion(inliner, callee) : NULL};
}

static uint64_t answer_to(const Inliner *inliner, const ClassMember *host, Reliance question)
{
    if (question.is_site)
        return inliner->choices[question.index];
    CalleeView view = view_of(inliner, host->id, question.index);
    return view.expansion != NULL ? expansion_key(view.expansion) : view.in_cycle;
}

static void record(Reliances *reliances, Reliance question)
{
    TableKey key = TABLE_KEY(question.index, question.is_site);
    if (table_get(&reliances->asked, key) != NULL)
        return;
    table_put(&reliances->arena, &reliances->asked, key, reliances);
    question.answer = answer_to(reliances->inliner, reliances->host, question);
    VEC_PUSH(&reliances->arena, reliances->list, question);
}

Choice reliances_ask_site(Reliances *reliances, uint32_t site)
{
    record(reliances, (Reliance){.index = site, .is_site = true});
    return reliances->inliner->choices[site];
}

CalleeView reliances_ask_callee(Reliances *reliances, const ClassMember *callee)
{
    record(reliances, (Reliance){.index = callee->id});
    return view_of(reliances->inliner, reliances->host->id, callee->id);
}

void reliances_finish(Reliances *reliances, Expansion *expansion)
{
    Reliance *kept = ARENA_ARRAY(&expansion->arena, Reliance, reliances->list.count);
    expansion->key = expansion->own_key;
    for (uint32_t i = 0; i < reliances->list.count; i++) {
        kept[i] = reliances->list.items[i];
        expansion->key = hash_mix(hash_mix(expansion->key, kept[i].index), kept[i].answer);
    }
    expansion->reliances = kept;
    expansion->reliance_count = reliances->list.count;
    arena_destroy(&reliances->arena);
}

bool reliances_hold(const Inliner *inliner, const ClassMember *host)
{
    const Expansion *expansion = &inliner->methods[host->id].expansion;
    for (uint32_t i = 0; i < expansion->reliance_count; i++)
        if (answer_to(inliner, host, expansion->reliances[i]) != expansion->reliances[i].answer)
            return false;
    return true;
}
