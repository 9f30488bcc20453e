/* Environments, glass, painted lamps and guided sampling, against closed forms. */
#include "base/hash.h"
#include "support/lighting.h"

static surf_image *flat_sky(uint32_t width, float radiance) {
    surf_image *sky = test_image(width, width / 2, SURF_RGBA32F);
    for (size_t i = 0; i < 4 * surf_image_area(sky); i++) ((float *)sky->pixels)[i] = radiance;
    return sky;
}

Test(light_sources, an_environment_is_its_base_plus_its_sun_turned_by_the_right_hand) {
    scene s;
    begin(&s, 32);
    add_box(&s, V(0, 0, 0), V(1, 1, 1), 1, 0);
    surf_image *sky = flat_sky(128, 0.25F);
    ((float *)surf_image_row(sky, 20))[4 * 70] += 3000;
    surf_light *light = add_light(&s, SURF_LIGHT_ENVIRONMENT, 2, V(0, 0, 0));
    light->image = sky;
    light->rotation = 90;
    bake(&s);
    double drop = 20.5 / 64 * SURF_PI, turn = (70.5 / 128 - 0.5) * 2 * SURF_PI - SURF_PI / 2;
    double facing = 3000 * surf_sin(drop) * 2 * SURF_PI / 128 / 64;
    const double towards[3] = {surf_sin(drop) * surf_sin(turn), surf_cos(drop),
                               -surf_sin(drop) * surf_cos(turn)};
    cr_assert_lt(towards[0], -0.7);
    for (size_t side = 0; side < 6; side++) {
        double cosine = SURF_MAX(towards[side / 2] * (side % 2 ? 1 : -1), 0);
        surf_vec3 got = quad_light(&s, 2 * side, 0, 0);
        EXPECT_CLOSE(got.x, 2 * (0.25 + facing * cosine), 0.015);
        EXPECT_CLOSE(got.y, 0.5, 0.015);
    }
}

Test(light_sources, glass_and_blended_sheets_multiply_every_kind_of_light) {
    static const surf_light_type types[] = {SURF_LIGHT_SUN, SURF_LIGHT_POINT, SURF_LIGHT_SKY,
                                            SURF_LIGHT_AREA};
    for (size_t i = 0; i < 2 * SURF_COUNT(types); i++) {
        scene s;
        begin(&s, 24);
        add_floor(&s);
        add_light(&s, types[i / 2], 1, V(0, 3, 0))->radius = i % 2 ? 0.1F : 0;
        s.params.samples = 16;
        bake(&s);
        float open = floor_at(&s, 0, 0);
        /* Their diagonals lie right over the point, and must count once. */
        add_quad(&s, V(0, 0.01, 0), V(0, 0, 2), V(2, 0, 0), 1);
        add_quad(&s, V(0, 0.02, 0), V(2, 0, 0), V(0, 0, 2), 1);
        s.model->materials[1].transmission = 0.8F;
        s.model->materials[1].alpha_mode = SURF_ALPHA_BLEND;
        s.model->materials[1].base_color = (surf_color){1, 0.5F, 0, 0.75F};
        bake(&s);
        surf_vec3 got = quad_light(&s, 0, 0, 0);
        EXPECT_CLOSE(got.x, open * 0.85 * 0.85, 0.02);
        EXPECT_CLOSE(got.y, open * 0.55 * 0.55, 0.02);
        EXPECT_CLOSE(got.z, open * 0.25 * 0.25, 0.02);
    }
}

Test(light_sources, one_bright_texel_of_an_emissive_picture_gives_all_its_light) {
    scene s;
    begin(&s, 32);
    add_floor(&s);
    add_quad(&s, V(0, 1, 0), V(2, 0, 0), V(0, 0, 2), 1);
    bake(&s);
    surf_image *picture = test_image(512, 512, SURF_RGBA8);
    const surf_vec2 *uvs = &s.model->uvs[0][6];
    surf_vec2 uv = surf_blend2(uvs, 0.5F, 0.25F);
    ((uint8_t *)surf_image_row(picture, (size_t)(uv.y * 512)))[4 * (size_t)(uv.x * 512)] = 255;
    double texels = 512.0 * 512 * fabsf((uvs[2].x - uvs[0].x) * (uvs[2].y - uvs[0].y));
    s.params.denoise = false; /* which would flatten so steep a fall over so few texels */
    s.params.samples = 256;
    s.model->materials[1].emissive = V(texels / 16, 0, 0);
    s.model->materials[1].textures[SURF_TEXTURE_EMISSIVE].image = picture;
    bake(&s);
    for (int i = 1; i < 5; i++) {
        double squared = 1 + 0.25 * i * i + 0.25;
        EXPECT_CLOSE(floor_at(&s, 1 - 0.5 * i, -0.5), 1 / SURF_PI / (squared * squared), 0.07);
    }
}

