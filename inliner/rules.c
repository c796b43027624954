#include "inliner/rules.h"

#include <string.h>

/* Any annotation with one of these simple names counts, whatever its package or retention. */
static bool forbids_inlining(Symbol descriptor)
{
    const char *name = descriptor + (descriptor[0] != '\0');
    for (const char *at = name; *at != '\0'; at++) {
        if (*at == '/' || *at == '$')
            name = at + 1;
    }
    return strcmp(name, "DontInline;") == 0 || strcmp(name, "NeverInline;") == 0 ||
           strcmp(name, "CompilerControl;") == 0;
}

static bool is_opted_out(const ClassFile *file, const ClassAttribute *attributes, size_t count)
{
    Arena scratch = {0};
    SymbolList annotations = {0};
    classfile_annotations(&scratch, file, attributes, count, &annotations);
    bool found = false;
    for (uint32_t i = 0; i < annotations.count; i++)
        found |= forbids_inlining(annotations.items[i]);
    arena_destroy(&scratch);
    return found;
}

static void study_class(Rules *rules, const ProgramClass *type)
{
    const ClassFile *file = type->file;
    ClassHandles *handles = &rules->handles[type->id];
    handles->self = (Constant){.tag = CONSTANT_CLASS, .text = file->name};
    for (uint32_t i = 0; i < file->field_count; i++) {
        const ClassMember *field = &file->fields[i];
        if (field->access_flags & ACC_STATIC)
            VEC_PUSH(&rules->arena, handles->static_fields,
                     (Constant){.tag = CONSTANT_FIELDREF,
                                .text = file->name,
                                .name = field->name,
                                .descriptor = field->descriptor});
    }
    bool whole_class = is_opted_out(file, file->attributes, file->attribute_count);
    for (uint32_t i = 0; i < file->method_count; i++) {
        const ClassMember *method = &file->methods[i];
        rules->opted_out[method->id] =
            whole_class || is_opted_out(file, method->attributes, method->attribute_count);
    }
}

static void find_named_jars(Rules *rules, const ProgramClass *type)
{
    bool *names = rules->jar_names + type->jar_index * rules->program->jar_count;
    for (uint32_t i = 1; i < type->file->constant_count; i++) {
        const Constant *constant = &type->file->constants[i];
        const ProgramClass *named =
            constant->tag == CONSTANT_CLASS ? program_class(rules->program, constant->text) : NULL;
        if (named != NULL && named->origin == ORIGIN_INPUT)
            names[named->jar_index] = true;
    }
}

bool rules_jar_sees(const Rules *rules, const ProgramClass *host, const ProgramClass *type)
{
    return type->origin != ORIGIN_INPUT || type->jar_index == host->jar_index ||
           rules->jar_names[host->jar_index * rules->program->jar_count + type->jar_index];
}

void rules_init(Rules *rules, const SiteTable *sites)
{
    const Program *program = sites->program;
    *rules = (Rules){
        .program = program,
        .sites = sites,
        .access = access_create(program, sites->world, sites->whole_program),
        .plain_access = access_create(program, sites->world, false),
        .sensitivity = sensitivity_create(sites),
    };
    rules->handles = ARENA_ARRAY(&rules->arena, ClassHandles, program->class_count);
    rules->opted_out = ARENA_ARRAY(&rules->arena, bool, program->method_count);
    for (size_t i = 0; i < program->class_count; i++)
        study_class(rules, program->classes[i]);
    rules->jar_names = ARENA_ARRAY(&rules->arena, bool, program->jar_count * program->jar_count);
    for (size_t i = 0; program->jar_count > 1 && i < program->class_count; i++)
        find_named_jars(rules, program->classes[i]);
}

void rules_free(Rules *rules)
{
    access_free(rules->access);
    access_free(rules->plain_access);
    sensitivity_free(rules->sensitivity);
    arena_destroy(&rules->arena);
}
