#include "inliner/sensitivity.h"

#include "inliner/sensitivity_sources.h"
#include "optimizer/classfile/descriptor.h"
#include "optimizer/classfile/opcodes.h"
#include "optimizer/program/bytecode.h"
#include "optimizer/program/hierarchy.h"
#include "optimizer/program/resolve.h"
#include "support/table.h"

#include <stdlib.h>
#include <string.h>

struct Sensitivity {
    Arena arena;
    uint8_t *frames; /* By method: how many frames, from its own outwards, may be observed. */
    bool *depends_on_caller; /* By site. */
};

/* A lambda or method reference: another way to call its body. */
typedef struct Lambda {
    const ClassMember *creator;
    const ProgramClass *body_class, *interface;
    Symbol name, descriptor;
} Lambda;

typedef VEC(const CallSite *) SiteList;
typedef VEC(Lambda) LambdaList;
typedef VEC(const ClassMember *) MethodList;

typedef struct Analysis {
    const SiteTable *sites;
    const Program *program;
    Sensitivity *result;
    Arena arena;
    Table calls;                         /* A SiteList, by the name and descriptor called. */
    Table lambdas;                       /* A LambdaList, by the name and descriptor of the body. */
    Table strays;                        /* A MethodList, by name and descriptor. */
    Table stray_frames;                  /* Like Sensitivity.frames, by method. */
    Table outside_frames;                /* By method and calls left to follow. */
    Table annotations;                   /* Whether a method of the JDK is caller-sensitive. */
    MethodList pending[MOST_FRAMES + 2]; /* By frames observed. */
} Analysis;

/* The table's entry, which starts as `size` zero bytes. */
static void *entry_of(Analysis *analysis, Table *table, TableKey key, size_t size, bool *is_new)
{
    void *entry = table_get(table, key);
    if (is_new != NULL)
        *is_new = entry == NULL;
    if (entry == NULL) {
        entry = arena_alloc(&analysis->arena, size);
        table_put(&analysis->arena, table, key, entry);
    }
    return entry;
}

static bool has_origin(const Analysis *analysis, const ClassMember *method, ClassOrigin origin)
{
    return method != NULL && program_owner(analysis->program, method)->origin == origin;
}

static bool is_caller_sensitive(Analysis *analysis, const ClassMember *method)
{
    if (!has_origin(analysis, method, ORIGIN_JDK))
        return false;
    bool is_new = false;
    bool *sensitive =
        entry_of(analysis, &analysis->annotations, TABLE_KEY(method, 0), sizeof(bool), &is_new);
    if (!is_new)
        return *sensitive;
    SymbolList types = {0};
    classfile_annotations(&analysis->arena, method->owner, method->attributes,
                          method->attribute_count, &types);
    for (uint32_t i = 0; i < types.count; i++)
        if (strcmp(types.items[i], "Ljdk/internal/reflect/CallerSensitive;") == 0)
            *sensitive = true;
    return *sensitive;
}

/* A stray, such as a multi-release version, may run although no call resolves to it. */
static bool is_stray(const Analysis *analysis, const ClassMember *method)
{
    const ProgramClass *type = program_class(analysis->program, method->owner->name);
    return type == NULL || type->file != method->owner;
}

static bool may_run_stray(const Analysis *analysis, const Constant *reference,
                          const ClassMember *stray)
{
    if (reference->text == stray->owner->name)
        return true;
    if ((stray->access_flags & ACC_PRIVATE) != 0 || stray->name[0] == '<')
        return false;
    const ProgramClass *named = program_class(analysis->program, reference->text);
    const ProgramClass *base = program_class(analysis->program, stray->owner->name);
    return (stray->access_flags & ACC_STATIC) == 0 || named == NULL ||
           (base != NULL && hierarchy_is_subtype(named, base));
}

static unsigned frames_below(Analysis *analysis, const Constant *reference,
                             const ClassMember *callee, unsigned calls_left);

