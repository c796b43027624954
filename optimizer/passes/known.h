/* Type propagation: what class a reference is known to have. */
#ifndef OPTIMIZER_PASSES_KNOWN_H
#define OPTIMIZER_PASSES_KNOWN_H
#include "optimizer/ir/ir.h"
#include "optimizer/program/program.h"

/* The reference is null or an instance of `type`, which is no interface and may be NULL. */
typedef struct KnownClass {
    const ProgramClass *type;
    bool exact; /* Not of a subclass. */
} KnownClass;

/* Looks through copies, casts and phis, for a bounded distance. */
KnownClass known_class(const Program *program, const IrFunction *function, IrValue *value);
#endif
