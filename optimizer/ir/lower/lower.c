#include "optimizer/ir/lower.h"

#include "optimizer/classfile/descriptor.h"
#include "optimizer/ir/clone.h"
#include "optimizer/ir/lower/lowering.h"
#include "optimizer/ir/types.h"
#include "optimizer/program/hierarchy.h"

/* Without frames, the verifier merges whatever meets in a slot, dead or not, and loads classes to
 * do so. Sharing slots differently is safe only if all of them are sure to be there. */
static bool check_old_verifier(const Lowering *lowering)
{
    if (lowering->method->owner->major_version >= FIRST_VERSION_WITH_FRAMES ||
        lowering->block_count <= 2)
        return true;
    for (uint32_t i = 0; i < lowering->variables.count; i++) {
        Symbol type = lowering->types[lowering->variables.items[i]->value->id];
        if (type != NULL && type != lowering->function->class_name &&
            !hierarchy_loads_with(lowering->program, type, NULL))
            return error_set(lowering->err, "has no frames, and holds the optional class %s", type);
    }
    return true;
}

/* Frameworks read parameter names from these tables. The other locals no longer exist. */
static void keep_parameter_names(Lowering *lowering, Arena *out, Code *code)
{
    Code input = {0};
    Error ignored;
    if (!code_read(lowering->arena, lowering->method, CODE_VARIABLES, &input, &ignored))
        return;
    uint32_t slots = lowering->function->is_static ? 0 : 1;
    for (const char *type = lowering->method->descriptor + 1; *type != ')';
         type = descriptor_skip(type))
        slots += ir_type_size(ir_type_of(*type));
    bool *named = ARENA_ARRAY(lowering->arena, bool, 2 * slots);
    for (uint32_t i = 0; i < input.variables.count; i++) {
        CodeVariable variable = input.variables.items[i];
        if (variable.start_pc != 0 || variable.index >= slots ||
            named[2 * variable.index + variable.is_signature])
            continue;
        named[2 * variable.index + variable.is_signature] = true;
        variable.length = code->length;
        VEC_PUSH(out, code->variables, variable);
    }
}

static Code *lower(Lowering *lowering, Arena *out)
{
    lower_prepare(lowering->function);
    lowering->types =
        ir_infer_types(lowering->arena, lowering->function, lowering->program, lowering->err);
    if (lowering->types == NULL)
        return NULL;
    lowering->dominators = ir_dominators(lowering->arena, lowering->function);
    lower_number_blocks(lowering);
    lower_stackify(lowering);
    lower_find_liveness(lowering);
    if (!check_old_verifier(lowering) || !lower_assign_slots(lowering))
        return NULL;
    lower_release_objects(lowering);
    Code *code = lower_trace_frames(lowering) ? lower_emit(lowering, out) : NULL;
    if (code != NULL)
        keep_parameter_names(lowering, out, code);
    return code;
}

Code *ir_lower(Arena *out, const IrFunction *function, const ClassMember *method,
               const Program *program, Error *err)
{
    Arena scratch = {0};
    Lowering lowering = {.arena = &scratch,
                         .program = program,
                         .method = method,
                         .function = ir_clone(&scratch, function),
                         .err = err};
    Code *code = lower(&lowering, out);
    arena_destroy(&scratch);
    return code;
}
