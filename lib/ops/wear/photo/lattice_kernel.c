/* What is hashed on a lattice. The noise is value noise like base/noise.h's, but each hash serves
 * four fields. Cells are Worley's, "A cellular texture basis function" (1996). */
#include "ops/wear/photo/spot.h"

/* A place along one axis. */
typedef struct axis {
    i32v index;
    f32v rest;
    int32_t period;
    uint32_t stride;
} axis;

INLINE axis axis_of(const photo_lattice *l, bool solid, int k, f32v place) {
    axis a = {.period = l->period[k], .stride = photo_strides[k]};
    f32v x = place * l->scale[k];
    if (!solid) x = (x - whole(x)) * (float)a.period;
    x += l->offset[k];
    f32v below = whole(x);
    a.rest = x - below;
    a.index = i32v_from_float(below);
    if (!solid) a.index &= a.index < a.period;
    return a;
}

/* The part that a cell up to one step away adds to a hash. */
INLINE u32v step_along(const axis *a, bool solid, int32_t step) {
    u32v part = (u32v)a->index * a->stride + (uint32_t)step * a->stride;
    if (solid || step == 0) return part;
    if (step > 0) return part & (u32v)(a->index < a->period - 1);
    return part + ((u32v)(a->index == 0) & ((uint32_t)a->period * a->stride));
}

/* Two fields at once, of 15 bits each. `t` is in 32768ths. */
INLINE i16v blend(i16v a, i16v b, i16v t) {
#if defined(SURF_AVX2)
    return a + (i16v)_mm256_mulhrs_epi16((__m256i)(b - a), (__m256i)t);
#else
    for (int i = 0; i < 2 * LANES; i++)
        a[i] = (int16_t)(a[i] + (((int16_t)(b[i] - a[i]) * t[i] + 0x4000) >> 15));
    return a;
#endif
}

INLINE void noise(const photo_lattice *l, bool solid, const f32v place[3], f32v out[PHOTO_FIELDS]) {
    u32v ends[3][2] = {0};
    i16v t[3] = {0}, layers[2][2];
    for (int k = 0; k < 2 + solid; k++) {
        axis a = axis_of(l, solid, k, place[k]);
        ends[k][0] = step_along(&a, solid, 0);
        ends[k][1] = step_along(&a, solid, 1);
        u32v eased =
            (u32v)i32v_from_float(a.rest * a.rest * (3 * 32766.0F - 2 * 32766.0F * a.rest));
        t[k] = (i16v)(eased | eased << 16);
    }
    for (int z = 0; z < 1 + solid; z++) {
        i16v v[2][4];
        for (int i = 0; i < 4; i++) {
            u32v h = name_of(ends[0][i & 1] + (ends[1][i >> 1] + (ends[2][z] + l->seed)));
            v[0][i] = (i16v)h >> 1;
            v[1][i] = (i16v)((u16v)h << 8) >> 1;
        }
        for (int i = 0; i < 2; i++)
            layers[z][i] =
                blend(blend(v[i][0], v[i][1], t[0]), blend(v[i][2], v[i][3], t[0]), t[1]);
    }
    /* A corner's deviation is 2^30 / sqrt(3), and each axis of blending leaves 0.862 of it. */
    float gain = (solid ? 2.704F : 2.331F) / (1 << 30);
    for (int i = 0; i < 2; i++) {
        u32v pair = (u32v)(solid ? blend(layers[0][i], layers[1][i], t[2]) : layers[0][i]);
        out[i] = f32v_from_int((i32v)pair) * gain;
        out[i + 2] = f32v_from_int((i32v)(pair << 16)) * gain;
    }
}

void KERNEL(surf_photo_noise)(const photo_lattice *l, size_t count, const photo_point *places,
                              photo_sample *out) {
    for (size_t i = 0; l->solid && i < count; i++) noise(l, true, places[i].of, out[i].of);
    for (size_t i = 0; !l->solid && i < count; i++) noise(l, false, places[i].of, out[i].of);
}

