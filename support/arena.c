#include "support/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_CHUNK = 2048,
    LARGEST_CHUNK = 256 * 1024
};

typedef struct ArenaChunk {
    struct ArenaChunk *previous;
    size_t size;
} ArenaChunk;

_Noreturn void memory_exhausted(void)
{
    fputs("inline-learn: out of memory\n", stderr);
    _Exit(1);
}

void *memory_resize(void *memory, size_t size)
{
    void *result = realloc(memory, size > 0 ? size : 1);
    if (result == NULL)
        memory_exhausted();
    return result;
}

void arena_add_chunk(Arena *arena, size_t needed)
{
    size_t size = arena->chunks == NULL ? FIRST_CHUNK : arena->chunks->size * 2;
    if (size > LARGEST_CHUNK)
        size = LARGEST_CHUNK;
    if (size < needed)
        size = needed;
    ArenaChunk *chunk = memory_resize(NULL, sizeof(ArenaChunk) + size);
    *chunk = (ArenaChunk){.previous = arena->chunks, .size = size};
    ASAN_POISON_MEMORY_REGION(chunk + 1, size);
    arena->chunks = chunk;
    arena->next = (char *)(chunk + 1);
    arena->room = size;
}

void *arena_copy(Arena *arena, const void *data, size_t size)
{
    void *copy = arena_alloc(arena, size);
    return size > 0 ? memcpy(copy, data, size) : copy;
}

char *arena_strdup(Arena *arena, const char *text)
{
    return arena_copy(arena, text, strlen(text) + 1);
}

char *arena_printf(Arena *arena, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, args) + 1;
    va_end(args);
    char *text = arena_alloc(arena, size);
    va_start(args, format);
    vsnprintf(text, size, format, args);
    va_end(args);
    return text;
}

void arena_destroy(Arena *arena)
{
    for (ArenaChunk *chunk = arena->chunks, *previous; chunk != NULL; chunk = previous) {
        previous = chunk->previous;
        free(chunk);
    }
    *arena = (Arena){0};
}

void *vec_grow(Arena *arena, void *items, uint32_t count, uint32_t *capacity, size_t item_size)
{
    *capacity = count < 2 ? 2 : count * 2;
    void *larger = arena_alloc(arena, *capacity * item_size);
    return count > 0 ? memcpy(larger, items, count * item_size) : larger;
}
