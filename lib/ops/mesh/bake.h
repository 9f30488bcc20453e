/* Bakes maps of a model's shape into its UV space. */
#ifndef SURF_OPS_MESH_BAKE_H
#define SURF_OPS_MESH_BAKE_H

#include "base/options.h"
#include "geom/model.h"
#include "geom/texel_map.h"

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
    SURF_MAP_COVERAGE,
    SURF_MAP_LAYOUT,
    SURF_BAKE_MAPS
} surf_bake_map;

#define SURF_MAP_BIT(name) (1U << SURF_MAP_##name)
#define SURF_RAY_MAPS (SURF_MAP_BIT(AO) | SURF_MAP_BIT(BENT_NORMAL) | SURF_MAP_BIT(THICKNESS))
#define SURF_BAKE_UNSET (-1) /* a length that is to follow from the model's size */

typedef enum surf_bake_depth { SURF_DEPTH_AUTO, SURF_DEPTH_8, SURF_DEPTH_16 } surf_bake_depth;
typedef enum surf_bake_aim { SURF_AIM_NORMAL, SURF_AIM_AVERAGED } surf_bake_aim;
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

/* Each field is described in surf_bake_options. */
typedef struct surf_bake_params {
    uint32_t size[2], samples, supersample, seed, uv_set, green;
    int32_t padding; /* negative for no end */
    surf_uv_outside outside;
    surf_bake_depth depth;
    const char *const *materials, *const *objects;
    size_t material_count, object_count;
    bool denoise, isolate, match_names;
    float ao_distance, thickness_distance, curvature_radius, curvature_scale;
    float front, rear, height_range;
    surf_bake_aim projection;
    surf_bake_space bent_space;
    surf_bake_fit position_fit;
    surf_bake_id id_by;
} surf_bake_params;

extern const surf_option surf_bake_options[];

typedef struct surf_bake_models {
    const surf_model *low;         /* whose UVs are baked into */
    const surf_model *high, *cage; /* may be NULL */
} surf_bake_models;

/* What a bake will do, with every default worked out. It costs little to make. */
typedef struct surf_bake_plan {
    surf_bake_models models;
    surf_bake_params params;
    surf_texel_params texels; /* `chosen` is never NULL */
    surf_box bounds;          /* black and white in a position map */
} surf_bake_plan;

/* Borrows its arguments. Refuses a model without the UVs, and names that it does not have. */
surf_status surf_bake_plan_make(const surf_bake_models *models, const surf_bake_params *params,
                                surf_arena *arena, surf_bake_plan *out, surf_error *err);

typedef struct surf_baker surf_baker;

/* Prepares what `maps`, a set of SURF_MAP_BITs, need. Borrows the plan. */
surf_status surf_baker_create(surf_context *ctx, const surf_bake_plan *plan, unsigned maps,
                              surf_baker **out, surf_error *err);
void surf_baker_destroy(surf_baker *baker);

typedef struct surf_bake_counts {
    uint64_t covered, overlapping, shared; /* texels, as in the texel map */
    uint64_t missed;                       /* texels from which no ray met the high model */
} surf_bake_counts;

typedef struct surf_bake_result {
    surf_image *maps[SURF_BAKE_MAPS]; /* the caller's; NULL if not asked for, or on failure */
    surf_bake_counts counts;
} surf_bake_result;

/* Bakes one UDIM tile, or with 0 the unit square. No map depends on which others are made. */
surf_status surf_baker_run(const surf_baker *baker, uint32_t udim, surf_bake_result *out,
                           surf_error *err);
void surf_bake_result_free(surf_bake_result *result);

#endif
