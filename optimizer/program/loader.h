/* Finding classes and linking them to their supertypes. For this folder's own use. */
#ifndef OPTIMIZER_PROGRAM_LOADER_H
#define OPTIMIZER_PROGRAM_LOADER_H
#include "optimizer/program/cache.h"
#include "optimizer/program/image.h"
#include "optimizer/program/libraries.h"
#include "optimizer/program/program.h"
#include "optimizer/program/releases.h"

#include <pthread.h>

typedef struct ProgramLoader {
    Image *image;
    Releases releases;
    Libraries libraries;
    Symbol object_name;
    Cache *classes;                           /* Linked or missing, by name. */
    Cache *class_members, *interface_members; /* What references resolve to. */
    Cache *selections;
    Arena *worker_arenas; /* Hold the input's class files. */
    int worker_count;
    pthread_mutex_t lock; /* Guards what follows. */
    Arena arena;
    Table found; /* Classes by name, linked or not. */
    uint32_t stamp;
} ProgramLoader;

ProgramLoader *loader_create(int worker_count);
void loader_free(ProgramLoader *loader);

/* Declares a class of the input, before any is loaded. Returns NULL if the name is taken. */
ProgramClass *loader_define(ProgramLoader *loader, const ClassFile *file);
/* The declared class of this name, or NULL. */
ProgramClass *loader_defined(const ProgramLoader *loader, Symbol name);
/* The linked class. NULL if it is missing or malformed, or if its supertypes form a cycle.
 * Any thread may load. */
const ProgramClass *loader_load(ProgramLoader *loader, Symbol name);
#endif
