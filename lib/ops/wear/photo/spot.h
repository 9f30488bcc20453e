/* A vector of texels on its way through the stages of painting. Only kernels include this.
 *
 * A stage may pass over a vector in which it would change no lane, and so what it does to a lane
 * that it does not cover must be exactly nothing: vectors differ in width between CPUs. */
#ifndef SURF_OPS_WEAR_PHOTO_SPOT_H
#define SURF_OPS_WEAR_PHOTO_SPOT_H

#include "base/hash.h"
#include "base/maths.h"
#include "ops/wear/photo/scene.h"
#include "ops/wear/vectors.h"

enum { FLAKE_SIZES = 4, FIBRE_SIZES = 4, BATCH_TEXELS = 64, BATCH_SPOTS = BATCH_TEXELS / LANES };

typedef struct photo_point {
    f32v of[3];
} photo_point;

typedef struct photo_sample {
    f32v of[PHOTO_FIELDS];
} photo_sample;

/* On a picture a whole number of cells fits, and their numbers wrap. */
typedef struct photo_lattice {
    bool solid;
    uint32_t seed;
    float size[3], scale[3], offset[3];
    int32_t period[3];
} photo_lattice;

/* The Voronoi cell that a place lies in. */
typedef struct photo_cell {
    u32v name, neighbour;
    f32v from_site[3];
    f32v to_site,
        to_border;    /* the first along the surface; the second is quick, and may be too little */
    f32v to_bisector; /* of an exact search: the true distance to the border with `neighbour` */
} photo_cell;

typedef struct photo_flake {
    photo_cell cell;
    float size, shown;        /* `shown` falls to 0 as cells shrink to a texel */
    f32v value[PHOTO_FIELDS]; /* constant in a cell */
    f32v speck;               /* the cover of a round grain at its site, if it has one */
} photo_flake;

/* An octave of noise that is drawn out along a grain. */
typedef struct photo_fibre {
    float width, shown;
    f32v value[PHOTO_FIELDS];
} photo_fibre;

typedef struct photo_surface {
    f32v color[3]; /* as light */
    f32v occlusion, roughness, metallic, height;
    f32v covered[PHOTO_EFFECTS];
} photo_surface;

/* Fields have deviation 1, less what is too fine to show. */
typedef struct photo_spot {
    const photo_scene *scene;
    const photo_material *material;
    size_t first; /* of its places, in the span */
    f32v at[PHOTO_FACTS];
    f32v place[3], normal[3];  /* turned, so that no lattice lies along a model's faces */
    f32v broad[PHOTO_FIELDS];  /* 1400 to 56 mm */
    f32v mid[PHOTO_FIELDS];    /* 25 to 2 mm */
    f32v tooth[PHOTO_FIELDS];  /* 5 mm to a texel */
    f32v grit[PHOTO_FIELDS];   /* a texel */
    f32v swell[PHOTO_FIELDS];  /* 125 to 25 mm, and smooth */
    f32v ripple[PHOTO_FIELDS]; /* 11 to 1 mm, each octave as steep as the last */
    f32v bend[PHOTO_FIELDS];   /* 620 and 280 mm, and smoother still */
    f32v fall[PHOTO_FIELDS];   /* drawn out along gravity: two wide fields, and two thin */
    f32v sweep[PHOTO_FIELDS];  /* drawn out along curves, as a trowel or a rag leaves them */
    photo_flake flakes[FLAKE_SIZES];
    photo_fibre fibres[FIBRE_SIZES]; /* only for a material that has checks */
    /* Only for wood: the depth across the grain, how far the rings stray from that, the distance to
     * a knot in its radii, and the cover of a split in that. */
    f32v in_log, wander, knot, knot_split;
    u32v unit, piece; /* hashes of AT_UNIT: the variant's own, and one that all share */
    f32v lodges;      /* how well dirt holds: the opposite of the fine relief */
    f32v mottle;      /* about 1: the tone of a thick film, which is never flat */
    f32v broken;      /* how far the first surface is gone */
    photo_surface is;
} photo_spot;

