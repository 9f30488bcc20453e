/* What the steps of baking a model's lightmap share. */
#ifndef SURF_OPS_LIGHTBAKE_TRACED_MODEL_H
#define SURF_OPS_LIGHTBAKE_TRACED_MODEL_H

#include "base/parallel.h"
#include "geom/uv/texel_map.h"
#include "image/padding.h"
#include "image/sampler.h"
#include "ops/lightbake/traced/environment.h"
#include "ops/lightbake/traced/lightmap.h"

enum {
    SURF_SITE_USED = 1,
    SURF_SITE_CROWDED = 2, /* some other surface lies within a texel */
    SURF_SITE_MOVED = 4,   /* out of the geometry that covered it */
    SURF_SITE_BURIED = 8,  /* too deep to be moved */
    SURF_SITE_BACK = 16    /* on the back of a two-sided surface */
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
    uint32_t first_emitter, emitter_count;
} surf_facet;

/* A glowing triangle, or a piece of one that was halved along each edge `depth` times. */
typedef struct surf_emitter {
    uint32_t triangle, depth;
    uint32_t path;        /* two bits for each halving, from the top: which quarter it lies in */
    float density;        /* the chance that light sampling picks it, over its area */
    double chance_so_far; /* its own included */
} surf_emitter;

typedef struct surf_bake {
    surf_context *ctx;
    surf_arena arena;
    const surf_model *model;
    const surf_lightmap_params *params;
    uint32_t uv_set, width, height;
    uint32_t rows; /* `height`; or twice that, with the backs of two-sided texels below */
    bool guided;
    float model_size;
    surf_texel_map *texels;
    surf_padding padding;
    surf_bvh *bvh;
    surf_ray_filter filter;
    surf_tracer tracer;
    surf_bvh *panes;          /* the triangles that may pass part of the light; or NULL */
    uint32_t *pane_triangles; /* their numbers in the model */
    surf_facet *facets;       /* for each triangle */
    surf_site *sites;         /* for each texel */
    surf_lamp *lamps;
    size_t lamp_count;
    float model_lights; /* the factor that the model's own lamps were given */
    SURF_ARRAY(surf_emitter) emitters;
    bool glows;
    double emitted; /* the emitters' brightness times their area, before `emissive_strength` */
    surf_vec3 sky;
    surf_environment *environment; /* may be NULL */
} surf_bake;

/* With the backs. */
static inline size_t surf_bake_area(const surf_bake *bake) {
    return (size_t)bake->width * bake->rows;
}

static inline const surf_material *surf_bake_material(const surf_bake *bake, size_t triangle) {
    return &bake->model->materials[bake->model->material_of[triangle]];
}

static inline bool surf_bake_lights_back(const surf_bake *bake, size_t triangle) {
    return bake->rows > bake->height && surf_bake_material(bake, triangle)->double_sided;
}

/* ---- model_sites.c --------------------------------------------------------------------------- */

surf_status surf_bake_place_sites(surf_bake *bake, surf_error *err);
/* A point of a triangle, kept off its edges and lifted from it. */
surf_site surf_bake_site_at(const surf_bake *bake, surf_texel texel, bool back);
/* Whether light can pass freely between two sites that should be about a texel apart. */
bool surf_bake_sites_meet(const surf_bake *bake, const surf_site *a, const surf_site *b);
surf_hemisphere surf_bake_hemisphere(const surf_bake *bake, size_t texel, uint32_t seed,
                                     uint32_t count);

#define SURF_PATCH_SIDE 8

/* Texels of one tile that lie close together and face alike, and so see much the same light. */
typedef struct surf_patch {
    uint32_t count;
    size_t texels[SURF_PATCH_SIDE * SURF_PATCH_SIDE];
    surf_vec3 middle, normal;
    float radius, spread; /* how far a site's place and its normal may be from those */
} surf_patch;

/* `slot` is that of surf_chunk. */
typedef void surf_patch_visitor(void *user, const surf_patch *patch, uint32_t slot);
void surf_bake_each_patch(const surf_bake *bake, const char *stage, surf_patch_visitor *visit,
                          void *user);
/* Texel `number` of `count` that are spread over a patch. */
size_t surf_patch_pilot(const surf_patch *patch, uint32_t number, uint32_t count);

/* ---- model_panes.c: glass, and blended materials --------------------------------------------- */

/* Also sets up the tracer. */
surf_status surf_bake_find_panes(surf_bake *bake, surf_error *err);

typedef struct surf_pane {
    surf_vec3 passes; /* the share of light that goes through */
    float cover;      /* the share of the surface that is there at all */
    float reflects;   /* the share that is there and is no glass */
} surf_pane;

surf_pane surf_pane_at(const surf_model *model, uint32_t triangle, float u, float v);
/* What a surface sends back along a ray that meets it. */
typedef surf_vec3 surf_pane_light(const void *user, const surf_pane *pane, surf_vec3 direction,
                                  const surf_hit *hit);
