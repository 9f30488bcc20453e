#include "geom/asset/reunwrap.h"

#include "geom/asset/material.h"
#include "geom/asset/tangents.h"
#include "image/sampler.h"
#include "support/assets.h"
#include "support/shapes.h"
#include "support/support.h"

static surf_model *shown(const surf_asset *asset) {
    surf_model *model;
    MUST(surf_model_from_asset(asset, &model, &err));
    return test_keep_model(model);
}

static void reunwrap(surf_asset *asset, uint32_t side) {
    surf_reunwrap_params params = {
        .width = side, .height = side, .for_painting = true, .tangents = true};
    MUST(surf_reunwrap(test_context(2, true), asset, &params, NULL, &err));
}

/* Columns of two colours in turn. */
static surf_texture stripes(surf_asset *asset, uint32_t side, const uint8_t colors[2][4]) {
    surf_texture texture = test_add_ramp(asset, side);
    for (size_t i = 0; i < (size_t)side * side; i++)
        memcpy((uint8_t *)texture.image->pixels + 4 * i, colors[i % 2], 4);
    return texture;
}

#define EACH_POINT(model)                                                                          \
    for (uint32_t seed = 1, n = 0, t = 0; n < 200; n++, t = n % (uint32_t)(model)->triangle_count) \
        for (float u = 0.05F + 0.4F * test_random_unit(&seed),                                     \
                   v = 0.05F + 0.4F * test_random_unit(&seed), once = 1;                           \
             once > 0; once = 0) /* NOLINT(cert-flp30-c) */

Test(reunwrap, pictures_factors_and_vertex_colours_look_the_same) {
    surf_asset *asset = test_asset();
    surf_texture ramp = test_add_ramp(asset, 64);
    for (uint32_t i = 0; i < 2; i++) {
        test_add_wall(asset, "wall", i ? 0.9F : 0.1F, i ? 0.1F : 0.9F);
        surf_material *material = surf_asset_material(asset, i);
        material->textures[SURF_TEXTURE_BASE_COLOR] = material->textures[SURF_TEXTURE_ROUGHNESS] =
            ramp;
        material->textures[SURF_TEXTURE_ROUGHNESS].channel = 2 * i;
        material->base_color.g = i ? 0.5F : 1;
    }
    surf_asset_primitive(asset, 1)->colors =
        (surf_color[]){{1, 0.2F, 1, 1}, {0.3F, 1, 1, 1}, {1, 1, 0.5F, 1}, {1, 1, 1, 1}};
    const surf_model *before = shown(asset);
    reunwrap(asset, 128);
    const surf_model *after = shown(asset);
    cr_expect(!after->colors && asset->pictures.count == 3);
    EACH_POINT(after) {
        surf_color a = surf_model_base_color_at(before, t, u, v),
                   b = surf_model_base_color_at(after, t, u, v);
        cr_assert_lt(fabsf(a.r - b.r) + fabsf(a.g - b.g) + fabsf(a.b - b.b), 0.025F);
        a = surf_model_texture_at(before, SURF_TEXTURE_ROUGHNESS, t, u, v);
        b = surf_model_texture_at(after, SURF_TEXTURE_ROUGHNESS, t, u, v);
        cr_assert_float_eq(t < 2 ? a.r : a.b, b.g, 0.01F);
    }
}

Test(reunwrap, fine_stripes_become_their_mean_in_linear_light_without_moire) {
    for (uint32_t side = 23; side < 80; side += 14) {
        surf_asset *asset = test_asset();
        test_add_wall(asset, "wall", 0, 3);
        surf_asset_material(asset, 0)->textures[SURF_TEXTURE_BASE_COLOR] =
            stripes(asset, 64, (const uint8_t[2][4]){{0, 0, 0, 255}, {255, 255, 255, 255}});
        reunwrap(asset, side);
        const surf_model *after = shown(asset);
        EACH_POINT(after)
        cr_assert_float_eq(surf_model_base_color_at(after, t, u, v).g, 0.5F, 0.05F, "at %u", side);
    }
}

Test(reunwrap, the_colour_of_holes_does_not_bleed) {
    surf_asset *asset = test_asset();
    test_add_wall(asset, "leaves", 0, 1);
    surf_material *material = surf_asset_material(asset, 0);
    material->alpha_mode = SURF_ALPHA_BLEND;
    material->textures[SURF_TEXTURE_BASE_COLOR] =
        stripes(asset, 128, (const uint8_t[2][4]){{255, 0, 0, 0}, {0, 255, 0, 255}});
    reunwrap(asset, 32);
    const surf_model *after = shown(asset);
    EACH_POINT(after) {
        surf_color color = surf_model_base_color_at(after, t, u, v);
        cr_assert(color.r < 0.01F && color.g > 0.98F && fabsf(color.a - 0.5F) < 0.05F);
    }
}

