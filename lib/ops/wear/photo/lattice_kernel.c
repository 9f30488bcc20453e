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

/* A place among the corners of its cell. */
typedef struct corners {
    u32v ends[3][2]; /* what each side adds to a hash */
    i16v t[3];
} corners;

INLINE void find_corners(const photo_lattice *l, bool solid, const f32v place[3], corners *out) {
    for (int k = 0; k < 2 + solid; k++) {
        axis a = axis_of(l, solid, k, place[k]);
        for (int side = 0; side < 2; side++)
            out->ends[k][side] = step_along(&a, solid, side) + (k ? 0 : l->seed);
        u32v eased =
            (u32v)i32v_from_float(a.rest * a.rest * (3 * 32766.0F - 2 * 32766.0F * a.rest));
        out->t[k] = (i16v)(eased | eased << 16);
    }
}

INLINE void blend_corners(const corners *c, bool solid, f32v out[PHOTO_FIELDS]) {
    i16v layers[2][2];
    for (int z = 0; z < 1 + solid; z++) {
        i16v v[2][4];
        for (int i = 0; i < 4; i++) {
            u32v h = name_of(c->ends[0][i & 1] +
                             (c->ends[1][i >> 1] + (solid ? c->ends[2][z] : (u32v){0})));
            v[0][i] = (i16v)h >> 1;
            v[1][i] = (i16v)((u16v)h << 8) >> 1;
        }
        for (int i = 0; i < 2; i++)
            layers[z][i] =
                blend(blend(v[i][0], v[i][1], c->t[0]), blend(v[i][2], v[i][3], c->t[0]), c->t[1]);
    }
    /* A corner's deviation is 2^30 / sqrt(3), and each axis of blending leaves 0.862 of it. */
    float gain = (solid ? 2.704F : 2.331F) / (1 << 30);
    for (int i = 0; i < 2; i++) {
        u32v pair = (u32v)(solid ? blend(layers[0][i], layers[1][i], c->t[2]) : layers[0][i]);
        out[i] = f32v_from_int((i32v)pair) * gain;
        out[i + 2] = f32v_from_int((i32v)(pair << 16)) * gain;
    }
}

INLINE void noise(photo_lattice l, bool solid, size_t count, const photo_point *places,
                  photo_sample *out) {
    corners found[BATCH_SPOTS];
    for (size_t i = 0; i < count; i++) find_corners(&l, solid, places[i].of, &found[i]);
    for (size_t i = 0; i < count; i++) blend_corners(&found[i], solid, out[i].of);
}

void KERNEL(surf_photo_noise)(const photo_lattice *l, size_t count, const photo_point *places,
                              photo_sample *out) {
    if (l->solid)
        noise(*l, true, count, places, out);
    else
        noise(*l, false, count, places, out);
}

/* Cells are searched in 16 bits, x beside y, where a cell is this wide. */
enum { NEAR_CELL = 5120, WIDE_CELL = 4096, ROAM = 4096 /* of a site */ };

/* The sum of the squares of each pair. */
INLINE i32v squares(u32v pairs) {
#if defined(SURF_AVX2)
    return (i32v)_mm256_madd_epi16((__m256i)pairs, (__m256i)pairs);
#else
    i32v low = (i32v)(pairs << 16) >> 16, high = (i32v)pairs >> 16;
    return low * low + high * high;
#endif
}

/* A place among the cells round it, and then the nearest two sites. */
typedef struct search {
    u32v parts[3][3]; /* what each cell along an axis adds to a hash */
    u32v xy, z;       /* from the first cell's corner, and then from the nearest site */
    u32v next_xy, next_z;
    i32v nearest, next;
} search;

/* `count` cells along each axis are searched: the nearest two, or three. */
INLINE void begin_search(const photo_lattice *l, bool solid, int count, const f32v place[3],
                         search *out) {
    u32v from[3] = {0};
    for (int k = 0; k < 2 + solid; k++) {
        axis a = axis_of(l, solid, k, place[k]);
        for (int i = 0; i < count; i++)
            out->parts[k][i] = step_along(&a, solid, i + 2 - count) + (k ? 0 : l->seed);
        from[k] = (u32v)i32v_from_float(count == 3 ? (a.rest + 1) * (float)WIDE_CELL
                                                   : a.rest * (float)NEAR_CELL + 0.5F * ROAM);
    }
    out->xy = from[0] | from[1] << 16;
    out->z = from[2];
}

