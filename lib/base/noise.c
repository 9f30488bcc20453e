#include "base/noise_kernel.h"

#include "base/hash.h"
#include "base/maths.h"

#include <string.h>

typedef struct axis {
    uint32_t cell[2];
    int32_t weight; /* of the second cell, 0..32767 */
} axis;

static axis locate(int64_t position, uint32_t period) {
    int64_t cell = position >> 16;
    uint32_t t = (uint32_t)(position & 0xffff) >> 1;
    axis a = {{(uint32_t)cell, (uint32_t)cell + 1},
              (int32_t)((t * t >> 15) * (98304 - 2 * t) >> 15)};
    if (period) {
        a.cell[0] = (uint32_t)((cell % period + period) % period);
        a.cell[1] = (a.cell[0] + 1) % period;
    }
    return a;
}

static int32_t blend(int32_t a, int32_t b, int32_t weight) {
    return a + ((b - a) * weight >> 15);
}

static int32_t plane(uint32_t key, axis x, axis y) {
    int32_t rows[2];
    for (int i = 0; i < 2; i++)
        rows[i] = blend((int32_t)(surf_hash2(key, x.cell[0], y.cell[i]) >> 16),
                        (int32_t)(surf_hash2(key, x.cell[1], y.cell[i]) >> 16), x.weight);
    return blend(rows[0], rows[1], y.weight);
}

uint16_t surf_noise2(uint32_t key, int64_t x, int64_t y, uint32_t period_x, uint32_t period_y) {
    return (uint16_t)plane(key, locate(x, period_x), locate(y, period_y));
}

uint16_t surf_noise3(uint32_t key, int64_t x, int64_t y, int64_t z) {
    axis across = locate(x, 0), down = locate(y, 0), deep = locate(z, 0);
    return (uint16_t)blend(plane(surf_hash2(key, deep.cell[0], 0), across, down),
                           plane(surf_hash2(key, deep.cell[1], 0), across, down), deep.weight);
}

typedef struct lattice {
    uint32_t key, columns, rows;
    float weight;
    double top;       /* where the picture's row 0 lies, in cells */
    uint32_t held[2]; /* which lattice rows are spread */
    surf_lattice_row spread[2];
} lattice;

struct surf_fractal_rows {
    const surf_context *ctx;
    uint32_t width, height, count;
    lattice lattices[SURF_MAX_OCTAVES];
};

static uint32_t whole_cells(uint32_t side, float cell_size) {
    float cells = (float)side / cell_size + 0.5F;
    return (uint32_t)SURF_CLAMP(cells, 1.0F, (float)side);
}

surf_fractal_rows *surf_fractal_rows_create(const surf_context *ctx, surf_arena *arena,
                                            const surf_fractal *fractal, uint32_t width,
                                            uint32_t height) {
    surf_fractal_rows *rows = SURF_NEW(arena, surf_fractal_rows, 1);
    if (!rows) return NULL;
    *rows = (surf_fractal_rows){.ctx = ctx, .width = width, .height = height};
    for (uint32_t i = 0; i < SURF_MAX_OCTAVES && fractal->octaves[i].weight != 0; i++) {
        lattice *l = &rows->lattices[rows->count++];
        l->key = surf_octave_key(fractal, i);
        l->columns = whole_cells(width, fractal->octaves[i].across);
        l->rows = whole_cells(height, fractal->octaves[i].down);
        l->weight = fractal->octaves[i].weight;
        l->top = surf_lattice_shift(l->key, 1);
        for (int k = 0; k < 2; k++) {
            l->held[k] = UINT32_MAX;
            l->spread[k] = (surf_lattice_row){
                .kind = fractal->kind,
                .cells = (int32_t)l->columns,
                .step = (float)l->columns / (float)width,
                .parts =
                    SURF_NEW(arena, float, surf_padded(width) * surf_lattice_parts(fractal->kind))};
        }
    }
    return arena->failed ? NULL : rows;
}

/* The spread of lattice row `wanted`, made if need be in the place that `kept` does not hold. */
static const surf_lattice_row *hold(const surf_fractal_rows *rows, lattice *l, uint32_t wanted,
                                    uint32_t kept) {
    if (l->held[0] == wanted || l->held[1] == wanted) return &l->spread[l->held[1] == wanted];
    int place = l->held[0] == kept;
    surf_lattice_row *row = &l->spread[place];
    l->held[place] = wanted;
    row->key = surf_hash_row(l->key, wanted);
    row->start = surf_lattice_shift(row->kind == SURF_FRACTAL_VALUE ? l->key : row->key, 0);
    SURF_KERNEL(rows->ctx, surf_lattice_spread)(row, surf_padded(rows->width));
    return row;
}

void surf_fractal_row(surf_fractal_rows *rows, uint32_t y, float *out) {
    size_t count = surf_padded(rows->width);
    memset(out, 0, count * sizeof *out);
    for (uint32_t i = 0; i < rows->count; i++) {
        lattice *l = &rows->lattices[i];
        double place = (double)y * l->rows / rows->height + l->top;
        uint32_t cell = (uint32_t)place, upper = cell % l->rows, lower = (cell + 1) % l->rows;
        const surf_lattice_row *above = hold(rows, l, upper, lower);
        const surf_lattice_row *below = hold(rows, l, lower, upper);
        float t = (float)(place - cell);
        SURF_KERNEL(rows->ctx, surf_lattice_add)(above, below, t, l->weight, count, out);
    }
}

void surf_fractal_points(const surf_context *ctx, const surf_fractal *fractal,
                         const float *const xyz[3], size_t count, float *out) {
    count = surf_padded(count);
    memset(out, 0, count * sizeof *out);
    for (uint32_t i = 0; i < SURF_MAX_OCTAVES && fractal->octaves[i].weight != 0; i++) {
        uint32_t key = surf_octave_key(fractal, i);
        SURF_KERNEL(ctx, surf_lattice_add_points)
        (fractal->kind, key, fractal->octaves[i], xyz, count, out);
    }
}
