/* `surftool wear` with `material: levels`. */
#include "ops/wear/levels/levels.h"
#include "cmd/material_input.h"
#include "cmd/wear/takes.h"

typedef struct levels_params {
    material_input input;
    const job_input *palette;
    uint32_t material;
    wear_keys keys;
    surf_levels_params levels;
} levels_params;

static const surf_option input_options[] = {
    {"albedo", SURF_VALUE(material_input, maps[SURF_PBR_ALBEDO]), .flags = SURF_REQUIRED,
     .help = "The picture. Level pictures have no other maps."},
    {0},
};

static const surf_option options[] = {
    {"input", SURF_GROUP(levels_params, input, input_options), .shorthand = "albedo",
     .flags = SURF_REQUIRED, .help = "An indexed PNG in which each index plays a role."},
    {"material", SURF_VALUE(levels_params, material), .choices = SURF_CHOICES("levels"),
     .help = "Chooses this way of wearing."},
    {SURF_SPLICE(levels_params, keys, wear_keys_options)},
    {SURF_SPLICE(levels_params, levels, surf_levels_options)},
    {"palette", SURF_VALUE(levels_params, palette),
     .help = "Snaps the picture to these colours first, for one that has lost its indices."},
    {0},
};

static const job_port ports[] = {
    {"albedo", "The worn picture.", .placeholders = WEAR_EACH_TAKE, .suffix = "worn"},
    {"mask", "White wherever wear has been.", .placeholders = WEAR_EACH_TAKE, .role = PICTURE_GREY},
    {"seams", "White on the seams that were found.", .role = PICTURE_GREY},
    {"preview", "New beside worn, each tiled 3 x 3.", .placeholders = JOB_FRAME},
    {0},
};

static surf_status check(job *job, void *params, surf_error *err) {
    (void)job;
    return surf_levels_check(&((levels_params *)params)->levels, err);
}

typedef struct wearing {
    job *job;
    const job_input *input;
    const surf_image *picture;
    surf_levels_params params;
} wearing;

static surf_status make(void *user, surf_place place, float amount, surf_image **look,
                        surf_error *err) {
    const wearing *w = user;
    surf_image *worn = NULL, *mask = NULL;
    surf_status status =
        surf_wear_levels(job_context(w->job), w->picture, &w->params, amount, place.variant, &worn,
                         job_wants(w->job, "mask") ? &mask : NULL, err);
    SURF_TRY(job_blame(w->input, status, err));
    surf_result pictures[] = {{"albedo", place, worn}, {"mask", place, mask}};
    status = job_emit_images(w->job, pictures, SURF_COUNT(pictures), err);
    surf_image_destroy(mask);
    if (look)
        *look = worn;
    else
        surf_image_destroy(worn);
    return status;
}

static surf_status emit_seams(const wearing *w, surf_error *err) {
    surf_image *seams = NULL;
    surf_status status =
        surf_levels_seams(job_context(w->job), w->picture, &w->params, &seams, err);
    SURF_TRY(job_blame(w->input, status, err));
    SURF_TRY(job_keep_image(w->job, seams, err));
    return job_emit_image(w->job, "seams", SURF_ONLY, seams, err);
}

static surf_status run(job *job, const void *bound, surf_error *err) {
    const levels_params *params = bound;
    wearing w = {job, params->input.maps[SURF_PBR_ALBEDO], NULL, params->levels};
    uint32_t variants = params->levels.common.variants;
    for (const job_port *port = ports; port->name; port++)
        SURF_TRY(wear_expect(job, port, &params->keys, variants, err));
    if (job_only_lists(job)) return SURF_OK;
    SURF_TRY(job_image(job, w.input, &w.picture, err));
    SURF_TRY(job_palette(job, params->palette, &w.params.palette, err));
    SURF_TRY(wear_load_masks(job, &params->keys, w.picture, &w.params.common, err));
    if (job_wants(job, "seams")) SURF_TRY(emit_seams(&w, err));
    return wear_run_takes(job, &(wear_takes){&params->keys, variants, w.picture, make, &w}, err);
}

const job_mode wear_levels_mode = {
    .title = "level pictures",
    .when_key = "material",
    .when_value = "levels",
    .options = options,
    .params_size = sizeof(levels_params),
    .outputs = ports,
    .main_input = "input",
    .check = check,
    .run = run,
};
