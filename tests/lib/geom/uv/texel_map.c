#include "geom/uv/audit.h"
#include "image/padding.h"
#include "support/support.h"

typedef struct island {
    float left, top, right, bottom;
    uint32_t material;
} island;

static surf_model *model;
static surf_texel_map *map;

static void release(void) {
    surf_texel_map_destroy(map);
    surf_model_destroy(model);
    map = NULL;
    model = NULL;
}

TestSuite(texel_map, .fini = release);

/* Each island is triangles 2i and 2i + 1, a unit square in space. */
static void make_model(const island *islands, size_t count) {
    static const surf_vec2 unit[6] = {{0, 0}, {0, 1}, {1, 1}, {0, 0}, {1, 1}, {1, 0}};
    release();
    surf_model_shape shape = {.triangles = 2 * count, .materials = 3, .uv_sets = 1};
    MUST(surf_model_create(shape, &model, &err));
    for (size_t i = 0; i < 6 * count; i++) {
        island s = islands[i / 6];
        surf_vec2 p = unit[i % 6];
        model->positions[i] = (surf_vec3){p.x, -p.y, 0};
        model->uvs[0][i] = (surf_vec2){p.x > 0 ? s.right : s.left, p.y > 0 ? s.bottom : s.top};
        model->material_of[i / 3] = s.material;
    }
    MUST(surf_model_finish(model, &err));
}

static void make_map(surf_texel_params params, uint32_t threads) {
    surf_texel_map_destroy(map);
    if (params.width == 0) params.width = params.height = 32;
    MUST(surf_texel_map_create(test_context(threads, true), model, &params, &map, &err));
}

static uint32_t island_at(uint32_t x, uint32_t y) {
    uint32_t triangle = surf_texel_triangle(map, x, y);
    return triangle == UINT32_MAX ? 99 : triangle / 2;
}

static surf_vec2 uv_of(surf_texel texel) {
    return surf_blend2(model->uvs[0] + 3 * texel.triangle, texel.weights[1], texel.weights[2]);
}

Test(texel_map, weights_lead_back_to_the_texel_s_centre_in_both_windings) {
    make_model((island[]){{0, 0, 0.5F, 1, 0}, {1, 0, 0.5F, 1, 0}}, 2);
    make_map((surf_texel_params){.width = 37, .height = 45}, 3);
    cr_assert(map->inside_texels == 37 * 45 && map->overlapping_texels == 0);
    for (uint32_t i = 0; i < 37 * 45; i++) {
        surf_texel texel;
        uint32_t x = i % 37, y = i / 37;
        cr_assert(surf_texel_at(map, x, y, &texel));
        cr_assert_float_eq(uv_of(texel).x * 37, x + 0.5, 1e-4);
        cr_assert_float_eq(uv_of(texel).y * 45, y + 0.5, 1e-4);
    }
}

Test(texel_map, a_sliver_between_centres_gets_texels_of_its_own) {
    make_model((island[]){{8.1F / 32, 0.25F, 8.3F / 32, 0.5F, 0}, {9 / 32.0F, 0, 1, 1, 0}}, 2);
    make_map((surf_texel_params){0}, 1);
    cr_assert_eq(map->touched_texels, 8);
    for (uint32_t y = 8; y < 16; y++) {
        surf_texel samples[SURF_MAX_TEXEL_SAMPLES];
        cr_assert(island_at(8, y) == 0 && surf_texel_samples(map, 8, y, samples) == 1);
        surf_vec2 uv = uv_of(samples[0]);
        cr_assert(uv.x * 32 > 8.1F && uv.x * 32 < 8.3F && (uint32_t)(uv.y * 32) == y);
    }
    make_map((surf_texel_params){.centers_only = true}, 1);
    cr_assert_eq(island_at(8, 10), 99);
}

Test(texel_map, true_coverage_wins_over_a_sliver) {
    make_model((island[]){{8.1F / 32, 0, 8.3F / 32, 1, 0}, {8.4F / 32, 0, 1, 1, 0}}, 2);
    make_map((surf_texel_params){0}, 1);
    cr_assert(island_at(8, 5) == 1 && map->touched_texels == 0);
}

