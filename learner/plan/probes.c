#include "learner/plan/probes.h"

#include "optimizer/classfile/insert.h"
#include "optimizer/classfile/writer.h"
#include "runner/probe/observe.h"
#include "support/file.h"

enum {
    FIRST_VERSION_WITH_FRAMES = 50
};

bool probes_may_time(const ClassMember *method)
{
    return method->code != NULL && !classfile_is_constructor(method->name);
}

static void probe_return(Inserter *inserter, uint32_t pc, bool is_loop_head, void *context)
{
    (void)is_loop_head;
    uint8_t opcode = inserter->old.bytes[pc];
    if (opcode >= OP_IRETURN && opcode <= OP_RETURN)
        insert_call(inserter, *(const uint32_t *)context, TIMER_CLASS, TIMER_EXIT,
                    TIMER_DESCRIPTOR);
}

static const Code *time_method(Arena *arena, const ClassMember *method, uint32_t number)
{
    Inserter inserter;
    if (!insert_begin(&inserter, arena, method))
        return NULL;
    inserter.code->max_stack += 2;
    insert_call(&inserter, number, TIMER_CLASS, TIMER_ENTER, TIMER_DESCRIPTOR);
    uint32_t start = (uint32_t)inserter.out.size;
    insert_old_code(&inserter, probe_return, &number);
    uint32_t end = (uint32_t)inserter.out.size;
    insert_call(&inserter, number, TIMER_CLASS, TIMER_EXIT, TIMER_DESCRIPTOR);
    buffer_u1(&inserter.out, OP_ATHROW);
    Code *code = insert_finish(&inserter);
    if (code == NULL)
        return NULL;
    VEC_PUSH(arena, code->handlers, (CodeHandler){start, end, end, NULL});
    FrameType *thrown = ARENA_NEW(arena, FrameType);
    *thrown = (FrameType){.tag = FRAME_OBJECT, .name = symbol_of("java/lang/Throwable")};
    if (method->owner->major_version >= FIRST_VERSION_WITH_FRAMES)
        VEC_PUSH(arena, code->frames,
                 (CodeFrame){.offset = end, .stack_count = 1, .locals = thrown, .stack = thrown});
    return code;
}

/* A build keeps the entries of its input in their order. */
static bool time_class(const Jar *jar, const ProgramClass *type, const ClassMember *const *methods,
                       size_t count, JarContent *content, Error *err)
{
    Arena arena = {0};
    const JarEntry *entry = &jar->entries[type->entry_index];
    const uint8_t *bytes = jar_read(&arena, jar, entry, err);
    const ClassFile *file = bytes == NULL ? NULL : classfile_parse(&arena, bytes, entry->size, err);
    if (file != NULL) {
        const Code **codes = ARENA_ARRAY(&arena, const Code *, file->method_count);
        for (uint32_t i = 0; i < count; i++) {
            if (methods[i]->owner != type->file)
                continue;
            const ClassMember *built =
                classfile_method(file, methods[i]->name, methods[i]->descriptor);
            codes[built - file->methods] = time_method(&arena, built, TIMER_FIRST_NUMBER + i);
        }
        Buffer out = {0};
        Error full;
        if (classfile_write(file, &(ClassEdits){.method_code = codes}, &out, &full))
            *content = jar_compress(jar, entry, out.data, out.size);
        buffer_free(&out);
    }
    arena_destroy(&arena);
    return file != NULL;
}

bool probes_insert(const Program *program, const char *path, const ClassMember *const *methods,
                   size_t count, Error *err)
{
    Jar *jar = jar_open(path, err);
    if (jar == NULL)
        return false;
    Arena arena = {0};
    JarContent *contents = ARENA_ARRAY(&arena, JarContent, jar->entry_count);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        const ProgramClass *type = program_owner(program, methods[i]);
        if (contents[type->entry_index].stored.size == 0)
            ok = time_class(jar, type, methods, count, &contents[type->entry_index], err);
    }
    Buffer out = {0};
    ok = ok && jar_write(jar, contents, &out, err);
    for (size_t i = 0; i < jar->entry_count; i++)
        buffer_free(&contents[i].stored);
    jar_close(jar);
    ok = ok && file_write_scratch(path, out.data, out.size, err);
    buffer_free(&out);
    arena_destroy(&arena);
    return ok;
}
