#include "learner/plan/planner.h"

#include "learner/plan/embedded.h"
#include "learner/plan/records.h"

#include <limits.h>
#include <sha2.h>
#include <unistd.h>

Planner planner_train(Arena *arena, const Ranking *ranking, double cost)
{
    Planner planner = {.codings = coding_of(ranking)};
    for (Level level = 0; level < LEVEL_COUNT; level++)
        planner.svms[level] = svm_train(arena, &ranking->levels[level], cost);
    return planner;
}

Modifier planner_predict(const Planner *planner, Level level, const Features *features)
{
    const Coding *coding = &planner->codings.levels[level];
    return coding->labels.items[svm_predict(&planner->svms[level], coding, features) - 1];
}

/* Files on their way into a folder. The first failure sticks. */
typedef struct Shipment {
    FileBatch batch;
    const char *folder;
    bool ok;
    Error *err;
} Shipment;

/* Frees `text`. */
static void ship(Shipment *files, const char *name, const char *suffix, Buffer text)
{
    const char *path = arena_printf(&files->batch.arena, "%s/%s%s", files->folder, name, suffix);
    files->ok = files->ok && file_batch_add(&files->batch, path, NULL, buffer_text(&text),
                                            text.size, files->err);
    buffer_free(&text);
}

static void ship_codings(Shipment *files, const Codings *codings)
{
    files->ok = file_make_folders(files->folder, files->err);
    ship(files, CODING_LABELS, "", coding_write_labels(codings));
    ship(files, CODING_SCALING, "", coding_write_scaling(codings));
}

bool planner_save(const char *folder, const Planner *planner, Error *err)
{
    Shipment files = {.folder = folder, .err = err};
    ship_codings(&files, &planner->codings);
    for (Level level = 0; level < LEVEL_COUNT; level++) {
        Buffer text = {0};
        svm_write(&planner->svms[level], &text);
        ship(&files, level_names[level], ".model", text);
    }
    return file_batch_finish(&files.batch, files.ok, err);
}

bool planner_export(const char *folder, const Ranking *ranking, const ReplayBuffer *const *buffers,
                    const char *const *names, size_t count, Error *err)
{
    Shipment files = {.folder = folder, .err = err};
    for (Level level = 0; level < LEVEL_COUNT; level++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%s.model", folder, level_names[level]);
        if (access(path, F_OK) == 0)
            return error_set(err,
                             "%s would no longer fit its labels; remove the models, or give a new "
                             "folder with -o",
                             path);
    }
    Codings codings = coding_of(ranking);
    ship_codings(&files, &codings);
    for (Level level = 0; level < LEVEL_COUNT; level++) {
        Buffer text = {0};
        svm_write_instances(&ranking->levels[level], &text);
        ship(&files, level_names[level], ".txt", text);
    }
    ship(&files, "records", ".csv", records_write(buffers, names, count, ranking->goal));
    ship(&files, "methods", ".csv", records_write_methods(buffers, names, count));
    return file_batch_finish(&files.batch, files.ok, err);
}

typedef struct Source {
    Arena *arena;
    const char *folder;
    const char *path; /* Of the file in `text`. */
    Buffer text;
    SHA2_CTX hash;
} Source;

static bool fetch(Source *source, const char *name, const Embedded *builtin, Error *err)
{
    buffer_free(&source->text);
    source->text = (Buffer){0};
    source->path = arena_printf(source->arena, "%s/%s", source->folder, name);
    if (strcmp(source->folder, PLANNER_BUILTIN) == 0)
        buffer_append(&source->text, builtin->bytes, builtin->size);
    else if (!file_read(source->path, &source->text, err))
        return error_add_context(err, "%s is no model of `inline-learn plan train`",
                                 source->folder);
    SHA256Update(&source->hash, (const uint8_t *)buffer_text(&source->text), source->text.size);
    return true;
}

bool planner_load(Arena *arena, const char *source, Planner *planner, Error *err)
{
    static const Embedded *const svms[LEVEL_COUNT] = {&builtin_cold, &builtin_warm, &builtin_hot};
    *planner = (Planner){0};
    Source in = {.arena = arena, .folder = source};
    SHA256Init(&in.hash);
    bool ok = fetch(&in, CODING_LABELS, &builtin_labels, err) &&
              coding_read_labels(arena, in.path, &in.text, &planner->codings, err) &&
              fetch(&in, CODING_SCALING, &builtin_scaling, err) &&
              coding_read_scaling(arena, in.path, &in.text, &planner->codings, err);
    for (Level level = 0; ok && level < LEVEL_COUNT; level++)
        ok = fetch(&in, arena_printf(arena, "%s.model", level_names[level]), svms[level], err) &&
             (svm_parse(arena, buffer_text(&in.text), planner->codings.levels[level].labels.count,
                        &planner->svms[level], err) ||
              error_add_context(err, "%s", in.path));
    char digest[SHA256_DIGEST_STRING_LENGTH];
    planner->digest = arena_printf(arena, "%.12s", SHA256End(&in.hash, digest));
    buffer_free(&in.text);
    return ok;
}
