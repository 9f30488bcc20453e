/* Lighting an asset in place, read back as an engine would read it. */
#include "geom/asset/material.h"
#include "image/sampler.h"
#include "support/assets.h"
#include "support/support.h"

static const surf_vec3 LAMP = {3, 2, 9};

static surf_lightmap_params lit_by(surf_light *lamp) {
    surf_lightmap_params params;
    surf_lightmap_params_init(&params, sizeof params);
    surf_light_init(lamp);
    lamp->intensity = 4000;
    memcpy(lamp->position, &LAMP, sizeof LAMP);
    params.lights = lamp;
    params.light_count = 1;
    params.bounces = 0;
    params.size[0] = params.size[1] = 48;
    return params;
}

static surf_model *model_of(const surf_asset *asset) {
    surf_model *model;
    MUST(surf_model_from_asset(asset, &model, &err));
    return model;
}

/* Every triangle shows the lamp's own light, and every instance lies on one page. */
static void expect_lit(const surf_asset *asset, double area) {
    surf_model *model = model_of(asset);
    for (uint32_t t = 0; t < model->triangle_count; t++) {
        const surf_material *material = &model->materials[model->material_of[t]];
        const surf_texture *page = &material->textures[SURF_TEXTURE_LIGHTMAP];
        cr_assert(page->image && page->uv_set == 1 && material->changed);
        if (t && model->object_of[t] == model->object_of[t - 1])
            cr_expect_eq(
                page->image,
                model->materials[model->material_of[t - 1]].textures[SURF_TEXTURE_LIGHTMAP].image);
        surf_model_point at = surf_model_point_at(model, t, 0.7F, 0.2F);
        surf_vec3 step = surf_sub(LAMP, at.position);
        double expected =
            4000 / SURF_PI * surf_dot(surf_unit(step), at.normal) / surf_dot(step, step);
        surf_vec2 uv = surf_blend2(model->uvs[1] + 3 * (size_t)t, 0.7F, 0.2F);
        double got = surf_texture_sample(page, true, uv).r * material->lightmap_scale;
        cr_expect_lt(fabs(got / expected - 1), 0.02, "triangle %u: %g, not %g", t, got, expected);
        area -= surf_triangle_area(model->positions + 3 * (size_t)t);
    }
    cr_expect_lt(fabs(area), 1e-3);
    surf_model_destroy(model);
}

Test(lit_asset, instances_get_texels_and_pages_of_their_own_mirrored_ones_too) {
    surf_asset *asset = test_asset();
    test_add_wall(asset, "Wall", 0, 1);
    for (int i = 1; i < 7; i++) {
        surf_instance *copy;
        MUST(surf_asset_add_instance(asset, 0, 1, &copy, &err));
        copy->matrix[0][0] = i % 2 ? -1 : 1;
        copy->matrix[3][1] = 2 * i;
    }
    surf_light lamp;
    surf_lightmap_params params = lit_by(&lamp);
    params.texels_per_meter = 18;
    MUST(surf_light_asset(test_context(2, true), asset, &params, NULL, &err));
    cr_expect(asset->instances.count == 7 && asset->primitives.count == 7);
    cr_expect(asset->pictures.count == 2 && asset->materials.count == 2);
    expect_lit(asset, 7);
}

Test(lit_asset, an_instance_too_large_for_a_page_is_split) {
    surf_asset *asset = test_asset();
    for (int i = 0; i < 3; i++) test_add_wall(asset, "Wall", 0, 1);
    for (size_t i = 1; i < 3; i++)
        for (size_t v = 0; v < 4; v++) asset->primitives.items[i].positions[v].y += 2 * (float)i;
    asset->instances.count = 1;
    asset->instances.items->primitive_count = 3;
    surf_light lamp;
    surf_lightmap_params params = lit_by(&lamp);
    params.texels_per_meter = 28;
    MUST(surf_light_asset(test_context(1, true), asset, &params, NULL, &err));
    cr_expect(asset->instances.count == 3 && asset->pictures.count == 3);
    expect_lit(asset, 3);
}

Test(lit_asset, sound_uvs_stay_and_a_texture_on_unsound_ones_moves_with_them) {
    for (int tiles = 1; tiles <= 3; tiles += 2) {
        surf_asset *asset = test_asset();
        test_add_wall(asset, "Wall", 0, (float)tiles);
        surf_vec2 *own = asset->primitives.items->uvs[1] = asset->primitives.items->uvs[0];
        surf_texture ramp = test_add_ramp(asset, 8);
        ramp.uv_set = 1;
        asset->materials.items->textures[SURF_TEXTURE_BASE_COLOR] = ramp;
        surf_model *before = model_of(asset);
        surf_light lamp;
        surf_lightmap_params params = lit_by(&lamp);
        MUST(surf_light_asset(test_context(1, true), asset, &params, NULL, &err));
        cr_expect_eq(asset->primitives.items->uvs[1] == own, tiles == 1);
        surf_model *after = model_of(asset);
        cr_expect_eq(surf_model_base_color_at(before, 1, 0.2F, 0.3F).r,
                     surf_model_base_color_at(after, 1, 0.2F, 0.3F).r);
        surf_model_destroy(before);
        surf_model_destroy(after);
        expect_lit(asset, 1);
    }
}

Test(lit_asset, a_scale_that_no_pages_could_hold_is_refused_or_warned_of) {
    surf_asset *asset = test_asset();
    test_add_wall(asset, "Wall", 0, 1);
    surf_light lamp;
    surf_lightmap_params params = lit_by(&lamp);
    params.texels_per_meter = 500;
    params.unwrap = SURF_UNWRAP_NEVER;
    MUST_FAIL(surf_light_asset(test_context(1, true), asset, &params, NULL, &err), "remove one");
    params.unwrap = SURF_UNWRAP_AUTO;
    MUST(surf_light_asset(test_context(1, true), asset, &params, NULL, &err));
    cr_expect(strstr(test_warnings(), "larger than a page"));
    expect_lit(asset, 1);
}
