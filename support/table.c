#include "support/table.h"

#include "support/hash.h"

#include <assert.h>

typedef struct TableSlot {
    TableKey key;
    const void *value;
} TableSlot;

static TableSlot *find_slot(const Table *table, TableKey key)
{
    for (size_t i = hash_mix(key.first, key.second);; i++) {
        TableSlot *slot = &table->slots[i & (table->capacity - 1)];
        if (slot->value == NULL || (slot->key.first == key.first && slot->key.second == key.second))
            return slot;
    }
}

void *table_get(const Table *table, TableKey key)
{
    return table->count == 0 ? NULL : (void *)find_slot(table, key)->value;
}

static void grow(Arena *arena, Table *table)
{
    Table old = *table;
    table->capacity = old.capacity == 0 ? 16 : old.capacity * 2;
    table->slots = ARENA_ARRAY(arena, TableSlot, table->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].value != NULL)
            *find_slot(table, old.slots[i].key) = old.slots[i];
}

void table_put(Arena *arena, Table *table, TableKey key, const void *value)
{
    assert(value != NULL);
    if (table->count * 2 >= table->capacity)
        grow(arena, table);
    TableSlot *slot = find_slot(table, key);
    table->count += slot->value == NULL;
    *slot = (TableSlot){.key = key, .value = value};
}

void *table_entry(Arena *arena, Table *table, TableKey key, size_t size)
{
    void *entry = table_get(table, key);
    if (entry == NULL) {
        entry = arena_alloc(arena, size);
        table_put(arena, table, key, entry);
    }
    return entry;
}
