/* Lighting a model from end to end: its materials, its UVs, the bake and the outputs. */
#include "geom/uv/charts.h"
#include "geom/view/camera.h"
#include "ops/lightbake/traced/asset.h"

#include <string.h>

void surf_lit_material_override(surf_material *material, surf_texture_role role,
                                surf_texture texture) {
    material->textures[role] = texture;
    material->changed = true;
    if (role == SURF_TEXTURE_EMISSIVE)
        material->emissive = (surf_vec3){1, 1, 1};
    else
        material->base_color = (surf_color){1, 1, 1, material->base_color.a};
}

/* Puts a picture, if there is one, on every material. */
static surf_status override_texture(const surf_image *image, surf_texture_role role,
                                    surf_model *model, surf_error *err) {
    if (!image) return SURF_OK;
    SURF_TRY(surf_model_need_uvs(model, 0, err));
    for (size_t i = 0; i < model->material_count; i++)
        surf_lit_material_override(&model->materials[i], role, (surf_texture){.image = image});
    return SURF_OK;
}

surf_status surf_lit_model_prepare(const surf_lightmap_params *params, surf_model *model,
                                   surf_error *err) {
    /* A factor that awaits a picture would set the whole material aglow. */
    for (size_t i = 0; i < model->material_count; i++) {
        const surf_texture *glow = &model->materials[i].textures[SURF_TEXTURE_EMISSIVE];
        if (glow->name && !glow->image) model->materials[i].emissive = (surf_vec3){0, 0, 0};
    }
    SURF_TRY(override_texture(params->albedo, SURF_TEXTURE_BASE_COLOR, model, err));
    return override_texture(params->emissive, SURF_TEXTURE_EMISSIVE, model, err);
}

/* The first set from 1 on that no picture lies on. */
static uint32_t spare_uv_set(const surf_model *model) {
    unsigned taken = 1;
    for (size_t i = 0; i < model->material_count; i++)
        for (int role = 0; role < SURF_TEXTURE_ROLES; role++)
            if (role != SURF_TEXTURE_OCCLUSION)
                taken |= 1U << model->materials[i].textures[role].uv_set;
    return (uint32_t)__builtin_ctz(~taken);
}

static surf_status project_charts(surf_run *run, const surf_lightmap_params *params,
                                  const surf_model *model, surf_vec2 *uvs, surf_error *err) {
    surf_chart_params charts = {params->size[0], params->size[1], params->chart_gap};
    surf_chart_facts facts;
    SURF_TRY(surf_charts_unwrap(model, charts, uvs, &facts, err));
    if (facts.gap < params->chart_gap)
        surf_warn(run->ctx,
                  "the model's %zu charts leave room for a `chart_gap` of only %u; raise `size`",
                  facts.charts, facts.gap);
    surf_fact_int(run, "charts", (int64_t)facts.charts);
    surf_fact_real(run, "texels_per_unit", facts.texels_per_unit);
    return SURF_OK;
}

static surf_status unwrap_charts(surf_run *run, const surf_lightmap_params *params,
                                 const surf_model *model, surf_vec2 *uvs, surf_error *err) {
    surf_light_layout layout;
    SURF_TRY(surf_light_lay_out(run, model, params, &layout, err));
    memcpy(uvs, layout.uvs, 3 * model->triangle_count * sizeof *uvs);
    return SURF_OK;
}

static surf_status generate_uvs(surf_run *run, const surf_lightmap_params *params,
                                surf_model **model, uint32_t *uv_set, surf_error *err) {
    *uv_set = spare_uv_set(*model);
    if (*uv_set >= SURF_MAX_UV_SETS)
        return surf_fail(
            err, SURF_E_LIMIT,
            "textures use all %d UV sets, which is the limit; choose one with `uv_set`",
            SURF_MAX_UV_SETS);
    bool bare = !(*model)->uvs[0];
    SURF_TRY(surf_model_copy(*model, *uv_set + 1, model, err));
    SURF_TRY(surf_keep_model(run, *model, err));
    surf_model *own = *model;
    if (params->unwrap == SURF_UNWRAP_ALWAYS)
        SURF_TRY(unwrap_charts(run, params, own, own->uvs[*uv_set], err));
    else
        SURF_TRY(project_charts(run, params, own, own->uvs[*uv_set], err));
    if (bare) memcpy(own->uvs[0], own->uvs[*uv_set], 3 * own->triangle_count * sizeof *own->uvs[0]);
    for (size_t t = 0; t < own->triangle_count; t++)
        own->lacks_uvs[t] &= (uint8_t) ~(1U << *uv_set);
    return SURF_OK;
}

