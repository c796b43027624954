#include "learner/plan/explore.h"

#include "learner/jar_set.h"
#include "learner/plan/jit.h"
#include "learner/plan/probes.h"
#include "runner/clock.h"
#include "runner/probe/observe.h"

#include <stdlib.h>

enum {
    /* HotSpot searches its commands one by one, so a long list would slow every run. */
    MOST_METHODS = 500,
    PROBED_EVERY = 5,
    /* A call of a probed method takes at least this, which is twenty pairs of probes. */
    LEAST_PROBED_MICROSECONDS = 2
};

static uint64_t cost_of(const PlanSubject *subject)
{
    return subject->times.own + subject->times.frame + subject->times.c2;
}

static int costlier_first(const void *left, const void *right)
{
    const PlanSubject *first = *(const PlanSubject *const *)left;
    const PlanSubject *second = *(const PlanSubject *const *)right;
    if (first->level != second->level)
        return first->level > second->level ? -1 : 1;
    if (cost_of(first) != cost_of(second))
        return cost_of(first) > cost_of(second) ? -1 : 1;
    return first < second ? -1 : first > second;
}

static Modifier own_bits(const Exploration *work, const Inliner *inliner, const ClassMember *method)
{
    Modifier bits = inliner_passes_used(inliner, method);
    const MethodSites *own = &work->sites->methods[method->id];
    for (uint32_t i = 0; i < own->site_count; i++)
        if (work->priorities[own->first_site + i] > 0)
            bits |= modifier_switch(SWITCH_INLINING);
    return bits;
}

bool explore_select(const Exploration *work, const Profile *profile, const Inliner *inliner,
                    Error *err)
{
    ReplayBuffer *buffer = work->buffer;
    VEC(const PlanSubject *) ranked = {0};
    for (uint32_t i = 0; i < work->subjects.count; i++)
        if (work->subjects.items[i].is_jitted && work->subjects.items[i].method->code != NULL)
            VEC_PUSH(work->arena, ranked, &work->subjects.items[i]);
    if (ranked.count == 0 || profile->times.count == 0)
        return error_set(err,
                         "no method ran long enough to be sampled; give the program more work");
    qsort(ranked.items, ranked.count, sizeof *ranked.items, costlier_first);
    for (uint32_t i = 0; i < ranked.count && i < MOST_METHODS; i++) {
        const PlanSubject *subject = ranked.items[i];
        ReplayMethod method = {.id = sites_method_id(&buffer->arena, subject->method),
                               .level = subject->level,
                               .features = subject->features,
                               .relevant = modifier_jit_bits()};
        if (subject->is_ours) {
            Modifier own = own_bits(work, inliner, subject->method);
            method.relevant |= own;
            method.calls = profile->methods[subject->method->id].calls;
            method.is_probed = own != 0 && method.calls > 0 && probes_may_time(subject->method) &&
                               subject->times.own / LEAST_PROBED_MICROSECONDS >= method.calls;
        }
        VEC_PUSH(&buffer->arena, buffer->methods, method);
    }
    return true;
}

/* The first run of each kind has the null modifier throughout. Runs count from 0 here. */
static bool is_probed_run(const ReplayBuffer *buffer, uint32_t run)
{
    for (uint32_t i = 0; run % PROBED_EVERY == 1 && i < buffer->methods.count; i++)
        if (buffer->methods.items[i].is_probed)
            return true;
    return false;
}

static bool is_null_run(const ReplayBuffer *buffer, uint32_t run)
{
    return run == 0 || (run == 1 && is_probed_run(buffer, run));
}

uint32_t explore_turns(const ReplayBuffer *buffer, uint32_t runs)
{
    return runs - (runs > 0) - (runs > 1 && is_null_run(buffer, 1));
}

bool explore_open(Exploration *work, const QueueSettings *settings, Error *err)
{
    Table by_id = {0};
    for (uint32_t i = 0; i < work->subjects.count; i++) {
        PlanSubject *subject = &work->subjects.items[i];
        Symbol id = symbol_of(sites_method_id(work->arena, subject->method));
        table_put(work->arena, &by_id, TABLE_KEY(id, 0), subject);
    }
    const ReplayBuffer *buffer = work->buffer;
    work->explored = ARENA_ARRAY(work->arena, PlanSubject *, buffer->methods.count);
    for (uint32_t i = 0; i < buffer->methods.count; i++) {
        const ReplayMethod *method = &buffer->methods.items[i];
        const PlanSubject *subject = work->explored[i] =
            table_get(&by_id, TABLE_KEY(symbol_of(method->id), 0));
        if (subject == NULL || (method->is_probed && !subject->is_ours))
            return error_set(err,
                             "the stored runs explore %s, which the profile no longer has; "
                             "give a new folder with -o",
                             method->id);
    }
    work->queue = queue_create(settings);
    for (uint32_t turn = explore_turns(buffer, buffer->runs.count); turn > 0; turn--)
        queue_next(work->queue);
    return true;
}

void explore_close(Exploration *work)
{
    queue_free(work->queue);
}

typedef struct Attempt {
    Arena arena;
    Exploration *work;
    PlanRun run;
    VEC(const ClassMember *) probed;
    ArgumentList signatures;
    Subject subject;
} Attempt;

/* Probes change what the JIT inlines, so a probed run leaves its bits alone. Samples follow the
 * code that we inline, so to them a method would merely seem cheaper without it. */
