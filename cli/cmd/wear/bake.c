#include "cmd/wear/bake.h"

#include "image/pbr.h"
#include "ops/wear/drawn/palette.h"
#include "ops/wear/look.h"

const surf_option wear_set_options[] = {
    {MATERIAL_INPUT(wear_set_keys, input), .flags = SURF_REQUIRED,
     .help = "The picture to wear, or any of the maps of a PBR set, which wear together."},
    {SURF_SPLICE(wear_set_keys, takes, wear_keys_options)},
    {SURF_SPLICE(wear_set_keys, wear, surf_wear_options)},
    {WEAR_GRUNGE_OPTION(wear_set_keys, grunge)},
    {"palette", SURF_VALUE(wear_set_keys, palette),
     .help = "The albedo is snapped to this palette, and comes out indexed with its entries."},
    {"seams", SURF_VALUE(wear_set_keys, seams),
     .help = "A mask of the input's size, white on joints, in place of those that are found."},
    {0},
};

#define MAP(name, holds)                                                                           \
#name, "The worn `" #name "` map: by default, if the input has one.",                          \
        .placeholders = WEAR_EACH_TAKE, .by_default = true, .suffix = "worn_" #name,               \
        .role = PICTURE_##holds
#define EFFECT(name)                                                                               \
#name "_mask", "How far `" #name "` covers each texel.", .placeholders = WEAR_EACH_TAKE,       \
                                                             .role = PICTURE_GREY

const job_port wear_set_outputs[] = {
    {"albedo", "The worn picture.", .placeholders = WEAR_EACH_TAKE, .suffix = "worn"},
    {MAP(normal, NORMAL)},
    {MAP(roughness, GREY)},
    {MAP(metallic, GREY)},
    {MAP(height, GREY)},
    {MAP(ao, GREY)},
    {MAP(orm, DATA)},
    {"mask", "Not 0 where worn. Elsewhere every map is exactly its input.",
     .placeholders = WEAR_EACH_TAKE, .role = PICTURE_GREY},
    {"seams", "The seams that were found, to correct and give back as `seams`.",
     .role = PICTURE_GREY},
    {EFFECT(grime)},
    {EFFECT(soot)},
    {EFFECT(seam_rust)},
    {EFFECT(stains)},
    {EFFECT(chips)},
    {EFFECT(scrapes)},
    {EFFECT(band)},
    {EFFECT(blotches)},
    {EFFECT(cracks)},
    {EFFECT(moss)},
    {EFFECT(dust)},
    {"preview", "New beside worn, tiled 3 x 3 and lit if the input is a set; or the worn model.",
     .placeholders = WEAR_EACH_TAKE},
    {0},
};

surf_status wear_check_set(job *job, const wear_set_keys *keys, surf_error *err) {
    const job_input *const *maps = keys->input.maps;
    for (surf_pbr_map map = 0; map < SURF_PBR_MAPS; map++) {
        bool packed = keys->input.metallic_roughness &&
                      (map == SURF_PBR_ROUGHNESS || map == SURF_PBR_METALLIC);
        if (maps[map] || packed ||
            (wear_is_photo(&keys->wear) && job_names(job, surf_pbr_name(map))))
            continue;
        if (job_names(job, surf_pbr_name(map)))
            return JOB_REFUSE(
                job, keys->input, err,
                "the output `%s` needs a map to wear; give `input.%s`, or `look: photo`",
                surf_pbr_name(map), surf_pbr_name(map));
        job_drop(job, surf_pbr_name(map));
    }
    bool has_normal = maps[SURF_PBR_NORMAL] || job_names(job, "normal");
    if (!has_normal && JOB_GIVEN(job, keys->wear.green))
        return JOB_REFUSE(job, keys->wear.green, err,
                          "`green` is for a normal map; give `input.normal`, or leave it out");
    return SURF_OK;
}

