/* Filling one shape with a paint. */
#ifndef SURF_OPS_DRAW_FILL_H
#define SURF_OPS_DRAW_FILL_H

#include "geom/uv/raster.h"
#include "ops/draw/paint.h"

#define SURF_ANTIALIAS_SAMPLES 16

typedef enum surf_tinting { SURF_TINT_NONE, SURF_TINT_FLAT, SURF_TINT_BLENDED } surf_tinting;

typedef struct surf_fill {
    surf_shape shape;
    const surf_paint *paint;
    /* Where the paint is read: in texels for an image, and for a gradient in its own measure. */
    surf_gradient place[2];
    /* An image is read between these, where texel i has its centre at i (linear filter) or reaches
     * from i to i + 1 (nearest). */
    float low[2], high[2];
    surf_paint_wrap wrap;
    surf_tinting tinting;
    surf_gradient tint[4]; /* premultiplied; of a flat tint only `origin` is set */
} surf_fill;

/* Some rows of the canvas: a plane of them for each sample. */
typedef struct surf_draw_band {
    surf_span rows;
    size_t stride, area; /* of a row and a plane, in pixels */
    size_t sample_count;
    surf_pixel *planes;
    surf_pixel *scratch; /* a row */
} surf_draw_band;

SURF_DECLARE_KERNEL(void, surf_fill_shape, const surf_fill *fill, const surf_draw_band *band);

#endif
