/* What the steps of lowering share. They are declared in the order in which they run. */
#ifndef OPTIMIZER_IR_LOWER_LOWERING_H
#define OPTIMIZER_IR_LOWER_LOWERING_H
#include "optimizer/classfile/frames.h"
#include "optimizer/ir/cfg.h"
#include "optimizer/program/program.h"

enum {
    LOWER_LIMIT = 65535 /* On the bytes, locals, stack and handlers of a method (JVMS 4.7.3). */
};

typedef enum StepKind {
    STEP_START,     /* Of a block; where its phis and parameters are defined. */
    STEP_OPERATION, /* Pops the value's stack operands, and pushes its result. */
    STEP_CONSTANT,
    STEP_LOAD,
    STEP_STORE,
    STEP_POP,
    STEP_DUP,      /* Copies the top value to below `depth` values (later, slots). */
    STEP_DUP_PAIR, /* Copies the top two, of one slot each. */
    STEP_CLEAR,    /* Stores null in slot `depth`. */
} StepKind;

/* About one instruction. The steps of all blocks form one list, in layout order. */
typedef struct Step {
    StepKind kind;
    uint32_t depth;
    uint32_t point; /* Names the moment just after the step. */
    IrValue *value;
    struct Step *previous, *next;
} Step;

/* The points at which a variable is live, both ends included; those of a list are disjoint. */
typedef struct Range {
    uint32_t first, last;
    struct Range *next;
} Range;

#define NO_SLOT UINT32_MAX

/* A value that passes through a local. Variables that share a slot form a tree. */
typedef struct Variable {
    IrValue *value;
    uint32_t index; /* In Lowering.variables. */
    uint32_t slot;  /* NO_SLOT for a constant that is not stored after all. */
    struct Variable *leader;
    Range *ranges;
    uint32_t range_count;
    uint64_t *points; /* The same as a set, or NULL while they are few. */
    uint64_t weight;  /* Loads and stores, with those in loops counting for more. */
} Variable;

typedef VEC(IrValue *) ValueStack;

/* A place that code can jump or throw to. */
typedef struct Label {
    CodeFrame frame; /* An uninitialized object's offset is still the id of its `new`. */
    uint32_t offset;
    bool used;
} Label;

/* A handler's entry for the edges that must first move values into its phis. */
typedef struct Pad {
    Label label;
    uint32_t pred; /* One of the edges that share it. */
    bool moves;
} Pad;

/* Objects whose constructor has not been called yet; lists share their tails. */
typedef struct Pending {
    const IrValue *object;
    const struct Pending *next;
} Pending;

typedef struct LowBlock {
    IrBlock *block;
    Step *start, *end;  /* `end` is the terminator. */
    IrValue *stack_phi; /* The phi, if any, whose arguments arrive on the operand stack. */
    uint32_t loop_depth;
    VEC(Variable *) live_in; /* Without the block's own phis. */
    ValueStack stack;        /* On entry. */
    const Pending *pending;
    struct LowBlock *forward; /* Where a jump to this block ends up: itself, unless it is empty. */
    struct LowBlock *next;    /* The next block that is emitted. */
    bool emitted;
    bool far; /* Its jumps need goto_w. */
    Label label;
    VEC(Pad *) pads;
    Pad **pad_by_pred; /* NULL without pads. */
} LowBlock;

typedef struct Lowering {
    Arena *arena;
    const Program *program;
    const ClassMember *method;
    IrFunction *function;
    const Symbol *types;
    LowBlock *blocks; /* In layout order. */
    uint32_t block_count;
    uint32_t *block_index; /* By block id. */
    IrDominators dominators;
    VEC(Variable *) variables;
    Variable **variable_of; /* By value id; NULL for a value that stays on the stack. */
    uint32_t point_count;
    VEC(uint64_t *) occupied; /* By slot: the points at which it holds a live value. */
    uint32_t max_stack;
    Error *err;
} Lowering;

static inline LowBlock *lower_block(const Lowering *lowering, const IrBlock *block)
{
    return &lowering->blocks[lowering->block_index[block->id]];
}

static inline uint32_t lower_slot(const Lowering *lowering, const IrValue *value)
{
    const Variable *variable = lowering->variable_of[value->id];
    return variable != NULL ? variable->slot : NO_SLOT;
}

/* Whether each use of `value` pushes it anew. */
static inline bool lower_is_literal(const IrValue *value)
{
    return value->op == IR_CONST && !(value->flags & IR_PINNED);
}

/* `this`, or NULL in a static method. */
static inline IrValue *lower_receiver(const Lowering *lowering)
{
    return lowering->function->is_static ? NULL : lowering->function->first->first;
}

/* prepare.c: rewrites the function so that every value has an instruction, and every move into a
 * phi has a goto or a handler's edge to go with. */
void lower_prepare(IrFunction *function);
/* Fills in `blocks`, with their loop depths. */
void lower_number_blocks(Lowering *lowering);
/* How many of the value's arguments its instruction pops. */
uint32_t lower_operand_count(const IrValue *value);
/* Whether `value` adds a constant that iinc can hold, and which. */
bool lower_is_increment(const IrValue *value, int32_t *amount);

/* stackify.c: creates the steps, and so decides which values stay on the operand stack. */
void lower_stackify(Lowering *lowering);
Step *lower_insert_step(Lowering *lowering, Step *position, StepKind kind, IrValue *value);
void lower_remove_step(Step *step);

/* liveness.c: creates the variables, with their ranges, and each block's `live_in`. */
void lower_find_liveness(Lowering *lowering);

/* slots.c: gives each variable a slot. Fails if there are too many. */
bool lower_assign_slots(Lowering *lowering);
/* Whether `load` and the next three steps add a constant to a slot, as one iinc can. */
bool lower_starts_increment(const Lowering *lowering, const Step *load, int32_t *amount);
/* Whether the step after this load or store reads the same value, where a dup is shorter. */
bool lower_dup_serves_next(const Lowering *lowering, const Step *step);

/* release.c: clears dead locals that would keep an object alive for longer than the input did. */
void lower_release_objects(Lowering *lowering);

/* frames.c: finds each block's `stack` and `pending`, and `max_stack`. Fails where the verifier
 * would reject what is done with an uninitialized object. */
bool lower_trace_frames(Lowering *lowering);
const Pending *lower_pending_after(Lowering *lowering, const Pending *before, const IrValue *value);
FrameType lower_frame_type(const Lowering *lowering, const Pending *pending, const IrValue *value);
/* The frame at the start of a block, or at one of its pads unless `pad` is NULL. */
CodeFrame lower_frame(const Lowering *lowering, const LowBlock *low, const Pad *pad);

/* layout.c: skips empty blocks, and creates the pads and the labels' frames. Call it again after
 * marking blocks as far. */
void lower_lay_out(Lowering *lowering);
/* Whether the argument of `phi` on this edge is not yet in the phi's slot. */
bool lower_needs_move(const Lowering *lowering, const IrValue *phi, uint32_t pred);
/* The block that the successor's edge ends up at. */
LowBlock *lower_target(const Lowering *lowering, const LowBlock *low, uint32_t successor);
/* Whether a block is a lone return, which is shorter than a goto to it. */
bool lower_is_lone_return(const LowBlock *low);
/* Where a handler's edge enters. */
Label *lower_handler_label(const Lowering *lowering, IrEdge edge);

/* emit.c: the finished code, in `out`. Fails if it is too large. */
Code *lower_emit(Lowering *lowering, Arena *out);
#endif
