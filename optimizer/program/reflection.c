#include "optimizer/program/reflection.h"

#include "optimizer/classfile/descriptor.h"
#include "optimizer/classfile/opcodes.h"
#include "optimizer/classfile/text.h"
#include "optimizer/program/literal.h"
#include "support/hash.h"
#include "support/words.h"

#include <ctype.h>

enum {
    LARGEST_RESOURCE = 4 << 20
};

/* Equal for a dotted name and its internal form. A collision only makes us more careful. */
static TableKey name_key(const char *name, size_t length)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < length; i++)
        hash = hash_mix(hash, name[i] == '/' ? '.' : (uint8_t)name[i]);
    return (TableKey){hash, length};
}

Reflection *reflection_create(Arena *arena, const Program *program)
{
    Reflection *reflection = ARENA_NEW(arena, Reflection);
    reflection->program = program;
    reflection->uses = ARENA_ARRAY(arena, atomic_uint, program->class_count);
    for (size_t i = 0; i < program->class_count; i++) {
        Symbol name = program->classes[i]->file->name;
        table_put(arena, &reflection->by_name, name_key(name, strlen(name)), program->classes[i]);
        Buffer spelled = {0}; /* As a resource would have it. */
        text_append_utf8(&spelled, name);
        table_put(arena, &reflection->by_name, name_key(buffer_text(&spelled), spelled.size),
                  program->classes[i]);
        buffer_free(&spelled);
    }
    return reflection;
}

static void mark_text(Reflection *reflection, const char *text, size_t length, unsigned uses)
{
    const ProgramClass *type = table_get(&reflection->by_name, name_key(text, length));
    if (type != NULL)
        reflection->uses[type->id] |= uses;
}

/* `name` is a class, an array or NULL. */
static void mark_class(Reflection *reflection, Symbol name, unsigned uses)
{
    name = descriptor_innermost_class(name);
    if (name != NULL)
        mark_text(reflection, name, strlen(name), uses);
}

static void scan_method_reference(Reflection *reflection, const Constant *reference)
{
    if (strcmp(reference->text, "java/lang/reflect/Proxy") == 0)
        if (strcmp(reference->name, "newProxyInstance") == 0 ||
            strcmp(reference->name, "getProxyClass") == 0)
            reflection->makes_proxies = true;
    if (strcmp(reference->text, "java/lang/invoke/MethodHandleProxies") == 0)
        reflection->makes_proxies = true;
}

static bool defines_classes(const Constant *constant)
{
    if (constant->tag == CONSTANT_STRING)
        return strcmp(constant->text, "defineClass") == 0;
    /* By name alone, since the reference may name any subclass of ClassLoader. */
    return constant->tag == CONSTANT_METHODREF &&
           (word_starts_with(constant->name, "defineClass") ||
            word_starts_with(constant->name, "defineHiddenClass") ||
            strcmp(constant->name, "defineAnonymousClass") == 0);
}

bool reflection_defines_classes(const ClassFile *file)
{
    for (uint32_t i = 1; i < file->constant_count; i++)
        if (defines_classes(&file->constants[i]))
            return true;
    return false;
}

static void scan_constant(Reflection *reflection, const Constant *constant)
{
    if (defines_classes(constant))
        reflection->defines_classes = true;
    switch (constant->tag) {
    case CONSTANT_STRING:
        mark_text(reflection, constant->text, strlen(constant->text), USE_NAMED | USE_REFLECTED);
        break;
    case CONSTANT_METHODREF:
        scan_method_reference(reflection, constant);
        break;
    case CONSTANT_INVOKE_DYNAMIC:
        mark_class(reflection, descriptor_class(descriptor_result(constant->descriptor)),
                   USE_LAMBDA);
        break;
    default:
        break;
    }
}

/* A lambda's class arguments are marker interfaces. Those of records and switches are tested. */
static void scan_bootstrap(Reflection *reflection, const ClassBootstrap *bootstrap)
{
    if (word_starts_with(bootstrap->method->text, "java/lang/runtime/"))
        return;
    bool is_lambda = strcmp(bootstrap->method->text, "java/lang/invoke/LambdaMetafactory") == 0;
    for (uint32_t i = 0; i < bootstrap->argument_count; i++)
        if (bootstrap->arguments[i]->tag == CONSTANT_CLASS)
            mark_class(reflection, bootstrap->arguments[i]->text,
                       is_lambda ? USE_LAMBDA : USE_NAMED | USE_REFLECTED);
}

static void scan_call(Reflection *reflection, const Bytecode *code, uint32_t pc, bool on_this)
{
    const Constant *callee = bytecode_constant(code, pc);
    if (callee == NULL || callee->tag != CONSTANT_METHODREF)
        return;
    if (code->bytes[pc] == OP_INVOKESTATIC) {
        if (strcmp(callee->text, "java/lang/invoke/LambdaMetafactory") == 0)
            reflection->makes_proxies = true;
    } else if (on_this && strcmp(callee->name, "getClass") == 0 &&
               literal_use(code, pc) == LITERAL_INSPECTED) {
        mark_class(reflection, code->file->name, USE_SELF_REFLECTED);
    }
}

