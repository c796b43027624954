#include "optimizer/program/screen.h"

#include "support/pool.h"

#include <stdatomic.h>

enum {
    LARGE_INPUT = 64 << 20 /* Bytes of classes. */
};

typedef struct Screen {
    const Program *program;
    ProgramLoader *loader; /* Its own, which gets only the names and supertypes of classes. */
    InputEntry *entries;
    atomic_size_t failed_index; /* Of some malformed entry, once there is one. */
} Screen;

bool screen_read_entry(Arena *arena, const Program *program, InputEntry *entry)
{
    const Jar *jar = program->jars[entry->jar_index];
    const JarEntry *stored = &jar->entries[entry->entry_index];
    Error err;
    const uint8_t *bytes = jar_read(arena, jar, stored, &err);
    if (bytes == NULL) {
        entry->error = arena_strdup(arena, err.message);
        return false;
    }
    entry->version = classfile_version(bytes, stored->size);
    entry->file = classfile_parse(arena, bytes, stored->size, &err);
    if (entry->file == NULL)
        entry->error = arena_printf(arena, "%s: %s: %s", jar->path, stored->name, err.message);
    return entry->file != NULL || entry->version > CLASS_NEWEST_VERSION;
}

bool screen_fail_for_cycle(const Jar *jar, uint32_t entry_index, Error *err)
{
    return error_set(err, "%s: %s: its supertypes form a cycle", jar->path,
                     jar->entries[entry_index].name);
}

static ClassFile *copy_header(Arena *arena, const ClassFile *file)
{
    ClassFile header = {.major_version = file->major_version,
                        .access_flags = file->access_flags,
                        .name = file->name,
                        .package = file->package,
                        .super_name = file->super_name,
                        .interface_count = file->interface_count};
    header.interfaces = arena_copy(arena, file->interfaces, sizeof(Symbol) * file->interface_count);
    return arena_copy(arena, &header, sizeof header);
}

static void screen_entry(void *context, size_t index, int worker)
{
    Screen *screen = context;
    Arena *kept = &screen->loader->worker_arenas[worker];
    InputEntry entry = screen->entries[index];
    if (index > screen->failed_index)
        return;
    Arena scratch = {0};
    if (!screen_read_entry(&scratch, screen->program, &entry)) {
        screen->entries[index].error = arena_strdup(kept, entry.error);
        screen->failed_index = index;
    } else if (entry.file != NULL && !entry.outside && entry.file->name == entry.stored_name) {
        screen->entries[index].file = copy_header(kept, entry.file);
    }
    arena_destroy(&scratch);
}

static bool check_entries(Screen *screen, size_t count, Error *err)
{
    ProgramLoader *loader = screen->loader;
    pool_run(loader->worker_count, count, screen_entry, screen);
    for (size_t i = 0; i < count; i++) {
        const InputEntry *entry = &screen->entries[i];
        if (entry->error != NULL)
            return error_set(err, "%s", entry->error);
        if (entry->file != NULL && !image_owns_package_of(loader->image, entry->file->name))
            loader_define(loader, entry->file);
    }
    for (size_t i = 0; i < count; i++) {
        const InputEntry *entry = &screen->entries[i];
        const ProgramClass *type = loader_defined(loader, entry->stored_name);
        if (type != NULL && entry->file != NULL && type->file == entry->file &&
            loader_load(loader, entry->stored_name) == NULL)
            return screen_fail_for_cycle(screen->program->jars[entry->jar_index],
                                         entry->entry_index, err);
    }
    return true;
}

bool screen_input(const Program *program, const InputEntry *entries, size_t count, Error *err)
{
    uint64_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += program->jars[entries[i].jar_index]->entries[entries[i].entry_index].size;
    if (size <= LARGE_INPUT)
        return true;
    ProgramLoader *loader = loader_create(program->loader->worker_count);
    loader->image = program->loader->image;
    Screen screen = {program, loader, arena_copy(&loader->arena, entries, sizeof *entries * count),
                     SIZE_MAX};
    bool ok = check_entries(&screen, count, err);
    loader->image = NULL;
    loader_free(loader);
    return ok;
}
