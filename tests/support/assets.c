#include "support/assets.h"

#include "geom/asset/pictures.h"
#include "support/support.h"

#include <stdlib.h>

static surf_asset *assets[16];
static size_t asset_count;

static void destroy_assets(void) {
    while (asset_count) surf_asset_destroy(assets[--asset_count]);
}

surf_asset *test_asset(void) {
    cr_assert_lt(asset_count, SURF_COUNT(assets));
    if (!asset_count) atexit(destroy_assets);
    MUST(surf_asset_create(&assets[asset_count], &err));
    return assets[asset_count++];
}

uint32_t test_add_wall(surf_asset *asset, const char *name, float left, float right) {
    static const uint32_t indices[6] = {0, 1, 3, 0, 3, 2};
    uint32_t number = (uint32_t)asset->materials.count;
    surf_material *material;
    surf_primitive *wall;
    surf_instance *instance;
    MUST(surf_asset_add_material(asset, &material, &err));
    MUST(surf_asset_add_instance(asset, (uint32_t)asset->primitives.count, 1, &instance, &err));
    MUST(surf_asset_add_primitive(asset, 4, 2, SURF_HAS_UVS, &wall, &err));
    material->name = name;
    instance->matrix[3][0] = 2.0 * number;
    wall->material = number;
    memcpy(wall->indices, indices, sizeof indices);
    for (int i = 0; i < 4; i++) {
        wall->positions[i] = (surf_vec3){i % 2 ? 1.0F : 0, i < 2 ? 0 : 1.0F, 0};
        wall->uvs[0][i] = (surf_vec2){i % 2 ? right : left, i < 2 ? 1.0F : 0};
    }
    return number;
}

surf_texture test_add_ramp(surf_asset *asset, uint32_t side) {
    surf_image *image;
    MUST(surf_image_create(side, side, SURF_RGBA8, &image, &err));
    uint8_t *rgba = image->pixels;
    for (uint32_t i = 0; i < side * side; i++) {
        uint32_t x = i % side * 160 / side, y = i / side * 160 / side;
        memcpy(rgba + 4 * i,
               (uint8_t[]){(uint8_t)(60 + x), (uint8_t)(60 + y), (uint8_t)(220 - x), 255}, 4);
    }
    surf_texture texture = {0};
    MUST(surf_asset_paint(asset, image, &texture, &err));
    return texture;
}
