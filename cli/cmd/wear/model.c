/* Wear on the texture of a model. */
#include "job/model.h"
#include "cmd/wear/bake.h"

#include "cmd/wear/plan_keys.h"
#include "geom/uv/audit.h"

#include <inttypes.h>

typedef struct model_keys {
    const job_input *model;
    wear_set_keys set;
    surf_wear_model shape;
    wear_plan plan;
    surf_view view;
} model_keys;

static const surf_option options[] = {
    {"model", SURF_VALUE(model_keys, model), .flags = SURF_REQUIRED,
     .help = "The glTF, GLB or OBJ model whose texture `input` is. Wear then follows its shape."},
    {SURF_SPLICE(model_keys, set, wear_set_options)},
    {SURF_SPLICE(model_keys, shape, surf_wear_model_options)},
    {"plan", SURF_GROUP(model_keys, plan, wear_plan_options),
     .help = "Leaves new each texel of the model that lies in a square that is not worn."},
    {SURF_SPLICE(model_keys, view, surf_view_options)},
    {0},
};

typedef struct setting {
    const model_keys *keys;
    const surf_wear_model *shape;
} setting;

static surf_status show(const wear_bake *bake, const surf_pbr_set *maps, surf_place place,
                        surf_image **look, surf_error *err) {
    (void)look;
    const setting *s = bake->user;
    surf_image *picture;
    SURF_TRY(
        surf_weathering_preview(bake->weathering, maps, s->shape, &s->keys->view, &picture, err));
    surf_status status = job_emit_image(bake->job, "preview", place, picture, err);
    surf_image_destroy(picture);
    return status;
}

static surf_status check(job *job, void *params, surf_error *err) {
    const model_keys *keys = params;
    const surf_wear_common *common = &keys->set.wear.common;
    if (JOB_GIVEN(job, common->surface))
        return JOB_REFUSE(job, common->surface, err,
                          "a model's own shape tells walls from floors; leave out `surface`");
    if (JOB_GIVEN(job, common->fade))
        return JOB_REFUSE(job, common->fade, err,
                          "`fade` is for a picture that tiles; on a model, paint an `amount_mask`");
    SURF_TRY(JOB_AT(job, keys->view.camera, surf_camera_check(&keys->view.camera, err), err));
    SURF_TRY(wear_plan_check(job, &keys->plan, err));
    return wear_check_set(job, &keys->set, err);
}

static surf_status run(job *job, const void *params, surf_error *err) {
    const model_keys *keys = params;
    SURF_TRY(wear_expect_set(job, &keys->set, true, err));
    if (job_only_lists(job)) return SURF_OK;
    surf_wear_model shape = keys->shape;
    SURF_TRY(job_model(job, keys->model, JOB_PAINTS_ON(shape.uv_set), &shape.model, err));
    SURF_TRY(job_blame(keys->model, surf_model_need_uvs(shape.model, shape.uv_set, err), err));
    surf_warn_of_collapsed_uvs(job_context(job), shape.model,
                               &(surf_texel_params){.uv_set = shape.uv_set});
    setting scene = {.keys = keys, .shape = &shape};
    SURF_TRY(wear_plan_limit(job, &keys->plan, keys->set.wear.common.seed, &shape, err));
    wear_bake bake = {job, &keys->set, .show = show, .user = &scene};
    SURF_TRY(wear_bake_begin(&bake, &shape, err));
    uint64_t overlapping = surf_wear_overlapping_texels(bake.weathering);
    job_fact_int(job, "overlapping_texels", (int64_t)overlapping);
    /* A few come from rounding along the edges of islands, and do no harm. */
    if (overlapping * 100 > (uint64_t)bake.weathering->width * bake.weathering->height)
        surf_warn(job_context(job),
                  "%" PRIu64 " texels lie on several places of %s, which all get the wear of the "
                  "first; give each face UVs of its own",
                  overlapping, job_input_name(keys->model));
    wear_takes takes = {&keys->set.takes, keys->set.wear.common.variants, NULL, wear_bake_take,
                        &bake};
    return wear_run_takes(job, &takes, err);
}

const job_mode wear_model_mode = {
    .title = "wear on a model's picture",
    .when_key = "model",
    .options = options,
    .params_size = sizeof(model_keys),
    .outputs = wear_set_outputs,
    .main_input = "input",
    .check = check,
    .run = run,
};
