#include "base/fractal_kernel.h"

#include "base/hash.h"
#include "base/maths.h"

#include <string.h>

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
        l->key = surf_hash2(fractal->seed, i, 0);
        l->columns = whole_cells(width, fractal->octaves[i].across);
        l->rows = whole_cells(height, fractal->octaves[i].down);
        l->weight = fractal->octaves[i].weight;
        l->top = surf_hash_unit(surf_mix(l->key));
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
    row->key = surf_hash2(l->key, 1, wanted);
    row->start = surf_hash_unit(row->kind == SURF_FRACTAL_VALUE ? l->key : row->key);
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
        uint32_t key = surf_hash2(fractal->seed, i, 0);
        SURF_KERNEL(ctx, surf_lattice_add_points)
        (fractal->kind, key, fractal->octaves[i], xyz, count, out);
    }
}
