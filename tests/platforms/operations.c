/* Prints a digest for each operation, through the public header alone. Every build of the library
 * must print the same. */
#include "surftool.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 96, RINGS = 6 };

static surf_error err;
static surf_context *ctx;

static void must(surf_status status) {
    if (status == SURF_OK) return;
    fprintf(stderr, "%s\n", err.message);
    exit(1);
}

static void show(const char *operation, const char *output, const surf_image *image) {
    printf("%016" PRIx64 "  %s %s\n", surf_image_digest(image), operation, output);
}

static surf_status show_output(void *user, const char *output, const surf_place *place,
                               const surf_image *image, surf_error *unused) {
    (void)place, (void)unused;
    show(user, output, image);
    return SURF_OK;
}

static surf_sink sink_for(char *operation, const char *const *wanted) {
    surf_sink sink;
    surf_sink_init(&sink, sizeof sink);
    sink.wanted = wanted;
    sink.picture = show_output;
    sink.user = operation;
    return sink;
}

static surf_image *draw(void) {
    static const float corners[4][2] = {
        {-9, 3.3F}, {SIDE + 5, -20}, {SIDE + 9, SIDE + 7}, {-2.7F, SIDE}};
    static const surf_color colors[4] = {
        {1, 0.7F, 0.2F, 1}, {0.2F, 0.5F, 0.6F, 1}, {0.8F, 0.8F, 0.8F, 1}, {0.3F, 0.1F, 0, 1}};
    surf_mesh_params shape;
    surf_mesh_params_init(&shape, sizeof shape);
    shape.mode = SURF_MESH_FAN;
    shape.positions = corners;
    shape.colors = colors;
    shape.position_count = shape.color_count = 4;
    surf_mesh *mesh;
    surf_image *image;
    must(surf_mesh_create(&shape, &mesh, &err));
    must(surf_image_create(SIDE, SIDE, SURF_RGBA8, &image, &err));
    surf_draw_params params;
    surf_draw_params_init(&params, sizeof params);
    params.items = &(surf_draw_item){.mesh = mesh};
    params.item_count = params.antialias = 1;
    must(surf_draw(ctx, image, &params, &err));
    surf_mesh_destroy(mesh);
    show("mesh", "image", image);
    return image;
}

static void wear(const surf_image *picture, surf_wear_look look) {
    surf_wear_params params;
    surf_wear_params_init(&params, sizeof params);
    params.material = SURF_WEAR_PAINTED_METAL;
    params.look = look;
    surf_image *worn;
    must(surf_wear(ctx, picture, &params, 0.7F, &worn, &err));
    show("wear", look == SURF_WEAR_PHOTO ? "photo" : "drawn", worn);
    surf_image_destroy(worn);
}

/* wasm.mjs does the same from JavaScript. */
static void wear_grey(void) {
    surf_image *grey, *worn;
    must(surf_image_create(SIDE, SIDE, SURF_RGBA8, &grey, &err));
    memset(surf_image_pixels(grey), 200, (size_t)4 * SIDE * SIDE);
    must(surf_wear(ctx, grey, NULL, 0.5F, &worn, &err));
    show("wear", "grey", worn);
    surf_image_destroy(grey);
    surf_image_destroy(worn);
}

static void stain(surf_wet *canvas, const char *method) {
    surf_stain splash;
    surf_stain_init(&splash, sizeof splash);
    splash.major = 0.3F;
    splash.spines = 7;
    surf_wet_target target = {.layer = SURF_WET_ALBEDO};
    must(surf_wet_paint_uv(canvas, 0.5F, 0.3F, &splash, &err));
    must(surf_wet_tick(canvas, 90, &err));
    must(surf_image_create(SIDE, SIDE, SURF_RGBA8, &target.image, &err));
    must(surf_wet_draw(canvas, &target, 1, &err));
    show("wetsim", method, target.image);
    surf_image_destroy(target.image);
    surf_wet_destroy(canvas);
}

static void wet(const surf_image *picture) {
    surf_wet_ground ground;
    surf_wet_ground_init(&ground, sizeof ground);
    ground.width = ground.height = SIDE;
    ground.albedo = picture;
    surf_wet *canvas;
    must(surf_wet_create_classic(ctx, &ground, NULL, &canvas, &err));
    stain(canvas, "classic");
    must(surf_wet_create_film(ctx, &ground, NULL, &canvas, &err));
    stain(canvas, "film");
    surf_film_params film;
    surf_film_params_init(&film, sizeof film);
    film.look = SURF_FILM_PHOTO;
    must(surf_wet_create_film(ctx, &ground, &film, &canvas, &err));
    stain(canvas, "photo");
}

