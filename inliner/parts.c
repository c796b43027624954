#include "inliner/parts.h"

#include "inliner/state.h"

const InlinerOptions *inliner_options(const Inliner *inliner)
{
    return &inliner->options;
}

BuildPart inliner_edits(Arena *arena, const Inliner *inliner)
{
    const Program *program = inliner->program;
    bool *methods = ARENA_ARRAY(arena, bool, program->method_count);
    bool *classes = ARENA_ARRAY(arena, bool, program->class_count);
    for (uint32_t id = 0; id < program->method_count; id++)
        methods[id] = classes_new_code(inliner, id) != NULL &&
                      !inliner->classes[program_owner(program, program->methods[id])->id].overflows;
    for (size_t id = 0; id < program->class_count; id++)
        classes[id] = inliner->classes[id].field_flags != NULL;
    return (BuildPart){methods, classes};
}

/* Returns whether the part holds any edit of the class. */
static bool select_edits(Arena *arena, const Inliner *inliner, const ProgramClass *type,
                         BuildPart part, ClassEdits *edits)
{
    const ClassFile *file = type->file;
    const ClassState *state = &inliner->classes[type->id];
    const Code **code = ARENA_ARRAY(arena, const Code *, file->method_count);
    bool widened = part.classes != NULL && part.classes[type->id] && state->field_flags != NULL;
    *edits = widened
                 ? (ClassEdits){state->access_flags, state->field_flags, state->method_flags, NULL}
                 : (ClassEdits){0};
    for (uint32_t i = 0; part.methods != NULL && !state->overflows && i < file->method_count; i++) {
        if (part.methods[file->methods[i].id])
            code[i] = classes_new_code(inliner, file->methods[i].id);
        if (code[i] != NULL)
            edits->method_code = code;
    }
    return widened || edits->method_code != NULL;
}

bool inliner_write_part(const Inliner *inliner, size_t jar_index, BuildPart part, Buffer *out,
                        Error *err)
{
    const Program *program = inliner->program;
    const Jar *jar = program->jars[jar_index];
    Arena arena = {0};
    JarContent *contents = ARENA_ARRAY(&arena, JarContent, jar->entry_count);
    bool ok = true;
    for (size_t id = 0; ok && id < program->class_count; id++) {
        const ProgramClass *type = program->classes[id];
        ClassEdits edits;
        if (type->jar_index != jar_index || !select_edits(&arena, inliner, type, part, &edits))
            continue;
        ClassMapping mapping = {0};
        ok = classes_encode(inliner, type, edits, &mapping, &contents[type->entry_index], err);
        buffer_free(&mapping.text);
    }
    ok = ok && jar_write(jar, contents, out, err);
    for (size_t entry = 0; entry < jar->entry_count; entry++)
        buffer_free(&contents[entry].stored);
    arena_destroy(&arena);
    return ok;
}
