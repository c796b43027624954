/* Which classes a jar may name if the program runs as modules. Exports and requirements are never
 * widened. */
#ifndef INLINER_MODULES_H
#define INLINER_MODULES_H
#include "optimizer/program/program.h"
#include "support/table.h"

typedef struct Modules {
    bool matter;     /* Code may move into or out of a named module. */
    Table named;     /* The packages that each jar names, by jar index. */
    Table concealed; /* The packages that each jar does not export to all, by jar index. */
} Modules;

Modules modules_find(Arena *arena, const Program *program);
/* `from` is a class of the input. */
bool modules_allow(const Modules *modules, const ProgramClass *from, const ProgramClass *type);
#endif
