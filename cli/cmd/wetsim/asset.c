/* Liquid on a whole model, which is written back. */
#include "job/asset.h"
#include "cmd/material_keys.h"
#include "cmd/wetsim/liquid.h"
#include "cmd/wetsim/steps.h"
#include "job/sink.h"
#include "ops/wetsim/asset.h"

MATERIAL_RULE(material_rule, surf_wet_choice, surf_wet_choice_options);

typedef struct asset_keys {
    wetsim_liquid liquid;
    surf_wet_choice choice;
    const material_rule *rules;
    size_t rule_count;
    surf_wet_asset_params asset;
} asset_keys;

static const surf_option options[] = {
    {"model", SURF_VALUE(asset_keys, liquid.shared.model), .flags = SURF_REQUIRED,
     .help = "A glTF, GLB or OBJ model, whose own materials are stained."},
    {"method", SURF_VALUE(asset_keys, liquid.shared.method), .choices = SURF_CHOICES("film"),
     .help = "Only the film method works on a whole model."},
    {"seed", SURF_VALUE(asset_keys, liquid.shared.seed), .max = UINT32_MAX,
     .help = "Picks the pattern, but for stains with a `seed` of their own."},
    {"placement", SURF_GROUP(asset_keys, liquid.shared.placement, wetsim_placement_options),
     .help = "Stands the model in the world that rays are given in. It is written as it was."},
    {SURF_SPLICE(asset_keys, liquid, wetsim_liquid_options)},
    {SURF_SPLICE(asset_keys, choice, surf_wet_choice_options)},
    {MATERIAL_RULES(asset_keys, rules, rule_count, material_rule),
     .help =
         "`amount`, `porosity` and `wicking` for the materials whose names fit a pattern, as in "
         "`{\"Seat*\": {wicking: 1}, Glass: {amount: 0}}`. A later pattern wins."},
    {SURF_SPLICE(asset_keys, asset, surf_wet_asset_options)},
    {SURF_SPLICE(asset_keys, liquid.shared.view, surf_view_options)},
    {0},
};

static const job_port ports[] = {
    {"model", "The stained model, as `.glb` or `.gltf`.", ".glb", .suffix = "wet"},
    ASSET_SET_PORTS,
    {"amount", "How much liquid lies on each texture set.", .placeholders = JOB_SET,
     .role = PICTURE_DATA},
    {"decal", "Each texture set's liquid alone, with straight alpha.", .placeholders = JOB_SET},
    {.name = "preview", .help = "The model as it is written."},
    {0},
};

static surf_status check(job *job, void *params, surf_error *err) {
    wetsim_liquid *keys = &((asset_keys *)params)->liquid;
    const wetsim_params *shared = &keys->shared;
    if (!JOB_GIVEN(job, keys->look)) keys->look = WETSIM_PHOTO;
    SURF_TRY(wetsim_check_liquid(job, keys, err));
    for (size_t i = 0; i < shared->stain_count; i++)
        if (shared->stains[i].mask)
            return JOB_REFUSE(job, shared->stains[i].mask, err,
                              "a `mask` lies in one picture, and a model has many; use a `ray`");
    SURF_TRY(JOB_AT(job, shared->view.camera, surf_camera_check(&shared->view.camera, err), err));
    return wetsim_check_stains(job, shared, err);
}

static surf_status choose(job *job, const asset_keys *keys, const surf_asset *asset,
                          const surf_wet_choice **out, surf_error *err) {
    const void **own;
    SURF_TRY(material_keys_resolve(job, asset, surf_options_find(options, "materials", NULL), keys,
                                   &keys->choice, &own, err));
    surf_wet_choice *choices = SURF_NEW(job_arena(job), surf_wet_choice, asset->materials.count);
    if (!choices) return surf_out_of_memory(err);
    for (size_t i = 0; i < asset->materials.count; i++)
        choices[i] = *(const surf_wet_choice *)own[i];
    *out = choices;
    return SURF_OK;
}

static surf_status run(job *job, const void *bound, surf_error *err) {
    const asset_keys *keys = bound;
    const wetsim_params *shared = &keys->liquid.shared;
    surf_asset *asset;
    SURF_TRY(job_asset(job, shared->model, &asset, err));
    surf_film_params film = wetsim_film_params(&keys->liquid);
    surf_wet_asset_params params = {sizeof params,
                                    shared->ticks,
                                    &film,
                                    .view = &shared->view,
                                    .event_count = (uint32_t)shared->stain_count,
                                    .unwrap = keys->asset.unwrap,
                                    .size = keys->asset.size};
    wetsim_placement_matrix(job, &shared->placement, params.model_to_world);
    SURF_TRY(choose(job, keys, asset, &params.materials, err));
    SURF_TRY(wetsim_events(job, shared, &params.events, err));
    surf_sink sink = job_sink(job, shared->model);
    SURF_TRY(job_blame(shared->model, surf_wet_asset(job_context(job), asset, &params, &sink, err),
                       err));
    return job_only_lists(job) ? SURF_OK : job_emit_asset(job, "model", asset, err);
}

const job_mode wetsim_asset_mode = {
    .title = "liquid on a whole model",
    .when_key = "output",
    .when_member = "model",
    .when_endings = SURF_CHOICES(".glb", ".gltf"),
    .options = options,
    .params_size = sizeof(asset_keys),
    .outputs = ports,
    .main_input = "model",
    .check = check,
    .run = run,
};
