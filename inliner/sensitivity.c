#include "inliner/sensitivity.h"

#include "inliner/sensitivity_outside.h"
#include "inliner/sensitivity_sources.h"
#include "optimizer/classfile/bytecode.h"
#include "optimizer/classfile/descriptor.h"
#include "optimizer/classfile/opcodes.h"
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

typedef struct Analysis {
    const SiteTable *sites;
    const Program *program;
    Sensitivity *result;
    Arena arena;
    Table calls;   /* A SiteList, by the name and descriptor called. */
    Table lambdas; /* A LambdaList, by the name and descriptor of the body. */
    Outside outside;
    Table stray_frames;                  /* Like Sensitivity.frames, by method. */
    Table annotations;                   /* Whether a method of the JDK is caller-sensitive. */
    MethodList pending[MOST_FRAMES + 2]; /* By frames observed. */
} Analysis;

static bool is_caller_sensitive(Analysis *analysis, const ClassMember *method)
{
    if (method == NULL || program_owner(analysis->program, method)->origin != ORIGIN_JDK)
        return false;
    bool *sensitive = table_get(&analysis->annotations, TABLE_KEY(method, 0));
    if (sensitive != NULL)
        return *sensitive;
    sensitive =
        table_entry(&analysis->arena, &analysis->annotations, TABLE_KEY(method, 0), sizeof(bool));
    SymbolList types = {0};
    classfile_annotations(&analysis->arena, method->owner, method->attributes,
                          method->attribute_count, &types);
    for (uint32_t i = 0; i < types.count; i++)
        if (strcmp(types.items[i], "Ljdk/internal/reflect/CallerSensitive;") == 0)
            *sensitive = true;
    return *sensitive;
}

static uint8_t *frames_known(Analysis *analysis, const ClassMember *method)
{
    return outside_is_stray(&analysis->outside, method)
               ? table_entry(&analysis->arena, &analysis->stray_frames, TABLE_KEY(method, 0), 1)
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
            outside_frames_observed(&analysis->outside, site->reference, callee, USUAL_FRAMES - 2),
            1);
    TableKey key = TABLE_KEY(site->reference->name, site->reference->descriptor);
    SiteList *list = table_entry(&analysis->arena, &analysis->calls, key, sizeof(SiteList));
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
    LambdaList *list = table_entry(&analysis->arena, &analysis->lambdas,
                                   TABLE_KEY(body->name, body->descriptor), sizeof(LambdaList));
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
            outside_add_stray(&analysis->outside, method);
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

static bool may_run(const Analysis *analysis, ClassList receivers, const CallSite *site,
                    const ClassMember *method)
{
    if (outside_is_stray(&analysis->outside, method))
        return outside_may_run_stray(&analysis->outside, site->reference, method);
    if (site->target != NULL)
        return site->target == method;
    return may_select(analysis, receivers, program_class(analysis->program, site->reference->text),
                      method);
}

static void observe_callers(Analysis *analysis, const ClassMember *method, unsigned frames)
{
    TableKey key = TABLE_KEY(method->name, method->descriptor);
    bool is_stray = outside_is_stray(&analysis->outside, method);
    Arena scratch = {0};
    ClassList receivers = {0};
    if (!is_stray)
        receivers = world_subtypes(&scratch, analysis->sites->world,
                                   program_owner(analysis->program, method));
    const SiteList *list = table_get(&analysis->calls, key);
    for (uint32_t i = 0; list != NULL && i < list->count; i++)
        if (may_run(analysis, receivers, list->items[i], method))
            observe(analysis, list->items[i]->caller, frames, 1);
    const LambdaList *lambdas = table_get(&analysis->lambdas, key);
    for (uint32_t i = 0; lambdas != NULL && i < lambdas->count; i++)
        if (is_stray || may_select(analysis, receivers, lambdas->items[i].body_class, method))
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
    analysis.outside = (Outside){.arena = &analysis.arena, .program = program};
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
