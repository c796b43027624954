/* The verifier's type for each reference value.
 *
 * A phi or a catch has a bound in its `name`: a type that all its inputs are assignable to and
 * that all its uses accept, such as the one in the input's stack map frame. Its type is that of
 * its inputs if they agree, else the bound, and only without a bound their common superclass.
 * So the verifier is asked nothing about classes that the input did not ask it about.
 *
 * A pass may replace a value only by one whose type is assignable to the old one's. */
#ifndef OPTIMIZER_IR_TYPES_H
#define OPTIMIZER_IR_TYPES_H
#include "optimizer/ir/ir.h"
#include "optimizer/program/program.h"

/* Returns class or array names by value id, NULL standing for the null type and for values that
 * are no references. Tightens each bound to the type found, so that a pass may rely on these
 * types from now on. The verifier does not check interface types, so a value typed as an
 * interface, or an array of one, may be anything. Returns NULL with `err` set if a merge depends
 * on a missing class. */
Symbol *ir_infer_types(Arena *arena, IrFunction *function, const Program *program, Error *err);
/* The type of a reference that does not depend on other values; else NULL. */
Symbol ir_stated_type(const IrFunction *function, const IrValue *value);
#endif
