/* lightbake with a `model`. */
#include "cmd/lightbake/surface_keys.h"
#include "cmd/lightbake/traced.h"
#include "geom/view/camera.h"
#include "job/asset.h"
#include "job/model.h"
#include "job/sink.h"
#include "ops/lightbake/traced/lightmap.h"

typedef struct model_light {
    surf_light light;
    const job_input *image;
} model_light;

static const surf_option light_options[] = {
    {SURF_SPLICE(model_light, light, surf_model_light_options)},
    {"image", SURF_VALUE(model_light, image),
     .help = "An environment's equirectangular picture, at best an .hdr or .exr."},
    {0},
};

typedef struct traced_model_params {
    const job_input *model, *albedo, *emissive;
    uint32_t light;
    const model_light *lights;
    size_t light_count;
    surf_lightmap_params bake;
    palette_keys colors;
    surf_view view;
} traced_model_params;

#define VALUE(member) SURF_VALUE(traced_model_params, member)
static const surf_option options[] = {
    {"model", VALUE(model), .flags = SURF_REQUIRED, .help = "An OBJ, glTF or GLB file to light."},
    {"light", VALUE(light), .choices = SURF_CHOICES("traced"),
     .help = "A model's light is always traced."},
    {"albedo", VALUE(albedo),
     .help = "A picture on UV set 0, in place of every material's base colour."},
    {"emissive", VALUE(emissive),
     .help = "A picture on UV set 0, in place of every material's emission."},
    {"lights", SURF_GROUP_LIST(traced_model_params, lights, light_count, light_options),
     .max_count = SURF_MAX_RECIPE_LIGHTS, .help = "Lights to add, in the model's space."},
    {SURF_SPLICE(traced_model_params, bake, surf_lightmap_keys)},
    {SURF_SPLICE(traced_model_params, colors, palette_options)},
    {SURF_SPLICE(traced_model_params, view, surf_view_options)},
    {0},
};

static const job_port ports[] = {
    {"lightmap",
     "Irradiance / pi / `range`: linear, in 16 bits. An .exr, .hdr, .dds or .ktx2 holds "
     "irradiance / pi itself, unclipped.",
     .placeholders = JOB_PAGE, .role = PICTURE_LIGHT},
    {"lightmap_srgb", "Irradiance / pi / `range`, sRGB-encoded in 8 bits.",
     .placeholders = JOB_PAGE},
    {"atlas", .help = "The lit albedo: base colour times light, plus emission."},
    {"textures", "The materials' own pictures, numbered by `<page>`.", .placeholders = JOB_PAGE,
     .suffix = "texture"},
    {"model",
     "The model as glTF, with the lightmap's UVs. With `texturing: lightmap` it holds its "
     "pictures; otherwise those that it names are made too.",
     ".glb", .by_default = true},
    {"preview", "The lit model. Back faces are left out, so a room shows as a cut-away.",
     .by_default = true},
    {0},
};

static surf_status check_light(job *job, const model_light *light, surf_error *err) {
    bool pictured = light->light.type == SURF_LIGHT_ENVIRONMENT;
    if (pictured && !light->image)
        return JOB_REFUSE(job, *light, err, "a light of type environment needs an `image`");
    if (!pictured && light->image)
        return JOB_REFUSE(job, light->image, err, "`image` needs `type: environment`");
    return traced_check_lights(job, &light->light, 1, err);
}

/* The flattened exports name pictures that lie beside them. */
static surf_status check_export(job *job, const surf_lightmap_params *bake, surf_error *err) {
    if (bake->texturing == SURF_TEXTURING_LIGHTMAP) {
        if (job_wants(job, "atlas") || job_wants(job, "textures") ||
            JOB_GIVEN(job, bake->atlas_size))
            return JOB_REFUSE(job, bake->texturing, err,
                              "`texturing: lightmap` keeps the model's own pictures, and has no "
                              "`atlas`, `atlas_size` or `textures`; remove them");
        return SURF_OK;
    }
    SURF_TRY(job_check_flat_model(job, err));
    if (bake->texturing == SURF_TEXTURING_ATLAS) return job_imply(job, "atlas", "model", err);
    if (job_wants(job, "model") && job_holds_light(job, "lightmap"))
        return JOB_REFUSE(job, bake->texturing, err,
                          "with `texturing: tiling` the model names `lightmap`, which must then be "
                          "a .png; or use `texturing: lightmap`");
    SURF_TRY(job_imply(job, "lightmap", "model", err));
    return job_imply(job, "textures", "model", err);
}

static surf_status check(job *job, void *bound, surf_error *err) {
    traced_model_params *params = bound;
    const surf_lightmap_params *bake = &params->bake;
    for (size_t i = 0; i < params->light_count; i++)
        SURF_TRY(check_light(job, &params->lights[i], err));
    if (!bake->dirt && JOB_GIVEN(job, bake->dirt_depth))
        return JOB_REFUSE(job, bake->dirt_depth, err, "`dirt_depth` needs `dirt: true`");
    if (!bake->dirt && JOB_GIVEN(job, bake->dirt_scale))
        return JOB_REFUSE(job, bake->dirt_scale, err, "`dirt_scale` needs `dirt: true`");
    if (JOB_GIVEN(job, params->bake.chart_gap) && params->bake.uv_set != SURF_UV_GENERATE &&
        params->bake.uv_set != SURF_UV_AUTO)
        return JOB_REFUSE(job, params->bake.chart_gap, err, "`chart_gap` needs `uv_set: generate`");
    SURF_TRY(JOB_AT(job, params->view.camera, surf_camera_check(&params->view.camera, err), err));
    if (params->bake.atlas_size[0] == 0)
        memcpy(params->bake.atlas_size, bake->size, sizeof bake->size);
    SURF_TRY(JOB_AT(job, bake->unwrap, surf_lightmap_check(bake, err), err));
    return check_export(job, bake, err);
}

