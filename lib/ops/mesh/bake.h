/* Bakes maps of a model's shape into its UV space. */
#ifndef SURF_OPS_MESH_BAKE_H
#define SURF_OPS_MESH_BAKE_H

#include "base/options.h"
#include "base/run.h"
#include "geom/asset/model.h"
#include "geom/uv/texel_map.h"

#define SURF_BAKE_MAPS (SURF_MAP_LAYOUT + 1)
#define SURF_MAP_BIT(name) (1U << SURF_MAP_##name)
#define SURF_RAY_MAPS (SURF_MAP_BIT(AO) | SURF_MAP_BIT(BENT_NORMAL) | SURF_MAP_BIT(THICKNESS))
#define SURF_LOOK_MAPS                                                                             \
    (SURF_MAP_BIT(ALBEDO) | SURF_MAP_BIT(METALLIC_ROUGHNESS) | SURF_MAP_BIT(EMISSIVE))
extern const surf_option surf_bake_options[];

/* What a bake will do, with every default worked out. */
typedef struct surf_bake_plan {
    surf_bake_models models;
    surf_bake_params params;
    surf_texel_params texels; /* `chosen` is never NULL */
    surf_box bounds;          /* black and white in a position map */
} surf_bake_plan;

/* Borrows its arguments. Refuses a model without the UVs, and names that it does not have. */
surf_status surf_bake_plan_make(surf_context *ctx, const surf_bake_models *models,
                                const surf_bake_params *params, surf_arena *arena,
                                surf_bake_plan *out, surf_error *err);

static inline bool surf_bake_adapts(const surf_bake_plan *plan) {
    return plan->models.high && !plan->models.cage && plan->params.projection == SURF_AIM_ADAPTIVE;
}

/* Sets a mark for each material that the params take. */
surf_status surf_bake_mark_materials(surf_material *materials, size_t count,
                                     const surf_bake_params *params, bool *marks, surf_error *err);
/* How far adaptive rays must reach to find all of the high model. */
surf_status surf_bake_find_reach(surf_context *ctx, const surf_bake_plan *plan, float *reach,
                                 surf_error *err);
/* Warns if parts of the high model stand out beyond where the rays start. */
surf_status surf_bake_check_reach(surf_run *run, const surf_bake_plan *plan, surf_error *err);

/* The texture roles, as bits, that these SURF_MAP_BITs read. */
unsigned surf_bake_roles(unsigned maps);
/* What white stands for in the `emissive` map. */
float surf_bake_emissive_strength(const surf_bake_models *models);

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

/* Bakes one UDIM tile, or with 0 the unit square. `chosen` may narrow the plan's triangles, or be
 * NULL. No map depends on which others are made. */
surf_status surf_baker_run(const surf_baker *baker, uint32_t udim, const uint8_t *chosen,
                           surf_bake_result *out, surf_error *err);
void surf_bake_result_free(surf_bake_result *result);

/* Parts of a model that are each baked into pictures of their own. */
typedef struct surf_bake_sets {
    const surf_place *places;
    size_t count;
    const uint32_t *set_of; /* for each triangle; any other number leaves it out */
    /* Once a set's maps have been sent. It may take any of them over. */
    surf_status (*take)(void *user, size_t set, surf_bake_result *result, surf_error *err);
    void *user;
} surf_bake_sets;

/* surf_bake_maps within a run. With `sets`, which may be NULL, there is no preview. */
surf_status surf_bake_run(surf_run *call, const surf_bake_models *models,
                          const surf_bake_params *params, const surf_bake_sets *sets,
                          surf_error *err);
/* The SURF_MAP_BITs of the outputs that a run wants. */
unsigned surf_bake_wanted(const surf_run *run);

/* A surf_bake_map, as outputs name it. */
const char *surf_bake_map_name(int map);
/* The warnings and facts of a bake of `maps`, whose tiles' counts add up to `counts`. */
void surf_bake_report(surf_run *run, const surf_bake_plan *plan, unsigned maps,
                      surf_bake_counts counts);

#endif
