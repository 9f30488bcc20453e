#include "geom/uv/gutters.h"

#include "geom/uv/texel_map.h"
#include "geom/uv/unwrap.h"
#include "image/sampler.h"
#include "support/shapes.h"
#include "support/support.h"

enum { SHARDS = 60, WIDTH = 97, HEIGHT = 83 };

/* Loose triangles, so that each is a chart. */
static surf_model *packed_shards(uint32_t state, uint32_t gap) {
    surf_model *model;
    MUST(surf_model_create((surf_model_shape){.triangles = SHARDS, .uv_sets = 1}, &model, &err));
    for (size_t i = 0; i < 3 * (size_t)SHARDS; i++) {
        float x = test_random_unit(&state), y = test_random_unit(&state);
        model->positions[i] = (surf_vec3){x, y, 0};
    }
    MUST(surf_model_finish(model, &err));
    MUST(surf_uv_unwrap(test_context(1, true), model, &(surf_cut_params){0},
                        &(surf_pack_params){WIDTH, HEIGHT, .gap = gap}, model->uvs[0], NULL, &err));
    return test_keep_model(model);
}

/* The most that filtering takes from other charts, at any point of an edge. */
static float worst_leak(const surf_model *model, const surf_texel_map *map,
                        const surf_padding *padding) {
    float worst = 0;
    for (uint32_t i = 0; i < SHARDS * 300; i++) {
        uint32_t triangle = i / 300, edge = i % 3;
        float along = (float)(i % 300) / 300, leak = 0;
        surf_vec2 uv = surf_blend2(&model->uvs[0][3 * (size_t)triangle], edge == 0 ? 0 : along,
                                   edge == 1 ? 0 : 1 - along);
        surf_bilinear taps = surf_bilinear_at(uv, WIDTH, HEIGHT);
        for (int k = 0; k < 4; k++) {
            uint32_t source = padding->source[taps.texel[k]];
            if (surf_texel_triangle(map, source % WIDTH, source / WIDTH) != triangle)
                leak += taps.weight[k];
        }
        worst = SURF_MAX(worst, leak);
    }
    return worst;
}

Test(gutters, filtering_reads_nothing_of_the_next_chart) {
    for (uint32_t seed = 1; seed <= 3; seed++) {
        surf_context *ctx = test_context(1, true);
        surf_model *model = packed_shards(seed, 2);
        surf_texel_map *map;
        surf_padding padding;
        MUST(surf_texel_map_create(ctx, model, &(surf_texel_params){WIDTH, HEIGHT, .uv_set = 0},
                                   &map, &err));
        MUST(surf_padding_plan(ctx, map->cover, WIDTH, HEIGHT, 4, &padding, &err));
        cr_expect_gt(worst_leak(model, map, &padding), 0.2F, "seed %u needs no mending", seed);
        MUST(surf_gutters_claim(model, 0, &padding, &err));
        float leak = worst_leak(model, map, &padding);
        cr_expect_lt(leak, 1e-4F, "seed %u leaks %g", seed, leak);
        surf_padding_free(&padding);
        surf_texel_map_destroy(map);
    }
}

Test(gutters, with_a_gap_of_4_the_nearest_texel_serves) {
    for (uint32_t seed = 1; seed <= 3; seed++) {
        surf_context *ctx = test_context(1, true);
        surf_model *model = packed_shards(seed, 4);
        surf_texel_params layout = {WIDTH, HEIGHT, .uv_set = 0};
        surf_texel_map *map;
        surf_padding padding;
        MUST(surf_texel_map_create(ctx, model, &layout, &map, &err));
        MUST(surf_padding_plan(ctx, map->cover, WIDTH, HEIGHT, 4, &padding, &err));
        cr_expect_lt(worst_leak(model, map, &padding), 1e-4F, "seed %u", seed);
        surf_padding_free(&padding);
        surf_texel_map_destroy(map);
    }
}
