/* What an operation does to the heap, as the Java memory model lets one thread see it. */
#ifndef OPTIMIZER_PASSES_MEMORY_H
#define OPTIMIZER_PASSES_MEMORY_H
#include "optimizer/passes/pass.h"

typedef struct MemoryAccess {
    /* Comes before the access. It may change anything, or show what other threads have written: a
     * call, a lock, a volatile access, or a class's initialization. */
    bool is_barrier;
    bool writes;
    /* Equal for all accesses that may overlap: a field, or a kind of array. NULL unless it is a
     * plain read or write. */
    const void *place;
} MemoryAccess;

MemoryAccess memory_access(const PassContext *context, const IrValue *value);
#endif
