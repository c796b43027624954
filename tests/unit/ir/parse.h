/* Reading the text form that ir_print() writes and docs/ir.md describes. */
#ifndef TESTS_UNIT_IR_PARSE_H
#define TESTS_UNIT_IR_PARSE_H
#include "optimizer/ir/ir.h"

/* Builds one function in `arena`. Only the syntax and the names are checked, so that ir_check()
 * can be tested on the result. Returns NULL with `err` set, naming the line. */
IrFunction *ir_parse(Arena *arena, const char *text, Error *err);
#endif
