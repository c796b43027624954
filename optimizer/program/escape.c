#include "optimizer/program/escape.h"

#include "optimizer/classfile/opcodes.h"
#include "optimizer/program/literal.h"
#include "optimizer/program/resolve.h"
#include "support/words.h"

enum {
    MAX_METHODS = 32 /* An initializer with more helpers than this counts as escaping. */
};

/* The initializer, and the static methods of its own class that it reaches. */
typedef struct Search {
    const Program *program;
    const ClassFile *file;
    const ClassMember *methods[MAX_METHODS];
    size_t count;
} Search;

static bool is_input(const Search *search, Symbol name)
{
    const ProgramClass *type = program_class(search->program, name);
    return type != NULL && type->origin == ORIGIN_INPUT;
}

static bool is_reflective(const Constant *callee)
{
    return words_contain("java/lang/Class java/lang/reflect/Constructor java/lang/reflect/Method "
                         "java/lang/invoke/MethodHandle java/io/ObjectInputStream",
                         callee->text) &&
           words_contain("forName newInstance invoke invokeExact invokeWithArguments readObject",
                         callee->name);
}

/* Returns false if the member is not the class's own, or there is no room to follow it. */
static bool follow(Search *search, const Constant *reference)
{
    const ClassMember *member = resolve_member(search->program, reference);
    if (member == NULL || member->owner != search->file || !(member->access_flags & ACC_STATIC))
        return false;
    size_t seen = 0;
    while (seen < search->count && search->methods[seen] != member)
        seen++;
    if (member->code == NULL || seen < search->count)
        return true;
    if (seen == MAX_METHODS)
        return false;
    search->methods[search->count++] = member;
    return true;
}

static bool escapes_at(Search *search, const Bytecode *code, uint32_t pc)
{
    const Constant *constant = bytecode_constant(code, pc);
    if (constant == NULL)
        return false;
    switch (constant->tag) {
    case CONSTANT_CLASS: /* An object shows by the call of its constructor. */
        return (code->bytes[pc] == OP_LDC || code->bytes[pc] == OP_LDC_W) &&
               is_input(search, constant->text) && literal_use(code, pc) > LITERAL_NAMED;
    case CONSTANT_FIELDREF:
    case CONSTANT_METHODREF:
    case CONSTANT_INTERFACE_METHODREF:
        return is_input(search, constant->text) ? !follow(search, constant)
                                                : is_reflective(constant);
    case CONSTANT_INVOKE_DYNAMIC:
        return !word_starts_with(constant->name, "makeConcat");
    default:
        return constant->tag == CONSTANT_METHOD_HANDLE || constant->tag == CONSTANT_DYNAMIC;
    }
}

bool escape_from_initializer(const Program *program, const ClassFile *file)
{
    Search search = {.program = program, .file = file};
    search.methods[0] = classfile_method(file, symbol_of("<clinit>"), symbol_of("()V"));
    search.count = search.methods[0] != NULL;
    for (size_t next = 0; next < search.count; next++) {
        Bytecode code = bytecode_of(search.methods[next]);
        for (uint32_t pc = 0; pc < code.length; pc = bytecode_next(&code, pc))
            if (escapes_at(&search, &code, pc))
                return true;
    }
    return false;
}