/* Frames observed from a library's method or a stray outwards, following `calls_left` calls. */
/* NOLINTNEXTLINE(misc-no-recursion): no deeper than `calls_left`. */
static unsigned frames_outside(Analysis *analysis, const ClassMember *method, unsigned calls_left)
{
    bool is_new = false;
    unsigned *frames = entry_of(analysis, &analysis->outside_frames, TABLE_KEY(method, calls_left),
                                sizeof(unsigned), &is_new);
    if (!is_new)
        return *frames;
    *frames = sensitivity_frames_inspected(analysis->program, method);
    Bytecode code = bytecode_of(method);
    for (uint32_t pc = 0; calls_left > 0 && pc < code.length; pc = bytecode_next(&code, pc)) {
        const Constant *callee = bytecode_callee(&code, pc);
        if (callee == NULL)
            continue;
        unsigned below = frames_below(analysis, callee, resolve_member(analysis->program, callee),
                                      calls_left - 1);
        if (below > *frames + 1)
            *frames = below - 1;
    }
    return *frames;
}

/* The same from whatever a call of `reference`, which resolves to `callee`, runs among those. */
/* NOLINTNEXTLINE(misc-no-recursion): no deeper than `calls_left`. */
static unsigned frames_below(Analysis *analysis, const Constant *reference,
                             const ClassMember *callee, unsigned calls_left)
{
    unsigned most = has_origin(analysis, callee, ORIGIN_LIBRARY)
                        ? frames_outside(analysis, callee, calls_left)
                        : 0;
    const MethodList *strays =
        table_get(&analysis->strays, TABLE_KEY(reference->name, reference->descriptor));
    for (uint32_t i = 0; strays != NULL && i < strays->count; i++) {
        if (!may_run_stray(analysis, reference, strays->items[i]))
            continue;
        unsigned frames = frames_outside(analysis, strays->items[i], calls_left);
        most = frames > most ? frames : most;
    }
    return most;
}

static uint8_t *frames_known(Analysis *analysis, const ClassMember *method)
{
    return is_stray(analysis, method)
               ? entry_of(analysis, &analysis->stray_frames, TABLE_KEY(method, 0), 1, NULL)
               : &analysis->result->frames[method->id];
}

/* Notes that `frames` are observed from a method `distance` calls below `method`. */
static void observe(Analysis *analysis, const ClassMember *method, unsigned frames,
                    unsigned distance)
{
    if (frames <= distance)
        return;
    uint8_t *known = frames_known(analysis, method);
    if (frames <= *known + distance)
        return;
    *known = (uint8_t)(frames - distance);
    VEC_PUSH(&analysis->arena, analysis->pending[*known], method);
}

static void index_site(Analysis *analysis, const CallSite *site, const ClassMember *callee)
{
    observe(analysis, site->caller,
            frames_below(analysis, site->reference, callee, USUAL_FRAMES - 2), 1);
    TableKey key = TABLE_KEY(site->reference->name, site->reference->descriptor);
    SiteList *list = entry_of(analysis, &analysis->calls, key, sizeof(SiteList), NULL);
    VEC_PUSH(&analysis->arena, *list, site);
}

static void index_sites(Analysis *analysis)
{
    for (size_t i = 0; i < analysis->sites->count; i++) {
        const CallSite *site = &analysis->sites->sites[i];
        const ClassMember *callee = site->target != NULL ? site->target : site->resolved;
        analysis->result->depends_on_caller[i] = is_caller_sensitive(analysis, callee);
        index_site(analysis, site, callee);
    }
}

static void index_lambda(Analysis *analysis, const ClassMember *creator, const Constant *dynamic)
{
    if (dynamic->bootstrap >= creator->owner->bootstrap_count)
        return;
    /* The lambda factory takes the interface method's type, and then the body. */
    const ClassBootstrap *bootstrap = &creator->owner->bootstraps[dynamic->bootstrap];
    if (bootstrap->argument_count < 2 || bootstrap->arguments[0]->tag != CONSTANT_METHOD_TYPE ||
        bootstrap->arguments[1]->tag != CONSTANT_METHOD_HANDLE)
        return;
    const Constant *body = bootstrap->arguments[1];
    Symbol interface = descriptor_class(descriptor_result(dynamic->descriptor));
    LambdaList *list = entry_of(analysis, &analysis->lambdas,
                                TABLE_KEY(body->name, body->descriptor), sizeof(LambdaList), NULL);
    VEC_PUSH(&analysis->arena, *list,
             (Lambda){.creator = creator,
                      .body_class = program_class(analysis->program, body->text),
                      .interface = program_class(analysis->program, interface),
                      .name = dynamic->name,
                      .descriptor = bootstrap->arguments[0]->descriptor});
}

