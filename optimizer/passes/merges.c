/* Vanishing objects that meet in phis and are only read from there on. Their fields are merged in
 * their place, which leaves the objects to scalar replacement. Where other references join them, a
 * flag says which kind has arrived, and those are still read when and where they were. */
#include "optimizer/classfile/descriptor.h"
#include "optimizer/ir/fork.h"
#include "optimizer/passes/confined.h"
#include "optimizer/passes/pass.h"

enum {
    MAX_PHIS = 32
};

/* Phis that are connected with each other, and that vanishing objects reach. */
typedef struct Web {
    PassContext *context;
    const IrUse **uses;
    uint32_t limit; /* Of the ids in `uses` and `reached`. */
    bool *reached;  /* The phi may be a vanishing object. */
    ValueList phis;
    bool is_mixed;
    Table twins; /* By phi and field, or NULL for the flag. */
} Web;

static bool is_vanishing(const IrValue *value)
{
    return value->op == IR_NEW && (value->flags & IR_VANISHING);
}

static bool is_reached(const Web *web, const IrValue *value)
{
    return value->id < web->limit && web->reached[value->id];
}

static ValueList find_reached(Web *web, ValueList objects)
{
    ValueList found = {0};
    while (objects.count > 0) {
        const IrValue *value = objects.items[--objects.count];
        if (value->op != IR_PHI && !is_vanishing(value))
            continue;
        for (const IrUse *use = web->uses[value->id]; use != NULL; use = use->next) {
            if (use->user->op != IR_PHI || web->reached[use->user->id])
                continue;
            web->reached[use->user->id] = true;
            VEC_PUSH(web->context->scratch, objects, use->user);
            VEC_PUSH(web->context->scratch, found, use->user);
        }
    }
    return found;
}

static void add_phi(Web *web, bool *taken, IrValue *phi)
{
    if (!is_reached(web, phi) || taken[phi->id])
        return;
    taken[phi->id] = true;
    VEC_PUSH(web->context->scratch, web->phis, phi);
}

static void add_users(Web *web, bool *taken, const IrValue *value)
{
    for (const IrUse *use = web->uses[value->id]; use != NULL; use = use->next)
        add_phi(web, taken, use->user);
}

/* All phis of one object belong together, since it might be written through any of them. */
static void gather(Web *web, bool *taken, IrValue *first)
{
    web->phis.count = 0;
    web->is_mixed = false;
    add_phi(web, taken, first);
    for (uint32_t next = 0; next < web->phis.count; next++) {
        const IrValue *phi = web->phis.items[next];
        add_users(web, taken, phi);
        for (uint32_t i = 0; i < phi->args.count; i++) {
            if (is_vanishing(ir_arg(phi, i)))
                add_users(web, taken, ir_arg(phi, i));
            add_phi(web, taken, ir_arg(phi, i));
            web->is_mixed |= !is_reached(web, ir_arg(phi, i)) && !is_vanishing(ir_arg(phi, i));
        }
    }
}

/* Whether the object stays confined, and is never written once it has reached `merge`. Its
 * allocation ends the search, since what follows that is another instance. */
static bool is_finished_at(const Web *web, const IrValue *object, IrBlock *merge)
{
    Arena arena = {0};
    bool *after = ARENA_ARRAY(&arena, bool, web->context->function->block_limit);
    VEC(IrBlock *) pending = {0};
    VEC_PUSH(&arena, pending, merge);
    while (pending.count > 0) {
        const IrBlock *block = pending.items[--pending.count];
        if (block == object->block || after[block->id])
            continue;
        after[block->id] = true;
        for (uint32_t i = 0; i < block->succs.count; i++)
            VEC_PUSH(&arena, pending, block->succs.items[i].block);
    }
    bool finished = true;
    for (const IrUse *use = web->uses[object->id]; use != NULL; use = use->next) {
        const IrValue *user = use->user;
        finished &= user->op == IR_PHI || (confined_use(web->context->program, use) &&
                                           (user->op != IR_PUT_FIELD || !after[user->block->id]));
    }
    arena_destroy(&arena);
    return finished;
}

static bool can_split(const Web *web, const IrValue *phi)
{
    for (const IrUse *use = web->uses[phi->id]; use != NULL; use = use->next)
        if (use->user->op != IR_PHI && !confined_merged_use(web->context->program, use))
            return false;
    if (ir_block_catch(phi->block) != NULL)
        return false;
    for (uint32_t i = 0; i < phi->args.count; i++)
        if (is_vanishing(ir_arg(phi, i)) && !is_finished_at(web, ir_arg(phi, i), phi->block))
            return false;
    return true;
}

