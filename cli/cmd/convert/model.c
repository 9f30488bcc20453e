/* `convert` on the pictures of a model. */
#include "cmd/convert/modes.h"

#include "job/asset.h"
#include "job/sink.h"
#include "ops/convert/convert.h"

typedef struct keys {
    const job_input *model;
    surf_convert_params params;
    const job_input *palette;
} keys;

static const surf_option options[] = {
    {"model", SURF_VALUE(keys, model), .flags = SURF_REQUIRED,
     .help = "A glTF, GLB or OBJ file. Each of its pictures is converted as its materials use it."},
    {SURF_SPLICE(keys, params, surf_convert_common_options)},
    {CONVERT_PALETTE_OPTION(keys, palette)},
    {0},
};

static const job_port ports[] = {
    {"model", "The model with its new pictures, as `.glb` or `.gltf`.", ".glb",
     .suffix = "converted"},
    {0},
};

static surf_status check(job *job, void *params, surf_error *err) {
    const keys *k = params;
    return convert_check_palette(job, &k->params, k->palette, err);
}

static surf_status run(job *job, const void *bound, surf_error *err) {
    const keys *k = bound;
    surf_convert_params params = k->params;
    surf_asset *asset;
    SURF_TRY(job_palette(job, k->palette, &params.palette, err));
    SURF_TRY(job_asset(job, k->model, &asset, err));
    surf_sink sink = job_sink(job, NULL);
    SURF_TRY(
        job_blame(k->model, surf_convert_asset(job_context(job), asset, &params, &sink, err), err));
    return job_emit_asset(job, "model", asset, err);
}

const job_mode convert_model_mode = {
    .title = "converting a model",
    .when_key = "model",
    .options = options,
    .params_size = sizeof(keys),
    .outputs = ports,
    .main_input = "model",
    .check = check,
    .run = run,
};
