#include "learner/plan/planner.h"

#include "learner/plan/embedded.h"
#include "support/csv.h"

#include <limits.h>
#include <sha2.h>
#include <unistd.h>

enum {
    RECORDS_VERSION = 1
};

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

static void put_run(CsvWriter *writer, const char *name, const ReplayBuffer *buffer,
                    uint32_t number, Goal goal)
{
    Arena arena = {0};
    const PlanRun *run = &buffer->runs.items[number];
    for (uint32_t i = 0; i < run->records.count; i++) {
        const PlanRecord *record = &run->records.items[i];
        const ReplayMethod *method = &buffer->methods.items[record->method];
        csv_put_text(writer, name);
        csv_put_count(writer, number + 1);
        csv_put_text(writer, run->is_probed ? "probed" : "sampled");
        csv_put_text(writer, method->id);
        csv_put_text(writer, level_names[method->level]);
        csv_put_text(writer, modifier_describe(&arena, record->applied));
        csv_put_number(writer, record->seconds);
        csv_put_count(writer, record->calls);
        csv_put_number(writer, record->compile_seconds);
        csv_put_number(writer, cost_trigger(method, goal));
        csv_put_number(writer, cost_of_record(method, record, goal));
        csv_end_row(writer);
    }
    arena_destroy(&arena);
}

static void put_methods(CsvWriter *writer, const char *name, const ReplayBuffer *buffer)
{
    for (uint32_t i = 0; i < buffer->methods.count; i++) {
        const ReplayMethod *method = &buffer->methods.items[i];
        csv_put_text(writer, name);
        csv_put_text(writer, method->id);
        csv_put_text(writer, level_names[method->level]);
        for (Feature f = 0; f < FEATURE_COUNT; f++)
            csv_put_count(writer, method->features.values[f]);
        csv_end_row(writer);
    }
}

static void ship_records(Shipment *files, Goal goal, const ReplayBuffer *const *buffers,
                         const char *const *names, size_t count)
{
    CsvWriter records = {0};
    CsvWriter methods = {0};
    csv_put_version(&records, RECORDS_VERSION);
    csv_put_version(&methods, RECORDS_VERSION);
    csv_put_header(
        &records,
        "store,run,kind,method,level,modifier,seconds,calls,compile_seconds,trigger,cost");
    const char *header = "store,method,level";
    for (Feature f = 0; f < FEATURE_COUNT; f++)
        header = arena_printf(&files->batch.arena, "%s,%s", header, feature_names[f]);
    csv_put_header(&methods, header);
    for (size_t i = 0; i < count; i++) {
        put_methods(&methods, names[i], buffers[i]);
        for (uint32_t run = 0; run < buffers[i]->runs.count; run++)
            put_run(&records, names[i], buffers[i], run, goal);
    }
    csv_finish(&records);
    csv_finish(&methods);
    ship(files, "records", ".csv", records.text);
    ship(files, "methods", ".csv", methods.text);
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
    ship_records(&files, ranking->goal, buffers, names, count);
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
