/* Value numbering: computations, type tests and branches that repeat a dominating one. So calls on
 * one receiver share their guard. */
#include "optimizer/passes/facts.h"
#include "optimizer/passes/fold.h"
#include "optimizer/passes/reuse.h"

typedef struct Decided {
    IrBlock *block;
    uint32_t successor;
} Decided;

typedef struct Numbering {
    Reuse reuse;
    VEC(Decided) decided;
} Numbering;

/* An increment can be a single iinc, which reuse would undo. */
static bool is_numbered(const IrValue *value)
{
    if ((value->op == IR_ADD || value->op == IR_SUB) && value->type == IR_INT &&
        ir_arg(value, 0)->op == IR_PHI && ir_arg(value, 1)->op == IR_CONST)
        return false;
    return fold_is_arithmetic(value) || value->op == IR_ARRAY_LENGTH || value->op == IR_INSTANCE_OF;
}

static TableKey key_of(Reuse *reuse, const IrValue *value, unsigned detail)
{
    uint64_t first = reuse_leader(reuse, ir_arg(value, 0))->id;
    uint64_t second =
        value->args.count > 1 ? reuse_leader(reuse, ir_arg(value, 1))->id : (uintptr_t)value->name;
    bool swaps = value->type <= IR_LONG && fold_is_commutative(value->op) && first > second;
    uint64_t kind = value->op | value->type << 8 | detail << 16 | (value->flags & IR_EXACT) << 24;
    return TABLE_KEY(kind | (swaps ? second : first) << 32, swaps ? first : second);
}

static void visit(FactWalk *walk, IrValue *value)
{
    Numbering *numbering = walk->data;
    Reuse *reuse = &numbering->reuse;
    for (uint32_t side = 0; value->op == IR_IF && side < 2; side++) {
        if (facts_find(walk, key_of(reuse, value, value->detail ^ side), walk->block) != NULL) {
            VEC_PUSH(walk->context->scratch, numbering->decided, (Decided){value->block, side});
            return;
        }
    }
    if (!is_numbered(value))
        return;
    IrValue *source = facts_find(walk, key_of(reuse, value, value->detail), walk->block);
    if (source != NULL)
        reuse_note(reuse, value, source);
}

static void learn(FactWalk *walk, IrValue *value, uint32_t successor)
{
    Numbering *numbering = walk->data;
    if (value->op == IR_IF || is_numbered(value))
        facts_add(walk, key_of(&numbering->reuse, value, value->detail ^ successor), value);
}

PassResult pass_values(PassContext *context)
{
    Numbering numbering = {.reuse = reuse_start(context)};
    facts_walk(&(FactWalk){.context = context, .data = &numbering, .visit = visit, .learn = learn});
    for (uint32_t i = 0; i < numbering.decided.count; i++)
        pass_keep_target(numbering.decided.items[i].block, numbering.decided.items[i].successor);
    return reuse_finish(&numbering.reuse) || numbering.decided.count > 0 ? PASS_IMPROVED
                                                                         : PASS_UNCHANGED;
}