Test(texel_map, one_texel_of_padding_fills_all_that_bilinear_filtering_reads) {
    make_model((island[]){{0.2F, 0.31F, 0.7F, 0.8F, 0}}, 1);
    model->uvs[0][1].x = 0.41F;
    make_map((surf_texel_params){0}, 1);
    surf_padding plan;
    MUST(surf_padding_plan(test_context(1, true), map->cover, 32, 32, 1, &plan, &err));
    int empty = 0;
    for (int i = 0; i < 600; i++) {
        const surf_vec2 *uvs = model->uvs[0] + i / 300 * 3;
        surf_vec2 from = uvs[i / 100 % 3], to = uvs[(i / 100 + 1) % 3];
        int x = (int)(surf_lerp(from.x, to.x, (float)(i % 100) / 99) * 32 - 0.5F);
        int y = (int)(surf_lerp(from.y, to.y, (float)(i % 100) / 99) * 32 - 0.5F);
        for (int k = 0; k < 4; k++)
            empty += plan.source[(y + k / 2) * 32 + x + k % 2] == SURF_PAD_NONE;
    }
    surf_padding_free(&plan);
    cr_assert_eq(empty, 0);
}

Test(texel_map, overlap_is_counted_by_material_and_the_first_triangle_wins) {
    make_model((island[]){{0, 0, 0.5F, 1, 2}, {0.25F, 0, 1, 1, 1}, {0, 0, 1, 0.25F, 2}}, 3);
    for (uint32_t threads = 1; threads <= 4; threads++) {
        make_map((surf_texel_params){0}, threads);
        cr_assert_eq(map->overlapping_texels, 16 * 8);
        cr_assert_eq(map->shared_texels, 8 * 24 + 16 * 8);
        cr_assert(island_at(10, 2) == 0 && island_at(10, 20) == 0 && island_at(20, 2) == 1);
    }
    make_map((surf_texel_params){.chosen = (uint8_t[]){0, 0, 1, 1, 0, 0}}, 1);
    cr_assert(island_at(10, 2) == 1 && island_at(2, 2) == 99 && map->shared_texels == 0);
}

Test(texel_map, uvs_outside_the_square_wrap_or_clip_and_are_counted) {
    make_model((island[]){{-1.25F, 2, -0.75F, 3, 0}, {0, 0, 0.125F, 1.000001F, 0}}, 2);
    make_map((surf_texel_params){0}, 1);
    cr_assert(island_at(30, 3) == 0 && island_at(6, 3) == 0 && island_at(16, 3) == 99);
    cr_assert_eq(island_at(1, 3), 1, "the one that does not wrap wins");
    cr_assert_eq(map->outside_triangles, 2);
    make_map((surf_texel_params){.outside = SURF_UV_CLIP}, 1);
    cr_assert(map->inside_texels == 4 * 32 && map->outside_triangles == 2);
}

Test(texel_map, udim_tiles_are_listed_and_each_holds_its_own_islands) {
    make_model((island[]){{0, 0, 1, 1, 0}, {1, 0, 1.5F, 1, 0}, {0, -1, 0.25F, 0, 0}}, 3);
    uint32_t tiles[SURF_MAX_UDIMS];
    size_t count;
    MUST(surf_udim_tiles(model, &(surf_texel_params){0}, tiles, &count, &err));
    cr_assert(count == 3 && tiles[0] == 1001 && tiles[1] == 1002 && tiles[2] == 1011);
    for (uint32_t i = 0; i < 3; i++) {
        make_map((surf_texel_params){.udim = tiles[i]}, 1);
        cr_assert(island_at(2, 2) == i && map->inside_texels == 1024U >> i && !map->touched_texels);
    }
    model->uvs[0][0].x = -0.5F;
    MUST_FAIL(surf_udim_tiles(model, &(surf_texel_params){0}, tiles, &count, &err), "no UDIM");
}

Test(texel_map, supersamples_measure_each_island_s_share_of_a_texel) {
    make_model((island[]){{0, 0, 4.25F / 32, 1, 0}, {4.5F / 32, 0, 0.5F, 1, 0}}, 2);
    make_map((surf_texel_params){.supersample = 4}, 2);
    surf_texel samples[SURF_MAX_TEXEL_SAMPLES];
    cr_assert_eq(surf_texel_samples(map, 20, 20, samples), 0);
    cr_assert_eq(surf_texel_samples(map, 14, 2, samples), 16);
    cr_assert_eq(surf_texel_samples(map, 4, 20, samples), 12);
    for (int i = 0; i < 12; i++) {
        cr_assert_eq(samples[i].triangle / 2, i % 3 > 0);
        cr_assert_float_eq(uv_of(samples[i]).x * 32, ((float[]){4.125F, 4.625F, 4.875F})[i % 3],
                           1e-4);
    }
}

