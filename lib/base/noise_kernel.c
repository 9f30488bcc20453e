#include "base/noise_kernel.h"

#include "base/lanes.h"

#define SLOPE 1.3F  /* the steepest slope at a lattice point, in values for each cell */
#define JITTER 0.4F /* how far a flake's centre strays from its lattice point, in cells */

static inline u32v mix(u32v h) {
    h = (h ^ h >> 16) * 0x7feb352dU;
    h = (h ^ h >> 15) * 0x846ca68bU;
    return h ^ h >> 16;
}

/* surf_hash2, given surf_hash_row. */
static inline u32v hash_at(u32v row, u32v column) {
    return mix(row + column * SURF_HASH_COLUMN);
}

/* A number in -1..1, led by byte `which` of a hash. */
static inline f32v draw(u32v hash, int which) {
    return f32v_from_int((i32v)(hash << (8 * which) ^ 0x80000000U)) * 0x1p-31F;
}

static inline f32v ease(f32v t) {
    return t * t * (3 - 2 * t);
}

static inline void spread_flake(u32v hash, f32v offset, float *parts) {
    f32v across = offset - draw(hash, 1) * JITTER;
    f32v_store(parts, across * across);
    f32v_store(parts + LANES, draw(hash, 2) * JITTER);
    f32v_store(parts + 2 * LANES, draw(hash, 0) + across * draw(hash, 3));
}

void KERNEL(surf_lattice_spread)(const surf_lattice_row *row, size_t count) {
    const surf_lattice_row r = *row;
    float *parts = r.parts;
    for (size_t x = 0; x < count; x += LANES, parts += surf_lattice_parts(r.kind) * LANES) {
        f32v place = f32v_from_int(i32v_index() + (int32_t)x) * r.step + r.start;
        i32v cell = i32v_from_float(place);
        f32v t = place - f32v_from_int(cell), s = ease(t);
        cell -= (cell >= r.cells) & r.cells;
        i32v next = (cell + 1) & (cell + 1 != r.cells);
        u32v left = hash_at(u32v_splat(r.key), (u32v)cell);
        u32v right = hash_at(u32v_splat(r.key), (u32v)next);
        if (r.kind == SURF_FRACTAL_FLAKES) {
            spread_flake(left, t, parts);
            spread_flake(right, t - 1, parts + 3 * LANES);
            continue;
        }
        f32v a = draw(left, 0), b = draw(right, 0);
        if (r.kind == SURF_FRACTAL_ROUND) {
            a += draw(left, 1) * SLOPE * t;
            b += draw(right, 1) * SLOPE * (t - 1);
            f32v tilt = draw(left, 2);
            f32v_store(parts + LANES, (tilt + (draw(right, 2) - tilt) * s) * SLOPE);
        }
        f32v_store(parts, a + (b - a) * s);
    }
}

static inline void try_flake(const float *parts, float t, f32v *least, f32v *value) {
    f32v stray = f32v_load(parts + LANES), down = t - stray;
    f32v distance = f32v_load(parts) + down * down;
    *value =
        f32v_select(distance < *least, f32v_load(parts + 2 * LANES) + down * stray * 2, *value);
    *least = f32v_min(distance, *least);
}

static void add_flakes(const float *above, const float *below, float t, float weight, size_t count,
                       float *sum) {
    for (size_t x = 0; x < count; x += LANES) {
        f32v least = f32v_splat(9), value = {0};
        try_flake(above + 6 * x, t, &least, &value);
        try_flake(above + 6 * x + 3 * LANES, t, &least, &value);
        try_flake(below + 6 * x, t - 1, &least, &value);
        try_flake(below + 6 * x + 3 * LANES, t - 1, &least, &value);
        f32v_store(sum + x, f32v_load(sum + x) + value * weight);
    }
}

