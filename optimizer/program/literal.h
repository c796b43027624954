/* What code does with a Class object. */
#ifndef OPTIMIZER_PROGRAM_LITERAL_H
#define OPTIMIZER_PROGRAM_LITERAL_H
#include "optimizer/classfile/bytecode.h"

typedef enum LiteralUse {
    LITERAL_HARMLESS,  /* Compared, locked, or given to code that ignores modifiers. */
    LITERAL_NAMED,     /* Asked for its name. */
    LITERAL_INSPECTED, /* Asked for its members or modifiers. */
    LITERAL_ESCAPES,   /* Anything else. */
} LiteralUse;

/* The use of the Class that the instruction at `pc` pushes. */
LiteralUse literal_use(const Bytecode *code, uint32_t pc);
#endif
