/* Which references are known not to be null where they are used. */
#ifndef OPTIMIZER_PASSES_NONNULL_H
#define OPTIMIZER_PASSES_NONNULL_H
#include "optimizer/passes/facts.h"

/* What `value` compares with null, if it is such an `if`; else NULL. */
IrValue *nonnull_tested(const IrValue *value);

typedef struct NonNull {
    /* By value id: whether what it dereferences, or compares with null, cannot be null there. */
    bool *safe;
    FactWalk walk;
} NonNull;

const NonNull *nonnull_study(PassContext *context);
/* Whether `value` is known not to be null as `block` ends. */
bool nonnull_at_end(const NonNull *study, IrValue *value, const IrBlock *block);
#endif