/* The map leans towards rising u, which on the mirrored wall is -x. */
Test(reunwrap, normals_point_the_same_way_in_the_new_frames) {
    surf_asset *asset = test_asset();
    surf_texture leaning =
        stripes(asset, 8, (const uint8_t[2][4]){{204, 166, 222, 255}, {204, 166, 222, 255}});
    for (uint32_t i = 0; i < 2; i++) {
        test_add_wall(asset, "wall", (float)i, (float)(1 - i));
        surf_asset_material(asset, i)->textures[SURF_TEXTURE_NORMAL] = leaning;
    }
    surf_asset_material(asset, 1)->green = SURF_GREEN_DIRECTX;
    reunwrap(asset, 64);
    const surf_model *after = shown(asset);
    surf_tangent tangents[12];
    MUST(surf_model_tangents(after, 0, tangents, &err));
    EACH_POINT(after) {
        surf_color c = surf_model_texture_at(after, SURF_TEXTURE_NORMAL, t, u, v);
        surf_tangent_frame frame = surf_tangent_frame_at(after, tangents, t, u, v);
        surf_vec3 world =
            surf_tangent_to_world(&frame, (surf_vec3){2 * c.r - 1, 2 * c.g - 1, 2 * c.b - 1});
        float sign = t < 2 ? 1.0F : -1.0F;
        cr_assert_gt(surf_dot(world, (surf_vec3){0.6F * sign, 0.302F * sign, 0.741F}), 0.999F);
    }
}

Test(reunwrap, variants_extra_textures_and_unshown_primitives_follow) {
    surf_asset *asset = test_asset();
    test_add_wall(asset, "red", 0, 2);
    test_add_wall(asset, "blue", 0, 2);
    asset->instances.count = 1;
    surf_asset_primitive(asset, 0)->variant_materials = (uint32_t[]){1};
    surf_asset_primitive(asset, 0)->variant_count = 1;
    surf_material *red = surf_asset_material(asset, 0), *blue = surf_asset_material(asset, 1);
    red->textures[0] = stripes(asset, 4, (const uint8_t[2][4]){{255, 0, 0, 255}, {255, 0, 0, 255}});
    blue->textures[0] =
        stripes(asset, 4, (const uint8_t[2][4]){{0, 0, 255, 255}, {0, 0, 255, 255}});
    blue->extra_textures = &(surf_extra_texture){"coat", .texture = red->textures[0]};
    blue->extra_texture_count = 1;
    surf_reunwrap_params params = {(bool[]){true, false}, .width = 32, .height = 32};
    MUST(surf_reunwrap(test_context(1, true), asset, &params, NULL, &err));
    for (size_t i = 0; i < 2; i++) {
        const surf_primitive *wall = surf_asset_primitive(asset, i);
        cr_assert(wall->source_vertices && wall->changed & SURF_HAS_UVS);
        for (size_t k = 0; k < wall->vertex_count; k++) {
            cr_expect_eq(wall->positions[k].x, (float)(wall->source_vertices[k] % 2));
            cr_expect_gt(surf_texture_sample(&blue->textures[0], true, wall->uvs[0][k]).b, 0.99F);
            cr_expect_gt(surf_texture_sample(&red->textures[0], true, wall->uvs[0][k]).r, 0.99F);
        }
    }
    cr_expect_eq(blue->extra_textures->texture.image->width, 32);
}

static bool is_unwrapped(float left, float right, bool twice) {
    surf_asset *asset = test_asset();
    surf_texture ramp = test_add_ramp(asset, 16);
    for (uint32_t i = 0; i <= twice; i++) {
        test_add_wall(asset, "wall", i ? right : left, i ? left : right);
        surf_asset_material(asset, i)->textures[SURF_TEXTURE_BASE_COLOR] = ramp;
    }
    surf_run run;
    surf_set_list sets;
    MUST(surf_run_begin(&run, test_context(1, true), NULL, &err));
    MUST(surf_asset_sets(asset, &run.arena, &sets, &err));
    surf_reunwrap_params params = {.width = 16, .height = 16, .for_painting = true};
    MUST(surf_run_end(&run,
                      surf_reunwrap_sets(&run, asset, &sets, SURF_UNWRAP_AUTO, &params, &err)));
    return surf_asset_primitive(asset, 0)->changed;
}

Test(reunwrap, auto_takes_tiling_mirrored_and_palette_uvs_and_leaves_sound_ones) {
    cr_expect(!is_unwrapped(0, 1, false) && !is_unwrapped(3.2F, 3.5F, false));
    cr_expect(!is_unwrapped(0, 1.1F, false), "under a fifth is shared");
    cr_expect(is_unwrapped(0, 1.2F, false), "a third is shared");
    cr_expect(is_unwrapped(0, 50, false) && is_unwrapped(0, 1, true) &&
              is_unwrapped(0.5F, 0.5F, false));
}
