/* The typed SSA form of one method, and the edits that keep it consistent.
 *
 * A block holds its phis, then other values, then one terminator. The entry block has no
 * predecessors and starts with all the parameters, in order. Every block is reachable.
 *
 * Successors are the terminator's targets and then the handlers, in the order they are tried.
 * A block with handlers has exactly one operation that can throw: its `throw`, or the last one
 * before its `goto`. That operation's result does not exist along the handlers' edges. A handler
 * is reached by such edges only, and has a `catch` straight after its phis.
 *
 * There are no use lists. To replace a value, make it a copy, and remove copies in one sweep. */
#ifndef OPTIMIZER_IR_IR_H
#define OPTIMIZER_IR_IR_H
#include "optimizer/classfile/classfile.h"
#include "optimizer/ir/ops.h"

/* The five kinds of value are in the order of the JVM's typed opcodes. */
typedef enum IrType {
    IR_INT,
    IR_LONG,
    IR_FLOAT,
    IR_DOUBLE,
    IR_REF,
    IR_VOID
} IrType;

/* In the JVM's order, so that `condition ^ 1` is the opposite. References have the first two. */
typedef enum IrCondition {
    IR_EQ,
    IR_NE,
    IR_LT,
    IR_GE,
    IR_GT,
    IR_LE
} IrCondition;

typedef enum IrFlag {
    /* A value that stays in place and counts as throwing. HotSpot compiles a method with
     * monitors only if a handler covers each ldc and integer division under a lock, so in such a
     * method every constant that needs an ldc is pinned, and every such division. */
    IR_PINNED = 1,
    /* A reference that the input kept in a local of this method's own frame. Any other must not
     * be kept alive by a dead local. */
    IR_HELD = 2,
    /* A held reference that the input let go of again. */
    IR_RELEASED = 4,
    /* An instanceof that the inliner made. Its class is sure to link, so it may run anywhere. */
    IR_GUARD = 8,
    /* An instanceof that no subclass passes, or a cast that such a test has proven. */
    IR_EXACT = 16,
    /* The call that runs where its guards fail. */
    IR_FALLBACK = 32,
    /* A call that ran in hardly any call of its method. */
    IR_COLD = 64,
    /* A `new` whose constructor is being inlined. It does not initialize its class, and the
     * function cannot be lowered unless the passes remove it. */
    IR_VANISHING = 128,
} IrFlag;

#define IR_NO_SITE UINT32_MAX

typedef struct IrCase {
    int32_t key;
    uint32_t successor; /* An index into the block's successors, where 0 is the default. */
} IrCase;

typedef struct IrCases {
    uint32_t count;
    IrCase items[]; /* By rising key. */
} IrCases;

typedef struct IrValue {
    uint8_t op;    /* IrOp */
    uint8_t type;  /* IrType */
    uint8_t flags; /* IrFlag */
    uint8_t detail;
    uint32_t line; /* 0 if unknown. The inliner gives a meaning to those above 65535. */
    uint32_t id;   /* Below IrFunction.value_limit. */
    uint32_t site; /* Of a call that the input made; else IR_NO_SITE. */
    VEC(struct IrValue *) args; /* A phi has one for each predecessor, in their order. */
    struct IrBlock *block;
    struct IrValue *previous, *next;
    Symbol name;
    union {
        int64_t bits; /* An int is sign-extended; a float or a double is its raw bits, a float's
                         zero-extended. */
        const Constant *constant;
        const IrCases *cases;
    };
} IrValue;

/* One end of an edge. Two blocks may be joined by several edges. */
typedef struct IrEdge {
    struct IrBlock *block;
    uint32_t index;    /* Of the edge's other end, in that block's opposite list. */
    Symbol catch_type; /* At the successor end of a handler's edge; NULL catches everything. */
} IrEdge;

typedef struct IrBlock {
    uint32_t id; /* Below IrFunction.block_limit. */
    uint32_t
        target_count; /* Successors that are not handlers. An `if` has taken, then not taken. */
    VEC(IrEdge) preds;
    VEC(IrEdge) succs;
    IrValue *first, *last;
    struct IrBlock *previous, *next; /* In layout order. */
} IrBlock;

enum {
    /* Edges to handlers grow as the product of two sizes, so a function may have only so many. */
    IR_MAX_HANDLER_EDGES = 1 << 16
};

typedef struct IrFunction {
    Arena *arena; /* Owns everything in the function. */
    Symbol class_name, name, descriptor;
    bool is_static;
    bool has_monitors;
    IrBlock *first, *last; /* The first is the entry. */
    uint32_t value_limit, block_limit;
} IrFunction;

