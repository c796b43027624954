#include "optimizer/program/order.h"

#include <limits.h>
#include <stdlib.h>

static Symbol resolve(const char *path)
{
    char resolved[PATH_MAX];
    return symbol_of(realpath(path, resolved) != NULL ? resolved : path);
}

static Table index_entries(Arena *arena, Jar *const *inputs, size_t count,
                           const Libraries *libraries)
{
    Table entries = {0};
    for (uint32_t i = 0; i < libraries->list.count; i++) {
        const Library *library = &libraries->list.items[i];
        table_put(arena, &entries, TABLE_KEY(symbol_of(library->path), 0), library);
    }
    for (size_t i = 0; i < count; i++) {
        Library input = {.path = resolve(inputs[i]->path), .jar = inputs[i]};
        table_put(arena, &entries, TABLE_KEY(input.path, 0),
                  arena_copy(arena, &input, sizeof input));
    }
    return entries;
}

/* What a manifest names is searched right after its jar. */
Libraries order_overtakers(Arena *arena, Jar *const *inputs, size_t count, size_t index,
                           const Libraries *libraries)
{
    Table entries = index_entries(arena, inputs, count, libraries);
    Table seen = {0};
    Libraries ahead = {0};
    JarPaths pending = {0};
    for (size_t i = index; i-- > 0;)
        VEC_PUSH(arena, pending, inputs[i]->path);
    while (pending.count > 0) {
        TableKey key = TABLE_KEY(resolve(pending.items[--pending.count]), 0);
        const Library *entry = table_get(&entries, key);
        if (entry == NULL || table_get(&seen, key) != NULL)
            continue;
        if (entry->jar == inputs[index])
            break;
        table_put(arena, &seen, key, entry);
        bool is_earlier_input = false;
        for (size_t i = 0; i < index; i++)
            is_earlier_input |= entry->jar == inputs[i];
        if (!is_earlier_input)
            VEC_PUSH(arena, ahead.list, *entry);
        JarPaths named = {0};
        Error ignored; /* Opening the libraries has reported it. */
        if (entry->jar != NULL && jar_class_path(arena, entry->jar, &named, &ignored))
            while (named.count > 0)
                VEC_PUSH(arena, pending, named.items[--named.count]);
    }
    return ahead;
}
