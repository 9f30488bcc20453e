#include "geom/uv/unwrap.h"

#include "geom/uv/pieces.h"
#include "geom/uv/unwrap/cholesky.h"
#include "support/shapes.h"
#include "support/support.h"

static surf_model *blank(size_t triangles) {
    surf_model *model;
    MUST(surf_model_create((surf_model_shape){.triangles = triangles}, &model, &err));
    return test_keep_model(model);
}

static surf_model *finished(surf_model *model) {
    MUST(surf_model_finish(model, &err));
    return model;
}

static surf_model *sheet(uint32_t columns, uint32_t rows, surf_vec3 (*at)(float u, float v)) {
    static const uint32_t steps[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    surf_model *model = blank(2 * (size_t)columns * rows);
    for (uint32_t i = 0; i < 6 * columns * rows; i++) {
        uint32_t x = i / 6 % columns + steps[i % 6][0], y = i / 6 / columns + steps[i % 6][1];
        model->positions[i] = at((float)x / (float)columns, (float)y / (float)rows);
    }
    return finished(model);
}

static surf_vec3 flat(float u, float v) {
    return (surf_vec3){u, v, 0};
}

static surf_vec3 tube(float u, float v) {
    double angle = u < 1 ? 2 * SURF_PI * u : 0;
    return (surf_vec3){(float)surf_cos(angle), (float)surf_sin(angle), 6 * v};
}

/* Five turns of a ramp, which faces one way all over and would lie on itself. */
static surf_vec3 spiral(float u, float v) {
    double angle = 10 * SURF_PI * u;
    return (surf_vec3){(float)surf_cos(angle) * (1 + v), (float)surf_sin(angle) * (1 + v), u / 8};
}

static surf_vec3 crumpled(float u, float v) {
    uint32_t state = (uint32_t)(u * 1000) * 4099 + (uint32_t)(v * 1000);
    return (surf_vec3){u, v, test_random_unit(&state) / 16};
}

/* Random triangles on a few points of a grid: doubled, collapsed, in line, and many to an edge. */
static surf_model *tangle(uint32_t seed) {
    surf_model *model = blank(300);
    for (size_t i = 0; i < 900; i++) {
        uint32_t point = test_random(&seed) % 18, row = point / 3 % 3, layer = point / 9;
        model->positions[i] = (surf_vec3){(float)(point % 3), (float)row, (float)layer};
    }
    return finished(model);
}

typedef struct layout {
    surf_uv_charts charts;
    surf_unwrap_facts facts;
} layout;

static uint32_t chart_at(const layout *l, const surf_texel_map *map, uint32_t x, uint32_t y) {
    uint32_t t = x < map->width && y < map->height ? surf_texel_triangle(map, x, y) : UINT32_MAX;
    return t == UINT32_MAX ? SURF_NO_CHART : l->charts.chart_of[t];
}

static void check_gaps(const layout *l, const surf_texel_map *map, uint32_t gap) {
    uint32_t span = 2 * gap + 1, meetings = 0;
    for (uint32_t i = 0; i < map->width * map->height; i++) {
        uint32_t x = i % map->width, y = i / map->width, own = chart_at(l, map, x, y);
        for (uint32_t k = 0; own != SURF_NO_CHART && k < span * (gap + 1); k++) {
            uint32_t other = chart_at(l, map, x + k % span - gap, y + k / span);
            meetings += other != SURF_NO_CHART && other != own;
        }
    }
    cr_expect_eq(meetings, 0, "charts come within %u texels", gap);
}

/* Unwraps, and checks the result against the rasteriser. */
static surf_unwrap_facts sound_layout(surf_model *model, surf_pack_params pack) {
    surf_context *ctx = test_context(2, true);
    layout l;
    surf_vec2 *uvs = model->uvs[0] = SURF_NEW(test_arena(), surf_vec2, 3 * model->triangle_count);
    MUST(surf_uv_cut(ctx, model, &(surf_cut_params){0}, &l.charts, &err));
    MUST(surf_uv_lay_out(model, &l.charts, &pack, uvs, &l.facts, &err));
    size_t outside = 0, flipped = 0;
    for (size_t i = 0; i < 3 * model->triangle_count; i++) {
        outside += !(uvs[i].x >= 0 && uvs[i].x <= 1 && uvs[i].y >= 0 && uvs[i].y <= 1);
        model->lacks_uvs[i / 3] = 0;
        if (i % 3 == 0 && surf_triangle_area(model->positions + i) > 1e-9F)
            flipped += !(surf_uv_area(uvs + i) < 0);
    }
    cr_expect(!outside && !flipped, "%zu outside, %zu flipped or dropped", outside, flipped);
    surf_texel_map *map;
    surf_texel_params params = {pack.width, pack.height, .centers_only = true};
    MUST(surf_texel_map_create(ctx, model, &params, &map, &err));
    cr_expect_eq(map->overlapping_texels, 0);
    cr_expect_float_eq(l.facts.coverage, (double)map->inside_texels / pack.width / pack.height,
                       1e-9);
    cr_expect(l.facts.stretch > 0.999 && l.facts.stretch < 1.03, "stretch %g", l.facts.stretch);
    check_gaps(&l, map, pack.gap);
    surf_texel_map_destroy(map);
    surf_arena_free(&l.charts.arena);
    return l.facts;
}

Test(unwrap, a_square_fills_the_picture_and_a_tube_rolls_out_whole) {
    surf_unwrap_facts facts = sound_layout(sheet(7, 5, flat), (surf_pack_params){128, 128, 2, 0});
    cr_expect_eq(facts.charts, 1);
    cr_expect_float_eq(facts.coverage, 126.0 * 126 / 128 / 128, 1e-9);
    facts = sound_layout(sheet(32, 4, tube), (surf_pack_params){128, 128, 2, 0});
    cr_expect_eq(facts.charts, 1);
    cr_expect_float_eq(facts.stretch, 1, 1e-4);
}

Test(unwrap, a_box_is_cut_on_its_edges) {
    surf_model *box =
        test_obj("v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\n"
                 "f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n");
    surf_unwrap_facts facts = sound_layout(box, (surf_pack_params){192, 128, 2, 0});
    cr_expect(facts.charts == 6 && facts.coverage > 0.9, "coverage %g", facts.coverage);
}

Test(unwrap, curved_shapes_keep_every_gap_at_any_size) {
    for (uint32_t gap = 1; gap <= 5; gap++) {
        surf_unwrap_facts facts = sound_layout(test_sphere(12, (surf_vec3){3, 0, 0}, 2),
                                               (surf_pack_params){100 + 9 * gap, 131, gap, 0});
        cr_expect(facts.charts < 20 && facts.coverage > 0.5, "coverage %g", facts.coverage);
    }
}

Test(unwrap, no_mesh_overlaps_flips_or_loses_a_triangle) {
    surf_pack_params pack = {200, 200, 2, 0};
    cr_expect_geq(sound_layout(sheet(120, 3, spiral), pack).charts, 5);
    sound_layout(sheet(24, 24, crumpled), pack);
    for (uint32_t seed = 1; seed <= 3; seed++) sound_layout(tangle(seed), pack);
    surf_unwrap_facts facts = sound_layout(finished(blank(5)), pack);
    cr_expect(facts.charts == 1 && facts.coverage == 0);
}

Test(unwrap, a_doubled_sheet_is_two_charts) {
    const surf_model *one = sheet(6, 6, flat);
    surf_model *both = blank(2 * one->triangle_count);
    for (size_t i = 0; i < 3 * one->triangle_count; i++)
        both->positions[i / 3 * 6 + i % 3] = both->positions[i / 3 * 6 + 5 - i % 3] =
            one->positions[i];
    cr_expect_eq(sound_layout(finished(both), (surf_pack_params){128, 64, 2, 0}).charts, 2);
}

Test(unwrap, thousands_of_parts_fit_or_are_refused) {
    surf_model *model = blank(3000);
    uint32_t seed = 7;
    for (size_t i = 0; i < 9000; i++)
        model->positions[i] =
            (surf_vec3){test_random_unit(&seed), test_random_unit(&seed), test_random_unit(&seed)};
    cr_expect_eq(sound_layout(finished(model), (surf_pack_params){300, 300, 2, 0}).charts, 3000);
    surf_unwrap_params params;
    surf_unwrap_params_init(&params, sizeof params);
    params.size[0] = params.size[1] = 64;
    MUST_FAIL(surf_model_unwrap(test_context(1, true), model, &params, NULL, &err), "`size`");
}

Test(unwrap, a_set_scale_places_what_fits_and_only_chosen_triangles_are_cut) {
    surf_model *model = sheet(2, 1, flat);
    surf_uv_charts cut;
    surf_context *ctx = test_context(1, true);
    MUST(surf_uv_cut(ctx, model, &(surf_cut_params){(uint8_t[]){1, 1, 0, 0}, .longest = 9}, &cut,
                     &err));
    cr_assert(cut.count == 1 && cut.chart_of[2] == SURF_NO_CHART);
    surf_uv_chart copies[10];
    surf_uv_place places[10];
    surf_pack_facts facts;
    for (size_t i = 0; i < 10; i++) copies[i] = cut.items[0];
    /* Each is 30 x 15 texels and its gap, so there is room for 2 x 3. */
    MUST(surf_uv_pack(copies, 10, &(surf_pack_params){64, 51, 2, 30}, places, &facts, &err));
    cr_expect(facts.placed == 6 && places[5].placed && !places[6].placed, "%zu", facts.placed);
    surf_arena_free(&cut.arena);
}

Test(unwrap, threads_never_change_the_layout) {
    surf_model *a = sheet(20, 20, crumpled), *b = sheet(20, 20, crumpled);
    surf_unwrap_params params;
    surf_unwrap_params_init(&params, sizeof params);
    params.size[0] = params.size[1] = 128;
    params.uv_set = 1;
    MUST(surf_model_unwrap(test_context(1, false), a, &params, NULL, &err));
    MUST(surf_model_unwrap(test_context(5, true), b, &params, NULL, &err));
    cr_expect_arr_eq(a->uvs[1], b->uvs[1], 3 * a->triangle_count * sizeof(surf_vec2));
}

Test(unwrap, the_solver_undoes_a_multiplication) {
    enum { SIDE = 20, SIZE = SIDE * SIDE };
    double diagonal[SIZE], values[2 * SIZE];
    uint32_t ends[4 * SIZE], seed = 3;
    surf_point places[SIZE], truth[SIZE], sides[SIZE];
    size_t count = 0;
    for (uint32_t i = 0; i < SIZE; i++) {
        uint32_t row = i / SIDE;
        places[i] = (surf_point){i % SIDE, row};
        truth[i] = (surf_point){test_random_unit(&seed), test_random_unit(&seed)};
        sides[i] = surf_scale2(truth[i], diagonal[i] = 4.1);
    }
    for (uint32_t i = 0; i < 2 * SIZE; i++) {
        uint32_t a = i / 2, b = a + (i % 2 ? SIDE : 1);
        if (b >= SIZE) continue;
        values[count] = -test_random_unit(&seed);
        sides[a] = surf_add2(sides[a], surf_scale2(truth[b], values[count]));
        sides[b] = surf_add2(sides[b], surf_scale2(truth[a], values[count]));
        ends[2 * count] = a;
        ends[2 * count++ + 1] = b;
    }
    surf_cholesky factor;
    cr_assert(surf_cholesky_factor(
        test_arena(), &(surf_sparse){SIZE, count, diagonal, values, ends, places}, &factor));
    surf_cholesky_solve(&factor, sides);
    for (size_t i = 0; i < SIZE; i++)
        cr_assert_lt(surf_length2(surf_sub2(sides[i], truth[i])), 1e-12);
}