static void index_method(Analysis *analysis, const ClassMember *method)
{
    observe(analysis, method, sensitivity_frames_inspected(analysis->program, method), 0);
    if (method->owner->bootstrap_count == 0)
        return;
    Bytecode code = bytecode_of(method);
    for (uint32_t pc = 0; pc < code.length; pc = bytecode_next(&code, pc)) {
        const Constant *constant = bytecode_constant(&code, pc);
        if (constant != NULL && constant->tag == CONSTANT_INVOKE_DYNAMIC)
            index_lambda(analysis, method, constant);
    }
}

/* The table of sites has no calls of a stray, so they get sites of their own. */
static void index_stray(Analysis *analysis, const ClassMember *method)
{
    index_method(analysis, method);
    Bytecode code = bytecode_of(method);
    for (uint32_t pc = 0; pc < code.length; pc = bytecode_next(&code, pc)) {
        const Constant *reference = bytecode_callee(&code, pc);
        if (reference == NULL)
            continue;
        const ClassMember *resolved = resolve_member(analysis->program, reference);
        CallSite *site = ARENA_NEW(&analysis->arena, CallSite);
        *site = (CallSite){.caller = method,
                           .reference = reference,
                           .resolved = resolved,
                           .target = code.bytes[pc] == OP_INVOKESTATIC ? resolved : NULL};
        index_site(analysis, site, resolved);
    }
}

static void index_strays(Analysis *analysis)
{
    ClassFileList files = world_strays(analysis->sites->world);
    MethodList methods = {0};
    for (uint32_t i = 0; i < files.count; i++) {
        for (uint32_t j = 0; j < files.items[i]->method_count; j++) {
            const ClassMember *method = &files.items[i]->methods[j];
            TableKey key = TABLE_KEY(method->name, method->descriptor);
            MethodList *list = entry_of(analysis, &analysis->strays, key, sizeof(MethodList), NULL);
            VEC_PUSH(&analysis->arena, *list, method);
            VEC_PUSH(&analysis->arena, methods, method);
        }
    }
    for (uint32_t i = 0; i < methods.count; i++)
        index_stray(analysis, methods.items[i]);
}

/* Whether a virtual call that names `named` can run `method`, on one of `receivers`. */
static bool may_select(const Analysis *analysis, ClassList receivers, const ProgramClass *named,
                       const ClassMember *method)
{
    if (named == NULL)
        return true;
    if ((method->access_flags & (ACC_STATIC | ACC_PRIVATE)) != 0 || method->name[0] == '<')
        return named->file == method->owner;
    for (uint32_t i = 0; i < receivers.count; i++) {
        const ProgramClass *receiver = receivers.items[i];
        if (!hierarchy_is_subtype(receiver, named))
            continue;
        const ClassMember *selected = resolve_select(analysis->program, receiver, method);
        if (selected == NULL || selected == method)
            return true;
    }
    return false;
}

static void observe_lambda_callers(Analysis *analysis, const Lambda *lambda, unsigned frames)
{
    /* The creator may hand it straight to the JDK, whose calls we do not follow. */
    observe(analysis, lambda->creator, frames, 2);
    const SiteList *list = table_get(&analysis->calls, TABLE_KEY(lambda->name, lambda->descriptor));
    for (uint32_t i = 0; list != NULL && i < list->count; i++) {
        const CallSite *site = list->items[i];
        const ProgramClass *named = program_class(analysis->program, site->reference->text);
        if (site->target == NULL &&
            (lambda->interface == NULL || hierarchy_is_subtype(lambda->interface, named)))
            observe(analysis, site->caller, frames, 1);
    }
}

