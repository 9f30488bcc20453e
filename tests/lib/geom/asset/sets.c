#include "geom/asset/sets.h"

#include "image/sampler.h"
#include "support/assets.h"
#include "support/support.h"

static surf_run run;
static surf_painting painting;

static void end_run(void) {
    surf_run_end(&run, SURF_OK);
}

TestSuite(sets, .fini = end_run);

static surf_texture *texture_of(surf_asset *asset, size_t material, surf_texture_role role) {
    return &surf_asset_material(asset, material)->textures[role];
}

static void begin(surf_asset *asset) {
    static const bool all[] = {true, true, true, true};
    surf_set_list sets;
    MUST(surf_run_begin(&run, test_context(2, true), NULL, &err));
    MUST(surf_asset_sets(asset, &run.arena, &sets, &err));
    surf_painting_params params = {.unwrap = SURF_UNWRAP_NEVER, .size = 32, .painted = all};
    MUST(surf_painting_begin(&run, asset, &sets, params, &painting, &err));
}

static surf_color sample(const surf_image *image, bool encoded, float u) {
    return surf_texture_sample(&(surf_texture){.image = image}, encoded, (surf_vec2){u, 0.5F});
}

Test(sets, materials_that_share_any_picture_are_one_set_and_names_differ_as_paths) {
    surf_asset *asset = test_asset();
    static const char *const names[] = {"a/b", "A:B", "Lid", ""};
    for (size_t i = 0; i < 4; i++) test_add_wall(asset, names[i], 0, 1);
    *texture_of(asset, 2, SURF_TEXTURE_EMISSIVE) = *texture_of(asset, 0, SURF_TEXTURE_NORMAL) =
        test_add_ramp(asset, 4);
    surf_set_list sets;
    MUST(surf_asset_sets(asset, test_arena(), &sets, &err));
    cr_assert(sets.count == 3 && sets.items[0].material_count == 2 && sets.set_of[2] == 0);
    cr_expect_str_eq(sets.items[0].name, "a/b");
    cr_expect_str_eq(sets.items[1].name, "A:B_1");
    cr_expect_str_eq(sets.items[2].name, "material");
}

Test(sets, each_texel_takes_the_factors_of_the_material_that_shows_it) {
    surf_asset *asset = test_asset();
    surf_texture ramp = test_add_ramp(asset, 64);
    for (uint32_t i = 0; i < 2; i++) {
        surf_material *material = surf_asset_material(
            asset, test_add_wall(asset, "m", 0.5F * (float)i, 0.5F + 0.5F * (float)i));
        material->textures[SURF_TEXTURE_BASE_COLOR] = ramp;
        material->base_color.g = i ? 0.25F : 0.5F;
        material->roughness = i ? 0.2F : 0.6F;
    }
    begin(asset);
    cr_assert_eq(painting.sheet_count, 1);
    surf_sheet *sheet = painting.sheets;
    MUST(surf_sheet_open(&painting, sheet, &err));
    for (int i = 0; i < 2; i++) {
        float u = i ? 0.75F : 0.25F;
        cr_expect_float_eq(sample(sheet->maps.maps[SURF_PBR_ALBEDO], true, u).g,
                           sample(ramp.image, true, u).g * (i ? 0.25F : 0.5F), 0.003);
        cr_expect_float_eq(sample(sheet->maps.maps[SURF_PBR_ORM], false, u).g, i ? 0.2F : 0.6F,
                           0.003);
    }
    MUST(surf_sheet_close(&painting, sheet, SURF_OK, &err));
}

Test(sets, other_factors_on_the_same_texels_need_a_sheet_of_their_own) {
    surf_asset *asset = test_asset();
    surf_texture ramp = test_add_ramp(asset, 8);
    for (uint32_t i = 0; i < 2; i++)
        *texture_of(asset, test_add_wall(asset, "m", 0, 1), SURF_TEXTURE_BASE_COLOR) = ramp;
    surf_asset_material(asset, 1)->base_color.r = 0.5F;
    begin(asset);
    cr_expect(painting.sheet_count == 2 && painting.sheets[0].leads && !painting.sheets[1].leads);
}

Test(sets, a_small_map_keeps_its_size_and_its_untouched_texels_and_an_unchanged_one_its_picture) {
    surf_asset *asset = test_asset();
    surf_material *material = surf_asset_material(asset, test_add_wall(asset, "m", 0, 1));
    surf_texture large = test_add_ramp(asset, 64), small = test_add_ramp(asset, 16);
    material->textures[SURF_TEXTURE_BASE_COLOR] = small;
    material->textures[SURF_TEXTURE_NORMAL] = large;
    begin(asset);
    surf_sheet *sheet = painting.sheets;
    MUST(surf_sheet_open(&painting, sheet, &err));
    surf_image *marked;
    MUST(surf_image_convert(sheet->maps.maps[SURF_PBR_ALBEDO], SURF_RGBA8, &marked, &err));
    for (size_t i = 0; i < (size_t)64 * 16; i++) ((uint8_t *)marked->pixels)[4 * i] -= 40;
    surf_pbr_set results = sheet->maps;
    results.maps[SURF_PBR_ALBEDO] = test_keep(marked);
    MUST(surf_sheet_commit(&painting, sheet, &results, &err));
    MUST(surf_sheet_close(&painting, sheet, SURF_OK, &err));
    const surf_image *now = material->textures[SURF_TEXTURE_BASE_COLOR].image;
    cr_assert(material->changed && now->width == 16);
    cr_expect_eq(((uint8_t *)now->pixels)[4 * 20], ((uint8_t *)small.image->pixels)[4 * 20] - 40);
    cr_expect_arr_eq(surf_image_row(now, 6), surf_image_row(small.image, 6), 10 * now->row_size);
    cr_expect_eq(material->textures[SURF_TEXTURE_NORMAL].picture, large.picture);
    cr_expect_null(material->textures[SURF_TEXTURE_ROUGHNESS].image);
}

Test(sets, an_asset_that_names_what_it_lacks_is_refused) {
    surf_asset *asset = test_asset();
    surf_model *model;
    MUST_FAIL(surf_model_from_asset(asset, &model, &err), "no triangles");
    test_add_wall(asset, "m", 0, 1);
    surf_asset_primitive(asset, 0)->indices[4] = 4;
    MUST_FAIL(surf_model_from_asset(asset, &model, &err), "vertex 4 of 4");
    surf_asset_primitive(asset, 0)->indices[4] = 3;
    surf_asset_instance(asset, 0)->primitive_count = 2;
    MUST_FAIL(surf_model_from_asset(asset, &model, &err), "instance 0");
}
