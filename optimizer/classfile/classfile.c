#include "optimizer/classfile/classfile.h"

#include "optimizer/classfile/descriptor.h"
#include "optimizer/classfile/reader.h"

#include <string.h>

enum {
    FIRST_VERSION_WITH_BOOTSTRAPS = 51,
    FIRST_VERSION_WITH_NESTS = 55,
    MAX_CODE_LENGTH = 65535
};

unsigned classfile_version(const uint8_t *bytes, size_t size)
{
    if (size < 8 || memcmp(bytes, "\xCA\xFE\xBA\xBE", 4) != 0)
        return 0;
    return (unsigned)bytes[6] << 8 | bytes[7];
}

const Constant *classfile_constant(const ClassFile *file, uint32_t index)
{
    if (index >= file->constant_count || file->constants[index].tag == CONSTANT_UNUSED)
        return NULL;
    return &file->constants[index];
}

/* Of two equal members, the first is found. */
static Table index_members(Arena *arena, const ClassMember *members, size_t count)
{
    enum {
        FEW_MEMBERS = 128
    };
    Table index = {0};
    for (size_t i = count; count > FEW_MEMBERS && i-- > 0;)
        table_put(arena, &index, TABLE_KEY(members[i].name, members[i].descriptor), &members[i]);
    return index;
}

static const ClassMember *find_member(const Table *index, const ClassMember *members, size_t count,
                                      Symbol name, Symbol descriptor)
{
    if (index->count > 0)
        return table_get(index, TABLE_KEY(name, descriptor));
    for (size_t i = 0; i < count; i++)
        if (members[i].name == name && members[i].descriptor == descriptor)
            return &members[i];
    return NULL;
}

const ClassMember *classfile_field(const ClassFile *file, Symbol name, Symbol descriptor)
{
    return find_member(&file->field_index, file->fields, file->field_count, name, descriptor);
}

const ClassMember *classfile_method(const ClassFile *file, Symbol name, Symbol descriptor)
{
    return find_member(&file->method_index, file->methods, file->method_count, name, descriptor);
}

const ClassAttribute *classfile_attribute(const ClassAttribute *attributes, size_t count,
                                          const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(attributes[i].name, name) == 0)
            return &attributes[i];
    return NULL;
}

static Symbol *read_class_list(ClassReader *reader, uint16_t *count)
{
    *count = cursor_u2(&reader->in);
    if (!cursor_expect(&reader->in, *count, 2))
        return NULL;
    Symbol *names = ARENA_ARRAY(reader->arena, Symbol, *count);
    for (uint16_t i = 0; i < *count; i++)
        names[i] = reader_text(reader, CONSTANT_CLASS);
    return names;
}

static void find_code(ClassReader *reader, ClassMember *method, size_t start)
{
    method->code = classfile_attribute(method->attributes, method->attribute_count, "Code");
    /* JVMS 4.7.3: the flags of a class initializer are ignored. */
    bool needs_code = (method->access_flags & (ACC_ABSTRACT | ACC_NATIVE)) == 0 ||
                      strcmp(method->name, "<clinit>") == 0;
    if (needs_code != (method->code != NULL))
        cursor_fail(&reader->in, start, "method %s %s", method->name,
                    needs_code ? "has no code" : "is abstract or native, but has code");
    if (method->code == NULL || reader->in.failed)
        return;
    Cursor in = reader_of_attribute(reader->arena, reader->file, method->code, reader->in.err).in;
    cursor_take(&in, 4);
    method->code_length = cursor_u4(&in);
    if (method->code_length == 0 || method->code_length > MAX_CODE_LENGTH)
        cursor_fail(&in, in.offset - 4, "method %s has %u bytes of code", method->name,
                    method->code_length);
    cursor_take(&in, method->code_length);
    reader->in.failed = in.failed;
}

static ClassMember *read_members(ClassReader *reader, bool are_methods, uint16_t *count)
{
    Cursor *in = &reader->in;
    *count = cursor_u2(in);
    if (!cursor_expect(in, *count, 8))
        return NULL;
    ClassMember *members = ARENA_ARRAY(reader->arena, ClassMember, *count);
    for (uint16_t i = 0; i < *count && !in->failed; i++) {
        ClassMember *member = &members[i];
        size_t start = in->offset;
        member->owner = reader->file;
        member->access_flags = cursor_u2(in);
        member->name = reader_text(reader, CONSTANT_UTF8);
        member->descriptor = reader_text(reader, CONSTANT_UTF8);
        if (!(are_methods ? descriptor_is_method : descriptor_is_field)(member->descriptor))
            cursor_fail(in, start, "%s has the malformed descriptor %s", member->name,
                        member->descriptor);
        member->attributes = reader_attributes(reader, &member->attribute_count);
        if (are_methods)
            find_code(reader, member, start);
    }
    return members;
}

static const Constant *read_constant(ClassReader *reader)
{
    uint16_t index = cursor_u2(&reader->in);
    const Constant *constant = classfile_constant(reader->file, index);
    if (constant == NULL)
        cursor_fail(&reader->in, reader->in.offset - 2, "there is no constant %u", index);
    return constant;
}

