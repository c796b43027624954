#include "learner/plan/records.h"

#include "support/csv.h"

enum {
    RECORDS_VERSION = 1
};

static void put_run(CsvWriter *writer, const char *folder, const ReplayBuffer *buffer,
                    uint32_t number, Goal goal)
{
    Arena arena = {0};
    const PlanRun *run = &buffer->runs.items[number];
    for (uint32_t i = 0; i < run->records.count; i++) {
        const PlanRecord *record = &run->records.items[i];
        const ReplayMethod *method = &buffer->methods.items[record->method];
        csv_put_text(writer, folder);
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

static void put_methods(CsvWriter *writer, const char *folder, const ReplayBuffer *buffer)
{
    for (uint32_t i = 0; i < buffer->methods.count; i++) {
        const ReplayMethod *method = &buffer->methods.items[i];
        csv_put_text(writer, folder);
        csv_put_text(writer, method->id);
        csv_put_text(writer, level_names[method->level]);
        for (Feature f = 0; f < FEATURE_COUNT; f++)
            csv_put_count(writer, method->features.values[f]);
        csv_end_row(writer);
    }
}

Buffer records_write(const ReplayBuffer *const *buffers, const char *const *folders, size_t count,
                     Goal goal)
{
    CsvWriter writer = {0};
    csv_put_version(&writer, RECORDS_VERSION);
    csv_put_header(
        &writer,
        "folder,run,kind,method,level,modifier,seconds,calls,compile_seconds,trigger,cost");
    for (size_t i = 0; i < count; i++)
        for (uint32_t run = 0; run < buffers[i]->runs.count; run++)
            put_run(&writer, folders[i], buffers[i], run, goal);
    csv_finish(&writer);
    return writer.text;
}

Buffer records_write_methods(const ReplayBuffer *const *buffers, const char *const *folders,
                             size_t count)
{
    Arena arena = {0};
    const char *header = "folder,method,level";
    for (Feature f = 0; f < FEATURE_COUNT; f++)
        header = arena_printf(&arena, "%s,%s", header, feature_names[f]);
    CsvWriter writer = {0};
    csv_put_version(&writer, RECORDS_VERSION);
    csv_put_header(&writer, header);
    arena_destroy(&arena);
    for (size_t i = 0; i < count; i++)
        put_methods(&writer, folders[i], buffers[i]);
    csv_finish(&writer);
    return writer.text;
}
