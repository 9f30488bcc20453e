/* Prepares a baker, and runs it over the texels of a tile. */
#include "ops/mesh/baker.h"

#include "base/parallel.h"
#include "geom/asset/material.h"
#include "geom/uv/audit.h"
#include "geom/uv/gutters.h"

#include <stdatomic.h>
#include <stdlib.h>

#define BLOCK 32 /* texels along the side of a square of work, whose rays share cache lines */
#define MEASURED_MAPS (SURF_MAP_BIT(COVERAGE) - 1)

static const struct {
    surf_format format;
    surf_color background; /* beyond the padding */
} looks[SURF_MAP_COVERAGE] = {
    [SURF_MAP_AO] = {SURF_GREY8, {0, 0, 0, 1}},
    [SURF_MAP_NORMAL] = {SURF_RGBA8, {0.5F, 0.5F, 1, 1}},
    [SURF_MAP_WORLD_NORMAL] = {SURF_RGBA8, {0, 0, 0, 1}},
    [SURF_MAP_BENT_NORMAL] = {SURF_RGBA8, {0, 0, 0, 1}},
    [SURF_MAP_POSITION] = {SURF_RGBA16, {0, 0, 0, 1}},
    [SURF_MAP_CURVATURE] = {SURF_GREY16, {0.5F, 0.5F, 0.5F, 1}},
    [SURF_MAP_THICKNESS] = {SURF_GREY16, {0, 0, 0, 1}},
    [SURF_MAP_HEIGHT] = {SURF_GREY16, {0.5F, 0.5F, 0.5F, 1}},
    [SURF_MAP_ID] = {SURF_RGBA8, {0, 0, 0, 1}},
    [SURF_MAP_ALBEDO] = {SURF_RGBA8, {0, 0, 0, 1}},
    [SURF_MAP_METALLIC_ROUGHNESS] = {SURF_RGBA8, {1, 1, 0, 1}},
    [SURF_MAP_EMISSIVE] = {SURF_RGBA8, {0, 0, 0, 1}},
};

static bool blocks_ray(const void *user, uint32_t triangle, float u, float v) {
    const surf_baker *baker = user;
    if (baker->plan->params.isolate && !baker->plan->texels.chosen[triangle]) return false;
    return surf_model_is_solid_at(baker->source, triangle, u, v);
}

static surf_status prepare(surf_baker *baker, surf_error *err) {
    const surf_bake_params *params = &baker->plan->params;
    const surf_model *low = baker->plan->models.low, *high = baker->plan->models.high;
    const surf_model *source = baker->source = high ? high : low;
    unsigned maps = baker->maps;
    if (high) SURF_TRY(surf_projection_prepare(baker, err));
    if (maps & SURF_MAP_BIT(ID)) SURF_TRY(surf_ids_prepare(baker, err));
    if (maps & SURF_LOOK_MAPS) SURF_TRY(surf_looks_prepare(baker, err));
    if (maps & SURF_MAP_BIT(CURVATURE))
        SURF_TRY(surf_curvature_create(baker->ctx, source, params->curvature_radius,
                                       &baker->curvature, err));
    if ((high && maps & SURF_MAP_BIT(NORMAL)) ||
        (params->bent_space == SURF_SPACE_TANGENT && maps & SURF_MAP_BIT(BENT_NORMAL))) {
        baker->tangents = SURF_NEW(&baker->arena, surf_tangent, 3 * low->triangle_count);
        if (!baker->tangents) return surf_out_of_memory(err);
        SURF_TRY(surf_model_tangents(low, params->uv_set, baker->tangents, err));
    }
    if (params->isolate || surf_model_has_holes(source))
        baker->blockers = (surf_ray_filter){blocks_ray, baker};
    if (!(maps & (high ? MEASURED_MAPS : SURF_RAY_MAPS))) return SURF_OK;
    SURF_TRY(
        surf_bvh_create(baker->ctx, source->positions, source->triangle_count, &baker->bvh, err));
    return surf_bake_adapts(baker->plan) ? surf_adaptive_prepare(baker, err) : SURF_OK;
}

