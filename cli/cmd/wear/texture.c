/* Wear on a picture or a PBR set that tiles. */
#include "cmd/wear/bake.h"
#include "ops/wear/sheet.h"

static surf_status show(const wear_bake *bake, const surf_pbr_set *maps, surf_place place,
                        surf_image **look, surf_error *err) {
    (void)place;
    return surf_wear_sheet_tile(bake->weathering, maps, look, err);
}

static surf_status check(job *job, void *params, surf_error *err) {
    return wear_check_set(job, params, err);
}

static surf_status run(job *job, const void *params, surf_error *err) {
    const wear_set_keys *keys = params;
    SURF_TRY(wear_expect_set(job, keys, false, err));
    if (job_only_lists(job)) return SURF_OK;
    wear_bake bake = {.job = job, .keys = keys, .show = show};
    SURF_TRY(wear_bake_begin(&bake, NULL, err));
    surf_image *before = NULL;
    if (job_wants(job, "preview")) {
        SURF_TRY(show(&bake, &bake.weathering->set, SURF_ONLY, &before, err));
        SURF_TRY(job_keep_image(job, before, err));
    }
    wear_takes takes = {&keys->takes, keys->wear.common.variants, before, wear_bake_take, &bake};
    return wear_run_takes(job, &takes, err);
}

const job_mode wear_texture_mode = {
    .title = "wear on textures",
    .options = wear_set_options,
    .params_size = sizeof(wear_set_keys),
    .outputs = wear_set_outputs,
    .main_input = "input",
    .check = check,
    .run = run,
};
