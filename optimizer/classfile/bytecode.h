/* Stepping through a method's instructions without lifting them. Nothing here trusts the code. */
#ifndef OPTIMIZER_CLASSFILE_BYTECODE_H
#define OPTIMIZER_CLASSFILE_BYTECODE_H
#include "optimizer/classfile/classfile.h"

typedef struct Bytecode {
    const ClassFile *file;
    const uint8_t *bytes;
    uint32_t length;
} Bytecode;

/* Empty for a method with no code. */
Bytecode bytecode_of(const ClassMember *method);
/* Where the instruction after the one at `pc` starts; `length` if that one is malformed. */
uint32_t bytecode_next(const Bytecode *code, uint32_t pc);
/* The pool entry that the instruction at `pc` names, or NULL. */
const Constant *bytecode_constant(const Bytecode *code, uint32_t pc);
/* The method that the instruction at `pc` calls; NULL for invokedynamic and all but calls. */
const Constant *bytecode_callee(const Bytecode *code, uint32_t pc);
/* Where the value that the instruction at `pc` pushes is used up, with `*above` set to the number
 * of values that then lie on top of it. Follows only straight code that computes arguments, and
 * stops at the first instruction that it cannot see through; `length` if there is none. */
uint32_t bytecode_consumer(const Bytecode *code, uint32_t pc, uint32_t *above);
#endif
