/* The JDK's methods whose meaning the passes know. Their bodies are never read. */
#ifndef OPTIMIZER_IR_CALLS_H
#define OPTIMIZER_IR_CALLS_H
#include "optimizer/ir/ir.h"

/* None but the first reads or writes memory that the program can change, or calls back into it. */
typedef enum IrKnownCall {
    IR_CALL_UNKNOWN,
    IR_CALL_ARITHMETIC,
    IR_CALL_BOX,
    IR_CALL_UNBOX,
    IR_CALL_EMPTY_CONSTRUCTOR,
    IR_CALL_MIN,
    IR_CALL_MAX,
    IR_CALL_ABS,
    IR_CALL_IS_NAN,
    IR_CALL_IS_INFINITE,
} IrKnownCall;

/* Takes any value. */
IrKnownCall ir_known_call(const IrValue *value);
#endif
