/* Turning new code and widenings into compressed class files. */
#include "inliner/mapping.h"
#include "inliner/state.h"
#include "support/hash.h"
#include "support/pool.h"

const Code *classes_new_code(const Inliner *inliner, uint32_t method)
{
    const Expansion *expansion = inliner_expansion(inliner, method);
    if (expansion == NULL && inliner_spares(inliner, method))
        return NULL;
    const Code *code = expansion != NULL ? expansion->code : inliner->methods[method].code;
    bool is_too_long = inliner->keeps_lengths && !inliner->options.rewrite_all && code != NULL &&
                       code->length > inliner->program->methods[method]->code_length;
    return is_too_long ? NULL : code;
}

static uint16_t *copy_flags(Arena *arena, const ClassMember *members, size_t count)
{
    uint16_t *flags = ARENA_ARRAY(arena, uint16_t, count);
    for (size_t i = 0; i < count; i++)
        flags[i] = members[i].access_flags;
    return flags;
}

static void widen(Inliner *inliner, const Widening *widening)
{
    const ClassFile *file = widening->type->file;
    const ClassMember *member = widening->member;
    ClassState *state = &inliner->classes[widening->type->id];
    if (state->field_flags == NULL) {
        state->field_flags = copy_flags(&inliner->build_arena, file->fields, file->field_count);
        state->method_flags = copy_flags(&inliner->build_arena, file->methods, file->method_count);
    }
    uint16_t *flags = &state->access_flags;
    if (member != NULL)
        flags = member->descriptor[0] == '(' ? &state->method_flags[member - file->methods]
                                             : &state->field_flags[member - file->fields];
    uint16_t before = member != NULL ? member->access_flags : file->access_flags;
    bool untouched = *flags == before;
    *flags = access_widen(*flags, widening);
    inliner->result.widened += untouched && *flags != before;
}

static uint64_t class_key(const Inliner *inliner, const ClassFile *file, const ClassState *state)
{
    uint64_t key = hash_mix(1, state->access_flags);
    for (uint32_t i = 0; state->field_flags != NULL && i < file->field_count; i++)
        key = hash_mix(key, state->field_flags[i]);
    for (uint32_t i = 0; i < file->method_count; i++) {
        const Expansion *expansion = inliner_expansion(inliner, file->methods[i].id);
        key = hash_mix(key, expansion != NULL ? expansion_key(expansion) : 0);
        key = hash_mix(key, classes_new_code(inliner, file->methods[i].id) != NULL);
        key = hash_mix(key, state->method_flags != NULL ? state->method_flags[i] : 0);
    }
    return key;
}

bool classes_encode(const Inliner *inliner, const ProgramClass *type, ClassEdits edits,
                    ClassMapping *mapping, JarContent *content, Error *err)
{
    const ClassFile *file = type->file;
    Arena scratch = {0};
    if (edits.method_code != NULL && inliner->positions != NULL) {
        const Code **code =
            arena_copy(&scratch, edits.method_code, sizeof(const Code *) * file->method_count);
        mapping->unmapped =
            mapping_number_lines(&scratch, inliner->positions, file, code, &mapping->text);
        edits.method_code = code;
    }
    Buffer bytes = {0};
    bool written = classfile_write(file, &edits, &bytes, err);
    const Jar *jar = inliner->program->jars[type->jar_index];
    if (written)
        *content = jar_compress(jar, &jar->entries[type->entry_index], bytes.data, bytes.size);
    buffer_free(&bytes);
    arena_destroy(&scratch);
    return written;
}

static void drop_mapping(ClassState *state)
{
    buffer_free(&state->mapping.text);
    state->mapping.unmapped = 0;
}

static void update_class(void *context, size_t index, int worker)
{
    (void)worker;
    Inliner *inliner = context;
    const ProgramClass *type = inliner->program->classes[index];
    const ClassFile *file = type->file;
    ClassState *state = &inliner->classes[index];
    uint64_t key = class_key(inliner, file, state);
    if (key == state->key)
        return;
    state->key = key;
    Arena scratch = {0};
    const Code **code = ARENA_ARRAY(&scratch, const Code *, file->method_count);
    bool has_code = false;
    for (uint32_t i = 0; i < file->method_count; i++) {
        code[i] = classes_new_code(inliner, file->methods[i].id);
        has_code |= code[i] != NULL;
    }
    JarContent *content = &inliner->contents[type->jar_index][type->entry_index];
    buffer_free(&content->stored);
    *content = (JarContent){0};
    drop_mapping(state);
    ClassEdits edits = {state->access_flags, state->field_flags, state->method_flags, code};
    Error err;
    state->overflows =
        has_code && !classes_encode(inliner, type, edits, &state->mapping, content, &err);
    if (!has_code || state->overflows) { /* Other classes count on the flags, which always fit. */
        drop_mapping(state);
        edits.method_code = NULL;
        if (state->field_flags != NULL)
            classes_encode(inliner, type, edits, &state->mapping, content, &err);
    }
    arena_destroy(&scratch);
}

void classes_update(Inliner *inliner)
{
    const Program *program = inliner->program;
    for (size_t i = 0; i < program->class_count; i++) {
        ClassState *state = &inliner->classes[i];
        state->access_flags = program->classes[i]->file->access_flags;
        state->field_flags = state->method_flags = NULL;
    }
    for (uint32_t i = 0; i < inliner->schedule.count; i++) {
        const Expansion *expansion = inliner_expansion(inliner, inliner->schedule.methods[i]);
        for (uint32_t k = 0; expansion != NULL && k < expansion->widenings.count; k++)
            widen(inliner, &expansion->widenings.items[k]);
    }
    pool_run(inliner->options.threads, program->class_count, update_class, inliner);
}

bool inliner_write(const Inliner *inliner, size_t jar_index, Buffer *out, Error *err)
{
    return jar_write(inliner->program->jars[jar_index], inliner->contents[jar_index], out, err);
}

size_t inliner_write_mapping(const Inliner *inliner, Buffer *out)
{
    size_t unmapped = 0;
    for (size_t i = 0; i < inliner->program->class_count; i++) {
        const ClassMapping *mapping = &inliner->classes[i].mapping;
        buffer_append(out, buffer_text(&mapping->text), mapping->text.size);
        unmapped += mapping->unmapped;
    }
    return unmapped;
}
