/* New UVs for some of an asset's materials, with their look carried over: every picture that lay on
 * the old UVs is resampled, and vertices are split where the new charts part. */
#ifndef SURF_GEOM_ASSET_REUNWRAP_H
#define SURF_GEOM_ASSET_REUNWRAP_H

#include "geom/asset/sets.h"

typedef struct surf_reunwrap_params {
    const bool *materials; /* for each of the asset's, whether it is taken; NULL for all */
    uint32_t uv_set;
    uint32_t width, height; /* 0 for enough to keep the old detail, from 1024 to 4096 */
    uint32_t gap;           /* 0 for one that suits the size */
    /* The result is to be painted on: vertex colours go into the base colour, and the maps that
     * painting changes come onto the new UVs from whichever set they were on. */
    bool for_painting;
    bool tangents; /* they are made even where there were none, for a normal map that is to come */
} surf_reunwrap_params;

/* Lays out, in one picture, every primitive that can show one of the materials, whether or not an
 * instance does. Their variants are taken too. New pictures are left decoded. `facts` may be NULL.
 */
surf_status surf_reunwrap(surf_context *ctx, surf_asset *asset, const surf_reunwrap_params *params,
                          surf_unwrap_facts *facts, surf_error *err);

/* Does that for each texture set that `mode`, a surf_unwrap_mode, picks, and lists them in the fact
 * `unwrapped`. `auto` looks only at `params->materials`. */
surf_status surf_reunwrap_sets(surf_run *run, surf_asset *asset, const surf_set_list *sets,
                               uint32_t mode, const surf_reunwrap_params *params, surf_error *err);

/* Those of the materials' primitives that store tangents get MikkTSpace's for this UV set. */
surf_status surf_remake_tangents(surf_asset *asset, const bool *materials, uint32_t uv_set,
                                 surf_error *err);

#endif
