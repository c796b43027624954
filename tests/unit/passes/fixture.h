/* What the tests of the passes share. */
#ifndef TESTS_UNIT_PASSES_FIXTURE_H
#define TESTS_UNIT_PASSES_FIXTURE_H
#include "optimizer/ir/ir.h"
#include "optimizer/program/program.h"

/* The program of a folder in tests/fixtures, with the JDK. The caller frees it. */
Program *fixture_program(const char *name);
const char *fixture_text(Arena *arena, const IrFunction *function);
#endif
