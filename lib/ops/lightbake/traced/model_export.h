/* The outputs of a model's lightbake. */
#ifndef SURF_OPS_LIGHTBAKE_TRACED_MODEL_EXPORT_H
#define SURF_OPS_LIGHTBAKE_TRACED_MODEL_EXPORT_H

#include "ops/lightbake/traced/lightmap.h"

/* Makes a picture all of a material's base colour or emission. */
void surf_lit_material_override(surf_material *material, surf_texture_role role,
                                surf_texture texture);
/* Gives the params' `albedo` and `emissive` to the materials, and drops emission whose picture is
 * missing. */
surf_status surf_lit_model_prepare(const surf_lightmap_params *params, surf_model *model,
                                   surf_error *err);
/* Bakes a lightmap that lasts as long as the run, and reports its facts. Settles params->range. */
surf_status surf_lit_model_bake(surf_run *run, const surf_model *model, uint32_t uv_set,
                                surf_lightmap_params *params, surf_lightmap **out, surf_error *err);
/* Makes those that are wanted of `lightmap`, `lightmap_srgb`, `atlas` and `preview`. The params
 * have a view. */
surf_status surf_lit_model_pictures(surf_run *run, const surf_lightmap_params *params,
                                    const surf_lightmap *lightmap, surf_error *err);

/* Declares the `textures` output. */
surf_status surf_lit_model_expect(surf_run *run, const surf_model *model, surf_error *err);
/* Makes that and `model`, if they are wanted. */
surf_status surf_lit_model_export(surf_run *run, const surf_lightmap_params *params,
                                  const surf_lightmap *lightmap, surf_error *err);

#endif
