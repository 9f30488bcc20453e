/* Occlusion, thickness and curvature against closed forms. */
#include "geom/asset/curvature.h"
#include "geom/ray/occlusion.h"
#include "support/shapes.h"
#include "support/support.h"

#define CUBE                                                                                       \
    "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\n"                     \
    "f 1 4 3 2\nf 5 6 7 8\nf 1 2 6 5\nf 3 4 8 7\nf 2 3 7 6\nf 1 5 8 4\n"

static surf_occluder occluder_of(const surf_model *model, uint32_t samples, float reach) {
    surf_context *ctx = test_context(1, true);
    surf_bvh *bvh;
    MUST(surf_bvh_create(ctx, model->positions, model->triangle_count, &bvh, &err));
    return (surf_occluder){ctx, model, bvh, NULL, samples, reach};
}

static void end_occluder(surf_occluder *occluder) {
    surf_bvh_destroy((surf_bvh *)occluder->bvh);
}

static void turn_inside_out(surf_model *model) {
    for (size_t i = 0; i < 3 * model->triangle_count; i++)
        model->normals[i] = surf_scale(model->normals[i], -1);
    for (size_t i = 0; i < 3 * model->triangle_count; i += 3) {
        surf_vec3 position = model->positions[i], normal = model->normals[i];
        model->positions[i] = model->positions[i + 1], model->normals[i] = model->normals[i + 1];
        model->positions[i + 1] = position, model->normals[i + 1] = normal;
    }
}

/* The least and greatest occlusion at points within, on the edges of and at the corners of each
 * triangle that has an area. */
static surf_vec2 occlusion_range(const surf_model *model) {
    static const float places[][2] = {{0.3F, 0.3F}, {0.5F, 0}, {0.5F, 0.5F}, {0, 0}, {0, 1}};
    surf_occluder occluder = occluder_of(model, 64, INFINITY);
    surf_vec2 range = {1, 0};
    for (uint32_t t = 0; t < model->triangle_count; t++) {
        if (surf_triangle_area(model->positions + 3 * (size_t)t) == 0) continue;
        for (uint32_t i = 0; i < SURF_COUNT(places); i++) {
            surf_model_point point = surf_model_point_at(model, t, places[i][0], places[i][1]);
            float open = surf_occlusion_at(&occluder, &point, surf_sample_shift(0, t, i), NULL);
            range = (surf_vec2){SURF_MIN(range.x, open), SURF_MAX(range.y, open)};
        }
    }
    end_occluder(&occluder);
    return range;
}

Test(occlusion, a_coarse_smooth_sphere_is_open_at_any_scale_and_place) {
    static const float cases[][2] = {{1, 0}, {1e-3F, 0}, {1e3F, 0}, {1, 5000}};
    for (size_t i = 0; i < SURF_COUNT(cases); i++) {
        surf_vec3 centre = {cases[i][1], cases[i][1], -cases[i][1]};
        float least = occlusion_range(test_sphere(5 + 2 * (uint32_t)i, centre, cases[i][0])).x;
        cr_expect_eq(least, 1, "case %zu: %g", i, least);
    }
}

Test(occlusion, a_closed_room_is_black_even_in_its_corners) {
    surf_model *room = test_obj(CUBE);
    turn_inside_out(room);
    cr_expect_eq(occlusion_range(room).y, 0);
}

Test(occlusion, a_sphere_overhead_hides_the_square_of_its_radius_over_its_height) {
    surf_model *model = test_sphere(48, (surf_vec3){0, 2, 0}, 1);
    memcpy(model->positions, (surf_vec3[]){{-1, 0, 1}, {1, 0, 1}, {0, 0, -1}},
           sizeof(surf_vec3[3]));
    model->normals[0] = model->normals[1] = model->normals[2] = (surf_vec3){0, 1, 0};
    surf_model_point point = surf_model_point_at(model, 0, 0.25F, 0.5F);
    surf_occluder occluder = occluder_of(model, 64, 10);
    for (uint32_t x = 0; x < 50; x++)
        cr_expect_float_eq(surf_occlusion_at(&occluder, &point, surf_sample_shift(0, x, 0), NULL),
                           0.75, 0.035);
    occluder.reach = 0.99F;
    cr_expect_eq(surf_occlusion_at(&occluder, &point, (surf_vec2){0, 0}, NULL), 1);
    end_occluder(&occluder);
}

