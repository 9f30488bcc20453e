/* Rows of texels between the maps and the kernels that paint them. */
#ifndef SURF_OPS_WEAR_PHOTO_ROWS_H
#define SURF_OPS_WEAR_PHOTO_ROWS_H

#include "ops/wear/photo/photo.h"

enum { PHOTO_RING = 3, PHOTO_SCALARS = 3 /* occlusion, roughness and metalness */ };

typedef struct painted_span {
    photo_texels worn;
    float unworn[PHOTO_SCALARS][PHOTO_SPAN], amount[PHOTO_SPAN];
} painted_span;

/* Its planes have a texel of margin at each end, and room for a whole last span. */
typedef struct painted_row {
    painted_span *spans;
    float *height, *ground; /* that wear adds, and that of a height map with no normal map */
    float *places[3];       /* on a model */
} painted_row;

typedef struct photo_painting {
    const surf_weathering *w;
    surf_image *const *outputs;
    bool needs_slopes, needs_ground;
} photo_painting;

/* Up to a span of a row. */
typedef struct photo_piece {
    uint32_t x, y;
    size_t count;
} photo_piece;

/* Fills in a span's new surface, and the row's `ground`. */
SURF_DECLARE_KERNEL(void, surf_photo_read, const photo_painting *job, photo_piece at,
                    painted_row *row);
/* Writes the middle one of three rows to the outputs. */
SURF_DECLARE_KERNEL(void, surf_photo_write, const photo_painting *job, photo_piece at,
                    const painted_row *const rows[PHOTO_RING]);

#endif
