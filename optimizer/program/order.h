/* The order in which the JVM searches several input jars. Manifests can make it differ from the
 * order in which they were given, and can put a library ahead of an input. */
#ifndef OPTIMIZER_PROGRAM_ORDER_H
#define OPTIMIZER_PROGRAM_ORDER_H
#include "optimizer/program/libraries.h"

/* Those of the inputs and libraries that manifests put ahead of `inputs[index]`. Borrows them, so
 * the result is only for libraries_parse(). */
Libraries order_overtakers(Arena *arena, Jar *const *inputs, size_t count, size_t index,
                           const Libraries *libraries);
#endif
