#include "geom/view/preview.h"
#include "image/srgb.h"
#include "support/support.h"

enum { SIDE = 48, MIDDLE = SIDE / 2 };

typedef const uint8_t (*pixels)[SIDE][4];

static surf_model *model;
static surf_material materials[2];
static surf_preview_scene scene;
static surf_view view;

static void prepare(void) {
    materials[0] = materials[1] = surf_preview_plain_material();
    scene = (surf_preview_scene){
        .materials = materials, .material_count = 2, .background = {0, 0, 0, 1}};
    view = surf_view_default();
    view.size[0] = view.size[1] = SIDE;
}

static void release(void) {
    surf_model_destroy(model);
}

TestSuite(preview, .init = prepare, .fini = release);

/* Quad i has material i. Its corners are the top left one, and steps to the right and down. */
static void make_quads(surf_vec3 quads[][3], size_t count) {
    static const surf_vec2 uvs[6] = {{0, 0}, {0, 1}, {1, 1}, {0, 0}, {1, 1}, {1, 0}};
    surf_model_destroy(model);
    surf_model_shape shape = {.triangles = 2 * count, .materials = count, .uv_sets = 2};
    MUST(surf_model_create(shape, &model, &err));
    for (size_t i = 0; i < 6 * count; i++) {
        const surf_vec3 *quad = quads[i / 6];
        surf_vec2 uv = uvs[i % 6];
        model->positions[i] = surf_along(surf_along(quad[0], quad[1], uv.x), quad[2], uv.y);
        model->uvs[0][i] = uv;
        model->uvs[1][i] = (surf_vec2){1 - uv.x, uv.y};
        model->material_of[i / 3] = (uint32_t)(i / 6);
    }
    MUST(surf_model_finish(model, &err));
    scene.model = model;
}

/* Red and green, crossing each other along x = 0, seen from (0, 0, 1) over 90 degrees. */
static void make_crossing(void) {
    make_quads((surf_vec3[][3]){{{-4, 4, 0.8F}, {8, 0, -1.6F}, {0, -8, 0}},
                                {{-4, 4, -0.8F}, {8, 0, 1.6F}, {0, -8, 0}}},
               2);
    materials[0].unlit = materials[1].unlit = true;
    materials[0].base_color = (surf_color){1, 0, 0, 1};
    materials[1].base_color = (surf_color){0, 1, 0, 1};
    view.camera.fov = 90;
    surf_camera_stand(&view.camera, (surf_vec3){0, 0, 1}, (surf_vec3){0, 0, -1});
}

static surf_image *shoot(uint32_t threads) {
    surf_image *image;
    MUST(surf_preview_model(test_context(threads, threads > 1), &scene, &view, &image, &err));
    return test_keep(image);
}

static pixels shoot_flat(void) {
    surf_image *image;
    MUST(surf_preview_flat(test_context(1, true), materials, &view, &image, &err));
    return test_keep(image)->pixels;
}

static surf_image *picture(uint32_t width, uint32_t height, const uint8_t *rgba) {
    surf_image *image = test_image(width, height, SURF_RGBA8);
    memcpy(image->pixels, rgba, 4 * width * height);
    return image;
}

Test(preview, the_nearer_surface_wins_at_each_pixel) {
    make_crossing();
    pixels at = shoot(1)->pixels;
    for (int x = 0; x < SIDE; x++)
        cr_assert(at[9][x][x >= MIDDLE] == 255 && at[9][x][x < MIDDLE] == 0, "column %d", x);
}

Test(preview, a_floor_that_runs_behind_the_camera_is_clipped_and_in_perspective) {
    make_crossing();
    make_quads((surf_vec3[][3]){{{-50, -1, -15}, {100, 0, 0}, {0, 0, 32}}}, 1);
    surf_image *ramp = test_image(1, 256, SURF_GREY8);
    for (int i = 0; i < 256; i++) ((uint8_t *)ramp->pixels)[i] = (uint8_t)i;
    materials[0].textures[SURF_TEXTURE_BASE_COLOR] =
        (surf_texture){.image = ramp, .wrap = {SURF_TEXTURE_CLAMP, SURF_TEXTURE_CLAMP}};
    pixels at = shoot(1)->pixels;
    for (int y = MIDDLE + 4; y < SIDE; y++) {
        double ahead = MIDDLE / (y + 0.5 - MIDDLE), v = (16 - ahead) / 32;
        cr_assert_float_eq(at[y][7][0], v * 256 - 0.5, 1.5, "row %d", y);
    }
    cr_assert_eq(at[MIDDLE][7][0], 0);
}

