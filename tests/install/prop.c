/* A model without UVs or pictures is unwrapped and worn, and its new base colour is read back. */
#include <surftool.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static surf_error err;

static void must(surf_status status) {
    if (status == SURF_OK) return;
    fprintf(stderr, "%s\n", err.message);
    exit(1);
}

static void add_panel(surf_asset *asset) {
    static const surf_vec3 corners[4] = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}};
    static const uint32_t triangles[6] = {0, 1, 2, 0, 2, 3};
    surf_material *material;
    surf_primitive *primitive;
    surf_instance *instance;
    must(surf_asset_add_material(asset, &material, &err));
    material->name = "oak";
    must(surf_asset_add_primitive(asset, 4, 2, 0, &primitive, &err));
    memcpy(primitive->positions, corners, sizeof corners);
    memcpy(primitive->indices, triangles, sizeof triangles);
    must(surf_asset_add_instance(asset, 0, 1, &instance, &err));
}

int main(void) {
    surf_context *ctx;
    surf_asset *asset;
    must(surf_context_create(NULL, &ctx, &err));
    must(surf_asset_create(&asset, &err));
    add_panel(asset);

    surf_wear_asset_params params;
    surf_wear_asset_params_init(&params, sizeof params);
    params.all.amount = 0.8F;
    params.size = 64;
    must(surf_wear_asset(ctx, asset, &params, NULL, &err));

    const surf_texture *color = &surf_asset_material(asset, 0)->textures[SURF_TEXTURE_BASE_COLOR];
    const surf_picture *picture = surf_asset_picture(asset, color->picture - 1);
    printf("%016llx  oak.png\n", (unsigned long long)surf_image_digest(picture->image));
    surf_asset_destroy(asset);
    surf_context_destroy(ctx);
    return 0;
}
