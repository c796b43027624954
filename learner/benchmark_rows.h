/* The rows of a stored file that belong to JMH benchmarks. A production jar lacks those classes,
 * and that does not make the rows stale. */
#ifndef LEARNER_BENCHMARK_ROWS_H
#define LEARNER_BENCHMARK_ROWS_H
#include "optimizer/program/program.h"
#include "support/csv.h"

/* Writes a property for each benchmark class of the program. */
void benchmark_rows_declare(CsvWriter *writer, const Program *program);
/* Whether the id starts with a class or package that the file declares, or with one in it. */
bool benchmark_rows_include(const CsvFile *file, const char *id);
#endif
