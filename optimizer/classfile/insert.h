/* Inserting instructions into bytecode, with no IR. What is inserted must hold no jump, and leave
 * the stack and the method's own locals as it found them, so that the frames stay true. */
#ifndef OPTIMIZER_CLASSFILE_INSERT_H
#define OPTIMIZER_CLASSFILE_INSERT_H
#include "optimizer/classfile/code.h"
#include "optimizer/classfile/opcodes.h"
#include "support/buffer.h"

typedef struct Inserter {
    Arena *arena;
    Code old, *code;      /* The caller raises the limits of `code`. */
    Buffer out;           /* The new bytes so far, to which the caller appends. */
    struct Place *places; /* By old offset, and one for the end. */
    VEC(struct Jump) jumps;
    bool failed;
} Inserter;

/* Appends what is to run before the instruction at `pc`, also where that is jumped to. */
typedef void InsertBefore(Inserter *inserter, uint32_t pc, bool is_loop_head, void *context);

/* Fails if the code of `method`, which must have some, is malformed. */
bool insert_begin(Inserter *inserter, Arena *arena, const ClassMember *method);
/* Appends a call of the static method, with `number` as its last argument. */
void insert_call(Inserter *inserter, uint32_t number, const char *owner, const char *name,
                 const char *descriptor);
/* Appends all the old instructions. `before` may be NULL. */
void insert_old_code(Inserter *inserter, InsertBefore *before, void *context);
/* The new code, or NULL if it is too long for a method or for one of its jumps. */
Code *insert_finish(Inserter *inserter);
#endif
