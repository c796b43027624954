#include "optimizer/passes/pass.h"

#include "optimizer/program/hierarchy.h"
#include "optimizer/program/resolve.h"

const IrDominators *pass_dominators(PassContext *context)
{
    if (context->dominators.preorder == NULL)
        context->dominators = ir_dominators(context->scratch, context->function);
    return &context->dominators;
}

ValueList pass_collect(const PassContext *context, IrOp op)
{
    ValueList found = {0};
    IR_EACH_BLOCK (block, context->function)
        IR_EACH_VALUE (value, block)
            if (value->op == op)
                VEC_PUSH(context->scratch, found, value);
    return found;
}

uint32_t *pass_count_uses(const PassContext *context)
{
    uint32_t *uses = ARENA_ARRAY(context->scratch, uint32_t, context->function->value_limit);
    IR_EACH_BLOCK (block, context->function)
        IR_EACH_VALUE (value, block)
            for (uint32_t i = 0; i < value->args.count; i++)
                uses[ir_arg(value, i)->id]++;
    return uses;
}

bool pass_may_create(const IrFunction *function, IrType type, int64_t bits)
{
    return !function->has_monitors || !ir_needs_ldc(type, bits, NULL);
}

IrValue *pass_edge_end(IrFunction *function, IrEdge pred)
{
    if (pred.block->succs.count == 1 && pred.block->last->op == IR_GOTO)
        return pred.block->last;
    return ir_split_edge(function, pred.block, pred.index, pred.block)->last;
}

IrEdge pass_past_empty(IrEdge edge)
{
    return edge.block->first->op == IR_GOTO ? edge.block->succs.items[0] : edge;
}

bool pass_may_initialize(const PassContext *context, const ProgramClass *type)
{
    const IrFunction *function = context->function;
    return hierarchy_needs_initialization(
        type, program_class(context->program, function->class_name), function->is_static);
}

void pass_keep_target(IrBlock *block, uint32_t successor)
{
    for (uint32_t i = block->target_count; i-- > 0;)
        if (i != successor)
            ir_remove_edge(block, i);
    IrValue *jump = block->last;
    jump->op = IR_GOTO;
    jump->args.count = 0;
    jump->detail = 0;
    jump->bits = 0;
}

bool pass_edges_agree(IrEdge first, IrEdge second)
{
    if (first.block != second.block || first.catch_type != second.catch_type)
        return false;
    IR_EACH_PHI (phi, first.block)
        if (ir_arg(phi, first.index) != ir_arg(phi, second.index))
            return false;
    return true;
}

bool pass_same_handlers(const IrBlock *first, const IrBlock *second)
{
    uint32_t count = ir_handler_count(first);
    if (count != ir_handler_count(second))
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (!pass_edges_agree(first->succs.items[first->target_count + i],
                              second->succs.items[second->target_count + i]))
            return false;
    return true;
}

IrValue *pass_next_effect(const IrValue *value, int *budget)
{
    IrValue *next = value->next;
    while (next != NULL && (*budget)-- > 0) {
        if (next->op == IR_GOTO) {
            const IrBlock *target = next->block->succs.items[0].block;
            next = target->preds.count == 1 ? target->first : NULL;
        } else if (ir_effects(next) & ~(unsigned)IR_ENDS_BLOCK) {
            return next;
        } else {
            next = next->next;
        }
    }
    return NULL;
}

const ClassMember *pass_linked_member(const Program *program, const IrValue *value)
{
    const ClassMember *member = resolve_member(program, value->constant);
    bool has_receiver = (ir_ops[value->op].effects & IR_DEREFERENCES) != 0;
    if (member == NULL || has_receiver == ((member->access_flags & ACC_STATIC) != 0))
        return NULL;
    return member;
}

bool pass_surely_links(const PassContext *context, const IrValue *value)
{
    const Program *program = context->program;
    const Constant *reference = value->constant;
    const ClassMember *field = pass_linked_member(program, value);
    const ProgramClass *host = program_class(program, context->function->class_name);
    if (field == NULL || host == NULL || !hierarchy_loads_with(program, reference->text, host))
        return false;
    /* The inliner has checked what it brought from other classes. */
    if (reference != classfile_constant(host->file, reference->index))
        return true;
    const ClassFile *named = program_class(program, reference->text)->file;
    uint16_t flags = field->access_flags;
    if (!(named->access_flags & ACC_PUBLIC) && named->package != host->file->package)
        return false;
    if (flags & ACC_PRIVATE)
        return field->owner == host->file;
    return field->owner->package == host->file->package ||
           (named == host->file && (flags & (ACC_PUBLIC | ACC_PROTECTED))) ||
           ((flags & ACC_PUBLIC) &&
            program_class(program, named->name)->jar_index == host->jar_index);
}

bool pass_is_plain_read(const Program *program, const IrValue *value)
{
    if (value->op != IR_GET_FIELD)
        return value->op == IR_ARRAY_LENGTH;
    const ClassMember *field = pass_linked_member(program, value);
    return field != NULL && !(field->access_flags & ACC_VOLATILE);
}

bool pass_hand_over_line(const IrValue *check, IrValue *heir)
{
    bool fails_otherwise = ir_is_call(heir) || heir->op == IR_ARRAY_LOAD ||
                           heir->op == IR_ARRAY_STORE || heir->op == IR_MONITOR_EXIT;
    if (!fails_otherwise)
        heir->line = check->line;
    return heir->line == check->line;
}
