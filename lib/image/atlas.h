/* Packing rectangles onto pages. */
#ifndef SURF_IMAGE_ATLAS_H
#define SURF_IMAGE_ATLAS_H

#include "base/memory.h"
#include "image/image.h"

typedef struct surf_atlas_cell {
    uint32_t width, height; /* at least 1, with any padding */
    uint32_t group;         /* cells of different groups never share a page */
    uint32_t page, x, y;    /* the result */
} surf_atlas_cell;

typedef struct surf_atlas_page {
    uint32_t width, height; /* cut down to what its cells cover */
    const uint32_t *cells;  /* their numbers */
    size_t cell_count;
} surf_atlas_page;

typedef struct surf_atlas {
    surf_atlas_page *pages;
    size_t page_count;
} surf_atlas;

/* Fills pages of at most `width` by `height` one after another, tallest cells first, each at the
 * lowest place on the skyline. Cells are never turned. One that fits no page gets a larger page to
 * itself. With `squarish`, a page that the remaining cells cannot fill is also made narrower. */
surf_status surf_atlas_pack(surf_atlas_cell *cells, size_t count, uint32_t width, uint32_t height,
                            bool squarish, surf_arena *arena, surf_atlas *out, surf_error *err);

/* Fills the box at (x, y) of a page with a picture of the same format, which starts `padding`
 * texels into the box and whose edges are repeated out to the box's. */
void surf_atlas_paste(surf_image *page, uint32_t x, uint32_t y, uint32_t width, uint32_t height,
                      uint32_t padding, const surf_image *picture);

#endif
