/* What the steps of lighting an asset share. */
#ifndef SURF_OPS_LIGHTBAKE_TRACED_ASSET_H
#define SURF_OPS_LIGHTBAKE_TRACED_ASSET_H

#include "geom/asset/pictures.h"
#include "ops/lightbake/traced/model_export.h"

#define SURF_LIGHTMAP_UV_SET 1 /* the only one that engines read a lightmap through */

/* Where the triangles of an asset's model lie in its lightmap. */
typedef struct surf_light_layout {
    surf_pages pages;
    const surf_vec2 *uvs;    /* for each corner, in its page; NULL if the asset's own stay */
    const uint32_t *page_of; /* for each triangle */
} surf_light_layout;

/* It lasts as long as the run. */
surf_status surf_light_lay_out(surf_run *run, const surf_model *model,
                               const surf_lightmap_params *params, surf_light_layout *out,
                               surf_error *err);

/* Puts the layout into the asset that the model was made from. Each instance gets primitives of its
 * own and lies on one page, and so does each material: (*page_of)[material] says which, or is
 * SURF_NO_PAGE for one that is not shown. */
surf_status surf_light_layout_apply(surf_run *run, const surf_light_layout *layout,
                                    const surf_model *model, surf_asset *asset,
                                    const uint32_t **page_of, surf_error *err);

#define SURF_NO_PAGE UINT32_MAX

#endif