/* Turns what each ray sees at its hit into what comes back through the panes before that. */
void surf_bake_see_through(const surf_bake *bake, const surf_bundle *bundle, const surf_hit *hits,
                           surf_pane_light *light, const void *user, surf_vec3 *seen);

/* ---- model_aim.c: shadow rays that each carry light ------------------------------------------ */

typedef struct surf_aimed_rays {
    const surf_bake *bake;
    surf_bundle bundle;
    surf_vec3 light[SURF_BUNDLE_RAYS];
    uint8_t half[SURF_BUNDLE_RAYS];
    surf_vec3 halves[2]; /* what has arrived along the even and the odd rays */
} surf_aimed_rays;

void surf_aimed_begin(surf_aimed_rays *rays, const surf_bake *bake, surf_vec3 origin);
void surf_aimed_add(surf_aimed_rays *rays, uint32_t number, surf_vec3 direction, float reach,
                    surf_vec3 light);
/* Traces those that wait. The origin may then be changed. */
void surf_aimed_flush(surf_aimed_rays *rays);

/* ---- model_glow.c, model_emitters.c ---------------------------------------------------------- */

surf_status surf_bake_find_emitters(surf_bake *bake, surf_error *err);
/* The weights, in its triangle, of the point of an emitter that has these weights in the emitter.
 */
surf_vec2 surf_emitter_point(const surf_emitter *emitter, surf_vec2 at);
/* The density of the emitter at a point of a triangle; 0 if there is none. */
float surf_bake_emitter_density(const surf_bake *bake, uint32_t triangle, surf_vec2 at);
/* Emission is sampled twice, by aiming at emitters and by the rays that gather bounced light. Each
 * counts for the share that it finds with less noise. */
surf_estimate surf_bake_aim_at_emitters(const surf_bake *bake, const surf_hemisphere *rays);
surf_vec3 surf_bake_emission_met(const surf_bake *bake, surf_vec3 normal, surf_vec3 direction,
                                 const surf_hit *hit);

/* An even map from the unit square onto a triangle's weights. */
static inline surf_vec2 surf_onto_triangle(surf_vec2 square) {
    float root = sqrtf(square.x);
    return (surf_vec2){root * (1 - square.y), root * square.y};
}

/* ---- model_lamps.c, model_lamp_choice.c, model_direct.c -------------------------------------- */

/* After the sites and the emitters. */
surf_status surf_bake_find_lamps(surf_bake *bake, surf_error *err);

#define SURF_KEY_LAMPS 12

/* What lights a patch: a few key lamps that every point traces, and the rest, which are sampled. */
typedef struct surf_lamp_choice {
    uint32_t key_count, keys[SURF_KEY_LAMPS];
    float key_shares[SURF_KEY_LAMPS], rest_share; /* of the light that is expected */
    uint32_t rest_count;
    struct surf_lamp_odds {
        uint32_t lamp;
        float weight, so_far; /* its own included */
    } * rest;                 /* the caller's room for every lamp */
} surf_lamp_choice;

void surf_bake_choose_lamps(const surf_bake *bake, const surf_patch *patch, surf_lamp_choice *out);
surf_estimate surf_bake_sample_lamps(const surf_bake *bake, const surf_lamp_choice *choice,
                                     size_t texel);
/* Light from lamps and an environment's highlights, and the share of emission that is found by
 * aiming at it. */
surf_status surf_bake_direct(surf_bake *bake, surf_estimate *direct, surf_error *err);

/* ---- model_gather.c, model_guide.c ----------------------------------------------------------- */

/* Fills `light`, which has room for the backs too, with all the light at each texel. */
surf_status surf_bake_trace(surf_bake *bake, surf_vec3 *light, surf_error *err);

typedef struct surf_gather_source {
    surf_radiance *radiance;
    const void *user;
    float brightest;             /* that a ray is known to be able to see; or 0 */
    const surf_estimate *direct; /* the light that each texel has already */
} surf_gather_source;

/* Gathers at each texel of a patch, with rays that go where pilot rays found light. */
void surf_bake_gather_guided(const surf_bake *bake, const surf_patch *patch, uint32_t seed,
                             const surf_gather_source *source, surf_estimate *gathered);

/* ---- denoise.c, seams.c ---------------------------------------------------------------------- */

/* Smooths each layer as far as its own variance allows. NULL layers are passed over. */
surf_status surf_bake_denoise(const surf_bake *bake, surf_estimate *const *layers, size_t count,
                              surf_error *err);
/* Makes the padded light agree on the two sides of each UV seam across which the surface is
 * smooth. */
surf_status surf_bake_stitch(surf_bake *bake, surf_vec3 *light, surf_error *err);

#endif
