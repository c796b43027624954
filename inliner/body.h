/* A method's optimized IR, ready to be copied, with the facts that legality asks about. */
#ifndef INLINER_BODY_H
#define INLINER_BODY_H
#include "optimizer/ir/ir.h"

/* Never altered, so threads may share it. */
typedef struct Body {
    const ClassMember *method;
    const IrFunction *function;       /* As ir_clone() numbers it. */
    uint32_t size;                    /* In bytes of bytecode. */
    uint32_t throwers, handler_edges; /* Values that can throw, and edges to its own handlers. */
    /* By value id: whether some object is still uninitialized throughout this call. */
    const bool *amid_construction;
    bool jumps_backwards;
    bool uses_receiver;
    bool rounds; /* Has floating-point operations that strictfp affects. */
    bool monitors_paired;
} Body;

/* Copies `function` into `arena`. */
const Body *body_create(Arena *arena, const ClassMember *method, const IrFunction *function,
                        uint32_t size);
#endif
