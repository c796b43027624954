/* Arenas: memory that is freed all at once, and growable arrays inside it. */
#ifndef SUPPORT_ARENA_H
#define SUPPORT_ARENA_H
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* ASan sees only whole chunks, unless it is told where each allocation ends. */
#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define HAS_ASAN
#endif
#endif
#if defined(HAS_ASAN) || defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
#define ARENA_RED_ZONE 16
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
#define ARENA_RED_ZONE 0
#endif

/* A zeroed Arena is empty and ready for use. One thread uses an arena at a time. */
typedef struct Arena {
    struct ArenaChunk *chunks;
    char *next;
    size_t room;
} Arena;

/* For arena_alloc(). */
void arena_add_chunk(Arena *arena, size_t needed);

/* Returns zeroed memory, aligned to 8 bytes. Nothing here returns NULL: running out of memory
 * ends the program with a message. */
static inline void *arena_alloc(Arena *arena, size_t size)
{
    size_t taken = (size + ARENA_RED_ZONE + 7) & ~(size_t)7;
    if (arena->next == NULL || taken > arena->room)
        arena_add_chunk(arena, taken);
    void *result = arena->next;
    arena->next += taken;
    arena->room -= taken;
    ASAN_UNPOISON_MEMORY_REGION(result, size);
    return memset(result, 0, size);
}

void *arena_copy(Arena *arena, const void *data, size_t size);
char *arena_strdup(Arena *arena, const char *text);
char *arena_printf(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Frees everything, and leaves the arena empty and usable. */
void arena_destroy(Arena *arena);
/* realloc() that never returns NULL. */
void *memory_resize(void *memory, size_t size);
/* Says so, and ends the program. */
_Noreturn void memory_exhausted(void);

#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, sizeof(Type) * (size_t)(count)))
#define ARENA_NEW(arena, Type) ARENA_ARRAY(arena, Type, 1)
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* A growable array, empty when zeroed. VEC_PUSH evaluates `vec` more than once, and `item` must
 * not mention the same array. */
#define VEC(Type)                                                                                  \
    struct {                                                                                       \
        Type *items;                                                                               \
        uint32_t count, capacity;                                                                  \
    }
#define VEC_PUSH(arena, vec, ...)                                                                  \
    ((vec).items = vec_reserve(arena, (vec).items, (vec).count, &(vec).capacity,                   \
                               sizeof(__typeof__(*(vec).items))),                                  \
     (vec).items[(vec).count++] = (__VA_ARGS__))

void *vec_grow(Arena *arena, void *items, uint32_t count, uint32_t *capacity, size_t item_size);

/* Returns `items`, or a larger copy if there is no room for one more. */
static inline void *vec_reserve(Arena *arena, void *items, uint32_t count, uint32_t *capacity,
                                size_t item_size)
{
    return count < *capacity ? items : vec_grow(arena, items, count, capacity, item_size);
}
#endif
