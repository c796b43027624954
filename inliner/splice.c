/* The blocks end up in this order: what came before the call, the prologue, the body, the handler
 * that unlocks, the exit where returns meet, and what came after the call. */
#include "inliner/splice.h"

#include "optimizer/classfile/descriptor.h"
#include "optimizer/ir/clone.h"
#include "optimizer/ir/monitors.h"
#include "optimizer/ir/narrowing.h"

typedef struct Splice {
    IrFunction *function;
    IrValue *call;
    const SplicePlan *plan;
    Positions *positions;
    IrBlock *prologue, *entry, *exit, *after;
    IrValue *receiver, *lock;
    CopiedCalls copied;
} Splice;

static IrValue *append(const Splice *work, IrBlock *block, IrOp op, IrType type, IrValue *arg)
{
    IrValue *value = ir_value_create(work->function, op, type);
    value->line = work->call->line;
    if (arg != NULL)
        ir_add_arg(work->function, value, arg);
    ir_append(block, value);
    return value;
}

/* Gives the handlers of `model` to everything that can throw, from `first` up to `end`. */
static void cover(IrFunction *function, IrBlock *first, const IrBlock *end, const IrBlock *model)
{
    for (IrBlock *block = first, *next; ir_has_handlers(model) && block != end; block = next) {
        next = block->next;
        if (ir_has_handlers(block)) {
            ir_copy_handlers(function, block, model);
            continue;
        }
        for (IrValue *value = block->last; value != NULL; value = value->previous) {
            if (!(ir_effects(value) & IR_THROWS))
                continue;
            if (value->next != NULL && value->next->op != IR_GOTO)
                ir_append_goto(function, block, ir_split_after(function, value));
            ir_copy_handlers(function, block, model);
        }
    }
}

/* The cast cannot fail. It comes first so that the null check can merge with the body's start. */
static void build_prologue(Splice *work)
{
    const SplicePlan *plan = work->plan;
    IrBlock *block = work->prologue;
    if (plan->initializer != NULL)
        append(work, block, IR_INIT_CLASS, IR_VOID, NULL)->constant = plan->initializer;
    if (work->call->op != IR_INVOKE_STATIC) {
        work->receiver = ir_arg(work->call, 0);
        if (plan->cast != NULL) {
            work->receiver = append(work, block, IR_CHECK_CAST, IR_REF, work->receiver);
            work->receiver->name = plan->cast;
            work->receiver->flags = plan->guard != NULL && plan->guard->exact ? IR_EXACT : 0;
        }
        if (!ir_is_constructor_call(work->call) && !plan->locks && plan->guard == NULL)
            append(work, block, IR_NULL_CHECK, IR_VOID, work->receiver);
    }
    if (!plan->locks)
        return;
    work->lock = work->receiver;
    if (work->lock == NULL) {
        work->lock = append(work, block, IR_LDC, IR_REF, NULL);
        work->lock->constant = plan->class_lock;
    }
    append(work, block, IR_MONITOR_ENTER, IR_VOID, work->lock);
}

/* Only what can throw shows in a stack trace, and a class has only so many line numbers. */
static uint32_t position_of(const Splice *work, const IrValue *value)
{
    uint32_t call = work->call->line;
    if (work->positions == NULL || call == 0)
        return call;
    if (!(ir_effects(value) & IR_THROWS))
        return 0;
    if (value->line == 0)
        return call;
    return positions_nest(work->positions, (Nesting){work->plan->body->method, value->line, call});
}

/* Makes a copied value the caller's own. */
static void adopt(Splice *work, IrValue *value, const IrValue *original)
{
    const Body *body = work->plan->body;
    value->line = position_of(work, value);
    value->flags &= (uint8_t) ~(IR_HELD | IR_RELEASED);
    if (work->plan->changes_jar)
        value->flags &= (uint8_t)~IR_GUARD;
    if (value->op == IR_PARAM) {
        bool is_receiver = value->bits == 0 && work->receiver != NULL;
        ir_make_copy(work->function, value,
                     is_receiver ? work->receiver : ir_arg(work->call, (uint32_t)value->bits));
    } else if (ir_is_call(value)) {
        /* Only private methods get here, and only their own class may invokespecial them. */
        if (value->op == IR_INVOKE_SPECIAL && !ir_is_constructor_call(value) &&
            body->function->class_name != work->function->class_name)
            value->op = value->constant->tag == CONSTANT_INTERFACE_METHODREF ? IR_INVOKE_INTERFACE
                                                                             : IR_INVOKE_VIRTUAL;
        VEC_PUSH(work->function->arena, work->copied,
                 (CopiedCall){value, body->amid_construction[original->id]});
    }
}

