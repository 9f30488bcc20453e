/* Wear on a whole model, which is written back. */
#include "job/asset.h"
#include "cmd/material_keys.h"
#include "cmd/wear/bake.h"
#include "cmd/wear/plan_keys.h"
#include "geom/asset/asset.h"
#include "job/sink.h"
#include "ops/wear/asset.h"

/* Those that `materials` may override. */
typedef struct surface_keys {
    float amount;
    const job_input *protect, *amount_mask;
    surf_wear_params wear;
    wear_grunge_keys grunge;
} surface_keys;

static const surf_option surface_options[] = {
    {"amount", SURF_VALUE(surface_keys, amount), .init = 0.5, .max = 1,
     .help = "How worn. At 0 a material is left exactly as it is."},
    {"protect", SURF_VALUE(surface_keys, protect),
     .help = "A mask of any size, on the material's UVs. White is spared, and grey partly so."},
    {"amount_mask", SURF_VALUE(surface_keys, amount_mask),
     .help = "A mask of any size, on the material's UVs, by which `amount` is multiplied."},
    {SURF_SPLICE(surface_keys, wear, surf_wear_options)},
    {WEAR_GRUNGE_OPTION(surface_keys, grunge)},
    {0},
};

MATERIAL_RULE(material_rule, surface_keys, surface_options);

typedef struct asset_keys {
    const job_input *model;
    surface_keys surface;
    const material_rule *rules;
    size_t rule_count;
    surf_wear_asset_params asset;
    surf_wear_model shape;
    wear_plan plan;
    surf_view view;
} asset_keys;

static const surf_option options[] = {
    {"model", SURF_VALUE(asset_keys, model), .flags = SURF_REQUIRED,
     .help = "A glTF, GLB or OBJ model, whose own materials are worn."},
    {SURF_SPLICE(asset_keys, surface, surface_options)},
    {MATERIAL_RULES(asset_keys, rules, rule_count, material_rule),
     .help = "Keys for the materials whose names fit a pattern, as in `{\"Hose*\": {material: "
             "rubber}, Glass: {amount: 0}}`. A later pattern wins. It takes the keys that shape "
             "the wear, but not `unwrap`, `size`, `gravity`, `samples`, `padding` or `plan`."},
    {SURF_SPLICE(asset_keys, asset, surf_wear_asset_options)},
    {SURF_SPLICE(asset_keys, shape, surf_wear_model_options)},
    {"plan", SURF_GROUP(asset_keys, plan, wear_plan_options),
     .help = "Leaves new each texel of the model that lies in a square that is not worn."},
    {SURF_SPLICE(asset_keys, view, surf_view_options)},
    {0},
};

static const job_port ports[] = {
    {"model", "The worn model, as `.glb` or `.gltf`.", ".glb", .suffix = "worn"},
    ASSET_SET_PORTS,
    {"mask", "Not 0 where a texture set is worn.", .placeholders = JOB_SET, .role = PICTURE_DATA},
    {.name = "preview", .help = "The model as it is written."},
    {0},
};

#define REFUSE_IF_GIVEN(field, reason)                                                             \
    if (JOB_GIVEN(job, field)) return JOB_REFUSE(job, field, err, reason)

static surf_status check_surface(job *job, const surf_wear_params *wear, surf_error *err) {
    REFUSE_IF_GIVEN(wear->common.surface,
                    "a model's own shape tells walls from floors; leave out `surface`");
    REFUSE_IF_GIVEN(wear->common.fade,
                    "`fade` is for a picture that tiles; on a model, paint an `amount_mask`");
    REFUSE_IF_GIVEN(
        wear->common.variants,
        "a model is written once; for more, give other jobs another `seed` in place of `variants`");
    REFUSE_IF_GIVEN(wear->green,
                    "a model's normal maps follow its format's rule; leave out `green`");
    REFUSE_IF_GIVEN(wear->reserved, "a model's pictures have no palette; leave out `reserved`");
    REFUSE_IF_GIVEN(wear->darker, "a model's pictures have no palette; leave out `darker`");
    REFUSE_IF_GIVEN(wear->new_colors, "a model's pictures have no palette; leave out `new_colors`");
    return SURF_OK;
}

static surf_status check(job *job, void *params, surf_error *err) {
    asset_keys *keys = params;
    if (!JOB_GIVEN(job, keys->surface.wear.material)) keys->surface.wear.material = SURF_WEAR_AUTO;
    REFUSE_IF_GIVEN(keys->shape.uv_set,
                    "each material's textures say which UVs they lie on; leave out `uv_set`");
    SURF_TRY(check_surface(job, &keys->surface.wear, err));
    for (size_t i = 0; i < keys->rule_count; i++)
        SURF_TRY(check_surface(job, &keys->rules[i].keys.wear, err));
    SURF_TRY(JOB_AT(job, keys->view.camera, surf_camera_check(&keys->view.camera, err), err));
    return wear_plan_check(job, &keys->plan, err);
}

/* Materials that share their keys share their params too, and so are worn in one go. */
static surf_status choose(job *job, const asset_keys *keys, const surf_asset *asset,
                          const surf_wear_choice **out, surf_error *err) {
    const void **own;
    SURF_TRY(material_keys_resolve(job, asset, surf_options_find(options, "materials", NULL), keys,
                                   &keys->surface, &own, err));
    surf_wear_choice *choices = SURF_NEW(job_arena(job), surf_wear_choice, asset->materials.count);
    if (!choices) return surf_out_of_memory(err);
    *out = choices;
    for (size_t i = 0; i < asset->materials.count; i++) {
        size_t twin = 0;
        while (own[twin] != own[i]) twin++;
        choices[i] = choices[twin];
        if (twin < i) continue;
        const surface_keys *surface = own[i];
        surf_wear_params *params = surf_arena_copy(job_arena(job), &surface->wear, sizeof *params);
        if (!params) return surf_out_of_memory(err);
        SURF_TRY(job_image(job, surface->protect, &params->common.protect, err));
        SURF_TRY(job_image(job, surface->amount_mask, &params->common.amount_mask, err));
        SURF_TRY(wear_load_grunge(job, &surface->grunge, &params->grunge, err));
        choices[i] = (surf_wear_choice){.params = params, .amount = surface->amount};
    }
    return SURF_OK;
}

static surf_status run(job *job, const void *bound, surf_error *err) {
    const asset_keys *keys = bound;
    surf_asset *asset;
    SURF_TRY(job_asset(job, keys->model, &asset, err));
    surf_wear_asset_params params = keys->asset;
    SURF_TRY(choose(job, keys, asset, &params.materials, err));
    surf_wear_model shape = keys->shape;
    SURF_TRY(wear_plan_limit(job, &keys->plan, keys->surface.wear.common.seed, &shape, err));
    params.shape = &shape;
    params.view = &keys->view;
    surf_sink sink = job_sink(job, keys->model);
    SURF_TRY(
        job_blame(keys->model, surf_wear_asset(job_context(job), asset, &params, &sink, err), err));
    return job_only_lists(job) ? SURF_OK : job_emit_asset(job, "model", asset, err);
}

const job_mode wear_asset_mode = {
    .title = "wear on a whole model",
    .when_key = "model",
    .unless_key = "input",
    .options = options,
    .params_size = sizeof(asset_keys),
    .outputs = ports,
    .main_input = "model",
    .usual_keys = SURF_CHOICES("materials", "unwrap", "size"),
    .check = check,
    .run = run,
};