Test(texel_map, endless_tiling_is_refused_before_it_is_drawn) {
    surf_context *ctx = test_context(1, true);
    surf_texel_params params = {.width = 4096, .height = 4096};
    make_model((island[]){{-1e9F, -1e9F, 1e9F, 1e9F, 0}}, 1);
    MUST_FAIL(surf_texel_map_create(ctx, model, &params, &map, &err), "limit");
    make_map((surf_texel_params){.outside = SURF_UV_CLIP}, 1);
    cr_assert(map->inside_texels == 1024 && map->overlapping_texels == 0);
    make_model((island[]){{0, 0, 100, 100, 0}}, 1);
    MUST_FAIL(surf_texel_map_create(ctx, model, &params, &map, &err), "10000 times");
    make_model((island[]){{0, 0, 1e-5F, 1e6F, 0}}, 1);
    MUST_FAIL(surf_texel_map_create(ctx, model, &params, &map, &err), "samples long");
}

static const island faulty[] = {{0, 0, 0.5F, 0.5F, 0},
                                {1, 0, 0.75F, 0.25F, 0},
                                {0.25F, 0.75F, 0.75F, 0.75F, 0},
                                {0, 0.25F, 0.25F, 0.5F, 0}};

Test(texel_map, the_audit_counts_faults_and_measures_density) {
    surf_texel_params params = {.width = 64, .height = 64};
    make_model(faulty, 4);
    make_map(params, 1);
    surf_uv_audit audit;
    MUST(surf_uv_audit_make(model, &params, map, &audit, &err));
    cr_expect(audit.triangles == 8 && audit.flipped == 2 && audit.zero_area == 2);
    cr_expect(audit.coverage == 5.0 / 16 && audit.overlapping_texels == 256);
    cr_expect(audit.density_low == 16 && audit.density_high == 32);
    cr_expect_float_eq(audit.density, sqrt((1024 + 256 + 256) / 3.0), 1e-9);
}

Test(texel_map, the_layout_shows_each_fault_in_its_colour) {
    surf_texel_params params = {.width = 64, .height = 64};
    make_model(faulty, 4);
    make_map(params, 1);
    surf_image *picture;
    MUST(surf_uv_layout(test_context(2, true), model, &params, map, &picture, &err));
    const uint8_t(*at)[64][4] = test_keep(picture)->pixels;
    cr_expect(at[20][11][0] > 200 && at[20][11][1] < 60, "overlap is red");
    cr_expect(at[3][52][0] > 200 && at[3][52][1] > 120 && at[3][52][2] < 60, "flipped is amber");
    cr_expect(at[48][30][0] > 200 && at[48][30][1] < 90 && at[48][30][2] > 200,
              "no area is magenta");
    cr_expect(at[4][24][1] > at[4][24][0] + 20, "dense is green");
    cr_expect(at[8][8][2] > at[4][24][2] + 40, "edges are outlined");
    cr_expect_lt(at[58][58][0], 40);
}

/* Enough for the map to start passing over texels, against the rule applied to each one. */
Test(texel_map, piled_islands_still_go_to_the_first_and_are_counted) {
    enum { COUNT = 120 };
    island islands[COUNT];
    uint32_t seed = 5;
    for (uint32_t i = 0; i < COUNT; i++) {
        float left = (float)(test_random(&seed) % 16) / 32,
              top = (float)(test_random(&seed) % 16) / 32;
        islands[i] = (island){left, top, left + 0.5F, top + 0.5F, test_random(&seed) % 3};
    }
    make_model(islands, COUNT);
    make_map((surf_texel_params){.supersample = 2}, 1);
    for (uint32_t i = 0; i < 32 * 32; i++) {
        uint32_t x = i % 32, y = i / 32, first = 99, uses[3] = {0};
        float u = ((float)x + 0.5F) / 32, v = ((float)y + 0.5F) / 32;
        for (uint32_t k = COUNT; k-- > 0;) {
            island s = islands[k];
            if (u < s.left || u > s.right || v < s.top || v > s.bottom) continue;
            first = k;
            uses[s.material]++;
        }
        uint32_t all = uses[0] + uses[1] + uses[2];
        bool twice = uses[0] > 1 || uses[1] > 1 || uses[2] > 1;
        if (!all) continue;
        cr_assert_eq(island_at(x, y), first);
        cr_assert_eq(map->cover[i], twice     ? SURF_TEXEL_OVERLAPPED
                                    : all > 1 ? SURF_TEXEL_SHARED
                                              : SURF_TEXEL_INSIDE);
        surf_texel samples[SURF_MAX_TEXEL_SAMPLES];
        cr_assert_eq(surf_texel_samples(map, x, y, samples), 4);
        for (int s = 0; s < 4; s++) cr_assert_eq(samples[s].triangle / 2, first);
    }
}
