/* The classes of JMH in a jar of benchmarks. */
#ifndef OPTIMIZER_PROGRAM_JMH_H
#define OPTIMIZER_PROGRAM_JMH_H
#include "optimizer/program/program.h"

/* Freezes JMH, the code that it generated, and those of its libraries that nothing else names. */
void jmh_freeze(ProgramClass *const *classes, size_t count);
/* Whether the class has one of JMH's annotations, as benchmarks and their states do. */
bool jmh_is_benchmark(const ClassFile *file);
#endif
