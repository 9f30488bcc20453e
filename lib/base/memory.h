/* Arenas, growing arrays and checked sizes. */
#ifndef SURF_BASE_MEMORY_H
#define SURF_BASE_MEMORY_H

#include "base/error.h"

#define SURF_COUNT(array) (sizeof(array) / sizeof((array)[0]))
/* This many bytes after an arena's block or an image's pixels may be read by a vector load. */
#define SURF_SLACK 64
/* No arena grows past this, whatever a file asks for. */
#define SURF_ARENA_CAP ((uint64_t)32 << 30)

/* Memory that is all freed at once. Starts as {0}; belongs to one thread at a time. */
typedef struct surf_arena {
    struct surf_arena_block *blocks;
    uint8_t *spare;
    size_t spare_size, total;
    bool failed; /* stays set, so that a run of allocations needs one check */
} surf_arena;

/* Zeroed; 64-byte aligned from 64 bytes up, else 16. NULL on failure, never for a count of 0. */
void *surf_arena_alloc(surf_arena *arena, size_t count, size_t size);
#define SURF_NEW(arena, type, count) ((type *)surf_arena_alloc(arena, count, sizeof(type)))
/* A copy that is followed by a NUL, so that it also serves for text. */
void *surf_arena_copy(surf_arena *arena, const void *bytes, size_t size);
char *surf_arena_printf(surf_arena *arena, const char *format, ...) SURF_PRINTF(2, 3);
/* Frees everything and leaves the arena ready for use. */
void surf_arena_free(surf_arena *arena);

/* Makes room for `needed` items in the malloc'ed array that `items` points to the pointer of.
 * New items are not zeroed. On failure the array is as it was. */
bool surf_reserve(void *items, size_t *capacity, size_t needed, size_t item_size);

/* A growing array: starts as {0}, and ends with free(array.items). */
#define SURF_ARRAY(...)                                                                            \
    struct {                                                                                       \
        __VA_ARGS__ *items;                                                                        \
        size_t count, capacity;                                                                    \
    }
/* Appends a value, or yields false when out of memory. */
#define SURF_PUSH(array, ...)                                                                      \
    (((array).count < (array).capacity ||                                                          \
      surf_reserve(&(array).items, &(array).capacity, (array).count + 1,                           \
                   sizeof(__typeof__(*(array).items)))) &&                                         \
     ((array).items[(array).count] = (__VA_ARGS__), ++(array).count))

/* Whether `count` items of `size` bytes from `offset` lie within `total` bytes; never overflows. */
static inline bool surf_span_fits(uint64_t offset, uint64_t count, uint64_t size, uint64_t total) {
    return offset <= total && (size == 0 || count <= (total - offset) / size);
}

#endif
