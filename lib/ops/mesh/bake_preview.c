#include "ops/mesh/bake_preview.h"

#include "geom/asset/topology.h"
#include "geom/view/preview.h"

#define PROBE_SIDE 256

surf_status surf_show_choose(surf_context *ctx, const surf_bake_plan *plan, int32_t *show,
                             surf_error *err) {
    surf_texel_params probe = plan->texels;
    probe.width = probe.height = PROBE_SIDE;
    probe.supersample = 1;
    probe.centers_only = true;
    surf_texel_map *map;
    SURF_TRY(surf_texel_map_create(ctx, plan->models.low, &probe, &map, err));
    bool sound = 10 * (map->overlapping_texels + map->shared_texels) < map->inside_texels;
    *show = sound ? SURF_SHOW_BAKED : SURF_SHOW_TEXTURES;
    surf_texel_map_destroy(map);
    return SURF_OK;
}

unsigned surf_show_maps(const surf_bake_models *models, int32_t show) {
    if (show >= 0) return 1U << show;
    if (show != SURF_SHOW_BAKED) return 0;
    return SURF_MAP_BIT(AO) | (models->high ? SURF_MAP_BIT(NORMAL) : 0);
}

/* The place in `tiles` of the one that holds the triangle's middle, or `count` if none does. */
static uint32_t tile_of(const surf_bake_plan *plan, size_t triangle, const surf_shown_tile *tiles,
                        uint32_t count) {
    const surf_model *model = plan->models.low;
    uint32_t set = plan->params.uv_set, place = 0;
    if (!plan->texels.chosen[triangle] || !surf_model_has_uvs(model, triangle, set)) return count;
    surf_vec2 middle = surf_blend2(model->uvs[set] + 3 * triangle, 1.0F / 3, 1.0F / 3);
    double udim = SURF_FIRST_UDIM + floor((double)middle.x) + 10 * floor(1.0 - middle.y);
    while (place < count && tiles[place].udim && tiles[place].udim != udim) place++;
    return place;
}

/* `tile` is NULL for a triangle that was not baked. */
static surf_material dress(const surf_bake_plan *plan, int32_t show, uint32_t material,
                           const surf_shown_tile *tile) {
    surf_texture baked = {.uv_set = plan->params.uv_set};
    if (show >= 0) {
        surf_material plain = surf_preview_plain_material();
        baked.image = tile ? tile->maps[show] : NULL;
        baked.nearest = show == SURF_MAP_ID;
        plain.textures[SURF_TEXTURE_BASE_COLOR] = baked;
        plain.unlit = tile != NULL;
        return plain;
    }
    surf_material own = plan->models.low->materials[material];
    if (!tile) return own;
    baked.image = tile->maps[SURF_MAP_AO];
    own.textures[SURF_TEXTURE_OCCLUSION] = baked;
    own.occlusion_strength = 1;
    if (!plan->models.high) return own;
    baked.image = tile->maps[SURF_MAP_NORMAL];
    own.textures[SURF_TEXTURE_NORMAL] = baked;
    own.normal_scale = 1;
    own.green = plan->params.green;
    return own;
}

/* Each pair of a material and a tile that some triangle has becomes a material of the scene. */
static surf_status dress_scene(const surf_bake_plan *plan, int32_t show,
                               const surf_shown_tile *tiles, uint32_t tile_count, surf_arena *arena,
                               surf_preview_scene *scene, surf_error *err) {
    const surf_model *model = scene->model = plan->models.low;
    uint32_t *pairs = SURF_NEW(arena, uint32_t, 2 * model->triangle_count);
    uint32_t *numbers = SURF_NEW(arena, uint32_t, model->triangle_count);
    if (arena->failed) return surf_out_of_memory(err);
    for (size_t t = 0; t < model->triangle_count; t++) {
        pairs[2 * t] = model->material_of[t];
        pairs[2 * t + 1] = tile_of(plan, t, tiles, tile_count);
    }
    SURF_TRY(surf_number_rows(pairs, 2 * sizeof *pairs, model->triangle_count, numbers,
                              &scene->material_count, err));
    surf_material *materials = SURF_NEW(arena, surf_material, scene->material_count);
    if (!materials) return surf_out_of_memory(err);
    for (size_t t = 0, made = 0; t < model->triangle_count; t++) {
        uint32_t tile = pairs[2 * t + 1];
        if (numbers[t] == made)
            materials[made++] =
                dress(plan, show, pairs[2 * t], tile < tile_count ? &tiles[tile] : NULL);
    }
    scene->materials = materials;
    scene->triangle_materials = numbers;
    return SURF_OK;
}

surf_status surf_bake_preview(surf_context *ctx, const surf_bake_plan *plan, int32_t show,
                              const surf_shown_tile *tiles, size_t tile_count,
                              const surf_view *view, surf_image **out, surf_error *err) {
    *out = NULL;
    surf_arena arena = {0};
    surf_preview_scene scene = {0};
    surf_status status = dress_scene(plan, show, tiles, (uint32_t)tile_count, &arena, &scene, err);
    if (status == SURF_OK) status = surf_preview_model(ctx, &scene, view, out, err);
    surf_arena_free(&arena);
    return status;
}