Test(preview, holes_hidden_materials_and_culled_faces_show_what_is_behind) {
    make_crossing();
    materials[0].textures[SURF_TEXTURE_BASE_COLOR] = (surf_texture){
        .image = picture(1, 2, (uint8_t[]){255, 0, 0, 255, 255, 0, 0, 0}), .nearest = true};
    materials[0].alpha_mode = SURF_ALPHA_MASK;
    pixels at = shoot(1)->pixels;
    cr_expect(at[4][4][0] == 255 && at[40][4][0] == 0 && at[40][4][1] == 255);
    materials[0].hidden = true;
    cr_expect_eq(((pixels)shoot(1)->pixels)[4][4][1], 255);
    view.camera.position[2] = -1;
    view.camera.yaw = 180;
    cr_expect_eq(((pixels)shoot(1)->pixels)[4][4][1], 255);
    scene.cull_back_faces = true;
    cr_expect_eq(((pixels)shoot(1)->pixels)[4][4][1], 0);
}

Test(preview, only_triangles_in_sight_are_listed_and_cut_outs_hide_nothing) {
    make_crossing();
    make_quads(
        (surf_vec3[][3]){{{-4, 4, 0}, {8, 0, 0}, {0, -8, 0}}, {{-1, 1, -1}, {2, 0, 0}, {0, -2, 0}}},
        2);
    bool seen[4];
    MUST(surf_preview_visible(test_context(2, true), &scene, &view, seen, &err));
    cr_expect(seen[0] && seen[1] && !seen[2] && !seen[3]);
    materials[0].alpha_mode = SURF_ALPHA_MASK;
    MUST(surf_preview_visible(test_context(2, true), &scene, &view, seen, &err));
    cr_expect(seen[0] && seen[1] && seen[2] && seen[3]);
}

Test(preview, a_lightmap_on_the_second_uv_set_multiplies_the_albedo) {
    make_crossing();
    materials[0].textures[SURF_TEXTURE_LIGHTMAP] =
        (surf_texture){.image = picture(2, 1, (uint8_t[]){0, 0, 0, 255, 51, 51, 51, 255}),
                       .uv_set = 1,
                       .nearest = true};
    materials[0].lightmap_scale = 2;
    cr_expect_eq(((pixels)shoot(1)->pixels)[9][4][0], surf_unit_to_u8(surf_linear_to_srgb(0.4F)));
    materials[0].lightmap_kind = SURF_LIGHTMAP_ENCODED;
    cr_expect_eq(((pixels)shoot(1)->pixels)[9][4][0], 102);
}

Test(preview, the_whole_model_is_framed_alike_at_any_scale_and_thread_count) {
    scene.background.a = 0;
    pixels first = NULL;
    for (int round = 0; round < 3; round++) {
        float s = ((float[]){1, 0x1p-12F, 0x1p12F})[round];
        make_quads((surf_vec3[][3]){{{9 * s, s, 0}, {s, 0, 0}, {0, -s, 0}},
                                    {{9 * s, 0, 0}, {s, 0, 0}, {0, 0, s}}},
                   2);
        pixels at = shoot(1 + 2 * (uint32_t)round)->pixels;
        if (!first) first = at;
        cr_assert_arr_eq(at, first, 4 * SIDE * SIDE);
    }
    for (int i = 0; i < 2 * SIDE; i++) {
        cr_assert_arr_eq(first[i % 2 * (SIDE - 1)][i / 2], first[0][0], 4);
        cr_assert_arr_eq(first[i / 2][i % 2 * (SIDE - 1)], first[0][0], 4);
    }
    cr_assert_gt(first[MIDDLE][MIDDLE][0], first[0][0][0] + 40);
}

