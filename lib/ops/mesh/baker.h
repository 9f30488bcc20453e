/* What a baker's passes share. */
#ifndef SURF_OPS_MESH_BAKER_H
#define SURF_OPS_MESH_BAKER_H

#include "geom/asset/curvature.h"
#include "geom/asset/tangents.h"
#include "geom/ray/occlusion.h"
#include "ops/mesh/bake.h"

/* Members that no wanted map needs are NULL. */
struct surf_baker {
    surf_arena arena;
    surf_context *ctx;
    const surf_bake_plan *plan;
    unsigned maps;
    const surf_model *source; /* whose surface is measured: the high model, or else the low */
    surf_bvh *bvh;            /* over the source */
    surf_ray_filter blockers; /* `accept` is NULL if every triangle blocks */
    surf_curvature *curvature;
    surf_tangent *tangents;         /* for each corner of the low model */
    surf_vec3 *aims;                /* likewise: normals averaged across hard edges */
    uint32_t *low_name, *high_name; /* for each object; equal where names match */
    uint32_t *id_of;                /* for each triangle of the source */
    /* For adaptive projection. */
    surf_bvh *low_bvh, *bands; /* the latter round each of `hard_edges` */
    const struct surf_hard_edge *hard_edges;
    /* For the maps that show materials. */
    struct surf_bake_looks *looks;
    float emissive_strength;
};

/* The point that a sample of a texel measures. */
typedef struct bake_spot {
    const surf_model *model; /* the low one, if there is no high one or its ray missed */
    surf_model_point point;
    float height;
} bake_spot;

/* Fills `aims` and the names, where the params ask for them. */
surf_status surf_projection_prepare(surf_baker *baker, surf_error *err);
bake_spot surf_project(const surf_baker *baker, const surf_texel *sample);

/* Among the objects that a triangle of the low model may be baked from. */
surf_hit surf_first_high(const surf_baker *baker, uint32_t low_triangle, surf_ray ray);

surf_status surf_adaptive_prepare(surf_baker *baker, surf_error *err);
surf_vec3 surf_adaptive_aim(const surf_baker *baker, const surf_model_point *point);
/* Moves a spot of the low model onto the high one, if that lies along `out` or against it. */
void surf_adaptive_search(const surf_baker *baker, uint32_t triangle, surf_vec3 out,
                          bake_spot *spot);

/* A texel's values, in 0..1. */
typedef struct bake_values {
    surf_vec3 maps[SURF_BAKE_MAPS];
    float alpha; /* of the albedo */
} bake_values;

/* Sums over a texel's samples, in linear light. */
typedef struct bake_look {
    surf_vec3 color, emissive;
    float alpha, roughness, metallic;
} bake_look;

surf_status surf_looks_prepare(surf_baker *baker, surf_error *err);
void surf_looks_free(surf_baker *baker);
void surf_look_add(const surf_baker *baker, const surf_texel *sample, const bake_spot *spot,
                   bake_look *sums);
void surf_look_encode(const surf_baker *baker, const bake_look *sums, float count,
                      bake_values *out);

surf_status surf_ids_prepare(surf_baker *baker, surf_error *err);
/* In 0..1, from a texel's own point alone. Black where its ray misses the high model. */
surf_vec3 surf_id_color(const surf_baker *baker, const surf_texel *own);

/* Fills the wanted maps' values for a covered texel. False if every ray to the high
 * model missed. */
bool surf_measure_texel(const surf_baker *baker, const surf_texel_map *map, uint32_t x, uint32_t y,
                        bake_values *out);

/* For a map whose covered texels each come from `rays` rays. */
surf_status surf_denoise_map(surf_context *ctx, const uint8_t *cover, uint32_t rays,
                             surf_image *image, surf_error *err);

#endif
