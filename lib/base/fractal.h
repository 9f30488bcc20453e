/* Noise of several octaves, made many values at a time: as the rows of a picture that tiles, or at
 * points in space. Values average 0, and each octave stays within about its weight of 0. */
#ifndef SURF_BASE_FRACTAL_H
#define SURF_BASE_FRACTAL_H

#include "base/context.h"
#include "base/memory.h"

#define SURF_MAX_OCTAVES 4

typedef enum surf_fractal_kind {
    SURF_FRACTAL_VALUE,  /* smoothstep value noise on a square lattice; the cheapest */
    SURF_FRACTAL_ROUND,  /* values and slopes on a staggered lattice, which shows no grid */
    SURF_FRACTAL_FLAKES, /* tilted polygons that meet in steps */
} surf_fractal_kind;

typedef struct surf_octave {
    float across, down; /* a cell's size; on a picture, rounded so that whole cells fit */
    float weight;       /* 0 ends the list */
} surf_octave;

typedef struct surf_fractal {
    uint32_t seed;
    surf_fractal_kind kind;
    surf_octave octaves[SURF_MAX_OCTAVES];
} surf_fractal;

/* The length of a row of floats that kernels may read and write in whole vectors. */
static inline size_t surf_padded(size_t count) {
    return (count + 31) & ~(size_t)31;
}

/* For one thread at a time. It keeps lattice rows, so rows come fastest in rising order, but a
 * row's values never depend on which were asked for before. */
typedef struct surf_fractal_rows surf_fractal_rows;

/* NULL when out of memory. */
surf_fractal_rows *surf_fractal_rows_create(const surf_context *ctx, surf_arena *arena,
                                            const surf_fractal *fractal, uint32_t width,
                                            uint32_t height);
/* Fills surf_padded(width) values. */
void surf_fractal_row(surf_fractal_rows *rows, uint32_t y, float *out);

/* The noise at surf_padded(count) points, which lie within a million cells of the origin. `down`
 * is a cell's size along y. In space, SURF_FRACTAL_VALUE is SURF_FRACTAL_ROUND. */
void surf_fractal_points(const surf_context *ctx, const surf_fractal *fractal,
                         const float *const xyz[3], size_t count, float *out);

#endif
