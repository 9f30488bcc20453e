/* Maps of a model's shape, baked into its UV space. */
#ifndef SURFTOOL_BAKE_H
#define SURFTOOL_BAKE_H

#include "preview.h"
#include "sink.h"

SURF_BEGIN_DECLARATIONS

typedef enum surf_bake_map {
    SURF_MAP_AO,
    SURF_MAP_NORMAL,
    SURF_MAP_WORLD_NORMAL,
    SURF_MAP_BENT_NORMAL,
    SURF_MAP_POSITION,
    SURF_MAP_CURVATURE,
    SURF_MAP_THICKNESS,
    SURF_MAP_HEIGHT,
    SURF_MAP_ID,
    SURF_MAP_ALBEDO,
    SURF_MAP_METALLIC_ROUGHNESS,
    SURF_MAP_EMISSIVE,
    SURF_MAP_COVERAGE,
    SURF_MAP_LAYOUT
} surf_bake_map;

/* What a preview shows: a surf_bake_map alone and unlit, or one of these. */
enum {
    SURF_SHOW_TEXTURES = -1, /* the model's own materials */
    SURF_SHOW_BAKED = -2,    /* those, with the baked occlusion and normals */
    SURF_SHOW_AUTO = -3
};

/* What becomes of UVs outside 0..1. */
typedef enum surf_uv_outside { SURF_UV_WRAP, SURF_UV_CLIP } surf_uv_outside;

#define SURF_BAKE_UNSET (-1) /* a length that is to follow from the model's size */

typedef enum surf_bake_depth { SURF_DEPTH_AUTO, SURF_DEPTH_8, SURF_DEPTH_16 } surf_bake_depth;
typedef enum surf_bake_aim { SURF_AIM_NORMAL, SURF_AIM_AVERAGED, SURF_AIM_ADAPTIVE } surf_bake_aim;
typedef enum surf_bake_space { SURF_SPACE_WORLD, SURF_SPACE_TANGENT } surf_bake_space;
typedef enum surf_bake_fit { SURF_FIT_AXES, SURF_FIT_CUBE } surf_bake_fit;
typedef enum surf_bake_id {
    SURF_ID_AUTO,
    SURF_ID_MATERIAL,
    SURF_ID_OBJECT,
    SURF_ID_PART,
    SURF_ID_ISLAND,
    SURF_ID_VERTEX_COLOR
} surf_bake_id;

/* Each field is the key of that name in surftool-mesh(1). */
typedef struct surf_bake_params {
    uint32_t struct_size;
    uint32_t size[2], samples, supersample, seed, uv_set;
    uint32_t green; /* a surf_green */
    const char *const *materials, *const *objects;
    size_t material_count, object_count;
    const surf_view *view; /* of the preview; may be NULL */
    int32_t show;
    int32_t padding;  /* negative for no end */
    uint32_t outside; /* a surf_uv_outside */
    uint32_t depth;   /* a surf_bake_depth */
    bool denoise, isolate, match_names;
    bool udim; /* each UDIM tile gets pictures of its own */
    float ao_distance, thickness_distance, curvature_radius, curvature_scale;
    float front, rear, height_range;
    uint32_t projection;   /* a surf_bake_aim */
    uint32_t bent_space;   /* a surf_bake_space */
    uint32_t position_fit; /* a surf_bake_fit */
    uint32_t id_by;        /* a surf_bake_id */
    uint32_t unwrap;       /* a surf_unwrap_mode; these two are for surf_bake_asset */
    uint32_t chart_gap;
} surf_bake_params;

SURF_API void surf_bake_params_init(surf_bake_params *params, size_t size);

typedef struct surf_bake_models {
    const surf_model *low;         /* whose UVs are baked into */
    const surf_model *high, *cage; /* may be NULL */
} surf_bake_models;

/* Bakes the outputs that the sink wants. No map depends on which others are made. */
SURF_API surf_status surf_bake_maps(surf_context *ctx, const surf_bake_models *models,
                                    const surf_bake_params *params, const surf_sink *sink,
                                    surf_error *err);

/* The same for each texture set of an asset, which is the low model, after `unwrap` has had its
 * say. Those of `normal`, `ao`, `albedo`, `metallic_roughness` and `emissive` that the sink wants
 * go into its materials too. `models` may be NULL, and its `low` is not read. */
SURF_API surf_status surf_bake_asset(surf_context *ctx, surf_asset *asset,
                                     const surf_bake_models *models, const surf_bake_params *params,
                                     const surf_sink *sink, surf_error *err);

SURF_END_DECLARATIONS

#endif