/* An object of an anonymous or local class may go straight to the JDK, as a lambda may. */
static void observe_creators(Analysis *analysis, const ClassMember *method, unsigned frames)
{
    const ClassFile *file = method->owner;
    if ((method->access_flags & (ACC_PUBLIC | ACC_STATIC)) != ACC_PUBLIC ||
        classfile_attribute(file->attributes, file->attribute_count, "EnclosingMethod") == NULL)
        return;
    for (uint32_t i = 0; i < file->method_count; i++) {
        const ClassMember *member = &file->methods[i];
        if (!classfile_is_constructor(member->name))
            continue;
        const SiteList *list =
            table_get(&analysis->calls, TABLE_KEY(member->name, member->descriptor));
        for (uint32_t j = 0; list != NULL && j < list->count; j++)
            if (list->items[j]->reference->text == file->name)
                observe(analysis, list->items[j]->caller, frames, 2);
    }
}

static void observe_stray_callers(Analysis *analysis, const ClassMember *method, unsigned frames)
{
    TableKey key = TABLE_KEY(method->name, method->descriptor);
    const SiteList *list = table_get(&analysis->calls, key);
    for (uint32_t i = 0; list != NULL && i < list->count; i++)
        if (may_run_stray(analysis, list->items[i]->reference, method))
            observe(analysis, list->items[i]->caller, frames, 1);
    const LambdaList *lambdas = table_get(&analysis->lambdas, key);
    for (uint32_t i = 0; lambdas != NULL && i < lambdas->count; i++)
        observe_lambda_callers(analysis, &lambdas->items[i], frames);
}

static void observe_callers(Analysis *analysis, const ClassMember *method, unsigned frames)
{
    const Program *program = analysis->program;
    TableKey key = TABLE_KEY(method->name, method->descriptor);
    Arena scratch = {0};
    ClassList receivers =
        world_subtypes(&scratch, analysis->sites->world, program_owner(program, method));
    const SiteList *list = table_get(&analysis->calls, key);
    for (uint32_t i = 0; list != NULL && i < list->count; i++) {
        const CallSite *site = list->items[i];
        if (site->target != NULL
                ? site->target == method
                : may_select(analysis, receivers, program_class(program, site->reference->text),
                             method))
            observe(analysis, site->caller, frames, 1);
    }
    const LambdaList *lambdas = table_get(&analysis->lambdas, key);
    for (uint32_t i = 0; lambdas != NULL && i < lambdas->count; i++)
        if (may_select(analysis, receivers, lambdas->items[i].body_class, method))
            observe_lambda_callers(analysis, &lambdas->items[i], frames);
    arena_destroy(&scratch);
}

Sensitivity *sensitivity_create(const SiteTable *sites)
{
    const Program *program = sites->program;
    Sensitivity *result = memory_resize(NULL, sizeof(Sensitivity));
    *result = (Sensitivity){0};
    result->frames = ARENA_ARRAY(&result->arena, uint8_t, program->method_count);
    result->depends_on_caller = ARENA_ARRAY(&result->arena, bool, sites->count);
    Analysis analysis = {.sites = sites, .program = program, .result = result};
    index_strays(&analysis);
    index_sites(&analysis);
    for (size_t i = 0; i < program->method_count; i++)
        index_method(&analysis, program->methods[i]);
    /* Farthest-seeing first, so that each method passes on its final count, once. */
    for (unsigned frames = COUNT_OF(analysis.pending) - 1; frames > 1; frames--) {
        const MethodList *pending = &analysis.pending[frames];
        for (uint32_t i = 0; i < pending->count; i++) {
            const ClassMember *method = pending->items[i];
            if (*frames_known(&analysis, method) != frames)
                continue;
            if (is_stray(&analysis, method))
                observe_stray_callers(&analysis, method, frames);
            else
                observe_callers(&analysis, method, frames);
            observe_creators(&analysis, method, frames);
        }
    }
    arena_destroy(&analysis.arena);
    return result;
}

void sensitivity_free(Sensitivity *sensitivity)
{
    if (sensitivity == NULL)
        return;
    arena_destroy(&sensitivity->arena);
    free(sensitivity);
}

bool sensitivity_frame_is_observed(const Sensitivity *sensitivity, const ClassMember *method)
{
    return sensitivity->frames[method->id] > 0;
}

bool sensitivity_depends_on_caller(const Sensitivity *sensitivity, size_t site)
{
    return sensitivity->depends_on_caller[site];
}
