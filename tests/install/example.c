/* Four operations through the installed header, in the C that C++ also accepts. It draws a
 * tile, wears it, bleeds on it and lights a surface, and prints what came of each. */
#include <surftool.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 64 };

static surf_error err;

static void must(surf_status status) {
    if (status == SURF_OK) return;
    fprintf(stderr, "%s\n", err.message);
    exit(1);
}

static void show(const char *name, const surf_image *image) {
    printf("%016llx  %s\n", (unsigned long long)surf_image_digest(image), name);
}

static surf_image *draw_tile(surf_context *ctx) {
    static const float corners[4][2] = {{0, 0}, {SIDE, 0}, {SIDE, SIDE}, {0, SIDE}};
    static const surf_color gold = {1, 0.75F, 0.25F, 1};
    surf_mesh_params shape;
    surf_mesh_params_init(&shape, sizeof shape);
    shape.mode = SURF_MESH_FAN;
    shape.positions = corners;
    shape.position_count = 4;
    surf_mesh *mesh;
    surf_paint *paint;
    surf_image *tile;
    must(surf_mesh_create(&shape, &mesh, &err));
    must(surf_paint_create_solid(gold, &paint, &err));
    must(surf_image_create(SIDE, SIDE, SURF_RGBA8, &tile, &err));

    surf_draw_item item = {paint, mesh, NULL, 0};
    surf_draw_params params;
    surf_draw_params_init(&params, sizeof params);
    params.items = &item;
    params.item_count = 1;
    must(surf_draw(ctx, tile, &params, &err));
    surf_paint_destroy(paint);
    surf_mesh_destroy(mesh);
    return tile;
}

static surf_image *wear(surf_context *ctx, const surf_image *tile) {
    surf_wear_params params;
    surf_wear_params_init(&params, sizeof params);
    params.material = SURF_WEAR_METAL;
    surf_image *worn;
    must(surf_wear(ctx, tile, &params, 0.5F, &worn, &err));
    return worn;
}

static surf_image *bleed(surf_context *ctx, const surf_image *under) {
    surf_wet_ground ground;
    surf_wet_ground_init(&ground, sizeof ground);
    ground.width = ground.height = SIDE;
    ground.albedo = under;
    surf_stain stain;
    surf_stain_init(&stain, sizeof stain);
    stain.major = 0.25F;
    surf_wet *canvas;
    surf_wet_target target = {NULL, SURF_WET_ALBEDO, 0};
    must(surf_wet_create_classic(ctx, &ground, NULL, &canvas, &err));
    must(surf_wet_paint_uv(canvas, 0.5F, 0.25F, &stain, &err));
    must(surf_wet_tick(canvas, 30, &err));
    must(surf_image_create(SIDE, SIDE, SURF_RGBA8, &target.image, &err));
    must(surf_wet_draw(canvas, &target, 1, &err));
    surf_wet_destroy(canvas);
    return target.image;
}

/* A grey texture under an even lightmap at half of its own brightness. */
static void light(surf_context *ctx) {
    static const uint8_t samples[4] = {64, 64, 64, 64};
    uint8_t texture[16 * 16] = {0}, palette[768];
    memset(palette, 200, sizeof palette);
    surf_face face;
    surf_face_init(&face, sizeof face);
    face.extents[0] = face.extents[1] = face.texture_size[0] = face.texture_size[1] = 16;
    face.mips[0] = texture;
    face.palette = palette;
    face.samples = samples;
    face.style_count = 1;

    surf_shading_params params;
    surf_shading_params_init(&params, sizeof params);
    surf_shading *shading;
    surf_surface_cache *cache;
    surf_surface *surface;
    must(surf_shading_create(&params, &shading, &err));
    must(surf_surface_cache_create(1, &cache, &err));
    must(surf_surface_fetch(ctx, cache, 0, 0, &face, shading, NULL, &surface, &err));
    printf("lit to %d\n", *(const uint8_t *)surf_image_pixels(surf_surface_image(surface)));
    surf_surface_destroy(surface);
    surf_surface_cache_destroy(cache);
    surf_shading_destroy(shading);
}

int main(void) {
    surf_context *ctx;
    must(surf_context_create(NULL, &ctx, &err));
    surf_image *tile = draw_tile(ctx), *worn = wear(ctx, tile), *wet = bleed(ctx, worn);
    show("1-tile.png", tile);
    show("2-worn.png", worn);
    show("3-wet.png", wet);
    light(ctx);
    surf_image_destroy(wet);
    surf_image_destroy(worn);
    surf_image_destroy(tile);
    surf_context_destroy(ctx);
    return strcmp(surf_version(), SURF_VERSION) != 0;
}
