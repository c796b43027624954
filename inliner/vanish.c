/* Objects that vanish. A constructor may be inlined only if its object then disappears, and private
 * code only if what it names does. So all calls on the object are inlined into a clone, the passes
 * run, and the clone is kept only if the object is gone and the rest is accessible. */
#include "inliner/attempt.h"
#include "inliner/move.h"
#include "optimizer/ir/calls.h"
#include "optimizer/ir/cleanup.h"
#include "optimizer/ir/clone.h"
#include "optimizer/program/hierarchy.h"

enum {
    MAX_TRIES = 6, /* For one method. */
    MAX_NESTING = 12
};

/* The objects that have a chance, among the values from id `first` on. */
static ValueList find_objects(Attempt *attempt, uint32_t first)
{
    const IrFunction *function = attempt->progress.function;
    Arena scratch = {0};
    const IrUse **uses = NULL;
    ValueList found = {0};
    IR_EACH_BLOCK (block, function) {
        IR_EACH_VALUE (value, block) {
            if (value->op != IR_NEW || value->id < first || (value->flags & IR_VANISHING))
                continue;
            uses = uses != NULL ? uses : ir_uses(&scratch, function);
            if (attempt_may_remove(attempt, uses, value))
                VEC_PUSH(&attempt->arena, found, value);
        }
    }
    arena_destroy(&scratch);
    return found;
}

/* Leaves the initialization of its class to an operation of its own. */
static bool condemn(const Attempt *attempt, IrValue *object)
{
    const Program *program = attempt->inliner->program;
    IrFunction *function = attempt->progress.function;
    const ProgramClass *type = program_class(program, object->name);
    const ProgramClass *host = program_owner(program, attempt->method);
    if (hierarchy_needs_initialization(type, host, function->is_static)) {
        const Constant *field = legality_initializer(&attempt->inliner->rules, host, type);
        if (field == NULL)
            return false;
        IrValue *init = ir_insert_operation(function, object, IR_INIT_CLASS, IR_VOID, NULL, NULL);
        init->constant = field;
        ir_cover(function, init);
    }
    object->flags |= IR_VANISHING;
    return true;
}

static bool takes_vanishing(const IrValue *call)
{
    for (uint32_t i = 0; i < call->args.count; i++)
        if (ir_skip_casts(ir_arg(call, i))->flags & IR_VANISHING)
            return ir_known_call(call) == IR_CALL_UNKNOWN;
    return false;
}

static ValueList find_calls(Attempt *attempt)
{
    ValueList calls = {0};
    IR_EACH_BLOCK (block, attempt->progress.function)
        IR_EACH_VALUE (value, block)
            if (ir_is_call(value) && takes_vanishing(value))
                VEC_PUSH(&attempt->arena, calls, value);
    return calls;
}

static bool inline_call(Attempt *attempt, IrValue *call)
{
    KnownClass receiver =
        known_class(attempt->inliner->program, attempt->progress.function, ir_arg(call, 0));
    const ClassMember *callee = attempt_target(attempt, call, receiver);
    return callee != NULL &&
           reliances_ask_site(attempt->reliances, call->site) != CHOICE_FORBIDDEN &&
           attempt_inline_tentatively(attempt, call, callee);
}

/* Objects that the inlined code makes may have to vanish too, since their classes may be private.
 */
static bool inline_all_calls(Attempt *attempt, uint32_t first_new)
{
    for (int nesting = 0; nesting < MAX_NESTING; nesting++) {
        ValueList calls = find_calls(attempt);
        if (calls.count == 0)
            return true;
        for (uint32_t i = 0; i < calls.count; i++)
            if (!inline_call(attempt, calls.items[i]))
                return false;
        ir_tidy(attempt->progress.function);
        ValueList objects = find_objects(attempt, first_new);
        for (uint32_t i = 0; i < objects.count; i++)
            condemn(attempt, objects.items[i]);
    }
    return false;
}

static bool has_survivors(const IrFunction *function)
{
    IR_EACH_BLOCK (block, function)
        IR_EACH_VALUE (value, block)
            if (value->flags & IR_VANISHING)
                return true;
    return false;
}

/* Condemns the twins of `objects` in a fresh clone. */
static bool condemn_twins(Attempt *attempt, IrValue *const *objects, uint32_t count)
{
    const IrFunction *original = attempt->progress.function;
    IrFunction *clone = attempt->progress.function = ir_clone(&attempt->arena, original);
    IrValue **twins = ARENA_ARRAY(&attempt->arena, IrValue *, original->value_limit);
    const IrBlock *twin_block = clone->first;
    IR_EACH_BLOCK (block, original) {
        IrValue *twin = twin_block->first;
        for (const IrValue *value = block->first; value != NULL; value = value->next) {
            twins[value->id] = twin;
            twin = twin->next;
        }
        twin_block = twin_block->next;
    }
    bool any = false;
    for (uint32_t i = 0; i < count; i++)
        any |= condemn(attempt, twins[objects[i]->id]);
    return any;
}

static bool try_to_remove(Attempt *attempt, IrValue *const *objects, uint32_t count)
{
    Inliner *inliner = attempt->inliner;
    Progress before = attempt->progress;
    bool removed = condemn_twins(attempt, objects, count);
    IrFunction *function = attempt->progress.function;
    uint32_t first_new = function->value_limit;
    bool changed = false;
    removed = removed && inline_all_calls(attempt, first_new) &&
              method_run_passes(inliner, attempt->method, function, &changed) &&
              !has_survivors(function) &&
              move_check_since(&inliner->rules, program_owner(inliner->program, attempt->method),
                               function, first_new) == REFUSAL_NONE;
    if (!removed)
        attempt->progress = before;
    return removed;
}

/* All at once first, since one object's code may read another's private fields. Removing an object
 * may free those that it held. */
bool attempt_remove_objects(Attempt *attempt)
{
    if (method_disabled_passes(attempt->inliner, attempt->method) & passes_find("scalars"))
        return false;
    bool any = false;
    for (int tries = 0; tries < MAX_TRIES;) {
        ValueList objects = find_objects(attempt, 0);
        bool removed = objects.count > 0 && try_to_remove(attempt, objects.items, objects.count);
        tries++;
        for (uint32_t i = 0;
             !removed && objects.count > 1 && i < objects.count && tries < MAX_TRIES; i++, tries++)
            removed = try_to_remove(attempt, objects.items + i, 1);
        if (!removed)
            break;
        any = true;
    }
    return any;
}
