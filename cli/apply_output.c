#include "cli/apply_output.h"

#include "cli/progress.h"
#include "learner/jar_set.h"
#include "learner/plan/jit.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static const char *last_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash == NULL ? path : slash + 1;
}

static const char *output_path(Invocation *call, size_t input)
{
    const ApplySettings *settings = call->settings;
    const char *output = settings->output;
    bool names_folder = *last_name(output) == '\0' || file_is_folder(output);
    if (call->operands.count == 1 && (file_is_folder(call->operands.items[0]) || !names_folder))
        return output;
    return arena_printf(&call->arena, "%s/%s", output, settings->places[input]);
}

static bool names_an_archive(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot != NULL && (strcasecmp(dot, ".jar") == 0 || strcasecmp(dot, ".war") == 0) &&
           !file_is_folder(path);
}

/* `path` need not exist. */
static bool is_inside(Arena *arena, const char *path, const char *folder)
{
    if (!file_is_folder(folder) || file_is_same(path, folder))
        return false;
    char resolved[PATH_MAX];
    char *parent = arena_printf(arena, "%s%s", path[0] == '/' ? "/" : "./", path);
    for (char *slash; realpath(parent, resolved) == NULL; *slash = '\0')
        if ((slash = strrchr(parent, '/')) == NULL)
            return false;
    for (char *slash; !file_is_same(resolved, folder); *slash = '\0')
        if ((slash = strrchr(resolved, '/')) == NULL)
            return false;
    return true;
}

/* The path with the links of its folder followed, since the file itself need not exist. */
static const char *place_of(Arena *arena, const char *path)
{
    const char *name = last_name(path);
    char folder[PATH_MAX];
    if (realpath(arena_printf(arena, "%.*s.", (int)(name - path), path), folder) == NULL)
        return path;
    return arena_printf(arena, "%s/%s", folder, name);
}

static bool spares(Arena *arena, const char *written, const char *other, Error *err)
{
    if (other == NULL || (!file_is_same(written, other) &&
                          strcmp(place_of(arena, written), place_of(arena, other)) != 0))
        return true;
    return error_set(err, "writing %s would replace another of the command's files", written);
}

bool apply_output_spares_options(Invocation *call, const char *written, Error *err)
{
    const ApplySettings *settings = call->settings;
    Arena *arena = &call->arena;
    const char *tables[] = {settings->decisions, settings->weights, settings->profile};
    static const char *const trained[] = {"decisions.csv", "weights.csv", "profile.csv"};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        if (settings->from != NULL)
            tables[i] = arena_printf(arena, "%s/%s", settings->from, trained[i]);
        if (!spares(arena, written, tables[i], err))
            return false;
    }
    Words libraries = words_split(arena, call->shared.class_path, ":");
    for (uint32_t i = 0; i < libraries.count; i++)
        if (file_is_same(written, libraries.items[i]) && !file_is_folder(libraries.items[i]))
            return error_set(err, "writing %s would replace a library of --cp", written);
    return true;
}

/* The libraries that wildcards and manifests name are known only once they are open. */
static bool spares_libraries(const Program *program, const char *written, Error *err)
{
    return !program_has_library(program, written) ||
           error_set(err, "writing %s would replace a library of the program", written);
}

/* For a file that is written beside the jars. */
static bool check_further(Invocation *call, const char *path, Error *err)
{
    for (uint32_t i = 0; i < call->operands.count; i++) {
        const char *input = call->operands.items[i];
        if (!spares(&call->arena, path, input, err) ||
            !spares(&call->arena, path, output_path(call, i), err))
            return false;
    }
    return apply_output_spares_options(call, path, err);
}

const char *apply_output_stem(Invocation *call)
{
    const char *output = ((const ApplySettings *)call->settings)->output;
    char *stem =
        arena_strdup(&call->arena, call->operands.count == 1 ? output_path(call, 0) : output);
    for (size_t length = strlen(stem); length > 1 && stem[length - 1] == '/'; length--)
        stem[length - 1] = '\0';
    return stem;
}

static const char *const jit_suffixes[] = {JIT_FLAGS_SUFFIX, JIT_DIRECTIVES_SUFFIX,
                                           JIT_COMMANDS_SUFFIX};

static const char *jit_path(Invocation *call, size_t file)
{
    return arena_printf(&call->arena, "%s%s", apply_output_stem(call), jit_suffixes[file]);
}

static bool check_jit_files(Invocation *call, Error *err)
{
    const ApplySettings *settings = call->settings;
    if (settings->plans == NULL && settings->plan_server == NULL)
        return true;
    if (file_is_same(settings->output, "/dev/stdout"))
        return error_set(err, "plans need files beside the jar, so it cannot go to stdout");
    for (size_t i = 0; i < COUNT_OF(jit_suffixes); i++)
        if (!check_further(call, jit_path(call, i), err) ||
            !spares(&call->arena, jit_path(call, i), settings->mapping, err))
            return false;
    return true;
}