Test(occlusion, a_wall_hides_half_and_bends_the_normal_away) {
    surf_model *model = test_obj("v 0 0 1\nv 1 0 0\nv 0 0 -1\nf 1 2 3\n"
                                 "v 0 -999 999\nv 0 -999 -999\nv 0 999 0\nf 4 5 6\n");
    surf_occluder occluder = occluder_of(model, 1024, INFINITY);
    surf_model_point point = surf_model_point_at(model, 0, 0.3F, 0.3F);
    surf_vec3 bent;
    cr_expect_float_eq(surf_occlusion_at(&occluder, &point, (surf_vec2){0.5F, 0}, &bent), 0.5,
                       0.005);
    /* Over half a hemisphere the means are 4 / (3 pi) across and 2 / 3 up. */
    cr_expect_lt(surf_length(surf_sub(bent, surf_unit((surf_vec3){4 / SURF_PI_F, 2, 0}))), 0.01F);
    end_occluder(&occluder);
}

Test(thickness, a_sphere_is_four_thirds_of_its_radius_thick) {
    surf_model *ball = test_sphere(40, (surf_vec3){1, 2, 3}, 3);
    surf_occluder occluder = occluder_of(ball, 256, 8);
    surf_model_point point = surf_model_point_at(ball, 3000, 0.3F, 0.3F);
    cr_expect_float_eq(surf_thickness_at(&occluder, &point, (surf_vec2){0.5F, 0.5F}), 0.5, 0.01);
    end_occluder(&occluder);
}

/* The least and greatest curvature near the middles and corners of triangles. */
static surf_vec2 curvature_range(const surf_model *model, float radius) {
    surf_curvature *curvature;
    MUST(surf_curvature_create(test_context(1, true), model, radius, &curvature, &err));
    surf_vec2 range = {INFINITY, -INFINITY};
    for (uint32_t i = 0; i < 2 * model->triangle_count; i++) {
        if (surf_triangle_area(model->positions + 3 * (size_t)(i / 2)) == 0) continue;
        float weight = i % 2 ? 0.33F : 0.01F;
        surf_model_point point = surf_model_point_at(model, i / 2, weight, weight);
        float value = surf_curvature_at(curvature, &point);
        range = (surf_vec2){SURF_MIN(range.x, value), SURF_MAX(range.y, value)};
    }
    surf_curvature_destroy(curvature);
    return range;
}

Test(curvature, a_sphere_is_one_over_its_radius_across_seams_and_a_hollow_is_negative) {
    surf_model *ball = test_sphere(16, (surf_vec3){0, 0, 0}, 2);
    surf_vec2 range = curvature_range(ball, 0.05F);
    cr_expect(range.x > 0.499F && range.y < 0.501F, "%g to %g", range.x, range.y);
    turn_inside_out(ball);
    range = curvature_range(ball, 0.05F);
    cr_expect(range.x > -0.501F && range.y < -0.499F, "%g to %g", range.x, range.y);
}

Test(curvature, flat_facets_add_up_to_the_sphere_that_they_stand_for) {
    surf_model *ball = test_sphere(24, (surf_vec3){0, 0, 0}, 2);
    memset(ball->normals, 0, 3 * ball->triangle_count * sizeof *ball->normals);
    MUST(surf_model_finish(ball, &err));
    for (int wide = 0; wide < 2; wide++) {
        surf_vec2 range = curvature_range(ball, wide ? 1 : 0.05F);
        cr_expect(range.x > 0.42F && range.y < 0.58F, "%g to %g", range.x, range.y);
    }
}

Test(curvature, a_tilted_plane_is_neutral_however_it_is_cut) {
    surf_model *plane = test_obj("v 0 0 0\nv 1 0 .3\nv 1 1 1\nv 0 1 .7\nv .1 .7 .52\nv .9 .2 .41\n"
                                 "f 1 2 6\nf 1 6 5\nf 2 3 6\nf 6 3 5\nf 3 4 5\nf 4 1 5\n");
    surf_vec2 range = curvature_range(plane, 0.5F);
    cr_expect(range.x == 0 && range.y == 0, "%g to %g", range.x, range.y);
}

Test(curvature, a_hard_edge_is_as_wide_as_the_radius) {
    surf_model *cube = test_obj(CUBE);
    surf_curvature *curvature;
    MUST(surf_curvature_create(test_context(1, true), cube, 0.1F, &curvature, &err));
    surf_model_point edge = surf_model_point_at(cube, 0, 0.5F, 0);
    surf_model_point clear = surf_model_point_at(cube, 0, 0.4F, 0.101F);
    cr_expect_float_eq(surf_curvature_at(curvature, &edge), 8, 0.01);
    cr_expect_eq(surf_curvature_at(curvature, &clear), 0);
    surf_curvature_destroy(curvature);
}
