#include "cmd/mesh/draw.h"

#include "cmd/mesh/draw_paint.h"
#include "ops/draw/mesh.h"
#include "ops/draw/setup.h"

#include <float.h>

#define ANY_NUMBER .min = -FLT_MAX, .max = FLT_MAX
enum { DEFAULT_SIDE = 512 };

typedef struct sprite_keys {
    surf_sprite sprite;
    float at[2];
} sprite_keys;

typedef struct draw_keys {
    paint_keys paint;
    surf_mesh_params mesh;
    const sprite_keys *sprites;
    size_t sprite_count;
} draw_keys;

typedef struct canvas_keys {
    const job_input *input;
    uint32_t size[2];
    surf_color background;
    bool antialias;
    const draw_keys *draws;
    size_t draw_count;
} canvas_keys;

static const surf_option sprite_options[] = {
    {"source", SURF_TUPLE(sprite_keys, sprite.source), ANY_NUMBER, .init_text = "the whole image",
     .help = "The part of the sheet, as `[x, y, width, height]` in texels."},
    {"at", SURF_TUPLE(sprite_keys, at), ANY_NUMBER,
     .help = "Where its top left corner goes, at its own size."},
    {"transform", SURF_TUPLE(sprite_keys, sprite.transform), ANY_NUMBER,
     .inits = SURF_INITS(1, 0, 0, 1, 0, 0),
     .help = "In place of `at`: `[a, b, c, d, e, f]` takes the point x, y of the sprite to "
             "ax + cy + e, bx + dy + f."},
    {"tint", SURF_VALUE(sprite_keys, sprite.tint), .max = 1, .inits = SURF_INITS(1, 1, 1, 1),
     .help = "Multiplies the sprite."},
    {0},
};

static const surf_option draw_options[] = {
    {"paint", SURF_GROUP(draw_keys, paint, paint_options), .shorthand = "color",
     .help = "What the shapes are filled with; white by default."},
    {SURF_SPLICE(draw_keys, mesh, surf_mesh_options)},
    {"sprites", SURF_GROUP_LIST(draw_keys, sprites, sprite_count, sprite_options),
     .help = "Rectangles of the paint, in place of `positions`."},
    {0},
};

static const surf_option canvas_options[] = {
    {"draws", SURF_GROUP_LIST(canvas_keys, draws, draw_count, draw_options), .flags = SURF_REQUIRED,
     .help = "Meshes and batches of sprites, each drawn over those before it."},
    {"input", SURF_VALUE(canvas_keys, input), .help = "A picture to draw over."},
    {"size", SURF_TUPLE(canvas_keys, size), .flags = SURF_SPREAD, .min = 1, .max = SURF_MAX_SIDE,
     .init = DEFAULT_SIDE, .help = "The size of the picture in pixels, where there is no input."},
    {"background", SURF_VALUE(canvas_keys, background), .max = 1,
     .help = "The colour to start from, where there is no input."},
    {"antialias", SURF_VALUE(canvas_keys, antialias),
     .help = "Smooths the edges of shapes, with 16 samples a pixel."},
    {0},
};

static const job_port ports[] = {
    {.name = "image", .help = "The drawing, in RGBA; 16-bit over a 16-bit input."},
    {0},
};

static surf_status check_sprites(job *job, const draw_keys *draw, surf_error *err) {
    if (JOB_GIVEN(job, draw->mesh.positions) || JOB_GIVEN(job, draw->mesh.mode) ||
        JOB_GIVEN(job, draw->mesh.uvs) || JOB_GIVEN(job, draw->mesh.colors) ||
        JOB_GIVEN(job, draw->mesh.indices))
        return JOB_REFUSE(job, draw->sprites, err,
                          "sprites take no mode, positions, uvs, colors or indices; put the mesh "
                          "in a draw of its own");
    if (draw->paint.wrap != SURF_PAINT_CLAMP)
        return JOB_REFUSE(job, draw->paint.wrap, err,
                          "sprites never read past their source, so they cannot wrap; to tile a "
                          "picture, use a mesh with uvs");
    for (size_t i = 0; i < draw->sprite_count; i++) {
        const sprite_keys *keys = &draw->sprites[i];
        if (JOB_GIVEN(job, keys->at) && JOB_GIVEN(job, keys->sprite.transform))
            return JOB_REFUSE(job, keys->at, err,
                              "a sprite takes at or transform, not both; the transform's last two "
                              "numbers place it");
        if (!draw->paint.image && !JOB_GIVEN(job, keys->sprite.source))
            return JOB_REFUSE(job, *keys, err,
                              "a sprite needs a source, or a paint with an image to take whole");
    }
    return SURF_OK;
}