bool apply_output_check(Invocation *call, Error *err)
{
    ((ApplySettings *)call->settings)->places =
        lineup_find(&call->arena, call->operands.items, call->operands.count,
                    call->operands.count > 1)
            .places;
    const char **inputs = call->operands.items;
    const char **outputs = ARENA_ARRAY(&call->arena, const char *, call->operands.count);
    for (uint32_t i = 0; i < call->operands.count; i++) {
        outputs[i] = output_path(call, i);
        if (!file_is_same(outputs[i], inputs[i]) &&
            !apply_output_spares_options(call, outputs[i], err))
            return false;
        for (uint32_t j = 0; j < call->operands.count; j++) {
            if (j < i && strcmp(outputs[i], outputs[j]) == 0)
                return error_set(err, "%s and %s would have the same output; rename one", inputs[j],
                                 inputs[i]);
            if (is_inside(&call->arena, outputs[i], inputs[j]))
                return error_set(err, "%s would become part of the input %s; write it elsewhere",
                                 outputs[i], inputs[j]);
        }
    }
    const char *mapping = ((const ApplySettings *)call->settings)->mapping;
    return (mapping == NULL || check_further(call, mapping, err)) && check_jit_files(call, err);
}

static bool write_one(Invocation *call, const Program *program, size_t index, const Buffer *written,
                      FileBatch *batch, Error *err)
{
    const char *output = ((const ApplySettings *)call->settings)->output;
    const Jar *input = program->jars[index];
    const char *path = output_path(call, index);
    if (path != output && jar_set_path(&call->arena, program, index, output, err) == NULL)
        return false;
    if (input->is_folder && (path != output || !names_an_archive(path)))
        return jar_unpack(input, written, path, batch, err);
    return file_batch_add(batch, path, input->path, written->data, written->size, err);
}

static bool write_mapping(const char *path, const ApplyJob *job, FileBatch *batch, Error *err)
{
    Buffer text = {0};
    size_t unmapped = job->keeps_input ? 0 : inliner_write_mapping(job->input.inliner, &text);
    bool ok = spares_libraries(job->program, path, err) &&
              file_batch_add(batch, path, NULL, buffer_text(&text), text.size, err);
    buffer_free(&text);
    if (ok && unmapped > 0)
        progress_warn("%zu places in inlined code have the line of their call and no mapping, "
                      "because their classes ran out of line numbers",
                      unmapped);
    return ok;
}

/* The flags name the other two files by where they will be, so that any folder can be current. */
static bool write_jit_files(Invocation *call, const ApplyJob *job, FileBatch *batch, Error *err)
{
    Arena *arena = &call->arena;
    const char *runtime_dir = ((const ApplySettings *)call->settings)->runtime_dir;
    const char *stem = apply_output_stem(call);
    stem = runtime_dir == NULL ? place_of(arena, stem)
                               : arena_printf(arena, "%s/%s", runtime_dir, last_name(stem));
    JitFiles files = jit_compose_plans(job->plans, job->usual_plan);
    Buffer flags = {0};
    const Buffer *texts[] = {&flags, &files.directives, &files.commands};
    bool ok = jit_quote_flags(jit_flags(arena, &files, stem), &flags, err);
    for (size_t i = 0; ok && i < COUNT_OF(texts); i++)
        ok = file_batch_add(batch, jit_path(call, i), NULL, buffer_text(texts[i]), texts[i]->size,
                            err);
    buffer_free(&flags);
    jit_free(&files);
    return ok;
}

void apply_output_warn_of_companions(const Program *program, const char *folder)
{
    Arena arena = {0};
    const char *example = NULL;
    size_t count = 0;
    for (uint32_t i = 0; i < program->lineup.order.count; i++) {
        const LineupEntry *entry = &program->lineup.order.items[i];
        if (entry->input < 0 && entry->place != NULL &&
            access(arena_printf(&arena, "%s/%s", folder, entry->place), F_OK) != 0 && count++ == 0)
            example = entry->place;
    }
    if (count > 0)
        progress_warn("manifests name jars that are no inputs, and %s lacks %zu of them, such as "
                      "%s; copy them there",
                      folder, count, example);
    arena_destroy(&arena);
}

bool apply_output_write(Invocation *call, const ApplyJob *job, FileBatch *batch, size_t *bytes_out,
                        Error *err)
{
    apply_output_warn_of_companions(job->program, ((const ApplySettings *)call->settings)->output);
    bool ok = true;
    for (size_t i = 0; ok && i < job->program->jar_count; i++) {
        const Jar *input = job->program->jars[i];
        Buffer written = {0};
        ok = job->keeps_input ? jar_write(input, NULL, &written, err)
                              : inliner_write(job->input.inliner, i, &written, err);
        ok = ok && spares_libraries(job->program, output_path(call, i), err) &&
             write_one(call, job->program, i, &written, batch, err);
        *bytes_out += written.size;
        buffer_free(&written);
    }
    const char *mapping = ((const ApplySettings *)call->settings)->mapping;
    return ok && (mapping == NULL || write_mapping(mapping, job, batch, err)) &&
           (!job->has_plans || write_jit_files(call, job, batch, err));
}
