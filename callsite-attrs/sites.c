#include "callsite-attrs/sites.h"

#include "callsite-attrs/binding.h"
#include "callsite-attrs/measure.h"
#include "callsite-attrs/scan.h"
#include "callsite-attrs/storage.h"
#include "optimizer/classfile/descriptor.h"
#include "optimizer/ir/lift.h"
#include "optimizer/passes/pipeline.h"
#include "support/pool.h"

#include <stdlib.h>

typedef struct Survey {
    SiteTable *table;
    Arena *arenas;   /* By worker. */
    SiteList *lists; /* By method id. */
} Survey;

static IrFunction *lift_and_propagate(Arena *arena, const Program *program,
                                      const ClassMember *method, Error *err)
{
    IrFunction *function = ir_lift(arena, method, 0, err);
    if (function == NULL)
        return NULL;
    /* This copy is never lowered, so constants may appear under a lock as anywhere else. */
    function->has_monitors = false;
    PassOptions options = {.program = program, .disabled = ~passes_find("sccp")};
    bool changed = false;
    return passes_run(function, &options, &changed, err) ? function : NULL;
}

static Symbol allocated_receiver(const IrValue *call)
{
    if (call->op == IR_INVOKE_STATIC)
        return NULL;
    const IrValue *receiver = ir_skip_casts(ir_arg(call, 0));
    return receiver->op == IR_NEW ? receiver->name : NULL;
}

static void measure_calls(const SiteTable *table, Arena *arena, const IrFunction *function,
                          CallSite *sites)
{
    const uint32_t *live = measure_live_values(arena, function);
    IR_EACH_BLOCK (block, function) {
        IR_EACH_VALUE (value, block) {
            if (!ir_is_call(value))
                continue;
            CallSite *site = &sites[value->site];
            site->reachable = true;
            site->attributes[ATTRIBUTE_CONSTANT_ARGUMENTS] = measure_constant_arguments(value);
            site->attributes[ATTRIBUTE_LIVE_LOCALS] = live[value->id];
            binding_find(table, site, allocated_receiver(value));
        }
    }
}

static void survey_method(void *context, size_t index, int worker)
{
    Survey *survey = context;
    SiteTable *table = survey->table;
    const ClassMember *method = table->program->methods[index];
    if (method->code == NULL)
        return;
    SiteList *list = &survey->lists[index];
    Arena scratch = {0};
    Error err;
    IrFunction *function = NULL;
    bool has_loop = false;
    if (scan_sites(&scratch, method, list, &has_loop, &err))
        function = lift_and_propagate(&scratch, table->program, method, &err);
    list->items = arena_copy(&survey->arenas[worker], list->items, sizeof(CallSite) * list->count);
    table->methods[index].is_idle = !has_loop;
    if (function == NULL)
        table->methods[index].lift_error = arena_strdup(&survey->arenas[worker], err.message);
    else
        table->methods[index].statements = measure_statements(function);
    if (function != NULL && list->count > 0)
        measure_calls(table, &scratch, function, list->items);
    for (uint32_t i = 0; i < list->count; i++)
        if (!list->items[i].reachable)
            binding_find(table, &list->items[i], NULL);
    arena_destroy(&scratch);
}

static void gather(const Survey *survey)
{
    SiteTable *table = survey->table;
    Arena *arena = &table->storage->arena;
    size_t total = 0;
    for (size_t i = 0; i < table->program->method_count; i++)
        total += survey->lists[i].count;
    table->sites = ARENA_ARRAY(arena, CallSite, total);
    for (size_t i = 0; i < table->program->method_count; i++) {
        MethodSites *method = &table->methods[i];
        method->first_site = (uint32_t)table->count;
        method->site_count = survey->lists[i].count;
        if (method->lift_error != NULL)
            method->lift_error = arena_strdup(arena, method->lift_error);
        for (uint32_t site = 0; site < method->site_count; site++)
            table->sites[table->count++] = survey->lists[i].items[site];
    }
}