Test(light_sources, a_two_sided_leaf_has_the_sum_of_its_sides_and_bounces_each_alone) {
    scene s;
    begin(&s, 32);
    add_floor(&s);
    add_quad(&s, V(0, 1, 0), V(1, 0, 0), V(0, 0, 1), 1);
    s.model->materials[1].double_sided = true;
    s.model->materials[0].base_color = (surf_color){0, 0, 0, 1};
    add_light(&s, SURF_LIGHT_SUN, SURF_PI_F, V(0, 0, 0));
    s.params.bounces = 1;
    bake(&s);
    cr_expect_eq(quad_light(&s, 2, 0, 0).x, 0);
    s.params.two_sided = true;
    bake(&s);
    EXPECT_CLOSE(quad_light(&s, 2, 0, 0).x, 1, 1e-4);
    cr_expect_eq(floor_at(&s, 0, 0), 0);
}

static void many_lamps(scene *s, surf_light_sampling sampling, surf_context *ctx) {
    static const surf_light_type types[] = {SURF_LIGHT_POINT, SURF_LIGHT_SPOT, SURF_LIGHT_AREA,
                                            SURF_LIGHT_POINT, SURF_LIGHT_SUN};
    begin(s, 40);
    add_floor(s);
    add_quad(s, V(0.7, 1, 0), V(0, 0, 2), V(0, 1, 0), 0);
    uint32_t seed = 5;
    for (int i = 0; i < 100; i++) {
        float x = 6 * test_random_unit(&seed) - 3, z = 6 * test_random_unit(&seed) - 3;
        surf_light *light = add_light(s, types[i % 5], i % 5 == 4 ? 0.1F : 1, V(x, 1.5, z));
        light->angle = 120;
        light->soft_angle = 60;
        light->radius = i % 5 == 3 ? 0.2F : 0;
    }
    s->params.sampling = sampling;
    bake_with(s, ctx);
}

Test(light_sources, sampled_lamps_add_up_to_what_tracing_them_all_gives) {
    scene all, sampled, threaded;
    many_lamps(&all, SURF_SAMPLING_UNIFORM, test_context(1, true));
    many_lamps(&sampled, SURF_SAMPLING_GUIDED, test_context(1, true));
    double mean = 0, squares = 0;
    for (int i = 0; i < 100; i++) {
        int column = i % 10, row = i / 10;
        double x = column * 0.4 - 1.8, z = row * 0.4 - 1.8;
        double error = floor_at(&sampled, x, z) / floor_at(&all, x, z) - 1;
        mean += error / 100;
        squares += error * error / 100;
    }
    cr_expect(fabs(mean) < 0.01 && sqrt(squares) < 0.04, "%g and %g", mean, sqrt(squares));
    many_lamps(&threaded, SURF_SAMPLING_GUIDED, test_context(3, false));
    cr_expect_eq(surf_fnv(0, threaded.lightmap->light, sizeof(surf_vec3[40][40])),
                 surf_fnv(0, sampled.lightmap->light, sizeof(surf_vec3[40][40])));
}

Test(light_sources, lamps_in_physical_units_are_exposed_and_others_left_alone) {
    static const struct {
        float lux, shown;
    } suns[] = {{3, 3 / SURF_PI_F}, {683 * 3, 3 / SURF_PI_F}, {100000, 1.4F}, {100, 0.7F}};
    for (size_t i = 0; i < SURF_COUNT(suns); i++) {
        scene s;
        begin(&s, 8);
        add_floor(&s);
        s.model->lights[s.model->light_count++] =
            (surf_model_light){SURF_MODEL_LIGHT_SUN, .direction = {0, -1, 0}, .color = {1, 1, 1},
                               .intensity = suns[i].lux};
        s.params.model_lights = SURF_LIGHT_AUTO;
        bake(&s);
        EXPECT_CLOSE(floor_at(&s, 0, 0), suns[i].shown, 1e-4);
    }
}