static void convert(const surf_image *picture) {
    surf_convert_params params;
    surf_convert_params_init(&params, sizeof params);
    params.max_size = SIDE * 2 / 3;
    surf_image *small, *decoded;
    must(surf_convert_image(ctx, picture, &params, &small, &err));
    show("convert", "small", small);
    static const char *const names[] = {"auto", "bc1", "bc3", "bc4", "bc5", "bc6h", "bc7"};
    surf_encode_params encode;
    surf_encode_params_init(&encode, sizeof encode);
    for (encode.format = SURF_GPU_BC1; encode.format <= SURF_GPU_BC7; encode.format++) {
        surf_gpu_picture *blocks;
        must(surf_encode(ctx, small, &encode, &blocks, &err));
        must(surf_gpu_decode(blocks, 1, &decoded, &err));
        show("convert", names[encode.format], decoded);
        surf_image_destroy(decoded);
        surf_gpu_picture_destroy(blocks);
    }
    surf_image_destroy(small);
}

/* A square of ground with hills, without UVs unless they are asked for. */
static surf_asset *make_hills(uint32_t attributes) {
    surf_asset *asset;
    surf_primitive *ground;
    must(surf_asset_create(&asset, &err));
    must(surf_asset_add_material(asset, &(surf_material *){0}, &err));
    must(surf_asset_add_instance(asset, 0, 1, &(surf_instance *){0}, &err));
    must(surf_asset_add_primitive(asset, (size_t)(RINGS + 1) * (RINGS + 1),
                                  (size_t)2 * RINGS * RINGS, attributes, &ground, &err));
    uint32_t *index = ground->indices;
    for (uint32_t i = 0; i < ground->vertex_count; i++) {
        uint32_t x = i % (RINGS + 1), z = i / (RINGS + 1), below = i + RINGS + 1;
        surf_vec2 uv = {(float)x / RINGS, (float)z / RINGS};
        ground->positions[i] = (surf_vec3){uv.x, (float)(i * i % 7) * 0.05F, uv.y};
        if (ground->uvs[0]) ground->uvs[0][i] = uv;
        const uint32_t quad[6] = {i, below, i + 1, i + 1, below, below + 1};
        for (int k = 0; k < 6 && x < RINGS && z < RINGS; k++) *index++ = quad[k];
    }
    return asset;
}

static void bake_and_light(void) {
    surf_asset *asset = make_hills(SURF_HAS_UVS);
    surf_bake_models models = {0};
    surf_model *model;
    must(surf_model_from_asset(asset, &model, &err));
    models.low = model;
    surf_bake_params bake;
    surf_bake_params_init(&bake, sizeof bake);
    bake.size[0] = bake.size[1] = SIDE;
    surf_sink sink = sink_for("mesh", (const char *[]){"ao", "curvature", NULL});
    must(surf_bake_maps(ctx, &models, &bake, &sink, &err));

    surf_light sun;
    surf_light_init(&sun);
    sun.type = SURF_LIGHT_SUN;
    sun.direction[0] = sun.direction[1] = -1;
    surf_lightmap_params light;
    surf_lightmap_params_init(&light, sizeof light);
    light.size[0] = light.size[1] = SIDE;
    light.lights = &sun;
    light.light_count = 1;
    sink = sink_for("lightbake", (const char *[]){"lightmap", NULL});
    must(surf_light_model(ctx, model, &light, &sink, &err));
    surf_model_destroy(model);
    surf_asset_destroy(asset);
}

/* It has no UVs, so it is unwrapped too. */
static void wear_asset(void) {
    surf_asset *asset = make_hills(0);
    surf_view view;
    surf_view_init(&view, sizeof view);
    view.size[0] = view.size[1] = SIDE;
    surf_wear_asset_params params;
    surf_wear_asset_params_init(&params, sizeof params);
    params.size = SIDE;
    params.view = &view;
    surf_sink sink = sink_for("wear asset", (const char *[]){"albedo", "normal", "preview", NULL});
    must(surf_wear_asset(ctx, asset, &params, &sink, &err));
    surf_asset_destroy(asset);
}

int main(void) {
    must(surf_context_create(NULL, &ctx, &err));
    surf_image *picture = draw();
    wear(picture, SURF_WEAR_DRAWN);
    wear(picture, SURF_WEAR_PHOTO);
    wear_grey();
    wet(picture);
    convert(picture);
    bake_and_light();
    wear_asset();
    surf_image_destroy(picture);
    surf_context_destroy(ctx);
    return 0;
}
