/* Replacing repeated values with earlier ones, where that saves more than a local costs. */
#ifndef OPTIMIZER_PASSES_REUSE_H
#define OPTIMIZER_PASSES_REUSE_H
#include "optimizer/passes/pass.h"
#include "support/table.h"

typedef struct Reuse {
    PassContext *context;
    IrValue **source; /* By value id: the earlier value that it repeats, or NULL. */
    bool *insisted;   /* By value id. */
    ValueList repeats;
    Table constants;
} Reuse;

Reuse reuse_start(PassContext *context);
/* Notes that `value` equals `source`, which dominates it. Note operands before their users. */
void reuse_note(Reuse *reuse, IrValue *value, IrValue *source);
/* Has `value` replaced whatever that costs, if it is a repeat. */
void reuse_insist(Reuse *reuse, const IrValue *value);
/* The same for all values that are known to be equal, constants included. */
IrValue *reuse_leader(Reuse *reuse, IrValue *value);
/* Returns whether any value was replaced. */
bool reuse_finish(const Reuse *reuse);
#endif
