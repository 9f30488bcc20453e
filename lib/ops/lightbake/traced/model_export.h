/* The outputs of a model's lightbake. */
#ifndef SURF_OPS_LIGHTBAKE_TRACED_MODEL_EXPORT_H
#define SURF_OPS_LIGHTBAKE_TRACED_MODEL_EXPORT_H

#include "ops/lightbake/traced/lightmap.h"

/* Declares the `textures` output. */
surf_status surf_lit_model_expect(surf_run *run, const surf_model *model, surf_error *err);
/* Makes every output that is wanted. The params have a view. */
surf_status surf_lit_model_export(surf_run *run, const surf_lightmap_params *params,
                                  const surf_lightmap *lightmap, surf_error *err);

#endif
