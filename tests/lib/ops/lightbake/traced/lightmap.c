/* Model lightmaps, against closed forms. */
#include "base/hash.h"
#include "support/lighting.h"

Test(model_light, a_sun_follows_the_cosine_law) {
    for (int degrees = 0; degrees < 90; degrees += 20) {
        scene s;
        begin(&s, 8);
        add_floor(&s);
        surf_light *sun = add_light(&s, SURF_LIGHT_SUN, 2, V(0, 0, 0));
        sun->direction[0] = 7 * (float)surf_sin(surf_radians(degrees));
        sun->direction[1] = -7 * (float)surf_cos(surf_radians(degrees));
        sun->radius = degrees % 40 ? 3 : 0;
        bake(&s);
        EXPECT_CLOSE(floor_at(&s, 1, 1), 2 * surf_cos(surf_radians(degrees)) / SURF_PI, 1e-5);
    }
}

Test(model_light, a_point_follows_the_inverse_square_and_a_spot_keeps_to_its_cone) {
    scene s;
    begin(&s, 65);
    add_floor(&s);
    surf_light *light = add_light(&s, SURF_LIGHT_POINT, 5, V(0, 1.5, 0));
    s.params.supersample = 1; /* the closed form is for a texel's centre */
    bake(&s);
    for (int x = 0; x <= 2; x++)
        EXPECT_CLOSE(floor_at(&s, x, 0), 5 * 1.5 / surf_pow(2.25 + x * x, 1.5) / SURF_PI, 0.003);
    light->type = SURF_LIGHT_SPOT;
    light->angle = 90;
    bake(&s);
    EXPECT_CLOSE(floor_at(&s, 0, 0), 5 / 2.25 / SURF_PI, 0.003);
    cr_expect(floor_at(&s, 1.4, 0) > 0.2 && floor_at(&s, 1.6, 0) == 0);
}

Test(model_light, a_models_own_light_has_the_range_that_gltf_defines) {
    scene s;
    begin(&s, 33);
    add_floor(&s);
    s.model->lights[s.model->light_count++] =
        (surf_model_light){.position = {0, 1, 0}, .color = {1, 1, 1}, .intensity = 600, .range = 2};
    s.params.model_lights = 0.01F;
    bake(&s);
    EXPECT_CLOSE(floor_at(&s, 0, 0), 6 * (15.0 / 16) / SURF_PI, 0.003);
    cr_expect_eq(floor_at(&s, 1.9, 0), 0);
}

Test(model_light, an_area_light_and_an_emissive_quad_both_give_the_form_factor) {
    /* From a point to a square of side 2 that hangs 1 above it. */
    double factor = 4 / SURF_PI * sqrt(0.5) * surf_atan2(sqrt(0.5), 1);
    scene s;
    begin(&s, 33);
    add_floor(&s);
    surf_light *panel = add_light(&s, SURF_LIGHT_AREA, 3, V(0, 1, 0));
    panel->size[0] = panel->size[1] = 2;
    bake(&s);
    EXPECT_CLOSE(floor_at(&s, 0, 0), 3 * factor, 0.002);
    s.params.light_count = 0;
    add_quad(&s, V(0, 1, 0), V(1, 0, 0), V(0, 0, 1), 1);
    s.model->materials[1].emissive = V(3, 0, 0);
    bake(&s);
    EXPECT_CLOSE(floor_at(&s, 0, 0), 3 * factor, 0.03);
}

Test(model_light, an_emissive_picture_shines_from_where_it_is_bright) {
    scene s;
    begin(&s, 48);
    add_floor(&s);
    add_quad(&s, V(0, 0.5, 0), V(2, 0, 0), V(0, 0, 2), 1);
    bake(&s);
    surf_image *picture = test_image(48, 48, SURF_RGBA8);
    surf_vec2 uv = surf_blend2(&s.model->uvs[0][6], 0.5F, 0.25F);
    ((uint8_t *)surf_image_row(picture, (size_t)(uv.y * 48)))[4 * (size_t)(uv.x * 48)] = 255;
    s.model->materials[1].emissive = V(50, 50, 50);
    s.model->materials[1].textures[SURF_TEXTURE_EMISSIVE].image = picture;
    bake(&s);
    cr_expect_gt(floor_at(&s, 1, -1), 0.2);
    cr_expect_lt(floor_at(&s, -1, 1), 0.02);
    cr_expect_eq(quad_light(&s, 0, -0.5, 0.5).y, 0);
}

