#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Small requests share a block, except under AddressSanitizer, which can then see each one's end.
 */
#if defined(__SANITIZE_ADDRESS__)
#define SHARED_BLOCK 0
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define SHARED_BLOCK 0
#endif
#endif
#ifndef SHARED_BLOCK
#define SHARED_BLOCK 2048
#endif
#define LARGEST_SHARED_BLOCK 65536

struct surf_arena_block {
    struct surf_arena_block *next;
};

static size_t padding_to(const void *at, size_t alignment) {
    return (size_t)(-(uintptr_t)at & (alignment - 1));
}

static uint8_t *add_block(surf_arena *arena, size_t size) {
    if ((uint64_t)arena->total + size > SURF_ARENA_CAP) return NULL;
    struct surf_arena_block *block = calloc(1, sizeof *block + 64 + size + SURF_SLACK);
    if (!block) return NULL;
    block->next = arena->blocks;
    arena->blocks = block;
    arena->total += size;
    uint8_t *start = (uint8_t *)(block + 1);
    return start + padding_to(start, 64);
}

static void *take(surf_arena *arena, size_t size) {
    if (size + 1 > SHARED_BLOCK / 2) return add_block(arena, size);
    size_t padding = padding_to(arena->spare, size < 64 ? 16 : 64);
    if (padding + size >= arena->spare_size) {
        /* Blocks grow with the arena, so that thousands of small arenas stay small. */
        size_t grown = SHARED_BLOCK + arena->total / 4;
        size_t block_size = grown < LARGEST_SHARED_BLOCK ? grown : LARGEST_SHARED_BLOCK;
        uint8_t *block = add_block(arena, block_size);
        if (!block) return NULL;
        arena->spare = block;
        arena->spare_size = block_size;
        padding = 0;
    }
    uint8_t *start = arena->spare + padding;
    arena->spare = start + size;
    arena->spare_size -= padding + size;
    return start;
}

void *surf_arena_alloc(surf_arena *arena, size_t count, size_t size) {
    void *start = surf_span_fits(0, count, size, SIZE_MAX / 2) ? take(arena, count * size) : NULL;
    if (!start) arena->failed = true;
    return start;
}

void *surf_arena_copy(surf_arena *arena, const void *bytes, size_t size) {
    void *copy = surf_arena_alloc(arena, size + 1, 1);
    if (copy && size) memcpy(copy, bytes, size);
    return copy;
}

char *surf_arena_printf(surf_arena *arena, const char *format, ...) {
    va_list args, again;
    va_start(args, format);
    va_copy(again, args);
    int length = vsnprintf(NULL, 0, format, args);
    char *text = surf_arena_alloc(arena, length < 0 ? SIZE_MAX : (size_t)length + 1, 1);
    if (text) vsnprintf(text, (size_t)length + 1, format, again);
    va_end(again);
    va_end(args);
    return text;
}

void surf_arena_free(surf_arena *arena) {
    /* The arena may itself lie in one of its blocks. */
    struct surf_arena_block *block = arena->blocks;
    *arena = (surf_arena){0};
    while (block) {
        struct surf_arena_block *next = block->next;
        free(block);
        block = next;
    }
}

bool surf_reserve(void *items, size_t *capacity, size_t needed, size_t item_size) {
    if (needed <= *capacity) return true;
    size_t count = *capacity + *capacity / 2 + 8;
    if (count < needed) count = needed;
    if (!surf_span_fits(0, count, item_size, SIZE_MAX / 2) ||
        (uint64_t)count * item_size > SURF_ARENA_CAP)
        return false;
    void *old;
    memcpy(&old, items, sizeof old);
    void *grown = realloc(old, count * item_size + SURF_SLACK);
    if (!grown) return false;
    memcpy(items, &grown, sizeof grown);
    *capacity = count;
    return true;
}