static surf_status check_mesh(job *job, const draw_keys *draw, surf_error *err) {
    if (!JOB_GIVEN(job, draw->mesh.positions))
        return JOB_REFUSE(job, *draw, err, "a draw needs positions or sprites");
    surf_bytes fault = {0};
    surf_status status = surf_mesh_check(&draw->mesh, &fault, err);
    return job_status_at(job, fault.data, fault.size, status, err);
}

static surf_status check(job *job, void *params, surf_error *err) {
    const canvas_keys *keys = params;
    if (keys->input && JOB_GIVEN(job, keys->background))
        return JOB_REFUSE(job, keys->background, err,
                          "the input is the background; remove one of the two");
    for (size_t i = 0; i < keys->draw_count; i++) {
        const draw_keys *draw = &keys->draws[i];
        SURF_TRY(paint_check(job, &draw->paint, err));
        SURF_TRY(JOB_GIVEN(job, draw->sprites) ? check_sprites(job, draw, err)
                                               : check_mesh(job, draw, err));
    }
    return SURF_OK;
}

static surf_status make_sprites(job *job, const draw_keys *draw, surf_draw_item *item,
                                surf_error *err) {
    surf_sprite *sprites = SURF_NEW(job_arena(job), surf_sprite, draw->sprite_count);
    if (!sprites) return surf_out_of_memory(err);
    for (size_t i = 0; i < draw->sprite_count; i++) {
        const sprite_keys *keys = &draw->sprites[i];
        sprites[i] = keys->sprite;
        sprites[i].transform[4] += keys->at[0];
        sprites[i].transform[5] += keys->at[1];
        if (!JOB_GIVEN(job, keys->sprite.source)) {
            sprites[i].source[2] = (float)item->paint->width;
            sprites[i].source[3] = (float)item->paint->height;
        }
        SURF_TRY(JOB_AT(job, keys->sprite.source, surf_sprite_check(&sprites[i], item->paint, err),
                        err));
    }
    item->sprites = sprites;
    item->sprite_count = draw->sprite_count;
    return SURF_OK;
}

static void destroy_mesh(void *mesh) {
    surf_mesh_destroy(mesh);
}

static surf_status make_mesh(job *job, const draw_keys *draw, surf_draw_item *item,
                             surf_error *err) {
    surf_mesh *mesh;
    SURF_TRY(surf_mesh_create(&draw->mesh, &mesh, err));
    item->mesh = mesh;
    return job_defer(job, destroy_mesh, mesh, err);
}

static surf_status make_canvas(job *job, const canvas_keys *keys, surf_image **out,
                               surf_error *err) {
    const surf_image *input;
    SURF_TRY(job_image(job, keys->input, &input, err));
    if (!input) {
        SURF_TRY(surf_image_create(keys->size[0], keys->size[1], SURF_RGBA8, out, err));
        surf_image_fill(*out, keys->background);
        return job_keep_image(job, *out, err);
    }
    if (JOB_GIVEN(job, keys->size) &&
        (keys->size[0] != input->width || keys->size[1] != input->height))
        return JOB_REFUSE(job, keys->size, err,
                          "the input is %u x %u and is not scaled; remove size, or draw the "
                          "picture as a sprite",
                          input->width, input->height);
    SURF_TRY(
        surf_image_convert(input, surf_image_is_deep(input) ? SURF_RGBA16 : SURF_RGBA8, out, err));
    return job_keep_image(job, *out, err);
}

static surf_status run(job *job, const void *params, surf_error *err) {
    const canvas_keys *keys = params;
    surf_draw_item *items = SURF_NEW(job_arena(job), surf_draw_item, keys->draw_count);
    if (!items) return surf_out_of_memory(err);
    paint_shelf shelf = NULL;
    for (size_t i = 0; i < keys->draw_count; i++) {
        const draw_keys *draw = &keys->draws[i];
        SURF_TRY(paint_make(job, &draw->paint, &shelf, &items[i].paint, err));
        SURF_TRY(JOB_GIVEN(job, draw->sprites) ? make_sprites(job, draw, &items[i], err)
                                               : make_mesh(job, draw, &items[i], err));
    }
    surf_image *canvas;
    SURF_TRY(make_canvas(job, keys, &canvas, err));
    surf_draw_params drawing = {sizeof drawing, keys->antialias, items, keys->draw_count};
    SURF_TRY(surf_draw(job_context(job), canvas, &drawing, err));
    return job_emit_image(job, "image", SURF_ONLY, canvas, err);
}

const job_mode mesh_draw_mode = {.title = "drawing",
                                 .when_key = "draws",
                                 .options = canvas_options,
                                 .params_size = sizeof(canvas_keys),
                                 .outputs = ports,
                                 .main_input = "input",
                                 .check = check,
                                 .run = run};