Test(model_light, bounces_in_a_furnace_sum_to_the_geometric_series_in_each_colour) {
    static const uint32_t counts[] = {0, 1, 2, 12};
    for (size_t i = 0; i < SURF_COUNT(counts); i++) {
        scene s;
        begin(&s, 32);
        add_box(&s, V(0, 0, 0), V(1, 1, 1), -1, 0);
        s.model->materials[0].emissive = V(1, 1, 1);
        s.model->materials[0].base_color = (surf_color){0.8F, 0.5F, 0, 1};
        s.params.bounces = counts[i];
        bake(&s);
        surf_vec3 got = quad_light(&s, 0, 0.1, 0.2);
        EXPECT_CLOSE(got.x, (1 - surf_pow(0.8, counts[i] + 1)) / 0.2, 0.02);
        EXPECT_CLOSE(got.y, (1 - surf_pow(0.5, counts[i] + 1)) / 0.5, 0.02);
        EXPECT_CLOSE(got.z, 1, 0.02);
    }
}

Test(model_light, a_sealed_room_stays_black_even_where_its_floor_runs_on_outside) {
    scene s;
    begin(&s, 64);
    add_floor(&s);
    add_box(&s, V(0, 0.5, 0), V(1, 0.6, 0.93), -1, 0);
    add_light(&s, SURF_LIGHT_SUN, 50, V(0, 0, 0));
    add_light(&s, SURF_LIGHT_SKY, 50, V(0, 0, 0));
    s.params.bounces = s.params.supersample = 2;
    s.params.samples = 16;
    bake(&s);
    for (int i = 0; i < 121; i++) {
        int column = i % 11 - 5, row = i / 11 - 5;
        cr_expect_eq(floor_at(&s, column * 0.199, row * 0.185), 0, "floor at %d", i);
        for (size_t wall = 2; wall < 14; wall += 2)
            cr_expect_lt(quad_light(&s, wall, column * 0.2, row * 0.2).x, 1e-6);
    }
    cr_expect_gt(floor_at(&s, 1.8, 0), 30);
}

Test(model_light, buried_texels_do_not_darken_the_floor_round_a_pillar) {
    for (int kind = 0; kind < 3; kind++) {
        bool hovers = kind == 2;
        scene s;
        begin(&s, 40);
        add_floor(&s);
        add_box(&s, V(0, hovers ? 0.51 : 0.4, 0), V(0.53, 0.5, 0.47), 1, 1);
        s.model->materials[1].double_sided = kind == 1;
        add_light(&s, SURF_LIGHT_SUN, SURF_PI_F, V(0, 0, 0));
        bake(&s);
        cr_expect_gt(s.lightmap->buried_texels, 0);
        for (int i = -5; i <= 5; i++) {
            EXPECT_CLOSE(floor_at(&s, 0.531, i * 0.1), 1, 1e-4);
            EXPECT_CLOSE(floor_at(&s, i * 0.1, -0.471), 1, 1e-4);
        }
    }
}

Test(model_light, two_sheets_that_face_each_other_across_a_hair_are_lit_from_outside) {
    scene s;
    begin(&s, 16);
    add_floor(&s);
    add_quad(&s, V(0, 0.002, 0), V(2, 0, 0), V(0, 0, 2), 0);
    add_light(&s, SURF_LIGHT_SKY, 1, V(0, 0, 0));
    bake(&s);
    EXPECT_CLOSE(floor_at(&s, 1, 0.5), 1, 1e-5);
    EXPECT_CLOSE(quad_light(&s, 2, 0.5, 0.2).x, 1, 1e-5);
}

Test(model_light, a_sheet_that_lies_face_down_on_a_larger_one_takes_no_light_through_it) {
    scene s;
    begin(&s, 32);
    add_floor(&s);
    add_quad(&s, V(0, 0.002, 0), V(1, 0, 0), V(0, 0, 1), 0);
    add_light(&s, SURF_LIGHT_SUN, 1, V(0, 0, 0))->direction[1] = 1;
    bake(&s);
    cr_expect_eq(quad_light(&s, 2, 0.5, 0.2).x, 0);
}

Test(model_light, a_lamp_with_a_radius_half_lights_the_edge_of_its_shadow) {
    scene s;
    begin(&s, 64);
    add_floor(&s);
    add_quad(&s, V(-1, 1, 0), V(0, 0, 2), V(1, 0, 0), 0);
    add_light(&s, SURF_LIGHT_POINT, 4 * SURF_PI_F, V(0, 2, 0))->radius = 0.4F;
    bake(&s);
    EXPECT_CLOSE(floor_at(&s, 0, 0), 0.5, 0.06);
    cr_expect(floor_at(&s, -0.2, 0) > 0.1 && floor_at(&s, -0.7, 0) == 0);
}

