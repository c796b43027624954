/* A build, from priorities to classes, in steps that each run in parallel. */
#include "inliner/state.h"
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
    for (size_t i = 0; i < program->method_count; i++) {
        pthread_mutex_init(&inliner->methods[i].lock, NULL);
        inliner->code_bytes += program->methods[i]->code_length;
    }
    rules_init(&inliner->rules, sites);
    doubts_find(inliner);
    return inliner;
}

void inliner_free(Inliner *inliner)
{
    if (inliner == NULL)
        return;
    const Program *program = inliner->program;
    for (size_t i = 0; i < program->method_count; i++) {
        pthread_mutex_destroy(&inliner->methods[i].lock);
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

/* Schedules the chosen sites that have a target to go by. */
static void schedule_sites(Inliner *inliner)
{
    const SiteTable *sites = inliner->sites;
    bool *leads = ARENA_ARRAY(&inliner->build_arena, bool, sites->count);
    for (uint32_t i = 0; i < inliner->ranked.count; i++) {
        uint32_t index = inliner->ranked.items[i];
        if (inliner->outcomes[index] != REFUSAL_NONE)
            continue;
        leads[index] = true;
        inliner->methods[sites->sites[index].caller->id].wants_input = true;
        inliner->methods[sites->sites[index].likely->id].wants_input = true;
    }
    inliner->schedule = schedule_create(&inliner->build_arena, sites, leads);
}

/* A method with chosen sites needs code of its own only if none of them is inlined. */
static void prepare_method(void *context, size_t index, int worker)
{
    (void)worker;
    Inliner *inliner = context;
    method_prepare(inliner, inliner->program->methods[index], inliner->methods[index].wants_input,
                   inliner->schedule.group[index] == 0 && !inliner_spares(inliner, index));
}

typedef struct Level {
    Inliner *inliner;
    const uint32_t *methods;
} Level;

static void expand_task(void *context, size_t index, int worker)
{
    (void)worker;
    const Level *level = context;
    Inliner *inliner = level->inliner;
    const ClassMember *method = inliner->program->methods[level->methods[index]];
    expand_method(inliner, method);
    if (inliner_expansion(inliner, method->id) == NULL && !inliner_spares(inliner, method->id))
        method_prepare(inliner, method, false, true);
}

static void expand_all(Inliner *inliner)
{
    const Schedule *schedule = &inliner->schedule;
    for (uint32_t first = 0, end = 0; first < schedule->count; first = end) {
        Level level = {inliner, schedule->methods + first};
        while (end < schedule->count &&
               schedule->level[schedule->methods[end]] == schedule->level[level.methods[0]])
            end++;
        pool_run(inliner->options.threads, end - first, expand_task, &level);
    }
}

static bool overflows(const Inliner *inliner, const ClassMember *method)
{
    return inliner->classes[program_owner(inliner->program, method)->id].overflows;
}

/* By site. With `are_written`, a method counts as unchanged if its class had no room for it. */
static const Refusal *gather_outcomes(Inliner *inliner, bool are_written)
{
    const Schedule *schedule = &inliner->schedule;
    Refusal *outcomes = ARENA_ARRAY(&inliner->build_arena, Refusal, inliner->sites->count);
    memcpy(outcomes, inliner->outcomes, sizeof(Refusal) * inliner->sites->count);
    for (uint32_t i = 0; i < inliner->ranked.count; i++) {
        uint32_t site = inliner->ranked.items[i];
        const ClassMember *caller = inliner->sites->sites[site].caller;
        if (outcomes[site] != REFUSAL_NONE)
            continue;
        const Expansion *expansion = &inliner->methods[caller->id].expansion;
        outcomes[site] = expansion->outcomes[site - inliner->sites->methods[caller->id].first_site];
        if (outcomes[site] == REFUSAL_NONE && are_written && overflows(inliner, caller))
            outcomes[site] = REFUSAL_TOO_LARGE;
    }
    for (uint32_t i = 0; i < schedule->count; i++) {
        const Expansion *expansion = inliner_expansion(inliner, schedule->methods[i]);
        if (expansion == NULL || (are_written && overflows(inliner, expansion->body->method)))
            continue;
        for (uint32_t k = 0; k < expansion->also_inlined.count; k++)
            outcomes[expansion->also_inlined.items[k]] = REFUSAL_NONE;
    }
    return outcomes;
}

static size_t count_code_bytes(const Inliner *inliner)
{
    size_t bytes = 0;
    for (uint32_t id = 0; id < inliner->program->method_count; id++) {
        const Code *code = classes_new_code(inliner, id);
        bytes += code != NULL ? code->length : inliner->program->methods[id]->code_length;
    }
    return bytes;
}

static void count_method(Inliner *inliner, const ClassMember *method, bool is_lost)
{
    InlineResult *result = &inliner->result;
    const Code *code = classes_new_code(inliner, method->id);
    const char *skipped = code == NULL ? inliner->methods[method->id].skipped : NULL;
    if (code == NULL && inliner_spares(inliner, method->id) &&
        !program_owner(inliner->program, method)->frozen)
        skipped = inliner->sites->methods[method->id].lift_error;
    if (is_lost && code != NULL) {
        skipped = "its class's constant pool is full";
        code = NULL;
    }
    result->methods++;
    result->methods_changed += code != NULL;
    result->code_bytes_out += code != NULL ? code->length : method->code_length;
    if (skipped != NULL)
        VEC_PUSH(&inliner->build_arena, result->skipped, (KeptMethod){method, skipped});
}

static void summarize(Inliner *inliner)
{
    const Program *program = inliner->program;
    InlineResult *result = &inliner->result;
    result->code_bytes_in = inliner->code_bytes;
    result->outcomes = gather_outcomes(inliner, true);
    for (size_t site = 0; site < inliner->sites->count; site++)
        result->sites_inlined += result->outcomes[site] == REFUSAL_NONE;
    for (size_t index = 0; index < program->class_count; index++) {
        const ClassFile *file = program->classes[index]->file;
        for (uint32_t i = 0; i < file->method_count; i++)
            if (file->methods[i].code != NULL)
                count_method(inliner, &file->methods[i], inliner->classes[index].overflows);
    }
}

const InlineResult *inliner_build(Inliner *inliner, const double *priorities, Error *err)
{
    arena_destroy(&inliner->build_arena);
    inliner->priorities = priorities;
    inliner->result = (InlineResult){0};
    choices_make(inliner);
    do {
        schedule_sites(inliner);
        pool_run(inliner->options.threads, inliner->program->method_count, prepare_method, inliner);
        expand_all(inliner);
        if (inliner->failed != NULL) {
            error_set(err, "internal error, please report it: %s", inliner->failure.message);
            return NULL;
        }
    } while (choices_shrink(inliner, gather_outcomes(inliner, false), count_code_bytes(inliner)));
    classes_update(inliner);
    summarize(inliner);
    return &inliner->result;
}
