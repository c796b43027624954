/* Rewriting and widening come first. They are side effects of sites and passes, which would
 * otherwise take the blame one after another. */
#include "learner/bisect/diagnose.h"

#include "inliner/parts.h"

#include <string.h>

/* One thing that a build did: to a site, a method or a class, or with a row of the passes. */
typedef struct Item {
    CauseKind kind;
    size_t index;
} Item;

typedef struct Diagnosis {
    Arena arena;
    Bench *bench;
    const Suspect *suspect;
    const Program *program;
    VEC(Item) items;  /* Of the current step. */
    Inliner *inliner; /* Our own, kept while its options stay the same. */
} Diagnosis;

static void add_items(Diagnosis *diagnosis, CauseKind kind, const bool *present, size_t count)
{
    for (size_t index = 0; index < count; index++)
        if (present[index])
            VEC_PUSH(&diagnosis->arena, diagnosis->items, (Item){kind, index});
}

static bool build(Diagnosis *diagnosis, PassSet disabled, bool rewrite_all,
                  const double *priorities)
{
    InlinerOptions options = *inliner_options(diagnosis->suspect->inliner);
    options.disabled_passes = disabled;
    options.rewrite_all |= rewrite_all;
    const InlinerOptions *had = diagnosis->inliner ? inliner_options(diagnosis->inliner) : NULL;
    if (had == NULL || had->disabled_passes != disabled ||
        had->rewrite_all != options.rewrite_all) {
        inliner_free(diagnosis->inliner);
        diagnosis->inliner = inliner_create(diagnosis->suspect->sites, &options);
    }
    return inliner_build(diagnosis->inliner, priorities, &diagnosis->bench->message) != NULL;
}

static Answer try_and_free(Diagnosis *diagnosis, bool written, JarSet *set)
{
    Answer answer = written ? bench_try(diagnosis->bench, set) : ANSWER_STOP;
    jar_set_free(set);
    return answer;
}

/* The items are all methods of our own plain build, or all classes that the suspect widened. */
static Answer probe_edits(void *context, const bool *on)
{
    Diagnosis *diagnosis = context;
    const Program *program = diagnosis->program;
    bool rewriting = diagnosis->items.items[0].kind == CAUSE_REWRITING;
    Arena arena = {0};
    bool *kept =
        ARENA_ARRAY(&arena, bool, rewriting ? program->method_count : program->class_count);
    for (uint32_t i = 0; i < diagnosis->items.count; i++)
        kept[diagnosis->items.items[i].index] = on[i];
    JarSet set = jar_set_create(program);
    bool written = true;
    for (size_t i = 0; written && i < program->jar_count; i++)
        written = inliner_write_part(
            rewriting ? diagnosis->inliner : diagnosis->suspect->inliner, i,
            rewriting ? (BuildPart){.methods = kept} : (BuildPart){.classes = kept}, &set.jars[i],
            &diagnosis->bench->message);
    arena_destroy(&arena);
    return try_and_free(diagnosis, written, &set);
}

static Answer probe_choices(void *context, const bool *on)
{
    Diagnosis *diagnosis = context;
    const Suspect *suspect = diagnosis->suspect;
    Arena arena = {0};
    double *priorities = ARENA_ARRAY(&arena, double, suspect->sites->count);
    for (size_t site = 0; site < suspect->sites->count; site++) /* What is forbidden stays so. */
        priorities[site] = suspect->priorities[site] < 0 ? suspect->priorities[site] : 0;
    PassSet disabled =
        ~(PassSet)0 << INLINING_PASS_COUNT | inliner_options(suspect->inliner)->disabled_passes;
    for (uint32_t i = 0; i < diagnosis->items.count; i++) {
        Item item = diagnosis->items.items[i];
        if (on[i] && item.kind == CAUSE_PASS)
            disabled &= ~((PassSet)1 << item.index);
        else if (on[i])
            priorities[item.index] = suspect->priorities[item.index];
    }
    JarSet set = jar_set_create(diagnosis->program);
    bool written = build(diagnosis, disabled, false, priorities) &&
                   jar_set_write_build(&set, diagnosis->inliner, &diagnosis->bench->message);
    arena_destroy(&arena);
    return try_and_free(diagnosis, written, &set);
}