/* Each small step is taken for a whole batch, so that the CPU can overlap its spots. */
typedef struct photo_batch {
    const photo_scene *scene;
    const photo_material *material;
    size_t count;
    photo_spot *spots[BATCH_SPOTS + 1]; /* NULL after the last */
} photo_batch;

// NOLINTNEXTLINE(bugprone-macro-parentheses): `s` is declared here
#define EACH_SPOT(s, batch) for (photo_spot *const *each = (batch)->spots, *s; (s = *each); each++)

static const uint32_t photo_strides[3] = {SURF_HASH_COLUMN, SURF_HASH_ROW, 0xc2b2ae3dU};

/* ---- Arithmetic ------------------------------------------------------------------------------ */

INLINE f32v all(float value) {
    return f32v_splat(value);
}

INLINE bool any(i32v mask) {
    return i32v_bits(mask) != 0;
}

INLINE f32v larger(f32v a, f32v b) {
    return f32v_max(a, b);
}

INLINE f32v lesser(f32v a, f32v b) {
    return f32v_min(a, b);
}

INLINE f32v within(f32v v, float low, float high) {
    return at_most(at_least(v, low), high);
}

INLINE f32v squared(f32v v) {
    return v * v;
}

INLINE f32v whole(f32v v) {
#ifdef SURF_AVX2
    return _mm256_floor_ps(v); /* -0 for -0, unlike its twin, but no use tells them apart */
#else
    i32v cut = i32v_from_float(v);
    return f32v_from_int(cut + (v < f32v_from_int(cut)));
#endif
}

INLINE f32v ease(float from, float to, f32v x) {
    f32v t = saturate((x - from) * (1 / (to - from)));
    return t * t * (3 - 2 * t);
}

/* Much like e^x: (1 + x / 16)^16, which is exactly 1 at 0 and exactly 0 below -12. */
INLINE f32v grown(f32v x) {
    f32v root = 1 + x * (1.0F / 16);
    /* Squaring the smallest roots would give denormals, which are slow. */
    root = (f32v)((i32v)root & (root > 0.25F));
    return squared(squared(squared(squared(root))));
}

/* 0 until `x` passes a threshold that would not show, so that most vectors can pass over it. */
INLINE f32v beyond(f32v x, float threshold) {
    return at_least(x - threshold, 0);
}

/* ln x to 0.005, for x > 0. */
INLINE f32v logarithm(f32v x) {
    f32v rest = (f32v)(((i32v)x & 0x7fffff) | 0x3f800000) - 1;
    return (f32v_from_int(((i32v)x >> 23) - 127) + rest * (1.3466F - rest * 0.3466F)) * 0.693147F;
}

/* surf_mix */
INLINE u32v stirred(u32v h) {
    h = (h ^ h >> 16) * 0x7feb352dU;
    h = (h ^ h >> 15) * 0x846ca68bU;
    return h ^ h >> 16;
}

/* Half the work, which is enough for sums of strides. */
INLINE u32v name_of(u32v h) {
    h = (h ^ h >> 15) * 0x846ca68bU;
    return h ^ h >> 16;
}

/* One of a hash's four bytes, as 0 to 1. */
INLINE f32v chance(u32v hash, int byte) {
    return f32v_from_int((i32v)(hash >> (8 * byte) & 255)) * (1.0F / 255);
}

/* Much the same, with mean 0 and deviation 1. */
INLINE f32v deviate(u32v hash, int byte) {
    return f32v_from_int((i32v)(hash << (24 - 8 * byte))) * (1.725F / 2147483648.0F);
}

INLINE f32v dot(const f32v a[3], const f32v b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

INLINE void cross(const f32v a[3], const f32v b[3], f32v out[3]) {
    for (int k = 0; k < 3; k++)
        out[k] = a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3];
}

INLINE photo_point point_of(const f32v v[3]) {
    return (photo_point){{v[0], v[1], v[2]}};
}

/* ---- Masks ----------------------------------------------------------------------------------- */

