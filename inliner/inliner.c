/* A build, from priorities to classes, in steps that each run in parallel. */
#include "inliner/state.h"
#include "support/hash.h"
#include "support/pool.h"

Inliner *inliner_create(const SiteTable *sites, const InlinerOptions *options)
{
    const Program *program = sites->program;
    Arena arena = {0};
    Inliner *inliner = ARENA_NEW(&arena, Inliner);
    *inliner = (Inliner){
        .sites = sites,
        .program = program,
        .options = *options,
        .positions = options->mapping ? positions_create() : NULL,
        .methods = ARENA_ARRAY(&arena, MethodState, program->method_count),
        .classes = ARENA_ARRAY(&arena, ClassState, program->class_count),
        .contents = ARENA_ARRAY(&arena, JarContent *, program->jar_count),
    };
    for (size_t i = 0; i < program->jar_count; i++)
        inliner->contents[i] = ARENA_ARRAY(&arena, JarContent, program->jars[i]->entry_count);
    inliner->arena = arena;
    pthread_mutex_init(&inliner->lock, NULL);
    rules_init(&inliner->rules, sites);
    return inliner;
}

void inliner_free(Inliner *inliner)
{
    if (inliner == NULL)
        return;
    const Program *program = inliner->program;
    for (size_t i = 0; i < program->method_count; i++) {
        arena_destroy(&inliner->methods[i].arena);
        arena_destroy(&inliner->methods[i].expansion.arena);
    }
    for (size_t i = 0; i < program->jar_count; i++) {
        for (size_t entry = 0; entry < program->jars[i]->entry_count; entry++)
            buffer_free(&inliner->contents[i][entry].stored);
    }
    for (size_t i = 0; i < program->class_count; i++)
        buffer_free(&inliner->classes[i].mapping.text);
    positions_free(inliner->positions);
    rules_free(&inliner->rules);
    pthread_mutex_destroy(&inliner->lock);
    arena_destroy(&inliner->build_arena);
    Arena arena = inliner->arena;
    arena_destroy(&arena);
}

static Refusal *choose_sites(Inliner *inliner)
{
    const SiteTable *sites = inliner->sites;
    Refusal *outcomes = ARENA_ARRAY(&inliner->build_arena, Refusal, sites->count);
    inliner->chosen = ARENA_ARRAY(&inliner->build_arena, bool, sites->count);
    for (size_t site = 0; site < sites->count; site++) {
        outcomes[site] = inliner->priorities[site] > 0 ? legality_of_site(&inliner->rules, site)
                                                       : REFUSAL_NOT_CHOSEN;
        if (outcomes[site] != REFUSAL_NONE)
            continue;
        inliner->chosen[site] = true;
        inliner->methods[sites->sites[site].caller->id].wants_input = true;
        inliner->methods[sites->sites[site].target->id].wants_input = true;
    }
    return outcomes;
}

/* A method with chosen sites needs code of its own only if none of them is inlined. */
static void prepare_method(void *context, size_t index, int worker)
{
    (void)worker;
    Inliner *inliner = context;
    method_prepare(inliner, inliner->program->methods[index], inliner->schedule.group[index] == 0);
}

typedef struct Level {
    Inliner *inliner;
    const uint32_t *methods;
    uint64_t *group_keys;
} Level;

static void expand_task(void *context, size_t index, int worker)
{
    (void)worker;
    const Level *level = context;
    Inliner *inliner = level->inliner;
    const ClassMember *method = inliner->program->methods[level->methods[index]];
    expand_method(inliner, method, level->group_keys[inliner->schedule.group[method->id]]);
    if (inliner_expansion(inliner, method->id) == NULL)
        method_prepare(inliner, method, true);
}

/* Adds to `key` the method's chosen sites, and what their targets in other groups have become. */
static uint64_t mix_choices(const Inliner *inliner, uint64_t key, uint32_t method)
{
    const uint32_t *group = inliner->schedule.group;
    const MethodSites *own = &inliner->sites->methods[method];
    for (uint32_t site = own->first_site; site < own->first_site + own->site_count; site++) {
        if (!inliner->chosen[site])
            continue;
        uint32_t callee = inliner->sites->sites[site].target->id;
        bool is_expanded = group[callee] != 0 && group[callee] != group[method];
        key = hash_mix(hash_mix(key, site),
                       is_expanded ? expansion_key(&inliner->methods[callee].expansion) : 0);
    }
    return key;
}

static void expand_all(Inliner *inliner)
{
    const Schedule *schedule = &inliner->schedule;
    Level level = {inliner, NULL,
                   ARENA_ARRAY(&inliner->build_arena, uint64_t, schedule->count + 1)};
    for (uint32_t first = 0, end = 0; first < schedule->count; first = end) {
        level.methods = schedule->methods + first;
        for (; end < schedule->count &&
               schedule->level[schedule->methods[end]] == schedule->level[level.methods[0]];
             end++) {
            uint64_t *key = &level.group_keys[schedule->group[schedule->methods[end]]];
            *key = mix_choices(inliner, *key, schedule->methods[end]);
        }
        pool_run(inliner->options.threads, end - first, expand_task, &level);
    }
}

static void count_method(Inliner *inliner, const ClassMember *method, bool overflows,
                         Refusal *outcomes)
{
    InlineResult *result = &inliner->result;
    const MethodState *state = &inliner->methods[method->id];
    const Code *code = classes_new_code(inliner, method->id);
    const char *skipped = code == NULL ? state->skipped : NULL;
    if (overflows && code != NULL) {
        skipped = "its class's constant pool is full";
        code = NULL;
    }
    result->methods++;
    result->methods_changed += code != NULL;
    result->code_bytes_in += method->code_length;
    result->code_bytes_out += code != NULL ? code->length : method->code_length;
    if (skipped != NULL)
        VEC_PUSH(&inliner->build_arena, result->skipped, (KeptMethod){method, skipped});
    const MethodSites *own = &inliner->sites->methods[method->id];
    for (uint32_t i = 0; i < own->site_count; i++) {
        if (!inliner->chosen[own->first_site + i])
            continue;
        Refusal outcome = state->expansion.outcomes[i];
        outcomes[own->first_site + i] =
            outcome == REFUSAL_NONE && overflows ? REFUSAL_TOO_LARGE : outcome;
        result->sites_inlined += outcomes[own->first_site + i] == REFUSAL_NONE;
    }
}

const InlineResult *inliner_build(Inliner *inliner, const double *priorities, Error *err)
{
    const Program *program = inliner->program;
    arena_destroy(&inliner->build_arena);
    inliner->priorities = priorities;
    Refusal *outcomes = choose_sites(inliner);
    inliner->result = (InlineResult){.outcomes = outcomes};
    inliner->schedule = schedule_create(&inliner->build_arena, inliner->sites, inliner->chosen);
    pool_run(inliner->options.threads, program->method_count, prepare_method, inliner);
    expand_all(inliner);
    if (inliner->failed != NULL) {
        error_set(err, "internal error, please report it: %s", inliner->failure.message);
        return NULL;
    }
    classes_update(inliner);
    for (size_t index = 0; index < program->class_count; index++) {
        const ClassFile *file = program->classes[index]->file;
        for (uint32_t i = 0; i < file->method_count; i++) {
            if (file->methods[i].code != NULL)
                count_method(inliner, &file->methods[i], inliner->classes[index].overflows,
                             outcomes);
        }
    }
    return &inliner->result;
}
