/* Paints. The public calls are in surftool.h. */
#ifndef SURF_OPS_DRAW_PAINT_H
#define SURF_OPS_DRAW_PAINT_H

#include "base/memory.h"
#include "ops/draw/pixel.h"

typedef enum surf_paint_kind {
    SURF_PAINT_KIND_SOLID,
    SURF_PAINT_KIND_LINEAR,
    SURF_PAINT_KIND_RADIAL,
    SURF_PAINT_KIND_IMAGE,
    SURF_PAINT_KIND_FUNCTION
} surf_paint_kind;

typedef struct surf_stop {
    float at;
    surf_color color; /* premultiplied */
} surf_stop;

struct surf_paint {
    surf_arena arena;
    surf_paint_kind kind;
    surf_pixel solid;

    /* A gradient's place is the offset from `origin` times `axis`, or its length times axis[0]. */
    double origin[2], axis[2];
    surf_stop *stops;
    size_t stop_count;

    /* The first column and row are repeated after the last, so that any texel has neighbours. */
    surf_pixel *texels;
    int32_t width, height, stride;
    surf_paint_filter filter;
    surf_paint_wrap wrap;

    surf_paint_function *function;
    void *user;
};

bool surf_all_finite(const float *numbers, size_t count);
bool surf_color_is_unit(surf_color color);
/* Refuses a colour outside 0..1, naming it as an item of `colors`. */
surf_status surf_check_colors(const surf_color *colors, size_t count, surf_error *err);

/* A gradient's colour; its ends hold beyond them. */
surf_pixel surf_paint_ramp(const surf_paint *paint, float place);

#endif
