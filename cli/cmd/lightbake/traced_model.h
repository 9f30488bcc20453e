/* What the two halves of lighting a model share: traced_model.c bakes, traced_export.c emits. */
#ifndef CLI_CMD_LIGHTBAKE_TRACED_MODEL_H
#define CLI_CMD_LIGHTBAKE_TRACED_MODEL_H

#include "cmd/lightbake/map_steps.h"
#include "ops/lightbake/traced/lightmap.h"

typedef struct traced_model_params {
    const job_input *model, *albedo, *emissive;
    uint32_t light;
    int32_t uv_set;
    uint32_t chart_gap;
    surf_lightmap_params bake;
    float range, exposure;
    uint32_t atlas_size[2];
    map_texturing texturing;
    palette_keys colors;
    surf_view view;
} traced_model_params;

/* Declares the `textures` output. */
surf_status traced_expect_textures(job *job, const surf_model *model, surf_error *err);
/* Makes every output that is wanted. `shading` may be NULL. */
surf_status traced_export(job *job, const traced_model_params *params,
                          const surf_lightmap *lightmap, const surf_shading *shading,
                          surf_error *err);
/* A copy, as surf_model_copy makes, that lasts as long as the job. */
surf_status traced_copy_model(job *job, const surf_model *model, uint32_t uv_sets, surf_model **out,
                              surf_error *err);

#endif
