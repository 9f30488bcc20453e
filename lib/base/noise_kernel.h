/* The vector work behind noise.h. Counts are padded. */
#ifndef SURF_BASE_NOISE_KERNEL_H
#define SURF_BASE_NOISE_KERNEL_H

#include "base/hash.h"
#include "base/noise.h"

static inline uint32_t surf_octave_key(const surf_fractal *fractal, uint32_t octave) {
    return surf_hash2(fractal->seed, octave, 0);
}

/* Where the origin lies in its cell along an axis, so that octaves share no lattice lines. */
static inline float surf_lattice_shift(uint32_t key, uint32_t axis) {
    return surf_hash_unit(surf_mix(key + axis));
}

/* One row of a lattice, spread over the picture's columns. */
typedef struct surf_lattice_row {
    surf_fractal_kind kind;
    uint32_t key;
    int32_t cells;
    float start, step; /* in cells: where column 0 lies, and the width of a column */
    float *parts;      /* surf_lattice_parts values for each vector of columns, side by side */
} surf_lattice_row;

static inline size_t surf_lattice_parts(surf_fractal_kind kind) {
    return kind == SURF_FRACTAL_VALUE ? 1 : kind == SURF_FRACTAL_ROUND ? 2 : 6;
}

SURF_DECLARE_KERNEL(void, surf_lattice_spread, const surf_lattice_row *row, size_t count);
/* Adds the noise at `t`, 0 to 1, of the way between two lattice rows. */
SURF_DECLARE_KERNEL(void, surf_lattice_add, const surf_lattice_row *above,
                    const surf_lattice_row *below, float t, float weight, size_t count, float *sum);
SURF_DECLARE_KERNEL(void, surf_lattice_add_points, surf_fractal_kind kind, uint32_t key,
                    surf_octave octave, const float *const xyz[3], size_t count, float *sum);

#endif