/* The body may remove the current item, and no other that comes after it. */
#define IR_EACH_BLOCK(item, function)                                                              \
    for (IrBlock *item = (function)->first, *item##_next;                                          \
         item != NULL && (item##_next = item->next, true); item = item##_next)
#define IR_EACH_VALUE(item, block)                                                                 \
    for (IrValue *item = (block)->first, *item##_next;                                             \
         item != NULL && (item##_next = item->next, true); item = item##_next)
#define IR_EACH_PHI(item, block)                                                                   \
    for (IrValue *item = (block)->first, *item##_next;                                             \
         item != NULL && item->op == IR_PHI && (item##_next = item->next, true);                   \
         item = item##_next)

/* Types. */

/* The type of the field or return descriptor that starts with `letter`; also reads A. */
IrType ir_type_of(char letter);
/* Slots taken on the stack or among the locals: 0, 1 or 2. */
unsigned ir_type_size(IrType type);

/* Values. */

static inline IrValue *ir_arg(const IrValue *value, uint32_t index)
{
    return value->args.items[index];
}

/* A value in no block yet, with no arguments. */
IrValue *ir_value_create(IrFunction *function, IrOp op, IrType type);
void ir_add_arg(IrFunction *function, IrValue *value, IrValue *arg);
void ir_append(IrBlock *block, IrValue *value);
void ir_insert_before(IrValue *position, IrValue *value);
/* Inserts an unpinned number, or null, before `position`. */
IrValue *ir_insert_constant(IrFunction *function, IrValue *position, IrType type, int64_t bits);
/* Inserts an operation before `position`, with its line. Either argument may be NULL. If it can
 * throw, follow with ir_cover(). */
IrValue *ir_insert_operation(IrFunction *function, IrValue *position, IrOp op, IrType type,
                             IrValue *first, IrValue *second);
void ir_remove(IrValue *value);
/* Turns `value` into a copy of `source`, or into an unpinned constant, where it stands; a phi
 * moves behind its block's other phis and catch. Follow with ir_drop_idle_handlers() if the
 * value could throw. */
void ir_make_copy(IrFunction *function, IrValue *value, IrValue *source);
void ir_make_constant(IrValue *value, int64_t bits, Symbol string);
typedef VEC(IrValue *) ValueList;

/* The value behind any chain of copies. */
IrValue *ir_skip_copies(IrValue *value);
/* The reference behind any casts, which is null exactly when `value` is. */
IrValue *ir_skip_casts(IrValue *value);
/* The operation's effects, less what its operands rule out (a division by a non-zero constant,
 * or of floats, cannot throw), plus IR_THROWS for a pinned value. */
unsigned ir_effects(const IrValue *value);
/* Whether a constant of this type and payload takes an ldc to load. */
bool ir_needs_ldc(IrType type, int64_t bits, Symbol string);
/* Whether `value` must be pinned in a method with monitors. */
bool ir_needs_pin(const IrValue *value);
/* The operation that the block's handlers cover, or NULL if nothing in it can throw. */
IrValue *ir_last_thrower(const IrBlock *block);
/* Whether `value` is one of the four invokes that name a method. */
bool ir_is_call(const IrValue *value);
bool ir_is_constructor_call(const IrValue *value);

/* Blocks and edges. */

/* An empty block, placed after `position`, or last if that is NULL. */
IrBlock *ir_block_create(IrFunction *function, IrBlock *position);
/* Takes a block out of the layout. Its edges must be gone. */
void ir_block_remove(IrFunction *function, IrBlock *block);
/* Lays the blocks from `first` to `last` out after `position`, which is not among them. */
void ir_move_blocks(IrFunction *function, IrBlock *first, IrBlock *last, IrBlock *position);
/* The first value that is no phi, parameter or catch. */
IrValue *ir_block_body(const IrBlock *block);
/* The block's catch, or NULL if it is no handler. */
IrValue *ir_block_catch(const IrBlock *block);
bool ir_has_handlers(const IrBlock *block);
uint32_t ir_handler_count(const IrBlock *block);
/* Each adds a last predecessor to `to`; the caller then gives each phi there its argument.
 * A new target comes after the earlier targets and before any handlers. */
void ir_add_target(IrFunction *function, IrBlock *from, IrBlock *to);
void ir_add_handler(IrFunction *function, IrBlock *from, IrBlock *to, Symbol catch_type);
/* Gives `to` the handlers of `from`, after its own and with the same phi arguments. None are added
 * behind a handler that catches everything. */
void ir_copy_handlers(IrFunction *function, IrBlock *to, const IrBlock *from);
/* Puts a block that holds just a goto on a target's edge, after `position`. Phis need no change. */
IrBlock *ir_split_edge(IrFunction *function, IrBlock *from, uint32_t successor, IrBlock *position);
/* Removes a successor and its phi arguments. Later successors move down by one. At the far end,
 * the last predecessor takes the removed one's place. */
void ir_remove_edge(IrBlock *from, uint32_t successor);
/* Points a successor at `to`, as its last predecessor; the caller adds the phi arguments. */
void ir_redirect_edge(IrFunction *function, IrBlock *from, uint32_t successor, IrBlock *to);
/* Gives `to`, which has none, all successors of `from`. Phis need no change. */
void ir_move_successors(IrBlock *from, IrBlock *to);
/* Moves what follows `value`, and all successors, to a new next block, and returns it. The old
 * block is left with no terminator. */
IrBlock *ir_split_after(IrFunction *function, IrValue *value);
/* Splits the block after `value`, if it has handlers, so that they cover `value` as well. */
void ir_cover(IrFunction *function, IrValue *value);
/* Ends `from` with a goto to `to`. */
void ir_append_goto(IrFunction *function, IrBlock *from, IrBlock *to);
void ir_drop_handlers(IrBlock *block);
/* Removes the block's handlers if nothing in it can throw any more. */
void ir_drop_idle_handlers(IrBlock *block);
#endif
