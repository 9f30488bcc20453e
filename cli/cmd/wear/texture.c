/* Wear on a picture or a PBR set that tiles. */
#include "cmd/wear/bake.h"
#include "geom/level/textures.h"

static surf_status show(const wear_bake *bake, const surf_pbr_set *maps, surf_place place,
                        surf_image **look, surf_error *err) {
    (void)place;
    return surf_weathering_preview(bake->weathering, maps, NULL, NULL, look, err);
}

static surf_status check(job *job, void *params, surf_error *err) {
    return wear_check_set(job, params, err);
}

/* Some of the colours that glow in Quake are the nearest that it has to rust. */
static surf_status warn_of_fullbrights(const wear_bake *bake, surf_error *err) {
    const wear_set_keys *keys = bake->keys;
    const surf_image *input = bake->set.maps[SURF_PBR_ALBEDO];
    const surf_palette *palette;
    SURF_TRY(job_palette(bake->job, keys->palette, &palette, err));
    if (!palette && input && input->format == SURF_INDEXED8) palette = &input->palette;
    if (!palette || !surf_is_quake_palette(palette) || JOB_GIVEN(bake->job, keys->wear.reserved) ||
        !job_wants(bake->job, "albedo"))
        return SURF_OK;
    size_t count = 0;
    for (uint32_t variant = 0; variant < keys->wear.common.variants && !count; variant++)
        for (uint32_t frame = 0; (frame == 0 || frame < keys->takes.amount_count) && !count;
             frame++) {
            surf_image *worn;
            SURF_TRY(surf_weathering_render(bake->weathering, wear_amount(&keys->takes, frame),
                                            variant, (const uint32_t[]){SURF_PBR_ALBEDO}, 1, &worn,
                                            err));
            if (worn->format == SURF_INDEXED8) count = surf_new_fullbrights(input, worn);
            surf_image_destroy(worn);
        }
    if (count)
        surf_warn(job_context(bake->job),
                  "%zu %s become fullbright, which in Quake glows in the dark; add "
                  "`reserved: [[224, 255]]`, or `reserved: []` to allow it",
                  count, count == 1 ? "texel has" : "texels have");
    return SURF_OK;
}

static surf_status run(job *job, const void *params, surf_error *err) {
    const wear_set_keys *keys = params;
    SURF_TRY(wear_expect_set(job, keys, false, err));
    if (job_only_lists(job)) return SURF_OK;
    wear_bake bake = {.job = job, .keys = keys, .show = show};
    SURF_TRY(wear_bake_begin(&bake, NULL, err));
    SURF_TRY(warn_of_fullbrights(&bake, err));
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