Test(preview, an_unlit_flat_material_at_its_own_size_is_its_albedo) {
    uint8_t noise[4 * SIDE * SIDE];
    uint32_t seed = 5;
    for (size_t i = 0; i < sizeof noise; i++)
        noise[i] = i % 4 == 3 ? 255 : (uint8_t)test_random(&seed);
    materials[0].textures[SURF_TEXTURE_BASE_COLOR].image = picture(SIDE, SIDE, noise);
    materials[0].unlit = true;
    cr_assert_arr_eq(shoot_flat(), noise, sizeof noise);
}

Test(preview, a_fine_pattern_far_away_averages_out) {
    surf_image *checks = test_image(500, 500, SURF_GREY8);
    for (int i = 0; i < 500 * 500; i++)
        ((uint8_t *)checks->pixels)[i] = (i + i / 500) % 2 ? 200 : 0;
    materials[0].textures[SURF_TEXTURE_BASE_COLOR] =
        (surf_texture){.image = checks, .nearest = true};
    materials[0].unlit = true;
    pixels at = shoot_flat();
    for (int x = 0; x < SIDE; x++) cr_assert_float_eq(at[11][x][0], 100, 1);
}

Test(preview, matt_paint_shows_its_own_colour_and_gloss_catches_the_light) {
    materials[0].textures[SURF_TEXTURE_BASE_COLOR].image =
        picture(1, 1, (uint8_t[]){150, 150, 150, 255});
    materials[0].roughness = 0.9F;
    materials[0].metallic = 0;
    cr_expect_float_eq(shoot_flat()[MIDDLE][MIDDLE][1], 150, 10);
    materials[0].base_color = (surf_color){0, 0, 0, 1};
    materials[0].roughness = 0.08F;
    cr_expect_lt(shoot_flat()[MIDDLE][MIDDLE][1], 25);
    /* Tilted up and to the left, half way to the key light. */
    materials[0].textures[SURF_TEXTURE_NORMAL].image =
        picture(1, 1, (uint8_t[]){94, 170, 243, 255});
    cr_expect_gt(shoot_flat()[MIDDLE][MIDDLE][1], 200);
    materials[0].green = SURF_GREEN_DIRECTX;
    cr_expect_lt(shoot_flat()[MIDDLE][MIDDLE][1], 40);
}

Test(preview, a_camera_that_contradicts_itself_is_refused) {
    make_crossing();
    memcpy(view.camera.target, view.camera.position, sizeof view.camera.target);
    MUST_FAIL(surf_camera_check(&view.camera, &err), "remove yaw");
    view.camera.yaw = view.camera.pitch = SURF_CAMERA_UNSET;
    MUST_FAIL(surf_camera_check(&view.camera, &err), "same as its target");
}

/* Where red is in front, in linear light. */
static surf_vec3 seen_through_red(void) {
    const uint8_t *seen = ((pixels)shoot(2)->pixels)[MIDDLE][MIDDLE / 2];
    return (surf_vec3){surf_srgb_to_linear(seen[0] / 255.0F), surf_srgb_to_linear(seen[1] / 255.0F),
                       surf_srgb_to_linear(seen[2] / 255.0F)};
}

Test(preview, a_blended_surface_covers_its_alpha_of_what_is_behind_and_none_of_what_is_before) {
    make_crossing();
    materials[0].alpha_mode = SURF_ALPHA_BLEND;
    materials[0].base_color.a = 0.25F;
    cr_expect_float_eq(seen_through_red().x, 1, 0.01);
    scene.translucent = true;
    cr_expect_float_eq(seen_through_red().x, 0.25, 0.01);
    cr_expect_float_eq(seen_through_red().y, 0.75, 0.01);
    cr_expect_eq(((pixels)shoot(1)->pixels)[MIDDLE][MIDDLE + MIDDLE / 2][0], 0);
}

Test(preview, glass_passes_its_transmission_times_its_colour) {
    make_crossing();
    scene.translucent = true;
    materials[0].unlit = false;
    materials[0].roughness = materials[0].metallic = 0;
    materials[0].transmission = 0.8F;
    materials[0].base_color = (surf_color){1, 0.5F, 1, 1};
    float lit = seen_through_red().y;
    materials[1].base_color.g = 0;
    cr_expect_float_eq(lit - seen_through_red().y, 0.8 * 0.5, 0.01);
}
