#include "ops/wear/asset.h"

#include "support/assets.h"
#include "support/support.h"

static surf_wear_asset_params small(float amount) {
    surf_wear_asset_params params;
    surf_wear_asset_params_init(&params, sizeof params);
    params.size = 64;
    params.all.amount = amount;
    return params;
}

static const surf_image *albedo_of(const surf_asset *asset, size_t material) {
    return surf_asset_material(asset, material)->textures[SURF_TEXTURE_BASE_COLOR].image;
}

Test(wear_asset, a_material_at_amount_0_keeps_its_picture_while_its_neighbour_gets_a_new_one) {
    surf_asset *asset = test_asset();
    surf_texture ramp = test_add_ramp(asset, 64);
    for (uint32_t i = 0; i < 2; i++)
        surf_asset_material(asset,
                            test_add_wall(asset, "Steel", 0.5F * (float)i, 0.5F + 0.5F * (float)i))
            ->textures[SURF_TEXTURE_BASE_COLOR] = ramp;
    surf_wear_asset_params params = small(0);
    params.materials = (surf_wear_choice[]){{.amount = 0.9F}, {.amount = 0}};
    MUST(surf_wear_asset(test_context(2, true), asset, &params, NULL, &err));
    cr_expect(albedo_of(asset, 1) == ramp.image && !surf_asset_material(asset, 1)->changed);
    cr_expect_neq(surf_image_digest(albedo_of(asset, 0)), surf_image_digest(ramp.image));
}

Test(wear_asset, a_bare_material_gets_maps_of_the_given_size_at_any_thread_count) {
    uint64_t digests[2];
    for (uint32_t i = 0; i < 2; i++) {
        surf_asset *asset = test_asset();
        surf_material *material = surf_asset_material(asset, test_add_wall(asset, "Hull", 0, 1));
        material->base_color.r = 0.3F;
        material->metallic = 0.9F;
        surf_wear_asset_params params = small(0.8F);
        MUST(surf_wear_asset(test_context(1 + 2 * i, i), asset, &params, NULL, &err));
        cr_assert(albedo_of(asset, 0) && material->textures[SURF_TEXTURE_METALLIC].image);
        cr_expect(albedo_of(asset, 0)->width == 64 && material->base_color.r == 1 &&
                  material->metallic == 1);
        digests[i] = surf_image_digest(albedo_of(asset, 0));
    }
    cr_expect_eq(digests[0], digests[1]);
}

Test(wear_asset, auto_goes_by_whole_words_of_the_name_and_then_by_metalness) {
    static const struct {
        const char *name;
        float metal;
        surf_wear_material expected;
    } cases[] = {{"M_OldWoodPlanks", 0, SURF_WEAR_WOOD},
                 {"hose.001", 0, SURF_WEAR_RUBBER},
                 {"Panel", 1, SURF_WEAR_METAL},
                 {"Painting", 0, SURF_WEAR_GENERIC},
                 {"steel_door", 0, SURF_WEAR_PAINTED_METAL},
                 {"Glass", 0, SURF_WEAR_GLASS}};
    for (size_t i = 0; i < SURF_COUNT(cases); i++) {
        surf_material material = surf_default_material();
        material.name = cases[i].name;
        wear_guess guess = surf_wear_guess_material(&material, (wear_values){cases[i].metal, 0.9F});
        cr_expect_eq(guess.chief, cases[i].expected, "%s", cases[i].name);
    }
}

Test(wear_asset, only_a_glossy_material_without_a_name_is_plastic) {
    surf_material material = surf_default_material();
    material.name = "Material.001";
    cr_expect_eq(surf_wear_guess_material(&material, (wear_values){0, 0.2F}).chief,
                 SURF_WEAR_PLASTIC);
    cr_expect_eq(surf_wear_guess_material(&material, (wear_values){0, 0.5F}).chief,
                 SURF_WEAR_GENERIC);
}