static void destroy_lightmap(void *lightmap) {
    surf_lightmap_destroy(lightmap);
}

surf_status surf_lit_model_bake(surf_run *run, const surf_model *model, uint32_t uv_set,
                                surf_lightmap_params *params, surf_lightmap **out,
                                surf_error *err) {
    SURF_TRY(surf_lightmap_bake(run->ctx, model, uv_set, params, out, err));
    SURF_TRY(surf_defer(run, destroy_lightmap, *out, err));
    surf_fact_int(run, "triangles", (int64_t)model->triangle_count);
    surf_fact_int(run, "uv_set", uv_set);
    surf_fact_int(run, "covered_texels", (int64_t)(*out)->covered_texels);
    surf_fact_int(run, "overlapping_texels", (int64_t)(*out)->overlapping_texels);
    surf_fact_int(run, "buried_texels", (int64_t)(*out)->buried_texels);
    bool embeds = params->texturing == SURF_TEXTURING_LIGHTMAP && surf_wants(run, "model");
    if (params->range == SURF_LIGHT_AUTO)
        params->range = surf_lightmap_fit_range(*out);
    else if (embeds || surf_wants(run, "lightmap_srgb") ||
             (surf_wants(run, "lightmap") && !params->float_lightmap))
        surf_lightmap_warn_of_clipping(run->ctx, *out, params->range);
    surf_fact_real(run, "range", params->range);
    if (params->model_lights == SURF_LIGHT_AUTO)
        surf_fact_real(run, "model_lights", (*out)->model_lights);
    return SURF_OK;
}

static surf_status light(surf_run *run, const surf_model *given, surf_lightmap_params *params,
                         surf_error *err) {
    surf_model *model;
    SURF_TRY(surf_model_copy(given, 0, &model, err));
    SURF_TRY(surf_keep_model(run, model, err));
    SURF_TRY(surf_lit_model_prepare(params, model, err));
    SURF_TRY(surf_lit_model_expect(run, model, err));
    if (run->sink.only_lists) return SURF_OK;
    uint32_t uv_set = params->uv_set == SURF_UV_AUTO ? 1 : (uint32_t)params->uv_set;
    bool lacks = params->uv_set == SURF_UV_AUTO && !model->uvs[1];
    if (params->uv_set == SURF_UV_GENERATE || params->unwrap == SURF_UNWRAP_ALWAYS ||
        (lacks && params->unwrap != SURF_UNWRAP_NEVER))
        SURF_TRY(generate_uvs(run, params, &model, &uv_set, err));
    surf_lightmap *lightmap;
    SURF_TRY(surf_lit_model_bake(run, model, uv_set, params, &lightmap, err));
    SURF_TRY(surf_lit_model_pictures(run, params, lightmap, err));
    if (params->float_lightmap) params->range = 1;
    return surf_lit_model_export(run, params, lightmap, err);
}

surf_status surf_light_model(surf_context *ctx, const surf_model *model,
                             const surf_lightmap_params *params, const surf_sink *sink,
                             surf_error *err) {
    surf_run run;
    surf_lightmap_params whole;
    surf_view view;
    SURF_TRY(surf_run_begin(&run, ctx, sink, err));
    SURF_TRY(surf_lightmap_adopt(params, false, &whole, &view, err));
    if (whole.texturing == SURF_TEXTURING_LIGHTMAP)
        return surf_fail(err, SURF_E_ARGUMENT, "`texturing: lightmap` needs surf_light_asset");
    return surf_run_end(&run, light(&run, model, &whole, err));
}
