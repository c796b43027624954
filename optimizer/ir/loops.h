/* Natural loops, found one at a time. */
#ifndef OPTIMIZER_IR_LOOPS_H
#define OPTIMIZER_IR_LOOPS_H
#include "optimizer/ir/cfg.h"

enum {
    IR_LOOP_MAX_BLOCKS = 256 /* Larger loops are not found, so deep nests take linear time. */
};

typedef struct IrLoop {
    const IrDominators *dominators;
    const IrBlock **owner; /* By block id: the header of the last search that met it. */
    uint32_t block_limit;
    IrBlock *header;
    IrEdge entry;                        /* The header's one predecessor outside the loop. */
    IrBlock *blocks[IR_LOOP_MAX_BLOCKS]; /* In reverse postorder. */
    uint32_t count;
} IrLoop;

/* Room for the searches. */
IrLoop *ir_loop_create(Arena *arena, const IrFunction *function, const IrDominators *dominators);
/* Makes `loop` the one that `header` heads; ask once for each header. Fails if there is none, if it
 * is too large, has several entries or starts at a handler, or if it holds a block that is newer
 * than the dominators. */
bool ir_loop_find(IrLoop *loop, IrBlock *header);

static inline bool ir_loop_contains(const IrLoop *loop, const IrBlock *block)
{
    return block->id < loop->block_limit && loop->owner[block->id] == loop->header;
}
#endif