static void read_bootstraps(ClassReader *reader, ClassFile *file)
{
    Cursor *in = &reader->in;
    file->bootstrap_count = cursor_u2(in);
    if (!cursor_expect(in, file->bootstrap_count, 4))
        return;
    ClassBootstrap *bootstraps = ARENA_ARRAY(reader->arena, ClassBootstrap, file->bootstrap_count);
    file->bootstraps = bootstraps;
    for (uint16_t i = 0; i < file->bootstrap_count; i++) {
        ClassBootstrap *bootstrap = &bootstraps[i];
        bootstrap->method = read_constant(reader);
        if (bootstrap->method != NULL && bootstrap->method->tag != CONSTANT_METHOD_HANDLE)
            cursor_fail(in, in->offset - 2, "bootstrap method %u is not a method handle", i);
        bootstrap->argument_count = cursor_u2(in);
        if (!cursor_expect(in, bootstrap->argument_count, 2))
            return;
        bootstrap->arguments =
            ARENA_ARRAY(reader->arena, const Constant *, bootstrap->argument_count);
        for (uint16_t j = 0; j < bootstrap->argument_count; j++)
            bootstrap->arguments[j] = read_constant(reader);
    }
}

/* The JVM ignores an attribute in a class that is older than the attribute. */
static bool read_class_attribute(Arena *arena, ClassFile *file, const ClassAttribute *attribute,
                                 Error *err)
{
    ClassReader reader = reader_of_attribute(arena, file, attribute, err);
    bool has_nests = file->major_version >= FIRST_VERSION_WITH_NESTS;
    if (has_nests && strcmp(attribute->name, "NestHost") == 0)
        file->nest_host = reader_text(&reader, CONSTANT_CLASS);
    else if (has_nests && strcmp(attribute->name, "NestMembers") == 0)
        file->nest_members = read_class_list(&reader, &file->nest_member_count);
    else if (file->major_version >= FIRST_VERSION_WITH_BOOTSTRAPS &&
             strcmp(attribute->name, "BootstrapMethods") == 0)
        read_bootstraps(&reader, file);
    else
        return true;
    return cursor_finish(&reader.in, attribute->name);
}

static bool check_bootstrap_indices(Cursor *in, const ClassFile *file)
{
    for (uint32_t i = 1; i < file->constant_count; i++) {
        const Constant *constant = &file->constants[i];
        if ((constant->tag == CONSTANT_DYNAMIC || constant->tag == CONSTANT_INVOKE_DYNAMIC) &&
            constant->bootstrap >= file->bootstrap_count)
            return cursor_fail(in, in->offset, "bootstrap method %u of constant %u is missing",
                               constant->bootstrap, i);
    }
    return true;
}

static bool read_header(Cursor *in, ClassFile *file)
{
    if (cursor_u4(in) != 0xCAFEBABE)
        return cursor_fail(in, 0, "not a class file");
    file->minor_version = cursor_u2(in);
    file->major_version = cursor_u2(in);
    if (file->major_version < CLASS_OLDEST_VERSION)
        return cursor_fail(in, 6, "there is no class-file version %u", file->major_version);
    return true;
}

static void read_names(ClassReader *reader, ClassFile *file)
{
    file->name = reader_text(reader, CONSTANT_CLASS);
    const char *slash = strrchr(file->name, '/');
    file->package = symbol_intern(file->name, slash == NULL ? 0 : (size_t)(slash - file->name));
    file->super_name = reader_optional_text(reader, CONSTANT_CLASS);
    if (file->super_name == NULL && (file->access_flags & ACC_MODULE) == 0 &&
        strcmp(file->name, "java/lang/Object") != 0)
        cursor_fail(&reader->in, reader->in.offset - 2, "the class has no superclass");
    file->interfaces = read_class_list(reader, &file->interface_count);
}

ClassFile *classfile_parse(Arena *arena, const uint8_t *bytes, size_t size, Error *err)
{
    ClassFile *file = ARENA_NEW(arena, ClassFile);
    file->bytes = bytes;
    file->size = size;
    ClassReader reader = {arena, file, cursor_over(bytes, 0, size, err)};
    if (!read_header(&reader.in, file) || !reader_constants(&reader, file))
        return NULL;
    file->access_flags = cursor_u2(&reader.in);
    read_names(&reader, file);
    file->fields = read_members(&reader, false, &file->field_count);
    file->methods = read_members(&reader, true, &file->method_count);
    file->attributes = reader_attributes(&reader, &file->attribute_count);
    if (!cursor_finish(&reader.in, "the class"))
        return NULL;
    file->field_index = index_members(arena, file->fields, file->field_count);
    file->method_index = index_members(arena, file->methods, file->method_count);
    for (uint16_t i = 0; i < file->attribute_count; i++)
        if (!read_class_attribute(arena, file, &file->attributes[i], err))
            return NULL;
    return check_bootstrap_indices(&reader.in, file) ? file : NULL;
}

bool classfile_same_supertypes(const ClassFile *first, const ClassFile *second)
{
    bool same = first->super_name == second->super_name &&
                first->interface_count == second->interface_count;
    for (uint32_t i = 0; same && i < first->interface_count; i++)
        same = first->interfaces[i] == second->interfaces[i];
    return same;
}
