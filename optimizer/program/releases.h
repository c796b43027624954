/* Which release brought each class of java.base, by the table that javac's --release reads. */
#ifndef OPTIMIZER_PROGRAM_RELEASES_H
#define OPTIMIZER_PROGRAM_RELEASES_H
#include "optimizer/classfile/classfile.h"
#include "support/table.h"

enum {
    RELEASES_OLDEST_VERSION = 52 /* Java 8. Every JVM is taken to be at least that. */
};

typedef struct Releases {
    Table first_versions; /* By class name. */
} Releases;

/* Reads a JDK's lib/ct.sym into `arena`. Where there is none, every class counts as old. */
Releases releases_read(Arena *arena, const char *path);
/* The class-file version of the oldest JVM that has `file`, a class of java.base. */
uint16_t releases_first_version(const Releases *releases, const ClassFile *file);
#endif
