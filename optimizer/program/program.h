/* The program: the input's classes, with the libraries and the JDK that they refer to. */
#ifndef OPTIMIZER_PROGRAM_PROGRAM_H
#define OPTIMIZER_PROGRAM_PROGRAM_H
#include "optimizer/classfile/classfile.h"
#include "optimizer/jar/jar.h"
#include "optimizer/jar/lineup.h"
#include "support/words.h"

typedef enum ClassOrigin {
    ORIGIN_INPUT,
    ORIGIN_LIBRARY,
    ORIGIN_JDK
} ClassOrigin;

typedef VEC(const struct ProgramClass *) ClassList;
typedef VEC(const ClassFile *) ClassFileList;

typedef struct ProgramClass {
    const ClassFile *file;
    ClassOrigin origin;
    const struct ProgramClass *super;       /* NULL for Object, and if it is missing. */
    const struct ProgramClass **interfaces; /* Like file->interfaces; NULL where one is missing. */
    bool complete;                          /* Every supertype, near or far, was found. */
    /* And it and they all come from the input or java.base, each may extend its supertypes, and no
     * version has other ones. */
    bool self_contained;
    bool init_runs_or_fails; /* Initializing it may run code of its own, or fail to link it. */
    bool init_escapes;       /* Its static initializer may let others see it unfinished. */
    bool has_defaults; /* An interface that is initialized with the classes that implement it. */
    uint16_t first_version;    /* The class-file version of the oldest JVM that can load it. */
    uint32_t depth;            /* How many superclasses were found. */
    ClassList superinterfaces; /* All that were found, near or far, once each. */
    /* The rest is set for the input's classes only. */
    bool frozen; /* Left byte for byte, never inlined from: excluded, too new, versioned, probed,
                    JMH's. */
    ClassFileList
        versions; /* What a multi-release jar, a launcher or a manifest may load instead. */
    uint32_t id;  /* The index in Program.classes. */
    uint32_t jar_index, entry_index;
} ProgramClass;

typedef struct ProgramOptions {
    const char *const *jars; /* Or folders. A Spring Boot jar or a war must be the only one. */
    size_t jar_count;
    const char *class_path;      /* Jars and folders, separated by colons; may be NULL. */
    const char *java_home;       /* Holds lib/modules. */
    const char *const *excludes; /* Globs over dotted class names. */
    size_t exclude_count;
    bool strip_signatures; /* Else a signed jar is an error. */
    int threads;
} ProgramOptions;

typedef struct Program {
    Jar **jars;
    size_t jar_count;
    Lineup lineup; /* Follows manifests only if there are several jars. */
    /* The classes that the JVM would load from the input, in jar and entry order. */
    const ProgramClass **classes;
    size_t class_count;
    /* All methods of those classes, in the same order; ClassMember.id indexes this. */
    const ClassMember **methods;
    size_t method_count;
    /* Class files of the input that are copied as they are, though some JVM or class loader may
     * run them: versions, duplicates, and those stored under another name than their own. */
    ClassFileList strays;
    bool has_unreadable; /* Some class was too new to parse. */
    SymbolList missing;  /* Classes that the input names and nothing provides, once each. */
    const char *jdk_version;
    Words warnings; /* For the user, a line each. */
    struct ProgramLoader *loader;
} Program;

/* Parses the input in parallel. Returns NULL with `err` set, naming the jar and entry, for a
 * missing or malformed file or a cycle in the hierarchy. Once loaded, a program may be queried
 * from any thread, and no answer depends on the order of the queries. */
Program *program_load(const ProgramOptions *options, Error *err);
void program_free(Program *program);

/* The class that the JVM would load under `name`, or NULL if it is missing or an array. */
const ProgramClass *program_class(const Program *program, Symbol name);
/* The class that declares `member`. */
const ProgramClass *program_owner(const Program *program, const ClassMember *member);
/* Whether the file at `path` is a library that was opened, by whatever name. */
bool program_has_library(const Program *program, const char *path);

static inline bool program_is_interface(const ProgramClass *type)
{
    return (type->file->access_flags & ACC_INTERFACE) != 0;
}
#endif