static void scan_literal(Reflection *reflection, const Bytecode *code, uint32_t pc)
{
    const Constant *constant = bytecode_constant(code, pc);
    if (constant == NULL || constant->tag != CONSTANT_CLASS)
        return;
    LiteralUse use = literal_use(code, pc);
    if (use != LITERAL_HARMLESS)
        mark_class(reflection, constant->text,
                   use == LITERAL_NAMED ? USE_NAMED : USE_NAMED | USE_REFLECTED);
}

static void scan_code(Reflection *reflection, const ClassMember *method)
{
    Bytecode code = bytecode_of(method);
    bool on_this = false;
    for (uint32_t pc = 0; pc < code.length; pc = bytecode_next(&code, pc)) {
        uint8_t opcode = code.bytes[pc];
        if (opcode == OP_LDC || opcode == OP_LDC_W)
            scan_literal(reflection, &code, pc);
        else if (opcode == OP_INVOKESTATIC || (on_this && opcode == OP_INVOKEVIRTUAL))
            scan_call(reflection, &code, pc, on_this);
        on_this = opcode == OP_ALOAD_0 && (method->access_flags & ACC_STATIC) == 0;
    }
}

/* A class among an annotation's values is the tag `c` and the index of a descriptor
 * (JVMS 4.7.16.1). Matching those three bytes anywhere finds them all, and seldom more. */
static void scan_annotations(Reflection *reflection, const ClassFile *file,
                             const ClassAttribute *attributes, size_t count)
{
    for (const ClassAttribute *each = attributes; count > 0; each++, count--) {
        if (!word_starts_with(each->name, "RuntimeVisible") &&
            strcmp(each->name, "AnnotationDefault") != 0)
            continue;
        for (uint32_t at = 0; at + 2 < each->length; at++) {
            if (each->info[at] != 'c')
                continue;
            const Constant *value = classfile_constant(file, opcode_u2(each->info + at + 1));
            if (value != NULL && value->tag == CONSTANT_UTF8 && descriptor_is_field(value->text))
                mark_class(reflection, descriptor_class(value->text), USE_NAMED | USE_REFLECTED);
        }
    }
}

static void scan_members(Reflection *reflection, const ClassMember *members, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const ClassMember *member = &members[i];
        scan_annotations(reflection, member->owner, member->attributes, member->attribute_count);
        scan_code(reflection, member);
    }
}

void reflection_scan_class(Reflection *reflection, const ClassFile *file)
{
    for (uint32_t i = 1; i < file->constant_count; i++)
        scan_constant(reflection, &file->constants[i]);
    for (uint32_t i = 0; i < file->bootstrap_count; i++)
        scan_bootstrap(reflection, &file->bootstraps[i]);
    scan_annotations(reflection, file, file->attributes, file->attribute_count);
    scan_members(reflection, file->fields, file->field_count);
    scan_members(reflection, file->methods, file->method_count);
}

static bool is_configuration(const char *path)
{
    static const char *const extensions[] = {".xml",  ".properties", ".json",    ".yml",  ".yaml",
                                             ".conf", ".factories",  ".imports", ".fxml", ".ini",
                                             ".jsp",  ".jspx",       ".tag",     ".tld",  ".xhtml"};
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot != NULL && i < COUNT_OF(extensions); i++)
        if (strcmp(dot, extensions[i]) == 0)
            return true;
    return strstr(path, "META-INF/services/") != NULL;
}

static bool is_name_byte(uint8_t byte)
{
    return byte >= 0x80 || isalnum(byte) || byte == '.' || byte == '_' || byte == '$';
}

static void scan_text(Reflection *reflection, const uint8_t *text, size_t size)
{
    size_t start = 0;
    for (size_t i = 0; i <= size; i++) {
        if (i < size && is_name_byte(text[i]))
            continue;
        if (i > start)
            mark_text(reflection, (const char *)text + start, i - start, USE_NAMED | USE_REFLECTED);
        start = i + 1;
    }
}

void reflection_scan_resources(Reflection *reflection, const Jar *jar)
{
    for (size_t i = 0; i < jar->entry_count; i++) {
        const JarEntry *entry = &jar->entries[i];
        if (entry->shadowed || entry->size > LARGEST_RESOURCE || !is_configuration(entry->name))
            continue;
        Arena scratch = {0};
        Error ignored;
        const uint8_t *text = jar_read(&scratch, jar, entry, &ignored);
        if (text != NULL)
            scan_text(reflection, text, entry->size);
        arena_destroy(&scratch);
    }
}