surf_status surf_baker_create(surf_context *ctx, const surf_bake_plan *plan, unsigned maps,
                              surf_baker **out, surf_error *err) {
    *out = NULL;
    if (plan->params.isolate && plan->models.high)
        return surf_fail(err, SURF_E_ARGUMENT,
                         "`isolate` does not apply to `high`; leave it out, or use `match_names`");
    surf_baker *baker = malloc(sizeof *baker);
    if (!baker) return surf_out_of_memory(err);
    *baker = (surf_baker){.ctx = ctx, .plan = plan, .maps = maps};
    surf_status status = prepare(baker, err);
    if (status == SURF_OK)
        *out = baker;
    else
        surf_baker_destroy(baker);
    return status;
}

void surf_baker_destroy(surf_baker *baker) {
    if (!baker) return;
    surf_curvature_destroy(baker->curvature);
    surf_bvh_destroy(baker->bvh);
    surf_bvh_destroy(baker->low_bvh);
    surf_bvh_destroy(baker->bands);
    surf_looks_free(baker);
    surf_arena_free(&baker->arena);
    free(baker);
}

static surf_format format_of(surf_bake_map map, surf_bake_depth depth) {
    surf_format usual = looks[map].format;
    bool grey = usual == SURF_GREY8 || usual == SURF_GREY16;
    if (depth == SURF_DEPTH_AUTO || map == SURF_MAP_ID) return usual;
    if (depth == SURF_DEPTH_8) return grey ? SURF_GREY8 : SURF_RGBA8;
    return grey ? SURF_GREY16 : SURF_RGBA16;
}

static void store(surf_image *image, size_t texel, surf_vec3 value, float alpha) {
    float parts[4] = {value.x, value.y, value.z, alpha};
    size_t count = image->format == SURF_GREY8 || image->format == SURF_GREY16 ? 1 : 4;
    for (size_t k = 0; k < count; k++) {
        if (surf_image_is_deep(image))
            ((uint16_t *)image->pixels)[texel * count + k] = surf_unit_to_u16(parts[k]);
        else
            ((uint8_t *)image->pixels)[texel * count + k] = surf_unit_to_u8(parts[k]);
    }
}

typedef struct tile_work {
    const surf_baker *baker;
    const surf_texel_map *map;
    surf_image **maps;
    atomic_uint_fast64_t missed;
} tile_work;

static void measure_block(void *user, surf_chunk chunk) {
    tile_work *work = user;
    const surf_texel_map *map = work->map;
    size_t across = surf_ceil_div(map->width, BLOCK);
    uint32_t left = (uint32_t)(chunk.index % across) * BLOCK, missed = 0;
    uint32_t top = (uint32_t)(chunk.index / across) * BLOCK;
    bake_values values = {.alpha = 1};
    for (uint32_t y = top; y < SURF_MIN(top + BLOCK, map->height); y++) {
        for (uint32_t x = left; x < SURF_MIN(left + BLOCK, map->width); x++) {
            size_t texel = (size_t)y * map->width + x;
            if (map->cover[texel] == SURF_TEXEL_EMPTY) continue;
            missed += !surf_measure_texel(work->baker, map, x, y, &values);
            for (int i = 0; i < SURF_MAP_COVERAGE; i++)
                if (work->maps[i])
                    store(work->maps[i], texel, values.maps[i],
                          i == SURF_MAP_ALBEDO ? values.alpha : 1);
        }
    }
    atomic_fetch_add(&work->missed, missed);
}

