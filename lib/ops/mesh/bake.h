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
extern const surf_option surf_bake_options[];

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

/* As outputs name it. */
const char *surf_bake_map_name(surf_bake_map map);
/* The warnings and facts of a bake of `maps`, whose tiles' counts add up to `counts`. */
void surf_bake_report(surf_run *run, const surf_bake_plan *plan, unsigned maps,
                      surf_bake_counts counts);

#endif
