/* The classic passes, on tiles of 16-bit planes. */
#ifndef SURF_OPS_WETSIM_CLASSIC_PASSES_H
#define SURF_OPS_WETSIM_CLASSIC_PASSES_H

#include "base/context.h"
#include "ops/wetsim/classic/rules.h"

enum {
    SURF_TILE_WIDTH = 32,
    SURF_TILE_HEIGHT = 16,
    SURF_RUN_TILES = 4, /* side by side in one call, so that its scratch stays in the first cache */
    SURF_TILE_REACH = 2 /* texels that one tick can carry a change: a drip and then a spread */
};

/* The same texel of both planes. Beyond the canvas they hold dry, empty texels. */
typedef struct surf_planes {
    uint16_t *amount, *age;
} surf_planes;

/* Tiles in one row that take a tick together. All the tiles around them are up to date. */
typedef struct surf_tile_run {
    surf_planes from, to; /* at its top left texel */
    ptrdiff_t stride;
    int tiles;
    int left, top;                   /* on the canvas, in texels */
    int canvas_width, canvas_height; /* in texels */
} surf_tile_run;

#define SURF_CALM_FOREVER UINT32_MAX

typedef struct surf_tile_outlook {
    /* Bit 3 * row + column is set for each of the nine tiles around this one, itself included, in
     * which liquid may move on the next tick. */
    uint32_t stirs;
    /* If none: left alone, it only ages until this many ticks after the one just taken began. */
    uint32_t calm_ticks;
} surf_tile_outlook;

/* Drip, spread and advance, with an outlook for each tile. */
SURF_DECLARE_KERNEL(void, surf_classic_step, const surf_classic_rules *rules,
                    const surf_tile_run *run, surf_tile_outlook *outlooks);
/* Advances one tile by any number of ticks in which nothing moves. `to` may be `from`. Returns
 * whether it still holds wet liquid. */
SURF_DECLARE_KERNEL(bool, surf_classic_age, const surf_classic_rules *rules, surf_planes from,
                    surf_planes to, ptrdiff_t stride, uint16_t ticks);

#endif
