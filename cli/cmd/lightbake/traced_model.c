/* lightbake with a `model`: its keys, its UVs and the bake. */
#include "cmd/lightbake/traced_model.h"

#include "cmd/lightbake/traced.h"
#include "geom/charts.h"
#include "job/model.h"

#include <string.h>

#define GENERATE (-1)
#define NOT_GIVEN SURF_MAX_UV_SETS

#define VALUE(member) SURF_VALUE(traced_model_params, member)
static const surf_option options[] = {
    {"model", VALUE(model), .flags = SURF_REQUIRED, .help = "An OBJ, glTF or GLB file to light."},
    {"light", VALUE(light), .choices = SURF_CHOICES("traced"),
     .help = "A model's light is always traced."},
    {"albedo", VALUE(albedo),
     .help = "A picture on UV set 0, in place of every material's base colour."},
    {"emissive", VALUE(emissive),
     .help = "A picture on UV set 0, in place of every material's emission."},
    {"uv_set", VALUE(uv_set), .init = NOT_GIVEN, .max = SURF_MAX_UV_SETS - 1,
     .choices = SURF_CHOICES("generate"), .init_text = "1 if the model has it, else `generate`",
     .help =
         "The UV set that the lightmap lies on. `generate` cuts and packs new charts, which the "
         "`model` output holds."},
    {"chart_gap", VALUE(chart_gap), .init = 2, .max = 64,
     .help = "Empty texels between generated charts, where there is room for them."},
    {SURF_SPLICE(traced_model_params, bake, surf_lightmap_options)},
    {"range", VALUE(range), .init = 4, .min = 1e-6, .max = 1e9,
     .help = "The light that a lightmap's white stands for. Brighter texels are clipped, with a "
             "warning."},
    {"exposure", VALUE(exposure), .init = 1, .min = 1e-9, .max = 1e6,
     .help = "A factor on the brightness of `atlas` and `preview`."},
    {"atlas_size", SURF_TUPLE(traced_model_params, atlas_size), .flags = SURF_SPREAD, .min = 1,
     .max = SURF_MAX_SIDE, .init_text = "`size`",
     .help = "The size of `atlas`, which may hold finer detail than the light does."},
    {"texturing", VALUE(texturing), .choices = SURF_CHOICES("atlas", "tiling"),
     .help = "The exported model is unlit and wears `atlas`, or keeps its own materials and has "
             "`lightmap` beside them."},
    {SURF_SPLICE(traced_model_params, colors, palette_options)},
    {SURF_SPLICE(traced_model_params, view, surf_view_options)},
    {0},
};

static const job_port ports[] = {
    {"lightmap", .help = "Irradiance / pi / `range`: linear, in 16 bits."},
    {"lightmap_srgb", .help = "The same, sRGB-encoded in 8 bits."},
    {"atlas", .help = "The lit albedo: base colour times light, plus emission."},
    {"textures", "The materials' own pictures, numbered by `<page>`.", .placeholders = JOB_PAGE,
     .suffix = "texture"},
    {"model",
     "The model as binary glTF, with the lightmap's UVs. The pictures that it names are "
     "made too.",
     ".glb", .by_default = true},
    {"preview", "The lit model. Back faces are left out, so a room shows as a cut-away.",
     .by_default = true},
    {0},
};

static surf_status check(job *job, void *bound, surf_error *err) {
    traced_model_params *params = bound;
    const surf_lightmap_params *bake = &params->bake;
    SURF_TRY(traced_check_lights(job, bake->lights, bake->light_count, err));
    if (!bake->dirt && JOB_GIVEN(job, bake->dirt_depth))
        return JOB_REFUSE(job, bake->dirt_depth, err, "`dirt_depth` needs `dirt: true`");
    if (!bake->dirt && JOB_GIVEN(job, bake->dirt_scale))
        return JOB_REFUSE(job, bake->dirt_scale, err, "`dirt_scale` needs `dirt: true`");
    if (JOB_GIVEN(job, params->chart_gap) && params->uv_set != GENERATE &&
        params->uv_set != NOT_GIVEN)
        return JOB_REFUSE(job, params->chart_gap, err, "`chart_gap` needs `uv_set: generate`");
    SURF_TRY(JOB_AT(job, params->view.camera, surf_camera_check(&params->view.camera, err), err));
    if (params->atlas_size[0] == 0) memcpy(params->atlas_size, bake->size, sizeof bake->size);
    if (params->texturing == MAP_TEXTURING_ATLAS) return job_imply(job, "atlas", "model", err);
    SURF_TRY(job_imply(job, "lightmap", "model", err));
    return job_imply(job, "textures", "model", err);
}

static uint64_t memory(const void *bound) {
    const traced_model_params *params = bound;
    return (uint64_t)params->bake.size[0] * params->bake.size[1] * SURF_LIGHTMAP_BYTES_PER_TEXEL +
           (uint64_t)params->atlas_size[0] * params->atlas_size[1] * JOB_BYTES_PER_TEXEL;
}

static void destroy_model(void *model) {
    surf_model_destroy(model);
}

surf_status traced_copy_model(job *job, const surf_model *model, uint32_t uv_sets, surf_model **out,
                              surf_error *err) {
    SURF_TRY(surf_model_copy(model, uv_sets, out, err));
    return job_defer(job, destroy_model, *out, err);
}