Test(light_sources, a_fitted_range_holds_the_light_but_not_a_lone_hot_spot) {
    surf_vec3 *light = SURF_NEW(test_arena(), surf_vec3, 4096);
    for (int i = 0; i < 4096; i++) light[i].y = (float)i / 4096 * 3;
    surf_lightmap map = {.width = 64, .height = 64, .light = light};
    cr_expect_eq(surf_lightmap_fit_range(&map), 3);
    light[9].z = 5000;
    cr_expect(surf_lightmap_fit_range(&map) > 3 && surf_lightmap_fit_range(&map) < 5);
}

Test(light_sources, a_fitted_range_gives_up_glare_but_not_a_sunlit_patch) {
    surf_vec3 *light = SURF_NEW(test_arena(), surf_vec3, 4096);
    surf_lightmap map = {.width = 64, .height = 64, .light = light};
    for (int i = 0; i < 4096; i++) light[i].x = i < 30 ? 100 : 1;
    cr_expect_eq(surf_lightmap_fit_range(&map), 8);
    for (int i = 0; i < 4096; i++) light[i].x = i < 30 ? 4 : 0.01F;
    cr_expect_eq(surf_lightmap_fit_range(&map), 4);
    for (int i = 0; i < 4096; i++) light[i].x = i < 60 ? 100 : 1;
    cr_expect_eq(surf_lightmap_fit_range(&map), 100);
}

Test(light_sources, daylight_joins_an_ornaments_glow_but_not_a_lamps) {
    static const struct {
        float side, glow;
        surf_texturing texturing;
        bool daylit;
    } cases[] = {{0.1F, 1, SURF_TEXTURING_LIGHTMAP, true},
                 {0.1F, 2, SURF_TEXTURING_LIGHTMAP, false},
                 {1, 1, SURF_TEXTURING_LIGHTMAP, false},
                 {0.1F, 1, SURF_TEXTURING_ATLAS, false}};
    for (size_t i = 0; i < SURF_COUNT(cases); i++) {
        scene s;
        begin(&s, 16);
        add_floor(&s);
        add_quad(&s, V(0, 1, 0), V(0, 0, cases[i].side), V(cases[i].side, 0, 0), 1);
        s.model->materials[1].emissive = V(cases[i].glow, cases[i].glow, cases[i].glow);
        s.params.texturing = cases[i].texturing;
        bake(&s);
        cr_expect_eq(floor_at(&s, -1.5, 1.5) > 0.5, cases[i].daylit, "case %zu", i);
    }
}

/* A floor under a lid with a hole, which takes about one ray in 700. */
Test(light_sources, sky_through_a_small_window_leaves_no_specks) {
    scene s;
    begin(&s, 64);
    add_floor(&s);
    const double hole = 0.15, far = 3, height = 4, middle = (far + hole) / 2;
    for (int side = -1; side <= 1; side += 2) {
        add_quad(&s, V(side * middle, height, 0), V(middle - hole, 0, 0), V(0, 0, far), 1);
        add_quad(&s, V(side * 2.5, 2, 0), V(0, 0, far), V(0, side * far, 0), 1);
        add_quad(&s, V(0, 2, side * 2.5), V(0, side * far, 0), V(far, 0, 0), 1);
        add_quad(&s, V(0, height, side * middle), V(hole, 0, 0), V(0, 0, middle - hole), 1);
    }
    add_light(&s, SURF_LIGHT_SKY, 1, V(0, 0, 0));
    s.params.sampling = SURF_SAMPLING_GUIDED;
    MUST(surf_model_finish(s.model, &err));
    for (size_t i = 0; i < 6; i++)
        s.model->uvs[0][i] =
            (surf_vec2){s.model->positions[i].x / 4 + 0.5F, s.model->positions[i].z / 4 + 0.5F};
    for (size_t t = 2; t < s.model->triangle_count; t++) s.model->lacks_uvs[t] = 1;
    surf_lightmap *made;
    MUST(surf_lightmap_bake(test_context(1, true), s.model, 0, &s.params, &made, &err));
    double worst = 0;
    for (int i = 0; i < 64 * 64; i++) {
        int column = i % 64, row = i / 64;
        double x = (column + 0.5) / 16 - 2, z = (row + 0.5) / 16 - 2;
        double squared = x * x + z * z + height * height;
        double expected = 4 * hole * hole * height * height / (SURF_PI * squared * squared);
        worst = SURF_MAX(worst, fabs(made->light[i].x / expected - 1));
    }
    cr_expect(worst < 0.3, "a texel is out by %g of its light", worst);
    surf_lightmap_destroy(made);
}