static const ClassMember *callee_of(const CallSite *site)
{
    return site->likely != NULL ? site->likely : site->resolved;
}

const ClassMember *sites_input_callee(const SiteTable *table, const CallSite *site)
{
    const Program *program = table->program;
    const ClassMember *callee = callee_of(site);
    bool in_input = callee != NULL && callee->id < program->method_count &&
                    program->methods[callee->id] == callee;
    return in_input ? callee : NULL;
}

static uint32_t *caller_count(Arena *arena, Table *counts, const ClassMember *callee)
{
    return table_entry(arena, counts, TABLE_KEY(callee, 0), sizeof(uint32_t));
}

void sites_measure_callee(const SiteTable *table, CallSite *site)
{
    const ClassMember *callee = sites_input_callee(table, site);
    double *attributes = site->attributes;
    if (callee != NULL) {
        attributes[ATTRIBUTE_CALLEE_SIZE] = table->methods[callee->id].statements;
        attributes[ATTRIBUTE_CALLEE_SITES] = table->methods[callee->id].calls;
    }
    double caller_size = attributes[ATTRIBUTE_CALLER_SIZE];
    attributes[ATTRIBUTE_EXPANSION] =
        caller_size > 0 ? (attributes[ATTRIBUTE_CALLEE_SIZE] + caller_size) / caller_size : 1;
}

static void set_sizes(const SiteTable *table, CallSite *site)
{
    const MethodSites *caller = &table->methods[site->caller->id];
    site->attributes[ATTRIBUTE_CALLER_SIZE] = caller->statements;
    site->attributes[ATTRIBUTE_CALLER_SITES] = caller->calls;
    site->attributes[ATTRIBUTE_ARGUMENTS] = descriptor_parameter_count(site->reference->descriptor);
    sites_measure_callee(table, site);
}

/* The attributes that need more than one method. */
static void relate(SiteTable *table, Arena *arena)
{
    Table callers = {0};
    for (size_t i = 0; i < table->count; i++) {
        const CallSite *site = &table->sites[i];
        if (!site->reachable && table->methods[site->caller->id].lift_error == NULL)
            continue;
        table->methods[site->caller->id].calls++;
        if (callee_of(site) != NULL)
            ++*caller_count(arena, &callers, callee_of(site));
    }
    for (size_t i = 0; i < table->count; i++) {
        CallSite *site = &table->sites[i];
        set_sizes(table, site);
        site->attributes[ATTRIBUTE_CALLEE_CALLERS] =
            *caller_count(arena, &callers, callee_of(site));
    }
}

SiteTable *sites_create(const Program *program, bool whole_program, int threads)
{
    threads = threads < 1 ? 1 : threads;
    SiteStorage *storage = memory_resize(NULL, sizeof *storage);
    *storage = (SiteStorage){.world = world_create(program, threads)};
    SiteTable *table = ARENA_NEW(&storage->arena, SiteTable);
    *table = (SiteTable){
        .program = program,
        .world = storage->world,
        .whole_program = whole_program,
        .methods = ARENA_ARRAY(&storage->arena, MethodSites, program->method_count),
        .storage = storage,
    };
    Arena scratch = {0};
    Survey survey = {table, ARENA_ARRAY(&scratch, Arena, threads),
                     ARENA_ARRAY(&scratch, SiteList, program->method_count)};
    pool_run(threads, program->method_count, survey_method, &survey);
    gather(&survey);
    relate(table, &scratch);
    for (int i = 0; i < threads; i++)
        arena_destroy(&survey.arenas[i]);
    arena_destroy(&scratch);
    return table;
}

void sites_free(SiteTable *table)
{
    if (table == NULL)
        return;
    SiteStorage *storage = table->storage;
    world_free(storage->world);
    arena_destroy(&storage->arena);
    free(storage);
}
