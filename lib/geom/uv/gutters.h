/* Padding that follows UVs. The covered texel nearest to an empty one may lie in the next chart,
 * even though only this one's filtering reads it, and would then show as a line along the edge. */
#ifndef SURF_GEOM_UV_GUTTERS_H
#define SURF_GEOM_UV_GUTTERS_H

#include "geom/asset/model.h"
#include "geom/uv/texel_map.h"
#include "image/padding.h"

/* Changes a plan so that each empty texel that bilinear filtering reads for a triangle copies one
 * that is read with it. Texels that the plan does not reach stay so. */
surf_status surf_gutters_claim(const surf_model *model, uint32_t uv_set, surf_padding *padding,
                               surf_error *err);
/* A plan for a texel map that was made from `model` and `layout`, claimed for the triangles whose
 * UVs are new. Those that came from a file keep the nearest texel, which released pixels rest on.
 */
surf_status surf_gutters_plan(surf_context *ctx, const surf_model *model,
                              const surf_texel_params *layout, const surf_texel_map *map,
                              uint32_t reach, surf_padding *out, surf_error *err);

#endif
