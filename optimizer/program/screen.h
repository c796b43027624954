/* A first look at a large input that keeps next to nothing, so that refusing it takes little
 * memory. For this folder's own use. */
#ifndef OPTIMIZER_PROGRAM_SCREEN_H
#define OPTIMIZER_PROGRAM_SCREEN_H
#include "optimizer/program/loader.h"

/* A class file in one of the input's jars. */
typedef struct InputEntry {
    uint32_t jar_index, entry_index;
    Symbol stored_name; /* Its path below the classes' folder, without ".class". */
    bool outside;       /* Of that folder, as the launcher of a Spring Boot jar is. */
    unsigned version;
    ClassFile *file;
    const char *error; /* Why there is no `file`. */
} InputEntry;

/* Sets `version`, and `file` or `error`. Returns false if the class is malformed, and not merely
 * too new. */
bool screen_read_entry(Arena *arena, const Program *program, InputEntry *entry);
/* Fails, naming the entry, if a large input has a malformed class or a cycle of supertypes. A
 * small one passes unread. The loader must have its image. */
bool screen_input(const Program *program, const InputEntry *entries, size_t count, Error *err);
bool screen_fail_for_cycle(const Jar *jar, uint32_t entry_index, Error *err);
#endif
