#include "runner/probe/probe.h"

#include "runner/probe/embedded.h"
#include "support/cursor.h"
#include "support/file.h"

#include <string.h>

/* The file `counters` holds LANES copies of the cells, to be added up. After the counters come
 * cells that the probe hands out, one for each pair of a counter and a receiver's class; the file
 * `receivers` says which is which. */
enum {
    LANES = 8,
    RECEIVER_CELLS = 1 << 16,
    CELL_SIZE = 8
};

static size_t lane_cells(uint32_t counter_count)
{
    return (size_t)counter_count + RECEIVER_CELLS;
}

/* Real zeros rather than a hole, so that a full disk is our error and not the program's crash. */
static bool write_counters(const char *path, uint32_t counter_count, Error *err)
{
    size_t size = LANES * lane_cells(counter_count) * CELL_SIZE;
    if (size > INT32_MAX)
        return error_set(err, "the program has too many calls and methods to profile");
    Arena scratch = {0};
    bool ok = file_write_scratch(path, arena_alloc(&scratch, size), size, err);
    arena_destroy(&scratch);
    return ok;
}

bool probe_prepare(Arena *arena, const char *folder, uint32_t counter_count, ArgumentList *jvm_args,
                   Error *err)
{
    const char *jar = arena_printf(arena, "%s/probe.jar", folder);
    VEC_PUSH(arena, *jvm_args, arena_printf(arena, "-Xbootclasspath/a:%s", jar));
    VEC_PUSH(arena, *jvm_args,
             arena_printf(arena, "-Dinline-learn.probe=%d,%u,%zu,%s", LANES, counter_count,
                          lane_cells(counter_count), folder));
    return file_write_scratch(jar, probe_jar.bytes, probe_jar.size, err) &&
           file_write_scratch(arena_printf(arena, "%s/receivers", folder), "", 0, err) &&
           write_counters(arena_printf(arena, "%s/counters", folder), counter_count, err);
}

static bool read_cells(const Buffer *file, size_t cell_count, uint64_t *cells, Error *err)
{
    Cursor in = cursor_over(file->data, 0, file->size, err);
    for (int lane = 0; lane < LANES; lane++)
        for (size_t cell = 0; cell < cell_count; cell++)
            cells[cell] += cursor_little(&in, CELL_SIZE);
    return cursor_finish(&in, "the counters");
}

static bool read_receivers(Arena *arena, const Buffer *file, uint32_t counter_count,
                           ProbeCounts *counts, Error *err)
{
    Cursor in = cursor_over(file->data, 0, file->size, err);
    while (cursor_left(&in) > 0) {
        size_t start = in.offset;
        uint32_t cell = cursor_u4(&in);
        uint32_t counter = cursor_u4(&in);
        uint16_t length = cursor_u2(&in);
        const char *name = (const char *)cursor_take(&in, length);
        if (name == NULL)
            return false;
        if (counter >= counter_count || cell < counter_count || cell >= lane_cells(counter_count) ||
            memchr(name, 0, length) != NULL)
            return cursor_fail(&in, start, "a receiver's record is damaged");
        ProbeReceiver receiver = {counter, symbol_intern(name, length), counts->counters[cell]};
        counts->counters[counter] += receiver.count;
        if (receiver.count > 0)
            VEC_PUSH(arena, counts->receivers, receiver);
    }
    return true;
}

bool probe_read(Arena *arena, const char *folder, uint32_t counter_count, ProbeCounts *counts,
                Error *err)
{
    *counts = (ProbeCounts){.counters = ARENA_ARRAY(arena, uint64_t, lane_cells(counter_count))};
    Buffer cells = {0};
    Buffer receivers = {0};
    bool ok = file_read(arena_printf(arena, "%s/counters", folder), &cells, err) &&
              file_read(arena_printf(arena, "%s/receivers", folder), &receivers, err) &&
              read_cells(&cells, lane_cells(counter_count), counts->counters, err) &&
              read_receivers(arena, &receivers, counter_count, counts, err);
    buffer_free(&cells);
    buffer_free(&receivers);
    return ok || error_add_context(err, "cannot read what the probe counted");
}
