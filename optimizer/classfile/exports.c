/* Reading a module's exports (JVMS 4.7.25). */
#include "optimizer/classfile/reader.h"

enum {
    MODULE_HEADER_BYTES = 6,
    REQUIREMENT_BYTES = 6
};

SymbolList classfile_exports(Arena *arena, const ClassFile *file)
{
    SymbolList packages = {0};
    const ClassAttribute *module =
        classfile_attribute(file->attributes, file->attribute_count, "Module");
    if (module == NULL)
        return packages;
    Error ignored;
    ClassReader reader = reader_of_attribute(arena, file, module, &ignored);
    Cursor *in = &reader.in;
    cursor_take(in, MODULE_HEADER_BYTES);
    cursor_take(in, (size_t)cursor_u2(in) * REQUIREMENT_BYTES);
    for (uint16_t left = cursor_u2(in); left > 0 && !in->failed; left--) {
        Symbol package = reader_text(&reader, CONSTANT_PACKAGE);
        cursor_u2(in); /* Flags. */
        size_t friend_count = cursor_u2(in);
        cursor_take(in, friend_count * 2);
        if (friend_count == 0)
            VEC_PUSH(arena, packages, package);
    }
    return in->failed ? (SymbolList){0} : packages;
}
