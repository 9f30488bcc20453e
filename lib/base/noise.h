/* Lattice noise. A lattice point's hash is surf_hash2(key, column, row); in space, each layer has
 * the key surf_hash2(key, layer, 0). The hash's top bits are the point's value, and its other bytes
 * give a slope. Between points, values are blended by smoothstep.
 *
 * It is read one place at a time in integers, or as a sum of octaves many floats at a time. */
#ifndef SURF_BASE_NOISE_H
#define SURF_BASE_NOISE_H

#include "base/context.h"
#include "base/memory.h"

#define SURF_NOISE_CELL 65536

/* One octave of SURF_FRACTAL_VALUE, as 0..65535, at a place in cells with 16 fraction bits. It
 * repeats every `period_x` by `period_y` cells; 0 is no period. */
uint16_t surf_noise2(uint32_t key, int64_t x, int64_t y, uint32_t period_x, uint32_t period_y);
uint16_t surf_noise3(uint32_t key, int64_t x, int64_t y, int64_t z);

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

/* Its values average 0, and each octave stays within about its weight of 0. */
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
/* Fills surf_padded(width) values of a picture that tiles. */
void surf_fractal_row(surf_fractal_rows *rows, uint32_t y, float *out);

/* The noise at surf_padded(count) points, which lie within a million cells of the origin. `down`
 * is a cell's size along y. */
void surf_fractal_points(const surf_context *ctx, const surf_fractal *fractal,
                         const float *const xyz[3], size_t count, float *out);

#endif