/* The share of a texel in which x > 0, if x holds these weights of the three kinds of field. */
INLINE f32v cut(const photo_spot *s, f32v x, float broad, float mid, float tooth) {
    const photo_scene *scene = s->scene;
    float blur = broad * scene->broad_blur + mid * scene->mid_blur + tooth * scene->tooth_blur;
    return saturate(0.5F + x * (0.55F / blur));
}

/* The share of a texel that a line covers, so that a hairline fades and never breaks into beads. */
INLINE f32v line(const photo_spot *s, f32v distance, f32v half_width) {
    float reach = 0.6F * s->scene->texel;
    return saturate((lesser(distance + reach, half_width) - larger(distance - reach, -half_width)) *
                    (s->scene->per_texel * (0.5F / 0.6F)));
}

INLINE f32v amount_of(const photo_spot *s, photo_effect effect) {
    return s->at[AT_AMOUNT] * s->scene->strengths[effect];
}

INLINE f32v crack_amount(const photo_spot *s) {
    return amount_of(s, FX_CRACKS) * (1 - s->at[AT_LAMP]);
}

/* The amount, but slow to start, so that a light wear leaves much of a surface as it was. */
INLINE f32v gathered(const photo_spot *s) {
    return s->at[AT_AMOUNT] * at_most(2 * s->at[AT_AMOUNT], 1);
}

INLINE f32v gathered_of(const photo_spot *s, photo_effect effect) {
    return gathered(s) * s->scene->strengths[effect];
}

/* The field that says where an effect starts, or its grunge map. */
INLINE f32v steered(const photo_spot *s, photo_effect effect, f32v field) {
    float weight = s->scene->steering[effect];
    return weight > 0 ? field * (1 - weight) + s->at[AT_GRUNGE + (int)effect] * (1.6F * weight)
                      : field;
}

/* What is the same all over a brick, tile, plank or part. */
INLINE f32v unit_deviate(const photo_spot *s, int byte) {
    return s->at[AT_OWN] * saturate(s->at[AT_UNIT]) * s->material->is.units *
           deviate(s->unit, byte);
}

/* The distance to the nearest joint or edge. */
INLINE f32v from_edge(const photo_spot *s, float edge_mm) {
    return (1 / f32v_sqrt(at_least(s->at[AT_EXPOSED], 0.002F)) - 1) * edge_mm;
}

INLINE f32v flaked(const photo_spot *s, int field, float a, float b, float c, float d) {
    const photo_flake *f = s->flakes;
    return f[0].value[field] * a + f[1].value[field] * b + f[2].value[field] * c +
           f[3].value[field] * d;
}

/* ---- Paint ----------------------------------------------------------------------------------- */

INLINE void note(photo_spot *s, photo_effect effect, f32v cover) {
    s->is.covered[effect] = larger(s->is.covered[effect], cover);
}

INLINE void shade(photo_spot *s, f32v factor) {
    for (int c = 0; c < 3; c++) s->is.color[c] *= factor;
}

INLINE f32v lightness(const photo_spot *s) {
    return s->is.color[0] * 0.27F + s->is.color[1] * 0.63F + s->is.color[2] * 0.1F;
}

/* Covers the surface with something that is not metal. */
INLINE void lay(photo_spot *s, f32v cover, const f32v color[3], f32v roughness) {
    for (int c = 0; c < 3; c++) s->is.color[c] = mix(s->is.color[c], color[c], cover);
    s->is.roughness = mix(s->is.roughness, roughness, cover);
    s->is.metallic *= 1 - cover;
}

INLINE void lay_ink(photo_spot *s, f32v cover, photo_ink_name ink, f32v tone, float roughness) {
    const float *body = s->material->inks[ink].body;
    lay(s, cover, (f32v[]){tone * body[0], tone * body[1], tone * body[2]}, all(roughness));
}

/* A film filters what is under it, and hides it only when it is thick. */
INLINE void stain(photo_spot *s, f32v depth, const photo_ink *ink) {
    f32v clear = grown(depth * -0.7F), hidden = (1 - clear) * s->mottle;
    for (int c = 0; c < 3; c++)
        s->is.color[c] = s->is.color[c] * grown(depth * -ink->absorbs[c]) + hidden * ink->body[c];
    f32v thin = clear * clear;
    s->is.roughness += at_least(0.88F - s->is.roughness, 0) * (1 - thin) * (1 - 0.55F * thin);
    s->is.metallic *= thin * (1.5F - 0.5F * thin);
}

