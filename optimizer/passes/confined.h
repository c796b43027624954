/* Escape analysis within one function. */
#ifndef OPTIMIZER_PASSES_CONFINED_H
#define OPTIMIZER_PASSES_CONFINED_H
#include "optimizer/ir/uses.h"
#include "optimizer/program/program.h"

/* Whether `value` allocates an object that may be removed: a vanishing one, or a plain Object. */
bool confined_is_candidate(const IrValue *value);
/* Whether this use of an object shows it to no other code: it reads or writes one of its fields,
 * locks it, compares it, checks it for null, or is a constructor that does nothing. */
bool confined_use(const Program *program, const IrUse *use);
/* The same for a use of a phi that it flows into, which may only be read or checked for null. */
bool confined_merged_use(const Program *program, const IrUse *use);
#endif