static uint64_t memory(const void *bound) {
    const traced_model_params *params = bound;
    return (uint64_t)params->bake.size[0] * params->bake.size[1] * SURF_LIGHTMAP_BYTES_PER_TEXEL +
           (uint64_t)params->bake.atlas_size[0] * params->bake.atlas_size[1] * JOB_BYTES_PER_TEXEL;
}

static surf_status load_lights(job *job, const traced_model_params *params,
                               surf_lightmap_params *bake, surf_error *err) {
    surf_light *lights = SURF_NEW(job_arena(job), surf_light, params->light_count);
    if (!lights) return surf_out_of_memory(err);
    bake->lights = lights;
    bake->light_count = params->light_count;
    for (size_t i = 0; i < params->light_count; i++) {
        const job_input *input = params->lights[i].image;
        lights[i] = params->lights[i].light;
        SURF_TRY(job_any_image(job, input, &lights[i].image, err));
        const surf_image *image = lights[i].image;
        if (image && image->width != 2 * image->height)
            surf_warn(job_context(job),
                      "%s is %u by %u, but an equirectangular picture is twice as wide as high; it "
                      "is stretched round the sphere",
                      job_input_name(input), image->width, image->height);
    }
    return SURF_OK;
}

static surf_status load_inputs(job *job, const traced_model_params *params,
                               surf_lightmap_params *bake, surf_error *err) {
    *bake = params->bake;
    bake->struct_size = sizeof *bake;
    bake->view = &params->view;
    bake->float_lightmap = job_holds_light(job, "lightmap");
    SURF_TRY(job_image(job, params->albedo, &bake->albedo, err));
    SURF_TRY(job_image(job, params->emissive, &bake->emissive, err));
    SURF_TRY(load_lights(job, params, bake, err));
    return palette_keys_shading(job, &params->colors, &bake->shading, err);
}

static surf_status light_asset(job *job, const traced_model_params *params, surf_error *err) {
    surf_lightmap_params bake;
    surf_asset *asset;
    SURF_TRY(job_asset(job, params->model, &asset, err));
    SURF_TRY(load_inputs(job, params, &bake, err));
    surf_sink sink = job_sink(job, params->model);
    SURF_TRY(job_blame(params->model, surf_light_asset(job_context(job), asset, &bake, &sink, err),
                       err));
    return job_only_lists(job) ? SURF_OK : job_emit_asset(job, "model", asset, err);
}

static surf_status light_flattened(job *job, const traced_model_params *params, surf_error *err) {
    unsigned textures = job_wants(job, "textures")
                            ? JOB_ALL_TEXTURES
                            : 1U << SURF_TEXTURE_BASE_COLOR | 1U << SURF_TEXTURE_EMISSIVE |
                                  1U << SURF_TEXTURE_TRANSMISSION;
    if (params->albedo) textures &= ~(1U << SURF_TEXTURE_BASE_COLOR);
    if (params->emissive) textures &= ~(1U << SURF_TEXTURE_EMISSIVE);
    int32_t uv_set = params->bake.uv_set;
    if (uv_set != SURF_UV_GENERATE)
        textures |= JOB_BAKES_ON(uv_set == SURF_UV_AUTO ? 1U : (uint32_t)uv_set);
    surf_lightmap_params bake;
    const surf_model *model;
    SURF_TRY(job_model(job, params->model, textures, &model, err));
    SURF_TRY(load_inputs(job, params, &bake, err));
    if (bake.uv_set == SURF_UV_AUTO && model->uvs[1] && bake.unwrap != SURF_UNWRAP_ALWAYS &&
        JOB_GIVEN(job, params->bake.chart_gap))
        return JOB_REFUSE(
            job, params->bake.chart_gap, err,
            "the model's own UV set 1 is used, so `chart_gap` needs `uv_set: generate`");
    surf_sink sink = job_sink(job, params->model);
    return job_blame(params->model, surf_light_model(job_context(job), model, &bake, &sink, err),
                     err);
}

static surf_status run(job *job, const void *bound, surf_error *err) {
    const traced_model_params *params = bound;
    return params->bake.texturing == SURF_TEXTURING_LIGHTMAP ? light_asset(job, params, err)
                                                             : light_flattened(job, params, err);
}

const job_mode traced_model_mode = {
    .title = "lighting a model",
    .when_key = "model",
    .options = options,
    .params_size = sizeof(traced_model_params),
    .outputs = ports,
    .main_input = "model",
    .usual_keys = SURF_CHOICES("texturing", "lights", "size", "texels_per_meter", "samples",
                               "bounces", "range"),
    .check = check,
    .memory = memory,
    .run = run,
};