static void draw_modifiers(Attempt *attempt)
{
    Exploration *work = attempt->work;
    ReplayBuffer *buffer = work->buffer;
    const Modifier *drawn =
        is_null_run(buffer, buffer->runs.count) ? NULL : queue_next(work->queue);
    for (uint32_t i = 0; i < buffer->methods.count; i++) {
        const ReplayMethod *method = &buffer->methods.items[i];
        PlanRecord record = {.method = i, .drawn = drawn == NULL ? 0 : drawn[i]};
        Modifier allowed =
            method->relevant &
            ~(attempt->run.is_probed ? modifier_jit_bits() : modifier_switch(SWITCH_INLINING));
        bool takes_part = !attempt->run.is_probed || method->is_probed;
        record.applied = takes_part ? modifier_simplify(record.drawn & allowed) : 0;
        work->explored[i]->modifier = record.applied;
        if (takes_part)
            VEC_PUSH(&buffer->arena, attempt->run.records, record);
        if (takes_part && attempt->run.is_probed) {
            VEC_PUSH(&attempt->arena, attempt->probed, work->explored[i]->method);
            VEC_PUSH(&attempt->arena, attempt->signatures, method->id);
        }
    }
}

/* An inlined copy would have no probes. */
static void keep_calls_to_probed(Attempt *attempt, double *priorities)
{
    const SiteTable *sites = attempt->work->sites;
    bool *is_probed = ARENA_ARRAY(&attempt->arena, bool, sites->program->method_count);
    for (uint32_t i = 0; i < attempt->probed.count; i++)
        is_probed[attempt->probed.items[i]->id] = true;
    for (size_t i = 0; i < sites->count; i++) {
        const ClassMember *callee = sites_input_callee(sites, &sites->sites[i]);
        if (callee != NULL && is_probed[callee->id])
            priorities[i] = -1;
    }
}

static bool build(Attempt *attempt, Error *err)
{
    const Exploration *work = attempt->work;
    Arena *arena = &attempt->arena;
    const Program *program = work->sites->program;
    double start = clock_seconds();
    double *priorities = arena_copy(arena, work->priorities, work->sites->count * sizeof(double));
    InlinerOptions options = work->options;
    options.disabled_by_method = subjects_impose(arena, work->subjects, work->sites, priorities);
    keep_calls_to_probed(attempt, priorities);
    Inliner *inliner = inliner_create(work->sites, &options);
    JarSet set = jar_set_create(program);
    const char *folder = arena_printf(arena, "%s/explored", harness_scratch(work->harness));
    bool ok = inliner_build(inliner, priorities, err) != NULL &&
              jar_set_write_build(&set, inliner, err) &&
              jar_set_place(arena, &set, folder, &attempt->subject, err);
    jar_set_free(&set);
    inliner_free(inliner);
    attempt->run.build_seconds = clock_seconds() - start;
    const char *path = attempt->subject.jar;
    if (!ok)
        return false;
    if (attempt->run.is_probed)
        return probes_insert(program, path, attempt->probed.items, attempt->probed.count, err);
    JitFiles files = jit_compose(work->subjects, 0);
    return jit_place(arena, &files, path, &attempt->subject.jvm_args, err);
}

/* A method that a sampled run's dump lacks had no sample and was not compiled. A probed one with no
 * timed call has no figure. */
static void take_records(Attempt *attempt, const Dump *dump)
{
    const ReplayBuffer *buffer = attempt->work->buffer;
    PlanRun *run = &attempt->run;
    Table seen = {0};
    for (uint32_t i = 0; i < dump->methods.count; i++)
        table_put(&attempt->arena, &seen, TABLE_KEY(dump->methods.items[i].signature, 0),
                  &dump->methods.items[i]);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < run->records.count; i++) {
        PlanRecord record = run->records.items[i];
        const ReplayMethod *method = &buffer->methods.items[record.method];
        const DumpMethod *found = table_get(&seen, TABLE_KEY(symbol_of(method->id), 0));
        DumpMethod spent = found != NULL ? *found : (DumpMethod){0};
        record.seconds = 1e-9 * (double)spent.own_time;
        record.compile_seconds = 1e-9 * (double)spent.compile_time;
        record.calls = run->is_probed ? spent.timed_calls : method->calls;
        if (!run->is_probed || record.calls > 0)
            run->records.items[kept++] = record;
    }
    run->records.count = kept;
}

bool explore_run(Exploration *work, Error *err)
{
    ReplayBuffer *buffer = work->buffer;
    Attempt attempt = {.work = work,
                       .run = {.is_probed = is_probed_run(buffer, buffer->runs.count)}};
    draw_modifiers(&attempt);
    Observation seen = {0};
    Outcome outcome = OUTCOME_ERROR;
    if (build(&attempt, err))
        outcome = attempt.run.is_probed
                      ? observe_timed(&attempt.arena, work->harness, attempt.subject,
                                      attempt.signatures, &seen, err)
                      : observe_sampled(&attempt.arena, work->harness, attempt.subject, &seen, err);
    attempt.run.seconds = seen.seconds;
    if (outcome == OUTCOME_OK) {
        take_records(&attempt, &seen.dump);
    } else {
        attempt.run.records.count = 0;
        attempt.run.failure = arena_strdup(&buffer->arena, err->message);
    }
    arena_destroy(&attempt.arena);
    if (outcome != OUTCOME_OK && !outcome_blames_subject(outcome))
        return false;
    VEC_PUSH(&buffer->arena, buffer->runs, attempt.run);
    return true;
}
