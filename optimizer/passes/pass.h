/* What the driver and the passes share.
 *
 * A pass gets a function with no copies, no phis of a single value, no idle handlers and no
 * unreachable blocks. It may leave all four behind: the driver sweeps them up. */
#ifndef OPTIMIZER_PASSES_PASS_H
#define OPTIMIZER_PASSES_PASS_H
#include "optimizer/ir/cfg.h"
#include "optimizer/program/program.h"

typedef enum PassResult {
    PASS_UNCHANGED,
    PASS_RESHAPED, /* Edited, but the same work is done. */
    PASS_IMPROVED,
} PassResult;

typedef struct PassContext {
    IrFunction *function;
    const Program *program;
    Arena *scratch;          /* Emptied after each pass that edits the function. */
    IrDominators dominators; /* Read it through pass_dominators(). */
} PassContext;

PassResult pass_sccp(PassContext *context);
PassResult pass_identities(PassContext *context);
PassResult pass_algebra(PassContext *context);
PassResult pass_instances(PassContext *context);
PassResult pass_switches(PassContext *context);
PassResult pass_thread(PassContext *context);
PassResult pass_casts(PassContext *context);
PassResult pass_boxes(PassContext *context);
PassResult pass_merges(PassContext *context);
PassResult pass_scalars(PassContext *context);
PassResult pass_initclass(PassContext *context);
PassResult pass_loads(PassContext *context);
PassResult pass_values(PassContext *context);
PassResult pass_stores(PassContext *context);
PassResult pass_nulls(PassContext *context);
PassResult pass_dce(PassContext *context);
PassResult pass_hoist(PassContext *context);
PassResult pass_branches(PassContext *context);
PassResult pass_intrinsics(PassContext *context);
PassResult pass_cold(PassContext *context);
PassResult pass_rotate(PassContext *context);

/* Computed on first use, which must come before the pass edits any edge. */
const IrDominators *pass_dominators(PassContext *context);
/* All values with this operation, in layout order. */
ValueList pass_collect(const PassContext *context, IrOp op);
/* By value id. */
uint32_t *pass_count_uses(const PassContext *context);
/* Whether a pass may create this constant; see IR_PINNED. */
bool pass_may_create(const IrFunction *function, IrType type, int64_t bits);
/* The goto before which code runs on this edge alone, outside any handler. The edge is one of a
 * block's predecessors, is no handler's, and is split if need be. */
IrValue *pass_edge_end(IrFunction *function, IrEdge pred);
/* A successor, or the one after it if it is an empty block. */
IrEdge pass_past_empty(IrEdge edge);
/* Whether initializing `type` in this function could run code, wait or fail. */
bool pass_may_initialize(const PassContext *context, const ProgramClass *type);
/* Turns the block's `if` or switch into a goto to one of its targets. */
void pass_keep_target(IrBlock *block, uint32_t successor);
/* Whether two edges reach one block, and give its phis the same arguments. */
bool pass_edges_agree(IrEdge first, IrEdge second);
/* Whether an exception is handled alike in both blocks. */
bool pass_same_handlers(const IrBlock *first, const IrBlock *second);
/* The next value that has an effect, following gotos into blocks that nothing else reaches. NULL
 * at a branch, merge or return, or once `*budget` values have been looked at. */
IrValue *pass_next_effect(const IrValue *value, int *budget);
/* Whether `heir` can throw in place of `check` and leave the same stack trace. If so, and if it
 * can fail in no other way, it takes the check's line. */
bool pass_hand_over_line(const IrValue *check, IrValue *heir);
/* What a field access or call names, or NULL if that is missing or is static when it must not be,
 * or the reverse. */
const ClassMember *pass_linked_member(const Program *program, const IrValue *value);
/* Whether a field access is sure to pass the JVM's access checks, so that it may run where it did
 * not, or be taken not to throw. */
bool pass_surely_links(const PassContext *context, const IrValue *value);
/* Whether `value` only reads, and can throw only because its operand is null. */
bool pass_is_plain_read(const Program *program, const IrValue *value);

/* How far a pass looks ahead, which keeps it linear. */
enum {
    PASS_LOOKAHEAD = 64
};
#endif