static const char *dotted_name(Arena *arena, const ClassFile *file)
{
    char *name = sites_class_id(arena, file->name);
    for (char *slash = name; (slash = strchr(slash, '/')) != NULL;)
        *slash = '.';
    return name;
}

static Cause describe(const Diagnosis *diagnosis, Item item)
{
    Arena *arena = diagnosis->bench->arena;
    if (item.kind == CAUSE_REWRITING) {
        const ClassMember *method = diagnosis->program->methods[item.index];
        return (Cause){item.kind, sites_method_id(arena, method),
                       dotted_name(arena, method->owner)};
    }
    const char *name;
    if (item.kind == CAUSE_SITE)
        name = sites_id(arena, &diagnosis->suspect->sites->sites[item.index]);
    else if (item.kind == CAUSE_PASS)
        name = passes_name(item.index);
    else
        name = dotted_name(arena, diagnosis->program->classes[item.index]->file);
    return (Cause){item.kind, name, name};
}

static Answer isolate(Diagnosis *diagnosis, IsolateProbe *probe, Fault *fault)
{
    Isolated found;
    if (!bisect_isolate(diagnosis->items.count, probe, diagnosis, &found))
        return ANSWER_STOP;
    *fault = (Fault){.count = found.count, .complete = found.complete};
    for (size_t i = 0; i < found.count; i++)
        fault->causes[found.count - 1 - i] =
            describe(diagnosis, diagnosis->items.items[found.items[i]]);
    return ANSWER_DIFFERS;
}

/* Whether these edits differ by themselves, and if so, which. */
static Answer examine_edits(Diagnosis *diagnosis, CauseKind kind, const bool *edited, size_t count,
                            Fault *fault)
{
    diagnosis->items.count = 0;
    add_items(diagnosis, kind, edited, count);
    if (diagnosis->items.count == 0)
        return ANSWER_SAME;
    bool *all = ARENA_ARRAY(&diagnosis->arena, bool, diagnosis->items.count);
    memset(all, true, diagnosis->items.count);
    Answer answer = probe_edits(diagnosis, all);
    return answer == ANSWER_DIFFERS ? isolate(diagnosis, probe_edits, fault) : answer;
}

/* Passes lead, so that a pass which goes wrong on inlined code is what the remedy names. Refused
 * sites trail: they count only where a copy of the call was inlined. The inliner's own passes are
 * no suspects, since the site that they act on is the narrower cause. */
static Answer examine_choices(Diagnosis *diagnosis, Fault *fault)
{
    const Suspect *suspect = diagnosis->suspect;
    diagnosis->items.count = 0;
    for (size_t row = INLINING_PASS_COUNT; row < passes_count(); row++)
        if ((inliner_options(suspect->inliner)->disabled_passes >> row & 1) == 0)
            VEC_PUSH(&diagnosis->arena, diagnosis->items, (Item){CAUSE_PASS, row});
    for (int refused = 0; refused <= 1; refused++) {
        for (size_t site = 0; site < suspect->sites->count; site++)
            if (suspect->priorities[site] > 0 &&
                (suspect->result->outcomes[site] != REFUSAL_NONE) == refused)
                VEC_PUSH(&diagnosis->arena, diagnosis->items, (Item){CAUSE_SITE, site});
    }
    return isolate(diagnosis, probe_choices, fault);
}

bool bisect_diagnose(Bench *bench, const Suspect *suspect, Fault *fault)
{
    const Program *program = suspect->sites->program;
    Diagnosis diagnosis = {.bench = bench, .suspect = suspect, .program = program};
    BuildPart edits = inliner_edits(&diagnosis.arena, suspect->inliner);
    const double *no_sites = ARENA_ARRAY(&diagnosis.arena, double, suspect->sites->count);
    Answer answer = build(&diagnosis, ~(PassSet)0, true, no_sites) ? ANSWER_SAME : ANSWER_STOP;
    if (answer == ANSWER_SAME)
        answer =
            examine_edits(&diagnosis, CAUSE_REWRITING, edits.methods, program->method_count, fault);
    if (answer == ANSWER_SAME)
        answer =
            examine_edits(&diagnosis, CAUSE_WIDENING, edits.classes, program->class_count, fault);
    if (answer == ANSWER_SAME)
        answer = examine_choices(&diagnosis, fault);
    inliner_free(diagnosis.inliner);
    arena_destroy(&diagnosis.arena);
    return answer != ANSWER_STOP;
}