static surf_status pad_maps(const surf_baker *baker, const surf_texel_params *texels,
                            const surf_texel_map *map, surf_image **maps, surf_error *err) {
    int32_t reach = baker->plan->params.padding;
    if (!reach) return SURF_OK;
    surf_padding padding;
    SURF_TRY(surf_gutters_plan(baker->ctx, baker->plan->models.low, texels, map,
                               reach < 0 ? SURF_PAD_ALL : (uint32_t)reach, &padding, err));
    for (int i = 0; i < SURF_MAP_COVERAGE; i++)
        if (maps[i]) surf_pad_image(baker->ctx, &padding, maps[i]);
    surf_padding_free(&padding);
    return SURF_OK;
}

static surf_status measure_maps(const surf_baker *baker, const surf_texel_map *map,
                                surf_bake_result *out, surf_error *err) {
    for (surf_bake_map i = 0; i < SURF_MAP_COVERAGE; i++) {
        if (!(baker->maps >> i & 1)) continue;
        SURF_TRY(surf_image_create(map->width, map->height, format_of(i, baker->plan->params.depth),
                                   &out->maps[i], err));
        surf_image_fill(out->maps[i], looks[i].background);
    }
    tile_work work = {.baker = baker, .map = map, .maps = out->maps};
    size_t blocks = surf_ceil_div(map->width, BLOCK) * surf_ceil_div(map->height, BLOCK);
    surf_parallel_stage(baker->ctx, "baking", blocks, 1, measure_block, &work);
    out->counts.missed = work.missed;
    const surf_bake_params *params = &baker->plan->params;
    for (int i = 0; params->denoise && i < SURF_MAP_COVERAGE; i++)
        if ((baker->maps & SURF_RAY_MAPS) >> i & 1)
            SURF_TRY(surf_denoise_map(baker->ctx, map->cover, params->samples, out->maps[i], err));
    return SURF_OK;
}

static surf_status draw_coverage(const surf_texel_map *map, surf_image **out, surf_error *err) {
    SURF_TRY(surf_image_create(map->width, map->height, SURF_GREY8, out, err));
    uint8_t *pixels = (*out)->pixels;
    for (size_t i = 0; i < surf_image_area(*out); i++) pixels[i] = map->cover[i] ? 255 : 0;
    return SURF_OK;
}

static surf_status bake_tile(const surf_baker *baker, const surf_texel_params *texels,
                             const surf_texel_map *map, surf_bake_result *out, surf_error *err) {
    out->counts = (surf_bake_counts){.covered = map->inside_texels + map->touched_texels,
                                     .overlapping = map->overlapping_texels,
                                     .shared = map->shared_texels};
    if (baker->maps & MEASURED_MAPS) {
        SURF_TRY(measure_maps(baker, map, out, err));
        SURF_TRY(pad_maps(baker, texels, map, out->maps, err));
    }
    if (baker->maps & SURF_MAP_BIT(COVERAGE))
        SURF_TRY(draw_coverage(map, &out->maps[SURF_MAP_COVERAGE], err));
    if (!(baker->maps & SURF_MAP_BIT(LAYOUT))) return SURF_OK;
    return surf_uv_layout(baker->ctx, baker->plan->models.low, texels, map,
                          &out->maps[SURF_MAP_LAYOUT], err);
}

surf_status surf_baker_run(const surf_baker *baker, uint32_t udim, const uint8_t *chosen,
                           surf_bake_result *out, surf_error *err) {
    *out = (surf_bake_result){.counts = {0}};
    surf_texel_params texels = baker->plan->texels;
    texels.udim = udim;
    if (chosen) texels.chosen = chosen;
    surf_texel_map *map;
    SURF_TRY(surf_texel_map_create(baker->ctx, baker->plan->models.low, &texels, &map, err));
    surf_status status = bake_tile(baker, &texels, map, out, err);
    surf_texel_map_destroy(map);
    if (status != SURF_OK) surf_bake_result_free(out);
    return status;
}

void surf_bake_result_free(surf_bake_result *result) {
    for (int i = 0; i < SURF_BAKE_MAPS; i++) {
        surf_image_destroy(result->maps[i]);
        result->maps[i] = NULL;
    }
}