surf_status wear_expect_set(job *job, const wear_set_keys *keys, bool preview_each_take,
                            surf_error *err) {
    uint32_t variants = keys->wear.common.variants;
    for (size_t i = 0; i < WEAR_OUTPUTS; i++)
        SURF_TRY(wear_expect(job, &wear_set_outputs[i], &keys->takes, variants, err));
    return wear_expect(job, &wear_set_outputs[WEAR_OUTPUTS], &keys->takes,
                       preview_each_take ? variants : 1, err);
}

static void destroy_weathering(void *weathering) {
    surf_weathering_destroy(weathering);
}

surf_status wear_bake_begin(wear_bake *bake, const surf_wear_model *model, surf_error *err) {
    job *job = bake->job;
    const wear_set_keys *keys = bake->keys;
    surf_wear_params params = keys->wear;
    SURF_TRY(material_input_load(job, &keys->input, &bake->set, err));
    const surf_image *first = surf_pbr_first(&bake->set);
    if (!first)
        return JOB_REFUSE(job, keys->input, err,
                          "`input` names no map; give at least one, such as `albedo`");
    SURF_TRY(wear_load_masks(job, &keys->takes, first, &params.common, err));
    SURF_TRY(wear_load_mask(job, keys->seams, "seams", first, &params.seams, err));
    SURF_TRY(wear_load_grunge(job, &keys->grunge, &params.grunge, err));
    SURF_TRY(job_palette(job, keys->palette, &params.palette, err));
    const char *blamed;
    surf_status status = surf_weathering_create_in(job_context(job), &bake->set, &params, model,
                                                   NULL, &bake->weathering, &blamed, err);
    if (status == SURF_E_ARGUMENT) job_locate_key(job, blamed, err);
    SURF_TRY(status);
    if (bake->set.maps[SURF_PBR_NORMAL])
        job_fact_text(job, "green",
                      bake->weathering->green == SURF_GREEN_DIRECTX ? "directx" : "opengl");
    const surf_weathering *w = bake->weathering;
    if (w->palette)
        job_fact_int(job, "new_colors",
                     w->palette->entries.count - w->set.maps[SURF_PBR_ALBEDO]->palette.count);
    if (w->lamps) job_fact_text(job, "lamps", "found");
    return job_defer(job, destroy_weathering, bake->weathering, err);
}

surf_status wear_bake_take(void *user, surf_place place, float amount, surf_image **look,
                           surf_error *err) {
    const wear_bake *bake = user;
    bool shows = job_wants(bake->job, "preview") && (look || bake->weathering->shape);
    static const bool lit[SURF_PBR_MAPS] = {
        [SURF_PBR_ALBEDO] = true, [SURF_PBR_NORMAL] = true, [SURF_PBR_ORM] = true};
    bool makes_maps = bake->weathering->look->makes_maps;
    uint32_t wanted[WEAR_OUTPUTS];
    size_t count = 0;
    for (uint32_t i = 0; i < WEAR_OUTPUTS; i++) {
        bool asked = job_wants(bake->job, wear_set_outputs[i].name);
        if (i < SURF_PBR_MAPS)
            asked = bake->set.maps[i] ? asked || shows : makes_maps && (asked || (shows && lit[i]));
        if (i == SURF_WEAR_SEAMS) asked &= place.variant == 0 && place.frame == 0;
        if (asked) wanted[count++] = i;
    }
    surf_image *images[WEAR_OUTPUTS];
    SURF_TRY(surf_weathering_render(bake->weathering, amount, place.variant, wanted, count, images,
                                    err));
    surf_result pictures[WEAR_OUTPUTS];
    surf_pbr_set worn = {0};
    for (size_t i = 0; i < count; i++) {
        pictures[i] = (surf_result){wear_set_outputs[wanted[i]].name, place, images[i]};
        if (wanted[i] < SURF_PBR_MAPS) worn.maps[wanted[i]] = images[i];
    }
    surf_status status = job_emit_images(bake->job, pictures, count, err);
    if (status == SURF_OK && shows) status = bake->show(bake, &worn, place, look, err);
    for (size_t i = 0; i < count; i++) surf_image_destroy(images[i]);
    return status;
}
