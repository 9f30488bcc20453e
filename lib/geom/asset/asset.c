#include "geom/asset/asset.h"

#include <stdlib.h>

surf_status surf_asset_create(surf_asset **out, surf_error *err) {
    *out = calloc(1, sizeof **out);
    return *out ? SURF_OK : surf_out_of_memory(err);
}

void surf_asset_destroy(surf_asset *asset) {
    if (!asset) return;
    if (asset->source) asset->destroy_source(asset->source);
    for (size_t i = 0; i < asset->pictures.count; i++)
        surf_image_destroy(asset->pictures.items[i].image);
    free(asset->primitives.items);
    free(asset->instances.items);
    free(asset->materials.items);
    free(asset->pictures.items);
    free(asset->lights.items);
    free(asset->mixes.items);
    surf_arena_free(&asset->arena);
    free(asset);
}

#define ADD(array, ...)                                                                            \
    *out = !asset->arena.failed && SURF_PUSH(asset->array, __VA_ARGS__)                            \
               ? &asset->array.items[asset->array.count - 1]                                       \
               : NULL;                                                                             \
    return *out ? SURF_OK : surf_out_of_memory(err)

surf_status surf_asset_add_primitive(surf_asset *asset, size_t vertex_count, size_t triangle_count,
                                     uint32_t attributes, surf_primitive **out, surf_error *err) {
    surf_arena *arena = &asset->arena;
    surf_primitive made = {vertex_count, triangle_count,
                           surf_arena_alloc(arena, triangle_count, 3 * sizeof(uint32_t)),
                           .positions = SURF_NEW(arena, surf_vec3, vertex_count)};
    if (attributes & SURF_HAS_NORMALS) made.normals = SURF_NEW(arena, surf_vec3, vertex_count);
    if (attributes & SURF_HAS_TANGENTS) made.tangents = SURF_NEW(arena, surf_tangent, vertex_count);
    if (attributes & SURF_HAS_COLORS) made.colors = SURF_NEW(arena, surf_color, vertex_count);
    for (uint32_t set = 0; set < SURF_MAX_UV_SETS; set++)
        if (attributes >> set & SURF_HAS_UVS)
            made.uvs[set] = SURF_NEW(arena, surf_vec2, vertex_count);
    ADD(primitives, made);
}

surf_status surf_asset_add_instance(surf_asset *asset, uint32_t first_primitive,
                                    uint32_t primitive_count, surf_instance **out,
                                    surf_error *err) {
    ADD(instances, (surf_instance){"", first_primitive, primitive_count,
                                   .matrix = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}});
}

surf_status surf_asset_add_material(surf_asset *asset, surf_material **out, surf_error *err) {
    ADD(materials, surf_default_material());
}

surf_status surf_asset_add_picture(surf_asset *asset, surf_picture **out, surf_error *err) {
    ADD(pictures, (surf_picture){0});
}

surf_status surf_asset_add_light(surf_asset *asset, surf_model_light **out, surf_error *err) {
    ADD(lights, (surf_model_light){.direction = {0, 0, -1},
                                   .color = {1, 1, 1},
                                   .intensity = 1,
                                   .outer_angle = SURF_PI_F / 4});
}

surf_primitive *surf_asset_primitive(const surf_asset *asset, size_t index) {
    return index < asset->primitives.count ? &asset->primitives.items[index] : NULL;
}

surf_instance *surf_asset_instance(const surf_asset *asset, size_t index) {
    return index < asset->instances.count ? &asset->instances.items[index] : NULL;
}

surf_material *surf_asset_material(const surf_asset *asset, size_t index) {
    return index < asset->materials.count ? &asset->materials.items[index] : NULL;
}

surf_picture *surf_asset_picture(const surf_asset *asset, size_t index) {
    return index < asset->pictures.count ? &asset->pictures.items[index] : NULL;
}

surf_model_light *surf_asset_light(const surf_asset *asset, size_t index) {
    return index < asset->lights.count ? &asset->lights.items[index] : NULL;
}

void *surf_gather_items(surf_arena *arena, const void *items, size_t item_size,
                        const uint32_t *places, size_t count) {
    uint8_t *out = items ? surf_arena_alloc(arena, count, item_size) : NULL;
    for (size_t i = 0; out && i < count; i++)
        memcpy(out + i * item_size, (const uint8_t *)items + places[i] * item_size, item_size);
    return out;
}
