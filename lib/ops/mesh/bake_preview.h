/* A preview of a model that wears its baked maps. */
#ifndef SURF_OPS_MESH_BAKE_PREVIEW_H
#define SURF_OPS_MESH_BAKE_PREVIEW_H

#include "geom/view/camera.h"
#include "ops/mesh/bake.h"

/* Settles SURF_SHOW_AUTO: baked maps, unless so many texels overlap that they would mislead. */
surf_status surf_show_choose(surf_context *ctx, const surf_bake_plan *plan, int32_t *show,
                             surf_error *err);
/* The SURF_MAP_BITs that it needs. */
unsigned surf_show_maps(const surf_bake_models *models, int32_t show);

typedef struct surf_shown_tile {
    uint32_t udim; /* 0 if there are no tiles */
    const surf_image *maps[SURF_BAKE_MAPS];
} surf_shown_tile;

surf_status surf_bake_preview(surf_context *ctx, const surf_bake_plan *plan, int32_t show,
                              const surf_shown_tile *tiles, size_t tile_count,
                              const surf_view *view, surf_image **out, surf_error *err);

#endif
