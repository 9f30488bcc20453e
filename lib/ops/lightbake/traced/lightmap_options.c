/* The keys of a model's lightbake, and the defaults that follow from other keys. */
#include "geom/uv/texel_map.h"
#include "geom/view/preview.h"
#include "ops/lightbake/traced/lightmap.h"

#include <string.h>

#define USUAL_RANGE 4

#define VALUE(member) SURF_VALUE(surf_lightmap_params, member)
const surf_option surf_lightmap_keys[] = {
    {"uv_set", VALUE(uv_set), .init = SURF_UV_AUTO, .max = SURF_MAX_UV_SETS - 1,
     .choices = SURF_CHOICES("generate"), .init_text = "1 if the model has it, else `generate`",
     .help =
         "The UV set that the lightmap lies on. `generate` cuts and packs new charts, which the "
         "`model` output holds."},
    {"chart_gap", VALUE(chart_gap), .init = 2, .max = 64,
     .help = "Empty texels between generated charts, where there is room for them."},
    {"size", SURF_TUPLE(surf_lightmap_params, size), .flags = SURF_SPREAD, .init = 512, .min = 1,
     .max = SURF_MAX_SIDE, .help = "The lightmap's width and height."},
    {"unwrap", VALUE(unwrap), .choices = SURF_CHOICES("auto", "always", "never"),
     .help = "Whether to lay the lightmap out afresh, in charts that are packed by their outlines. "
             "With `texturing: lightmap`, `auto` does unless UV set 1 is fit for it; otherwise "
             "`auto` leaves the choice to `uv_set`."},
    {"texels_per_meter", VALUE(texels_per_meter), .min = 1e-6, .max = 1e6,
     .init_text = "what fills one page",
     .help = "With `texturing: lightmap`, lays the model out at this scale, on as many pages of "
             "`size` as that takes."},
    {"model_lights", VALUE(model_lights), .init = SURF_LIGHT_DEFAULT, .max = 1e6,
     .choices = SURF_CHOICES("auto"), .init_text = "`auto` with `texturing: lightmap`, else 1",
     .help = "A factor on the model's own KHR_lights_punctual lights. 0 leaves them out, and "
             "`auto` dims those in physical units until the model is well exposed."},
    {"emissive_strength", VALUE(emissive_strength), .init = 1, .max = 1e6,
     .help = "A factor on emissive materials. 0 leaves them dark."},
    {"bounces", VALUE(bounces), .init = 2, .max = SURF_MAX_BOUNCES,
     .help = "How many times light bounces."},
    {"samples", VALUE(samples), .init = 64, .min = 1, .max = SURF_MAX_LIGHT_SAMPLES,
     .help = "Rays from each texel for sky and bounced light, and as many to each soft light."},
    {"supersample", VALUE(supersample), .init = 2, .min = 1, .max = SURF_MAX_SUPERSAMPLE,
     .help = "Points along each side of a texel at which lights are sampled, for smooth edges."},
    {"sampling", VALUE(sampling), .choices = SURF_CHOICES("auto", "uniform", "guided"),
     .help = "`guided` sends rays where the light comes from, which suits windows and many lamps. "
             "`auto` is that with `texturing: lightmap` or an environment, else `uniform`."},
    {"two_sided", VALUE(two_sided),
     .help = "Gives a double-sided material, such as foliage, the light of both its sides."},
    {"denoise", VALUE(denoise), .init = 1, .help = "Whether to filter out the noise of sampling."},
    {"dirt", VALUE(dirt), .help = "Darkens corners, beyond what light alone would."},
    {"dirt_depth", VALUE(dirt_depth), .min = 1e-9, .max = 1e9,
     .init_text = "a twentieth of the model's diagonal", .help = "How far dirt reaches."},
    {"dirt_scale", VALUE(dirt_scale), .init = 1, .max = 100, .help = "How dark dirt is."},
    {"padding", VALUE(padding), .init = 4, .max = SURF_MAX_SIDE,
     .help = "Texels by which each chart's edge is repeated outward."},
    {"seed", VALUE(seed), .max = UINT32_MAX, .help = "Picks the pattern of rays."},
    {"range", VALUE(range), .init = SURF_LIGHT_DEFAULT, .min = 1e-6, .max = 1e9,
     .choices = SURF_CHOICES("auto"), .init_text = "`auto` with `texturing: lightmap`, else 4",
     .help = "The light that a lightmap's white stands for. Brighter texels are clipped, with a "
             "warning. `auto` clips next to none."},
    {"exposure", VALUE(exposure), .init = 1, .min = 1e-9, .max = 1e6,
     .help = "A factor on the brightness of `atlas` and `preview`."},
    {"atlas_size", SURF_TUPLE(surf_lightmap_params, atlas_size), .flags = SURF_SPREAD, .min = 1,
     .max = SURF_MAX_SIDE, .init_text = "`size`",
     .help = "The size of `atlas`, which may hold finer detail than the light does."},
    {"texturing", VALUE(texturing), .choices = SURF_CHOICES("atlas", "tiling", "lightmap"),
     .help = "`lightmap` writes the model back whole, with its light in MOZ_lightmap, for engines. "
             "Otherwise it is flattened: unlit and wearing `atlas`, or in its own materials with "
             "the lightmap as their occlusion."},
    {0},
};