/* ---- Lattices, in lattice_kernel.c ----------------------------------------------------------- */

INLINE const photo_lattice *lay_lattice(photo_lattice *l, const photo_scene *scene,
                                        const float size[3], uint32_t seed) {
    l->solid = scene->solid;
    l->seed = surf_mix(seed);
    for (int k = 0; k < 2 + l->solid; k++) {
        float cells = scene->extent[k & 1] * (1 / size[k]) + 0.5F;
        l->period[k] = (int32_t)SURF_CLAMP(cells, 1.0F, 4e6F);
        l->size[k] = l->solid ? size[k] : scene->extent[k] / (float)l->period[k];
        l->scale[k] = l->solid ? 1 / size[k] : scene->per_extent[k];
        l->offset[k] = (float)(l->seed >> (8 * k) & 127) * (1.0F / 256);
    }
    return l;
}

/* These last as long as the block that they are in. */
#define LATTICE(scene, seed, ...)                                                                  \
    lay_lattice(&(photo_lattice){0}, scene, (float[]){__VA_ARGS__}, seed)
#define CUBES(scene, size, seed) LATTICE(scene, seed, size, size, size)

/* Four fields of value noise at each place. */
void KERNEL(surf_photo_noise)(const photo_lattice *l, size_t count, const photo_point *places,
                              photo_sample *out);
/* With `exact`, sites roam over their whole squares, and the search costs three times as much. */
void KERNEL(surf_photo_cells)(const photo_lattice *l, const photo_batch *batch,
                              const photo_point *places, bool exact, photo_cell *out);
/* The square or cube that holds each place: its name, `from_site` from its middle, and `to_border`.
 */
void KERNEL(surf_photo_boxes)(const photo_lattice *l, size_t count, const photo_point *places,
                              photo_cell *out);

/* ---- Fields, in fields_kernel.c -------------------------------------------------------------- */

/* Loads a vector of places into `s`, and adds it to the batch. */
void KERNEL(surf_photo_join)(photo_batch *b, photo_spot *s, const photo_places *places,
                             size_t first);
void KERNEL(surf_photo_fields)(const photo_batch *b);

/* Round grains of all sizes, most of them tiny, as many as the load allows. */
INLINE f32v specks(const photo_spot *s, f32v load, uint32_t salt) {
    static const float many[FLAKE_SIZES] = {0.7F, 1, 0.7F, 0.4F};
    f32v cover = {0};
    for (int k = 0; k < FLAKE_SIZES; k++) {
        const photo_flake *flake = &s->flakes[k];
        u32v h = flake->cell.name * (SURF_HASH_ROW * (2 * salt + 1));
        f32v born = load * (6 * many[k]) - f32v_from_int((i32v)(h >> 8)) * (6.0F / (1 << 24));
        cover = larger(cover, flake->speck * at_most(born, 1));
    }
    return cover;
}

/* ---- The stages, in their order -------------------------------------------------------------- */

/* Works out `fibres`, and in wood draws the other fields out along them. */
void KERNEL(surf_photo_comb)(const photo_batch *b);
void KERNEL(surf_photo_skin)(const photo_batch *b);
void KERNEL(surf_photo_grain)(const photo_batch *b);
/* How far the amount is past the loss of the top coat; below 0 while it holds. */
f32v KERNEL(surf_photo_peeled)(const photo_spot *s);
void KERNEL(surf_photo_peel)(photo_spot *s);
void KERNEL(surf_photo_chips)(photo_spot *s);
/* Lays what a break shows: grains, some pale and some dark, and pores. */
void KERNEL(surf_photo_lay_break)(photo_spot *s, f32v cover, f32v tone);
void KERNEL(surf_photo_cracks)(const photo_batch *b);
void KERNEL(surf_photo_scratches)(const photo_batch *b);
void KERNEL(surf_photo_deposits)(const photo_batch *b);

#endif