void KERNEL(surf_lattice_add)(const surf_lattice_row *above, const surf_lattice_row *below, float t,
                              float weight, size_t count, float *sum) {
    const float *a = above->parts, *b = below->parts;
    float lower = t * t * (3 - 2 * t) * weight, upper = weight - lower;
    if (above->kind == SURF_FRACTAL_FLAKES) {
        add_flakes(a, b, t, weight, count, sum);
    } else if (above->kind == SURF_FRACTAL_VALUE) {
        for (size_t x = 0; x < count; x += LANES)
            f32v_store(sum + x,
                       f32v_load(sum + x) + (f32v_load(a + x) * upper + f32v_load(b + x) * lower));
    } else {
        for (size_t x = 0; x < count; x += LANES) {
            f32v top = f32v_load(a + 2 * x) + f32v_load(a + 2 * x + LANES) * t;
            f32v bottom = f32v_load(b + 2 * x) + f32v_load(b + 2 * x + LANES) * (t - 1);
            f32v_store(sum + x, f32v_load(sum + x) + (top * upper + bottom * lower));
        }
    }
}

/* The eight lattice points around each lane's place. */
static inline f32v cube_value(surf_fractal_kind kind, uint32_t key, const u32v cells[3],
                              const f32v t[3]) {
    u32v rows[4];
    for (uint32_t z = 0; z < 2; z++) {
        u32v layer = hash_at(u32v_splat(surf_hash_row(key, 0)), cells[2] + z);
        for (uint32_t y = 0; y < 2; y++)
            rows[2 * z + y] = mix(layer + (cells[1] + y) * SURF_HASH_ROW);
    }
    float slope = kind != SURF_FRACTAL_VALUE, gain = kind == SURF_FRACTAL_ROUND ? 1.15F : 1;
    f32v s[3] = {ease(t[0]), ease(t[1]), ease(t[2])}, value = {0}, least = f32v_splat(9);
    for (uint32_t corner = 0; corner < 8; corner++) {
        u32v hash = hash_at(rows[corner / 2], cells[0] + corner % 2);
        f32v own = draw(hash, 0), share = f32v_splat(1), distance = {0};
        for (int k = 0; k < 3; k++) {
            bool far = corner >> k & 1;
            f32v offset = t[k] - (float)far, lean = draw(hash, k + 1) * slope;
            own += offset * lean;
            share *= far ? s[k] : 1 - s[k];
            distance += (offset - lean * JITTER) * (offset - lean * JITTER);
        }
        if (kind == SURF_FRACTAL_FLAKES)
            value = f32v_select(distance < least, own, value);
        else
            value += own * share * gain;
        least = f32v_min(distance, least);
    }
    return value;
}

void KERNEL(surf_lattice_add_points)(surf_fractal_kind kind, uint32_t key, surf_octave octave,
                                     const float *const xyz[3], size_t count, float *sum) {
    const float scales[3] = {1 / octave.across, 1 / octave.down, 1 / octave.across};
    /* Turned about y, and for round cells about x too, so that no wall lies along the lattice. */
    const float lean = octave.across == octave.down ? 0.6F : 0, upright = lean > 0 ? 0.8F : 1;
    for (size_t i = 0; i < count; i += LANES) {
        f32v x = f32v_load(xyz[0] + i), y = f32v_load(xyz[1] + i), z = f32v_load(xyz[2] + i);
        f32v depth = z * 0.88F - x * 0.475F, t[3];
        f32v place[3] = {x * 0.88F + z * 0.475F, y * upright + depth * lean,
                         depth * upright - y * lean};
        u32v cells[3];
        for (uint32_t k = 0; k < 3; k++) {
            f32v at = place[k] * scales[k] + surf_lattice_shift(key, k);
            i32v cell = i32v_from_float(at);
            cell += at < f32v_from_int(cell);
            t[k] = at - f32v_from_int(cell);
            cells[k] = (u32v)cell;
        }
        f32v_store(sum + i, f32v_load(sum + i) + cube_value(kind, key, cells, t) * octave.weight);
    }
}