const surf_option surf_lightmap_options[] = {
    {SURF_TAG(surf_lightmap_params)},
    {.type = SURF_OPT_SPLICE, .fields = surf_lightmap_keys},
    {"lights", SURF_GROUP_LIST(surf_lightmap_params, lights, light_count, surf_model_light_options),
     .max_count = SURF_MAX_RECIPE_LIGHTS},
    {"float_lightmap", VALUE(float_lightmap)},
    {0},
};

void surf_lightmap_params_init(surf_lightmap_params *params, size_t size) {
    SURF_PARAMS_INIT(surf_lightmap_options, surf_lightmap_params, params, size);
}

void surf_lightmap_settle(surf_lightmap_params *params) {
    bool whole = params->texturing == SURF_TEXTURING_LIGHTMAP, guided = whole;
    for (size_t i = 0; i < params->light_count; i++)
        guided |= params->lights[i].type == SURF_LIGHT_ENVIRONMENT;
    if (params->sampling == SURF_SAMPLING_AUTO)
        params->sampling = guided ? SURF_SAMPLING_GUIDED : SURF_SAMPLING_UNIFORM;
    if (params->range == SURF_LIGHT_DEFAULT) params->range = whole ? SURF_LIGHT_AUTO : USUAL_RANGE;
    if (params->model_lights == SURF_LIGHT_DEFAULT)
        params->model_lights = whole ? SURF_LIGHT_AUTO : 1;
    if (params->atlas_size[0] == 0) memcpy(params->atlas_size, params->size, sizeof params->size);
}

surf_status surf_lightmap_check(const surf_lightmap_params *params, surf_error *err) {
    bool generates = params->uv_set == SURF_UV_GENERATE;
    bool named = !generates && params->uv_set != SURF_UV_AUTO,
         scaled = params->texels_per_meter > 0;
    if (scaled && params->texturing != SURF_TEXTURING_LIGHTMAP)
        return surf_fail(err, SURF_E_ARGUMENT, "`texels_per_meter` needs `texturing: lightmap`");
    if (params->shading && params->texturing == SURF_TEXTURING_LIGHTMAP)
        return surf_fail(err, SURF_E_ARGUMENT, "`palette` needs `texturing: atlas`");
    const char *lays_out = scaled                                 ? "texels_per_meter"
                           : params->unwrap == SURF_UNWRAP_ALWAYS ? "unwrap: always"
                           : generates                            ? "uv_set: generate"
                                                                  : NULL;
    if (lays_out && (named || params->unwrap == SURF_UNWRAP_NEVER))
        return surf_fail(err, SURF_E_ARGUMENT,
                         "`%s` makes new UVs, and `%s` keeps the model's own; remove one", lays_out,
                         named ? "uv_set" : "unwrap: never");
    return SURF_OK;
}

surf_status surf_lightmap_adopt(const surf_lightmap_params *params, bool on_asset,
                                surf_lightmap_params *out, surf_view *view, surf_error *err) {
    SURF_TRY(surf_params_adopt(surf_lightmap_options, params, out, sizeof *out, err));
    SURF_TRY(surf_view_adopt(out->view, view, err));
    out->view = view;
    if (on_asset) out->texturing = SURF_TEXTURING_LIGHTMAP;
    surf_lightmap_settle(out);
    return surf_lightmap_check(out, err);
}