/* What an edge brings from outside the web: the field that `read` names, or without it the flag. */
static IrValue *input_on_edge(const Web *web, const IrValue *phi, uint32_t pred,
                              const IrValue *read)
{
    IrFunction *function = web->context->function;
    IrValue *object = ir_arg(phi, pred);
    IrValue *end = pass_edge_end(function, phi->block->preds.items[pred]);
    if (read == NULL)
        return ir_insert_constant(function, end, IR_INT, is_vanishing(object));
    if (!is_vanishing(object))
        return ir_insert_constant(function, end, read->type, 0);
    IrValue *content = ir_insert_operation(function, end, IR_GET_FIELD, read->type, object, NULL);
    content->constant = read->constant;
    return content;
}

static IrValue *twin_of(Web *web, const IrValue *wanted, const IrValue *read)
{
    IrFunction *function = web->context->function;
    const ClassMember *field =
        read != NULL ? pass_linked_member(web->context->program, read) : NULL;
    if (table_get(&web->twins, TABLE_KEY(wanted, field)) != NULL)
        return table_get(&web->twins, TABLE_KEY(wanted, field));
    for (uint32_t i = 0; i < web->phis.count; i++) {
        IrValue *twin = ir_insert_operation(function, web->phis.items[i], IR_PHI,
                                            read != NULL ? read->type : IR_INT, NULL, NULL);
        twin->name = field != NULL ? descriptor_class(field->descriptor) : NULL;
        table_put(web->context->scratch, &web->twins, TABLE_KEY(web->phis.items[i], field), twin);
    }
    for (uint32_t i = 0; i < web->phis.count; i++) {
        const IrValue *phi = web->phis.items[i];
        IrValue *twin = table_get(&web->twins, TABLE_KEY(phi, field));
        for (uint32_t pred = 0; pred < phi->args.count; pred++)
            ir_add_arg(function, twin,
                       is_reached(web, ir_arg(phi, pred))
                           ? table_get(&web->twins, TABLE_KEY(ir_arg(phi, pred), field))
                           : input_on_edge(web, phi, pred, read));
    }
    return table_get(&web->twins, TABLE_KEY(wanted, field));
}

static void redirect_null_test(Web *web, IrValue *phi, IrValue *test)
{
    IrFunction *function = web->context->function;
    IrValue *exists = ir_insert_constant(function, test, IR_INT, 1);
    test->args.items[0] = exists;
    test->args.items[1] = ir_insert_constant(function, test, IR_INT, 0);
    if (!web->is_mixed)
        return;
    IrValue *other = ir_fork_on_zero(function, exists, IR_NE, twin_of(web, phi, NULL)).if_false;
    ir_fork_to_boolean(ir_fork_on_zero(function, other, IR_NE, phi));
}

static void redirect(Web *web, IrValue *phi, IrValue *user)
{
    IrFunction *function = web->context->function;
    if (user->op == IR_IF) {
        redirect_null_test(web, phi, user);
        return;
    }
    IrValue *content = user->op == IR_GET_FIELD ? twin_of(web, phi, user) : NULL;
    if (web->is_mixed)
        user = ir_fork_on_zero(function, user, IR_NE, twin_of(web, phi, NULL)).if_true;
    IrBlock *block = user->block;
    if (content != NULL)
        ir_make_copy(function, user, content);
    else
        ir_remove(user);
    ir_drop_handlers(block);
}

/* Only what a web keeps of other references needs the phis, so the objects leave them as null. */
static void split(Web *web)
{
    IrFunction *function = web->context->function;
    for (uint32_t i = 0; i < web->phis.count; i++) {
        IrValue *phi = web->phis.items[i];
        for (const IrUse *use = web->uses[phi->id]; use != NULL; use = use->next)
            if (use->user->op != IR_PHI)
                redirect(web, phi, use->user);
    }
    for (uint32_t i = 0; i < web->phis.count; i++) {
        IrValue *phi = web->phis.items[i];
        for (uint32_t pred = 0; pred < phi->args.count; pred++)
            if (is_vanishing(ir_arg(phi, pred)))
                phi->args.items[pred] = ir_insert_constant(
                    function, pass_edge_end(function, phi->block->preds.items[pred]), IR_REF, 0);
    }
}

PassResult pass_merges(PassContext *context)
{
    IrFunction *function = context->function;
    Web web = {.context = context,
               .uses = ir_uses(context->scratch, function),
               .limit = function->value_limit,
               .reached = ARENA_ARRAY(context->scratch, bool, function->value_limit)};
    bool *taken = ARENA_ARRAY(context->scratch, bool, function->value_limit);
    ValueList reached = find_reached(&web, pass_collect(context, IR_NEW));
    for (uint32_t i = 0; i < reached.count; i++) {
        gather(&web, taken, reached.items[i]);
        bool splits = web.phis.count > 0 && web.phis.count <= MAX_PHIS;
        for (uint32_t k = 0; splits && k < web.phis.count; k++)
            splits = can_split(&web, web.phis.items[k]);
        if (splits) { /* Which outdates the uses. */
            split(&web);
            return PASS_IMPROVED;
        }
    }
    return PASS_UNCHANGED;
}
