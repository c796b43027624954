/* The text form of a function, as docs/ir.md describes it. */
#ifndef OPTIMIZER_IR_PRINT_H
#define OPTIMIZER_IR_PRINT_H
#include "optimizer/ir/ir.h"
#include "support/buffer.h"

enum {
    IR_FLAG_COUNT = 8
};

extern const char *const ir_type_names[IR_VOID + 1];
extern const char *const ir_condition_names[IR_LE + 1];
extern const char *const ir_flag_names[IR_FLAG_COUNT]; /* By bit position. */

/* By id: places in layout order, counting only the values that have a result. What is not in the
 * function has UINT32_MAX. */
typedef struct IrNumbers {
    uint32_t *blocks, *values;
} IrNumbers;

IrNumbers ir_number(Arena *arena, const IrFunction *function);
/* Appends text that ir_parse() reads back. It depends neither on ids nor on the order of
 * predecessors. The function need not pass ir_check(), but its lists and edges must be sound. */
void ir_print(const IrFunction *function, Buffer *out);
#endif