INLINE f32v byte_of(u32v hash, int byte) {
    return f32v_from_int((i32v)(hash >> (8 * byte) & 255));
}

/* Searches `count` cells along each axis: the nearest two, or three. */
INLINE void search(const photo_lattice *l, bool solid, int count, const f32v place[3],
                   const f32v normal[3], photo_cell *out) {
    float roam = (count == 3 ? 1 : 0.8F) / 255;
    u32v parts[3][3] = {0};
    f32v from[3][3] = {0};
    for (int k = 0; k < 2 + solid; k++) {
        axis a = axis_of(l, solid, k, place[k]);
        for (int i = 0; i < count; i++) {
            float step = (float)(i + 2 - count);
            parts[k][i] = step_along(&a, solid, i + 2 - count);
            from[k][i] = a.rest + ((count == 3 ? -0.5F : 0) - step + 127.5F * roam);
        }
    }
    u32v own = {0}, neighbour = {0};
    f32v nearest = all(9), next = all(9), v[3] = {0};
    for (int z = 0; z < (solid ? count : 1); z++) {
        for (int i = 0; i < count * count; i++) {
            const int at[3] = {i % count, i / count, z};
            u32v name = name_of(parts[0][at[0]] + (parts[1][at[1]] + (parts[2][z] + l->seed)));
            f32v d[3] = {0};
            for (int k = 0; k < 2 + solid; k++) d[k] = from[k][at[k]] - byte_of(name, k) * roam;
            f32v far = solid ? dot(d, d) : d[0] * d[0] + d[1] * d[1];
            i32v wins = far < nearest;
            neighbour = u32v_select(wins, own, u32v_select(far < next, name, neighbour));
            own = u32v_select(wins, name, own);
            for (int k = 0; k < 2 + solid; k++) v[k] = f32v_select(wins, d[k], v[k]);
            next = lesser(next, larger(far, nearest));
            nearest = lesser(far, nearest);
        }
    }
    for (int k = 0; k < 3; k++) out->from_site[k] = v[k] *= l->size[k];
    out->name = own;
    out->neighbour = neighbour;
    nearest = f32v_sqrt(nearest);
    out->to_site =
        solid ? f32v_sqrt(at_least(dot(v, v) - squared(dot(v, normal)), 0)) : nearest * l->size[0];
    out->to_border = (f32v_sqrt(next) - nearest) * (l->size[0] * (solid ? 0.7F : 0.55F));
}

void KERNEL(surf_photo_cells)(const photo_lattice *l, const photo_batch *batch,
                              const photo_point *places, bool exact, photo_cell *out) {
    for (size_t i = 0; i < batch->count; i++) {
        const f32v *place = places[i].of, *normal = batch->spots[i]->normal;
        if (l->solid && exact)
            search(l, true, 3, place, normal, &out[i]);
        else if (l->solid)
            search(l, true, 2, place, normal, &out[i]);
        else if (exact)
            search(l, false, 3, place, normal, &out[i]);
        else
            search(l, false, 2, place, normal, &out[i]);
    }
}

INLINE void enclose(const photo_lattice *l, bool solid, const f32v place[3], photo_cell *out) {
    u32v name = u32v_splat(l->seed);
    f32v to_border = all(l->size[0]);
    out->from_site[2] = all(0);
    for (int k = 0; k < 2 + solid; k++) {
        axis a = axis_of(l, solid, k, place[k]);
        name += step_along(&a, solid, 0);
        out->from_site[k] = (a.rest - 0.5F) * l->size[k];
        to_border = lesser(to_border, 0.5F * l->size[k] - f32v_abs(out->from_site[k]));
    }
    out->name = stirred(name);
    out->to_border = to_border;
}

void KERNEL(surf_photo_boxes)(const photo_lattice *l, size_t count, const photo_point *places,
                              photo_cell *out) {
    for (size_t i = 0; l->solid && i < count; i++) enclose(l, true, places[i].of, &out[i]);
    for (size_t i = 0; !l->solid && i < count; i++) enclose(l, false, places[i].of, &out[i]);
}
