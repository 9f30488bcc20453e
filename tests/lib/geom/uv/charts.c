#include "geom/uv/charts.h"
#include "geom/uv/texel_map.h"
#include "support/shapes.h"
#include "support/support.h"

static surf_vec2 *unwrap(const surf_model *model, uint32_t size, surf_chart_facts *facts) {
    surf_vec2 *uvs = SURF_NEW(test_arena(), surf_vec2, 3 * model->triangle_count);
    MUST(surf_charts_unwrap(model, (surf_chart_params){size, size, 2}, uvs, facts, &err));
    return uvs;
}

/* The share of the square that is covered, having checked that none of it is covered twice. */
static double coverage(const surf_model *model, surf_vec2 *uvs) {
    surf_texel_map *map;
    surf_texel_params params = {.width = 509, .height = 509, .centers_only = true};
    surf_model unwrapped = *model;
    unwrapped.uvs[0] = uvs;
    unwrapped.lacks_uvs = SURF_NEW(test_arena(), uint8_t, model->triangle_count);
    MUST(surf_texel_map_create(test_context(1, true), &unwrapped, &params, &map, &err));
    cr_expect_eq(map->overlapping_texels, 0);
    cr_expect_eq(map->outside_triangles, 0);
    double share = (double)map->inside_texels / (509 * 509);
    surf_texel_map_destroy(map);
    return share;
}

Test(charts, a_sphere_is_cut_into_few_charts_that_are_little_stretched) {
    const surf_model *model = test_sphere(12, (surf_vec3){5, 6, 7}, 2);
    surf_chart_facts facts;
    surf_vec2 *uvs = unwrap(model, 256, &facts);
    cr_expect_leq(facts.charts, 30);
    cr_expect_gt(coverage(model, uvs), 0.35);
    for (size_t t = 0; t < model->triangle_count; t++) {
        surf_vec3 flat[3];
        for (size_t k = 0; k < 3; k++)
            flat[k] = surf_scale((surf_vec3){uvs[3 * t + k].x, uvs[3 * t + k].y, 0},
                                 256 / facts.texels_per_unit);
        float area = surf_triangle_area(&model->positions[3 * t]),
              mapped = surf_triangle_area(flat);
        if (area > 1e-6F)
            cr_expect(mapped > 0.3F * area && mapped < 1.2F * area, "triangle %zu", t);
    }
}

Test(charts, a_ramp_that_winds_over_itself_is_cut_where_it_would_overlap) {
    surf_buffer text = {0};
    surf_put_text(&text, "s 1\n");
    for (int i = 0; i <= 60; i++) {
        for (int radius = 1; radius <= 2; radius++)
            surf_put_format(&text, "v %f %f %f\n", radius * surf_cos(i * 0.3), i * 0.02,
                            radius * surf_sin(i * 0.3));
        if (i > 0) surf_put_text(&text, "f -4 -2 -1 -3\n");
    }
    const surf_model *model = test_obj("%s", (const char *)text.data);
    surf_buffer_free(&text);
    surf_chart_facts facts;
    cr_expect_gt(coverage(model, unwrap(model, 128, &facts)), 0.2);
    cr_expect(facts.charts >= 3 && facts.charts <= 6, "%zu", facts.charts);
}

Test(charts, a_turned_rectangle_is_squared_up_onto_texel_centres) {
    const surf_model *model = test_obj("v 0 0 0\nv 3 4 0\nv -1 7 0\nv -4 3 0\nf 1 2 3 4\n");
    surf_chart_facts facts;
    const surf_vec2 *uvs = unwrap(model, 16, &facts);
    for (int i = 0; i < 6; i++) {
        cr_expect_float_eq(fabsf(uvs[i].x * 16 - 8), 7.5, 1e-4);
        cr_expect_float_eq(fabsf(uvs[i].y * 16 - 8), 7.5, 1e-4);
    }
}

Test(charts, a_small_page_gives_up_the_gap_and_then_says_what_size_would_do) {
    const surf_model *model = test_sphere(12, (surf_vec3){0, 0, 0}, 1);
    surf_chart_facts facts;
    surf_vec2 *uvs = unwrap(model, 8, &facts);
    cr_expect_eq(facts.gap, 0);
    cr_expect_gt(coverage(model, uvs), 0);
    MUST_FAIL(surf_charts_unwrap(model, (surf_chart_params){2, 2, 2}, uvs, &facts, &err), "`size`");
}

Test(charts, triangles_with_no_area_get_finite_uvs) {
    const surf_model *model = test_obj("v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\nf 1 1 1\n");
    surf_chart_facts facts;
    const surf_vec2 *uvs = unwrap(model, 16, &facts);
    for (size_t i = 0; i < 3 * model->triangle_count; i++)
        cr_expect(uvs[i].x >= 0 && uvs[i].x <= 1 && uvs[i].y >= 0 && uvs[i].y <= 1);
}
