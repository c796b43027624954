#include "tests/unit/passes/inlining.h"

#include "callsite-attrs/observe.h"
#include "inliner/state.h"
#include "optimizer/ir/clone.h"
#include "tests/unit/passes/fixture.h"

#include <criterion/criterion.h>
#include <string.h>

static const ClassMember *find_method(Arena *arena, const Program *program, const char *id)
{
    size_t i = 0;
    while (i < program->method_count &&
           strcmp(sites_method_id(arena, program->methods[i]), id) != 0)
        i++;
    cr_assert_lt(i, program->method_count, "the fixture has no %s", id);
    return program->methods[i];
}

static const char *plain_text(Arena *arena, const Body *body)
{
    IrFunction *function = ir_clone(arena, body->function);
    IR_EACH_BLOCK (block, function) {
        IR_EACH_VALUE (value, block) {
            value->site = IR_NO_SITE;
            value->line = 0;
        }
    }
    return fixture_text(arena, function);
}

InliningTexts inlining_run(Arena *arena, const char *id, PassSet enabled)
{
    Program *program = fixture_program("receivers");
    const ClassMember *method = find_method(arena, program, id);
    SiteTable *sites = sites_create(program, false, 1);
    sites_observe(sites, &(Observations){.guess_receivers = true});
    double *priorities = ARENA_ARRAY(arena, double, sites->count);
    for (size_t site = 0; site < sites->count; site++) {
        const ClassMember *callee = sites->sites[site].resolved;
        priorities[site] = callee != NULL && !classfile_is_constructor(callee->name);
    }
    Inliner *inliner = inliner_create(
        sites, &(InlinerOptions){.disabled_passes = ~enabled, .check = true, .threads = 1});
    Error err;
    cr_assert_not_null(inliner_build(inliner, priorities, &err), "%s: %s", id, err.message);
    const Body *input = method_input(inliner, method);
    const Expansion *expansion = inliner_expansion(inliner, method->id);
    InliningTexts texts = {plain_text(arena, input),
                           plain_text(arena, expansion != NULL ? expansion->body : input)};
    inliner_free(inliner);
    sites_free(sites);
    program_free(program);
    return texts;
}
