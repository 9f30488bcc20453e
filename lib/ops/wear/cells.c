/* Tells apart the bricks, tiles or plates that the seams enclose, so that each can age by itself.
 */
#include "base/hash.h"
#include "ops/wear/engine.h"

enum { MAX_BLOCKS = 1 << 17, OPEN = 0, WALL = 1, FIRST_NAME = 2 };

typedef struct flood {
    uint8_t *names;
    uint32_t columns, count;
    uint32_t *queue; /* each block enters once, as it is named */
    size_t queued;
} flood;

/* Passes names on from the queue's `next` block to neighbours that hold `into`, until none is left.
 */
static void spread(flood *f, size_t next, uint8_t into) {
    for (; next < f->queued; next++) {
        uint32_t at = f->queue[next], x = at % f->columns;
        uint32_t around[4] = {x ? at - 1 : at + f->columns - 1,
                              x + 1 < f->columns ? at + 1 : at - x,
                              at >= f->columns ? at - f->columns : at + f->count - f->columns,
                              at + f->columns < f->count ? at + f->columns : x};
        for (int i = 0; i < 4; i++) {
            if (f->names[around[i]] != into) continue;
            f->names[around[i]] = f->names[at];
            f->queue[f->queued++] = around[i];
        }
    }
}

static void mark_walls(const surf_weathering *w, uint8_t *names) {
    uint32_t block = w->cells.block;
    /* Widening closes the gaps in seams, but would leave nothing of a tiny brick. */
    uint8_t *walls = w->features[w->span < WEAR_TINY ? WEAR_SEAM : WEAR_TIGHT];
    for (uint32_t y = 0; y < w->height; y += block) {
        const uint8_t *row = wear_row(w, walls, y);
        for (uint32_t x = 0; x < w->width; x += block) *names++ = row[x] > 72 ? WALL : OPEN;
    }
}

surf_status surf_wear_find_cells(surf_weathering *w, surf_error *err) {
    uint32_t block = 1;
    while (surf_ceil_div(w->width, block) * surf_ceil_div(w->height, block) > MAX_BLOCKS) block++;
    flood f = {.columns = (uint32_t)surf_ceil_div(w->width, block)};
    f.count = f.columns * (uint32_t)surf_ceil_div(w->height, block);
    f.names = SURF_NEW(&w->arena, uint8_t, f.count);
    f.queue = SURF_NEW(&w->arena, uint32_t, f.count);
    if (w->arena.failed) return surf_out_of_memory(err);
    w->cells = (wear_cells){block, f.columns, f.names};
    mark_walls(w, f.names);
    for (uint32_t at = 0, found = 0; at < f.count; at++) {
        if (f.names[at] != OPEN) continue;
        f.names[at] = (uint8_t)(FIRST_NAME + surf_hash_below(surf_mix(++found), 256 - FIRST_NAME));
        f.queue[f.queued++] = at;
        spread(&f, f.queued - 1, OPEN);
    }
    /* Cells then grow into the seams, and meet in the middle. */
    spread(&f, 0, WALL);
    return SURF_OK;
}
