/* What the steps of baking a model's lightmap share. */
#ifndef SURF_OPS_LIGHTBAKE_TRACED_MODEL_H
#define SURF_OPS_LIGHTBAKE_TRACED_MODEL_H

#include "base/parallel.h"
#include "geom/uv/texel_map.h"
#include "image/padding.h"
#include "image/sampler.h"
#include "ops/lightbake/traced/lightmap.h"

enum {
    SURF_SITE_USED = 1,
    SURF_SITE_CROWDED = 2, /* some other surface lies within a texel */
    SURF_SITE_MOVED = 4,   /* out of the geometry that covered it */
    SURF_SITE_BURIED = 8   /* too deep to be moved */
};

/* Where a texel's light is taken. */
typedef struct surf_site {
    surf_vec3 origin, normal;
    uint32_t triangle, flags;
} surf_site;

typedef struct surf_facet {
    surf_vec3 normal;
    surf_vec3 steps[2]; /* from one texel to the next, across and down */
    float texel_size;   /* the longer of those */
    bool glows;
    float density; /* the chance that light sampling picks it, over its area */
} surf_facet;

typedef struct surf_emitter {
    uint32_t triangle;
    double chance_so_far; /* its own included */
} surf_emitter;

typedef struct surf_bake {
    surf_context *ctx;
    surf_arena arena;
    const surf_model *model;
    const surf_lightmap_params *params;
    uint32_t uv_set, width, height;
    float model_size;
    surf_texel_map *texels;
    surf_padding padding;
    surf_bvh *bvh;
    surf_ray_filter filter;
    surf_tracer tracer;
    surf_facet *facets; /* for each triangle */
    surf_site *sites;   /* for each texel */
    surf_lamp *lamps;
    surf_emitter *emitters;
    size_t lamp_count, emitter_count;
    bool glows;
    surf_vec3 sky;
} surf_bake;

static inline size_t surf_bake_area(const surf_bake *bake) {
    return (size_t)bake->width * bake->height;
}

/* ---- model_sites.c --------------------------------------------------------------------------- */

surf_status surf_bake_place_sites(surf_bake *bake, surf_error *err);
/* A point of a triangle, kept off its edges and lifted from it. */
surf_site surf_bake_site_at(const surf_bake *bake, surf_texel texel);
/* Whether light can pass freely between two sites that should be about a texel apart. */
bool surf_bake_sites_meet(const surf_bake *bake, const surf_site *a, const surf_site *b);
surf_hemisphere surf_bake_hemisphere(const surf_bake *bake, size_t texel, uint32_t seed,
                                     uint32_t count);

/* ---- model_lamps.c, model_emitters.c --------------------------------------------------------- */

surf_status surf_bake_find_emitters(surf_bake *bake, surf_error *err);
/* After the emitters. */
surf_status surf_bake_find_lamps(surf_bake *bake, surf_error *err);
/* Light from lamps, and the share of emission that is found by aiming at it. */
void surf_bake_direct(const surf_bake *bake, surf_estimate *direct);
/* Emission is sampled twice, by aiming at emitters and by the rays that gather bounced light. Each
 * counts for the share that it finds with less noise. */
surf_estimate surf_bake_aim_at_emitters(const surf_bake *bake, const surf_hemisphere *rays);
surf_vec3 surf_bake_emission_met(const surf_bake *bake, surf_vec3 normal, surf_vec3 direction,
                                 const surf_hit *hit);

/* ---- denoise.c, seams.c ---------------------------------------------------------------------- */

/* Smooths each layer as far as its own variance allows. NULL layers are passed over. */
surf_status surf_bake_denoise(const surf_bake *bake, surf_estimate *const *layers, size_t count,
                              surf_error *err);
/* Makes the padded light agree on the two sides of each UV seam across which the surface is
 * smooth. */
surf_status surf_bake_stitch(surf_bake *bake, surf_vec3 *light, surf_error *err);

#endif
