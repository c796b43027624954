/* A hash table from a pair of words (symbols, pointers or numbers) to a pointer. */
#ifndef SUPPORT_TABLE_H
#define SUPPORT_TABLE_H
#include "support/arena.h"

/* Empty when zeroed. It cannot be iterated, so no output can depend on addresses. */
typedef struct Table {
    struct TableSlot *slots;
    size_t count, capacity;
} Table;

typedef struct TableKey {
    uint64_t first, second;
} TableKey;

#define TABLE_KEY(first, second) ((TableKey){(uintptr_t)(first), (uintptr_t)(second)})

/* Returns NULL if the key is absent. Threads may read at the same time. */
void *table_get(const Table *table, TableKey key);
/* Adds or replaces. `value` must not be NULL. */
void table_put(Arena *arena, Table *table, TableKey key, const void *value);
/* The key's value, which is added as `size` zero bytes if it is absent. */
void *table_entry(Arena *arena, Table *table, TableKey key, size_t size);
#endif