/* Puts the recipe's picture, if it gives one, on every material. */
static surf_status dress(job *job, const job_input *picture, surf_texture_role role,
                         surf_model *model, surf_error *err) {
    const surf_image *image;
    SURF_TRY(job_image(job, picture, &image, err));
    if (!image) return SURF_OK;
    SURF_TRY(surf_model_need_uvs(model, 0, err));
    for (size_t i = 0; i < model->material_count; i++) {
        surf_model_material *material = &model->materials[i];
        material->textures[role] = (surf_texture){.image = image};
        if (role == SURF_TEXTURE_EMISSIVE)
            material->emissive = (surf_vec3){1, 1, 1};
        else
            material->base_color = (surf_color){1, 1, 1, material->base_color.a};
    }
    return SURF_OK;
}

static surf_status load_model(job *job, const traced_model_params *params, surf_model **out,
                              surf_error *err) {
    unsigned textures = job_wants(job, "textures")
                            ? JOB_ALL_TEXTURES
                            : 1U << SURF_TEXTURE_BASE_COLOR | 1U << SURF_TEXTURE_EMISSIVE;
    if (params->albedo) textures &= ~(1U << SURF_TEXTURE_BASE_COLOR);
    if (params->emissive) textures &= ~(1U << SURF_TEXTURE_EMISSIVE);
    const surf_model *read;
    SURF_TRY(job_model(job, params->model, textures, &read, err));
    SURF_TRY(traced_copy_model(job, read, 0, out, err));
    /* A factor that awaits a picture would set the whole material aglow. */
    for (size_t i = 0; i < read->material_count; i++) {
        const surf_texture *glow = &read->materials[i].textures[SURF_TEXTURE_EMISSIVE];
        if (glow->name && !glow->image) (*out)->materials[i].emissive = (surf_vec3){0, 0, 0};
    }
    SURF_TRY(dress(job, params->albedo, SURF_TEXTURE_BASE_COLOR, *out, err));
    return dress(job, params->emissive, SURF_TEXTURE_EMISSIVE, *out, err);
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

static surf_status generate_uvs(job *job, const traced_model_params *params, surf_model **model,
                                uint32_t *uv_set, surf_error *err) {
    *uv_set = spare_uv_set(*model);
    if (*uv_set >= SURF_MAX_UV_SETS)
        return surf_fail(
            err, SURF_E_LIMIT,
            "textures use all %d UV sets, which is the limit; choose one with `uv_set`",
            SURF_MAX_UV_SETS);
    bool bare = !(*model)->uvs[0];
    SURF_TRY(traced_copy_model(job, *model, *uv_set + 1, model, err));
    surf_model *own = *model;
    surf_chart_params charts = {params->bake.size[0], params->bake.size[1], params->chart_gap};
    surf_chart_facts facts;
    SURF_TRY(surf_charts_unwrap(own, charts, own->uvs[*uv_set], &facts, err));
    if (bare) memcpy(own->uvs[0], own->uvs[*uv_set], 3 * own->triangle_count * sizeof *own->uvs[0]);
    for (size_t t = 0; t < own->triangle_count; t++)
        own->lacks_uvs[t] &= (uint8_t) ~(1U << *uv_set);
    if (facts.gap < params->chart_gap)
        surf_warn(job_context(job),
                  "the model's %zu charts leave room for a `chart_gap` of only %u; raise `size`",
                  facts.charts, facts.gap);
    job_fact_int(job, "charts", (int64_t)facts.charts);
    job_fact_real(job, "texels_per_unit", facts.texels_per_unit);
    return SURF_OK;
}

static void destroy_lightmap(void *lightmap) {
    surf_lightmap_destroy(lightmap);
}

static surf_status bake_model(job *job, const traced_model_params *params, surf_model *model,
                              surf_lightmap **out, surf_error *err) {
    uint32_t uv_set = params->uv_set == NOT_GIVEN ? 1 : (uint32_t)params->uv_set;
    if (params->uv_set == GENERATE || (params->uv_set == NOT_GIVEN && !model->uvs[1]))
        SURF_TRY(generate_uvs(job, params, &model, &uv_set, err));
    else if (JOB_GIVEN(job, params->chart_gap))
        return JOB_REFUSE(
            job, params->chart_gap, err,
            "the model's own UV set 1 is used, so `chart_gap` needs `uv_set: generate`");
    SURF_TRY(surf_lightmap_bake(job_context(job), model, uv_set, &params->bake, out, err));
    job_fact_int(job, "triangles", (int64_t)model->triangle_count);
    job_fact_int(job, "uv_set", uv_set);
    job_fact_int(job, "covered_texels", (int64_t)(*out)->covered_texels);
    job_fact_int(job, "overlapping_texels", (int64_t)(*out)->overlapping_texels);
    job_fact_int(job, "buried_texels", (int64_t)(*out)->buried_texels);
    return job_defer(job, destroy_lightmap, *out, err);
}

static surf_status run(job *job, const void *bound, surf_error *err) {
    const traced_model_params *params = bound;
    surf_model *model;
    SURF_TRY(job_blame(params->model, load_model(job, params, &model, err), err));
    SURF_TRY(traced_expect_textures(job, model, err));
    if (job_only_lists(job)) return SURF_OK;
    const surf_shading *shading;
    SURF_TRY(palette_keys_shading(job, &params->colors, &shading, err));
    surf_lightmap *lightmap;
    SURF_TRY(job_blame(params->model, bake_model(job, params, model, &lightmap, err), err));
    return traced_export(job, params, lightmap, shading, err);
}

const job_mode traced_model_mode = {
    .title = "lighting a model",
    .when_key = "model",
    .options = options,
    .params_size = sizeof(traced_model_params),
    .outputs = ports,
    .main_input = "model",
    .check = check,
    .memory = memory,
    .run = run,
};
