/* What a model's materials give at a point of a triangle. Results are linear. */
#ifndef SURF_GEOM_ASSET_MATERIAL_H
#define SURF_GEOM_ASSET_MATERIAL_H

#include "geom/asset/model.h"

/* One texture alone, filtered, wrapped and decoded from sRGB where its role says so. White if the
 * triangle's material has no such picture. */
surf_color surf_model_texture_at(const surf_model *model, surf_texture_role role, uint32_t triangle,
                                 float u, float v);
/* Factor times texture times vertex colour. */
surf_color surf_model_base_color_at(const surf_model *model, uint32_t triangle, float u, float v);
surf_vec3 surf_model_emissive_at(const surf_model *model, uint32_t triangle, float u, float v);

/* Whether any material has holes, so that rays need the filter below. */
bool surf_model_has_holes(const surf_model *model);
/* False where a masked or blended material's alpha is below its cut-off. With the model as `user`,
 * this is the `accept` of a surf_ray_filter. */
bool surf_model_is_solid_at(const void *model, uint32_t triangle, float u, float v);

#endif
