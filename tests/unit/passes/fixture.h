/* The classes that the tests of the passes refer to. */
#ifndef TESTS_UNIT_PASSES_FIXTURE_H
#define TESTS_UNIT_PASSES_FIXTURE_H
#include "optimizer/program/program.h"

/* Loads tests/fixtures/passes. The caller frees it. */
Program *fixture_program(void);
#endif