/* The root mean square error under a black ceiling of side 1, which hangs 1 above the floor. */
static double sky_error(bool denoise) {
    scene s;
    begin(&s, 96);
    add_floor(&s);
    add_quad(&s, V(0, 1, 0), V(0.5, 0, 0), V(0, 0, 0.5), 0);
    add_light(&s, SURF_LIGHT_SKY, 1, V(0, 0, 0));
    s.params.denoise = denoise;
    bake(&s);
    double sum = 0;
    for (int i = 0; i < 400; i++) {
        int column = i % 20, row = i / 20;
        double x = column * 0.13 - 1.2, z = row * 0.13 - 1.2, hidden = 0;
        for (int corner = 0; corner < 4; corner++) {
            double a = 0.5 + (corner & 1 ? x : -x), b = 0.5 + (corner & 2 ? z : -z);
            double over_a = sqrt(1 + a * a), over_b = sqrt(1 + b * b);
            hidden += (a / over_a * surf_atan2(b, over_a) + b / over_b * surf_atan2(a, over_b)) /
                      (2 * SURF_PI);
        }
        double error = floor_at(&s, x, z) - (1 - hidden);
        sum += error * error;
    }
    return sqrt(sum / 400);
}

Test(model_light, the_denoiser_brings_sky_light_nearer_to_the_truth) {
    double raw = sky_error(false), clean = sky_error(true);
    cr_expect(raw < 0.02 && clean < 0.6 * raw, "%g, then %g", raw, clean);
}

Test(model_light, dirt_darkens_only_within_its_depth) {
    scene s;
    begin(&s, 48);
    add_floor(&s);
    add_quad(&s, V(-2, 1, 0), V(0, 1, 0), V(0, 0, 2), 0);
    add_light(&s, SURF_LIGHT_SUN, SURF_PI_F, V(0, 0, 0));
    s.params.dirt = true;
    s.params.dirt_depth = 1;
    bake(&s);
    EXPECT_CLOSE(floor_at(&s, 0, 0), 1, 1e-4);
    EXPECT_CLOSE(floor_at(&s, -2, 0), 0.5, 0.1);
}

static void lit_sphere(scene *s, surf_context *ctx) {
    begin(s, 48);
    s->model = test_sphere(8, V(0, 0, 0), 1);
    add_light(s, SURF_LIGHT_POINT, 3 * SURF_PI_F, V(1, 2, 1))->radius = 0.1F;
    add_light(s, SURF_LIGHT_SKY, 0.1F, V(0, 0, 0));
    s->params.samples = 12;
    s->params.bounces = 1;
    bake_with(s, ctx);
}

Test(model_light, charts_agree_along_their_seams) {
    scene s;
    lit_sphere(&s, test_context(1, true));
    size_t corners = 3 * s.model->triangle_count, seams = 0;
    uint32_t *twins = SURF_NEW(test_arena(), uint32_t, corners);
    MUST(surf_smooth_twins(s.model, 0.99F, twins, &err));
    float total = 0;
    for (uint32_t edge = 0; edge < corners; edge++) {
        if (twins[edge] >= edge) continue;
        surf_vec2 middles[2];
        for (int side = 0; side < 2; side++) {
            uint32_t from = side ? twins[edge] : edge;
            surf_vec2 a = s.model->uvs[0][from], b = s.model->uvs[0][surf_edge_end(from)];
            middles[side] = (surf_vec2){(a.x + b.x) / 2, (a.y + b.y) / 2};
        }
        if (middles[0].x == middles[1].x) continue;
        float here = surf_lightmap_sample(s.lightmap, middles[0]).x;
        total += fabsf(surf_lightmap_sample(s.lightmap, middles[1]).x / here - 1);
        seams++;
    }
    cr_assert_gt(seams, 20);
    cr_expect_lt(total / (float)seams, 0.005, "%g", (double)(total / (float)seams));
}

Test(model_light, threads_and_kernels_never_change_a_bit) {
    static const uint32_t threads[] = {1, 2, 8};
    uint64_t digests[3];
    for (size_t i = 0; i < 3; i++) {
        scene s;
        lit_sphere(&s, test_context(threads[i], i > 0));
        digests[i] = surf_fnv(SURF_FNV_START, s.lightmap->light, sizeof(surf_vec3[48][48]));
        cr_expect_eq(digests[i], digests[0], "%u threads", threads[i]);
    }
}
