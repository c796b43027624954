/* Class files (JVMS 4), parsed far enough to resolve names and to find each method's code. */
#ifndef OPTIMIZER_CLASSFILE_CLASSFILE_H
#define OPTIMIZER_CLASSFILE_CLASSFILE_H
#include "support/arena.h"
#include "support/error.h"
#include "support/symbol.h"
#include "support/table.h"

#include <string.h>

enum {
    CLASS_OLDEST_VERSION = 45,
    CLASS_NEWEST_VERSION = 69
};

enum { /* JVMS 4.1, 4.5, 4.6 */
    ACC_PUBLIC = 0x0001,
    ACC_PRIVATE = 0x0002,
    ACC_PROTECTED = 0x0004,
    ACC_STATIC = 0x0008,
    ACC_FINAL = 0x0010,
    ACC_SUPER = 0x0020,
    ACC_SYNCHRONIZED = 0x0020,
    ACC_VOLATILE = 0x0040,
    ACC_VARARGS = 0x0080,
    ACC_NATIVE = 0x0100,
    ACC_INTERFACE = 0x0200,
    ACC_ABSTRACT = 0x0400,
    ACC_STRICT = 0x0800,
    ACC_ANNOTATION = 0x2000,
    ACC_MODULE = 0x8000,
};

typedef enum ConstantTag { /* JVMS 4.4 */
    CONSTANT_UNUSED = 0,
    CONSTANT_UTF8 = 1,
    CONSTANT_INTEGER = 3,
    CONSTANT_FLOAT = 4,
    CONSTANT_LONG = 5,
    CONSTANT_DOUBLE = 6,
    CONSTANT_CLASS = 7,
    CONSTANT_STRING = 8,
    CONSTANT_FIELDREF = 9,
    CONSTANT_METHODREF = 10,
    CONSTANT_INTERFACE_METHODREF = 11,
    CONSTANT_NAME_AND_TYPE = 12,
    CONSTANT_METHOD_HANDLE = 15,
    CONSTANT_METHOD_TYPE = 16,
    CONSTANT_DYNAMIC = 17,
    CONSTANT_INVOKE_DYNAMIC = 18,
    CONSTANT_MODULE = 19,
    CONSTANT_PACKAGE = 20,
} ConstantTag;

/* A pool entry with its references followed, so that it means the same in any class. The
 * exceptions are method handles and the two dynamic kinds, which are written by `index` and so
 * never leave their own class. Descriptors have been checked. */
typedef struct Constant {
    uint8_t tag;
    uint8_t reference_kind; /* Of a method handle. */
    uint16_t index;         /* In its own pool; 0 for a constant that we made. */
    uint16_t bootstrap;     /* Of the dynamic kinds: an index into BootstrapMethods. */
    uint64_t bits;          /* Of a number; Integer and Float are zero-extended. */
    Symbol text;            /* A Utf8, String or Class; the class of a member or method handle. */
    Symbol name,
        descriptor; /* Of a member, handle, NameAndType or dynamic; a MethodType's descriptor. */
} Constant;

typedef struct ClassAttribute {
    Symbol name;
    const uint8_t *info;
    uint32_t length;
} ClassAttribute;

/* A field or a method. */
typedef struct ClassMember {
    const struct ClassFile *owner;
    Symbol name, descriptor;
    uint16_t access_flags;
    uint16_t attribute_count;
    const ClassAttribute *attributes;
    const ClassAttribute *code; /* NULL for a field and for an abstract or native method. */
    uint32_t code_length;       /* Bytes of bytecode. */
    uint32_t id; /* For methods of the program's input: the index in Program.methods. */
} ClassMember;

typedef struct ClassBootstrap { /* JVMS 4.7.23 */
    const Constant *method;
    const Constant **arguments;
    uint16_t argument_count;
} ClassBootstrap;

typedef struct ClassFile {
    const uint8_t *bytes;
    size_t size;
    size_t pool_end; /* The offset of access_flags. */
    uint16_t minor_version, major_version, access_flags;
    uint16_t constant_count, interface_count, field_count, method_count, attribute_count;
    uint16_t bootstrap_count, nest_member_count;
    const Constant *constants; /* By pool index. */
    Symbol name;               /* In internal form: java/lang/String. */
    Symbol package;            /* java/lang, or "". */
    Symbol super_name;         /* NULL for Object and module-info. */
    Symbol *interfaces;
    ClassMember *fields, *methods;
    Table field_index, method_index; /* By name and descriptor; empty where a search is as fast. */
    const ClassAttribute *attributes;
    const ClassBootstrap *bootstraps;
    Symbol nest_host; /* NULL without the attribute, and before version 55. */
    Symbol *nest_members;
} ClassFile;

/* The result lives in `arena` and borrows `bytes`. Returns NULL with `err` set, naming the
 * offset, for a malformed class. A version above the newest is parsed if it can be. */
ClassFile *classfile_parse(Arena *arena, const uint8_t *bytes, size_t size, Error *err);
/* The major version, or 0 if the bytes do not start like a class file. */
unsigned classfile_version(const uint8_t *bytes, size_t size);

/* Whether both name the same superclass, and the same interfaces in the same order. */
bool classfile_same_supertypes(const ClassFile *first, const ClassFile *second);
/* The entry at `index`, or NULL if there is none. */
const Constant *classfile_constant(const ClassFile *file, uint32_t index);
/* Members that the class itself declares, or NULL. */
const ClassMember *classfile_field(const ClassFile *file, Symbol name, Symbol descriptor);
const ClassMember *classfile_method(const ClassFile *file, Symbol name, Symbol descriptor);
const ClassAttribute *classfile_attribute(const ClassAttribute *attributes, size_t count,
                                          const char *name);

/* Whether a method, or a reference to one, with this name is a constructor (JVMS 2.9.1). */
static inline bool classfile_is_constructor(Symbol name)
{
    return strcmp(name, "<init>") == 0;
}

typedef VEC(Symbol) SymbolList;
/* The type descriptors of the visible and invisible annotations among `attributes`. Returns
 * false if they are malformed, which the JVM tolerates. */
bool classfile_annotations(Arena *arena, const ClassFile *file, const ClassAttribute *attributes,
                           size_t count, SymbolList *out);
/* The packages that a module's descriptor exports to every module; none if it is malformed. */
SymbolList classfile_exports(Arena *arena, const ClassFile *file);

static inline bool classfile_is_member_reference(const Constant *constant)
{
    return constant->tag >= CONSTANT_FIELDREF && constant->tag <= CONSTANT_INTERFACE_METHODREF;
}
#endif
