/* A preview's materials, made ready, and what they give at a point of a triangle. */
#ifndef SURF_GEOM_VIEW_PREVIEW_SURFACE_H
#define SURF_GEOM_VIEW_PREVIEW_SURFACE_H

#include "geom/view/depth.h"
#include "geom/view/preview.h"
#include "image/sampler.h"
#include "image/srgb.h"

typedef struct surf_preview_surfaces {
    const surf_model *model;
    const uint32_t *material_of;
    struct surf_ready_material *materials;
    size_t material_count;
    surf_tangent *tangents[SURF_MAX_UV_SETS]; /* for the sets that normal maps use */
    const surf_srgb_tables *srgb;
    bool any_lit;   /* by the studio */
    bool any_clear; /* translucent, in a scene that shows it */
} surf_preview_surfaces;

/* The weights of corners 1 and 2 at a pixel, and at the next one across and down. */
typedef struct surf_fragment {
    uint32_t triangle;
    surf_vec2 at, across, down;
} surf_fragment;

typedef enum surf_preview_lighting {
    SURF_LIT_BY_STUDIO,
    SURF_LIT_BY_MAP,
    SURF_UNLIT
} surf_preview_lighting;

/* Unless the studio lights it, only `lighting`, `emitted` and `alpha` are set. */
typedef struct surf_preview_surface {
    surf_preview_lighting lighting;
    surf_vec3 albedo, emitted; /* linear */
    surf_vec3 normal;          /* unit; the world's */
    float roughness, metallic, openness;
    bool has_ao;
    float alpha;           /* the share of the pixel that it covers */
    surf_vec3 transmitted; /* the share of the light behind that passes through that part */
} surf_preview_surface;

surf_status surf_preview_prepare(surf_context *ctx, const surf_preview_scene *scene,
                                 surf_arena *arena, surf_preview_surfaces *out, surf_error *err);
bool surf_preview_hides(const surf_preview_surfaces *surfaces, uint32_t triangle);
bool surf_preview_is_double_sided(const surf_preview_surfaces *surfaces, uint32_t triangle);
surf_hole_test surf_preview_holes(const surf_preview_surfaces *surfaces, uint32_t triangle);
bool surf_preview_casts_shadow(const surf_preview_surfaces *surfaces, uint32_t triangle);

/* A pixel shows the nearest of what is solid, and over that the nearest of what is clear. */
typedef enum surf_preview_layer { SURF_LAYER_SOLID, SURF_LAYER_CLEAR } surf_preview_layer;

/* False if no part of the triangle lies in the layer. */
bool surf_preview_layer_holes(const surf_preview_surfaces *surfaces, uint32_t triangle,
                              surf_preview_layer layer, surf_hole_test *out);
surf_preview_surface surf_preview_surface_at(const surf_preview_surfaces *surfaces,
                                             const surf_fragment *fragment);

#endif