static void copy_body(Splice *work)
{
    IrFunction *function = work->function;
    const IrFunction *source = work->plan->body->function;
    Arena scratch = {0};
    if (function->has_monitors && !source->has_monitors) {
        IrFunction *pinned = ir_clone(&scratch, source);
        ir_pin_for_monitors(pinned);
        source = pinned;
    }
    IrBlock *last = ir_clone_into(function, work->prologue, source);
    work->entry = work->prologue->next;
    work->exit = ir_block_create(function, last);
    /* The facts about the body go by the ids of its own values, which pinning leaves alone. */
    IrBlock *copy = work->entry;
    IR_EACH_BLOCK (block, source) {
        const IrValue *original = block->first;
        IR_EACH_VALUE (value, copy) {
            adopt(work, value, original);
            original = original->next;
        }
        copy = copy->next;
    }
    arena_destroy(&scratch);
    ir_append_goto(function, work->prologue, work->entry);
}

/* Sends every return to the exit. Gives the result, or NULL for void. */
static IrValue *join_returns(const Splice *work)
{
    const char *type = descriptor_result(work->plan->body->method->descriptor);
    IrValue *phi = NULL;
    if (work->call->type != IR_VOID) {
        phi = append(work, work->exit, IR_PHI, work->call->type, NULL);
        phi->name = descriptor_class(type);
    }
    for (IrBlock *block = work->entry; block != work->exit; block = block->next) {
        IrValue *last = block->last;
        if (last->op != IR_RETURN)
            continue;
        if (phi != NULL)
            ir_add_arg(work->function, phi,
                       ir_narrow(work->function, last, ir_arg(last, 0), *type));
        last->op = IR_GOTO;
        last->args.count = 0;
        ir_add_target(work->function, block, work->exit);
    }
    return phi;
}

static void unlock_on_every_path(const Splice *work)
{
    IrFunction *function = work->function;
    IrBlock *handler = ir_block_create(function, work->exit->previous);
    IrValue *exception = append(work, handler, IR_CATCH, IR_REF, NULL);
    exception->name = symbol_of("java/lang/Throwable");
    append(work, handler, IR_MONITOR_EXIT, IR_VOID, work->lock);
    append(work, handler, IR_THROW, IR_VOID, exception);
    IrBlock *model = ir_block_create(function, NULL);
    ir_add_handler(function, model, handler, NULL);
    cover(function, work->entry, handler, model);
    ir_drop_handlers(model);
    ir_block_remove(function, model);
    append(work, work->exit, IR_MONITOR_EXIT, IR_VOID, work->lock);
}

CopiedCalls splice_call(IrFunction *function, IrValue *call, const SplicePlan *plan,
                        Positions *positions)
{
    if (!function->has_monitors && (plan->locks || plan->body->function->has_monitors))
        ir_pin_for_monitors(function);
    IrBlock *before = call->block;
    Splice work = {.function = function, .call = call, .plan = plan, .positions = positions};
    work.after = ir_split_after(function, call);
    work.prologue = ir_block_create(function, before);
    ir_remove(call);
    ir_append_goto(function, before, work.prologue);
    build_prologue(&work);
    copy_body(&work);
    IrValue *result = join_returns(&work);
    if (plan->locks)
        unlock_on_every_path(&work);
    ir_append_goto(function, work.exit, work.after);
    cover(function, work.prologue, work.after, work.after);
    ir_drop_handlers(work.after);
    if (result != NULL) {
        ir_insert_before(work.after->first, call);
        ir_make_copy(function, call, result);
    }
    return work.copied;
}