INLINE void run_search(search *s, bool solid, int count, photo_cell *out) {
    uint32_t cell = count == 3 ? WIDE_CELL : NEAR_CELL;
    u32v own = {0}, neighbour = {0}, xy = {0}, z = {0}, next_xy = {0}, next_z = {0};
    i32v nearest = i32v_splat(INT32_MAX), next = nearest;
    for (int layer = 0; layer < (solid ? count : 1); layer++) {
        for (int i = 0; i < count * count; i++) {
            int column = i % count, row = i / count;
            u32v name = name_of(s->parts[0][column] +
                                (s->parts[1][row] + (solid ? s->parts[2][layer] : (u32v){0})));
            u32v site = (name & (ROAM - 1) * 0x10001U) + cell * (uint32_t)(column + (row << 16));
            u32v d = (u32v)((u16v)s->xy - (u16v)site);
            u32v deep = (s->z - cell * (uint32_t)layer - (name * SURF_HASH_ROW >> 20)) << 16;
            i32v far = solid ? squares(d) + squares(deep) : squares(d), wins = far < nearest;
            neighbour = u32v_select(wins, own, u32v_select(far < next, name, neighbour));
            if (count == 3) next_xy = u32v_select(wins, xy, u32v_select(far < next, d, next_xy));
            if (count == 3 && solid)
                next_z = u32v_select(wins, z, u32v_select(far < next, deep, next_z));
            own = u32v_select(wins, name, own);
            xy = u32v_select(wins, d, xy);
            if (solid) z = u32v_select(wins, deep, z);
            next = i32v_min(next, i32v_max(far, nearest));
            nearest = i32v_min(far, nearest);
        }
    }
    out->name = own * SURF_HASH_COLUMN; /* so that no byte of it says where the site is */
    out->neighbour = neighbour * SURF_HASH_COLUMN;
    s->xy = xy;
    s->z = z;
    s->next_xy = next_xy;
    s->next_z = next_z;
    s->nearest = nearest;
    s->next = next;
}

INLINE void end_search(const photo_lattice *l, bool solid, int count, const search *s,
                       const f32v normal[3], photo_cell *out) {
    float unit = 1.0F / (float)(count == 3 ? WIDE_CELL : NEAR_CELL);
    const u32v highs[3] = {s->xy << 16, s->xy & 0xffff0000U, s->z};
    f32v v[3], nearest = f32v_sqrt(f32v_from_int(s->nearest));
    for (int k = 0; k < 3; k++)
        out->from_site[k] = v[k] = f32v_from_int((i32v)highs[k]) * (l->size[k] * unit / 65536);
    out->to_site = solid ? f32v_sqrt(at_least(dot(v, v) - squared(dot(v, normal)), 0))
                         : nearest * (l->size[0] * unit);
    out->to_border = (f32v_sqrt(f32v_from_int(s->next)) - nearest) *
                     (l->size[0] * unit * (solid ? 0.7F : 0.55F));
    out->to_bisector = out->to_border;
    if (count != 3) return;
    const u32v next[3] = {s->next_xy << 16, s->next_xy & 0xffff0000U, s->next_z};
    for (int k = 0; k < 3; k++)
        v[k] = (f32v_from_int((i32v)next[k]) - f32v_from_int((i32v)highs[k])) * (1.0F / 65536);
    f32v apart = f32v_sqrt(at_least(dot(v, v) - squared(dot(v, normal)), 1));
    out->to_bisector = f32v_from_int(s->next - s->nearest) * (0.5F * l->size[0] * unit) / apart;
}

INLINE void cells(photo_lattice l, bool solid, int count, const photo_batch *b,
                  const photo_point *places, photo_cell *out) {
    search searches[BATCH_SPOTS];
    for (size_t i = 0; i < b->count; i++)
        begin_search(&l, solid, count, places[i].of, &searches[i]);
    for (size_t i = 0; i < b->count; i++) run_search(&searches[i], solid, count, &out[i]);
    for (size_t i = 0; i < b->count; i++)
        end_search(&l, solid, count, &searches[i], b->spots[i]->normal, &out[i]);
}

void KERNEL(surf_photo_cells)(const photo_lattice *l, const photo_batch *batch,
                              const photo_point *places, bool exact, photo_cell *out) {
    if (l->solid && exact)
        cells(*l, true, 3, batch, places, out);
    else if (l->solid)
        cells(*l, true, 2, batch, places, out);
    else if (exact)
        cells(*l, false, 3, batch, places, out);
    else
        cells(*l, false, 2, batch, places, out);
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
