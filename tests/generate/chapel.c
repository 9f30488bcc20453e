/* Makes the example maps and their palette: fixtures/chapel.*, the pictures for a surface with no
 * map, and the small room that `surftool init lightbake` writes out. */
#include "generate/chapel/chapel.h"

#include "codec/picture/png.h"
#include "format/bsp_write.h"
#include "ops/lightbake/traced/relight.h"

#include <stdio.h>
#include <stdlib.h>

#define STARTER "../recipes/starter/lightbake-inputs/"

enum { WORLD, DOORS, LATTICES, POOL, FLAMES, MODEL_COUNT };

void give_up(const char *condition) {
    fprintf(stderr, "chapel: failed: %s\n", condition);
    exit(1);
}

/* Takes away what lies beyond the plane through a point. */
static void slice(brush *shape, surf_vec3 outward, surf_vec3 point) {
    NEED(shape->side_count < MAX_SIDES);
    outward = surf_unit(outward);
    shape->sides[shape->side_count++] = (surf_plane){outward, surf_dot(outward, point)};
}

static brush *box(brush_model *model, filling inside, texture_id texture, float west, float south,
                  float bottom, float east, float north, float top) {
    NEED(model->count < MAX_BRUSHES);
    brush *shape = &model->brushes[model->count++];
    *shape = (brush){inside, texture, texture, texture, .side_count = 0};
    for (int axis = 0; axis < 3; axis++) {
        surf_vec3 unit = {axis == 0, axis == 1, axis == 2};
        slice(shape, unit, (surf_vec3){east, north, top});
        slice(shape, surf_scale(unit, -1), (surf_vec3){west, south, bottom});
    }
    return shape;
}

static brush *octagon(brush_model *model, texture_id texture, float x, float y, float radius,
                      float bottom, float top) {
    brush *shape =
        box(model, ROCK, texture, x - radius, y - radius, bottom, x + radius, y + radius, top);
    for (int i = 0; i < 4; i++) {
        float dx = i & 1 ? 1.0F : -1.0F, dy = i & 2 ? 1.0F : -1.0F;
        slice(shape, (surf_vec3){dx, dy, 0}, (surf_vec3){x + dx * radius, y + dy * radius / 2, 0});
    }
    return shape;
}

/* Gives a box a pointed top. `across` runs from its middle to one side. */
static void point_arch(brush *shape, surf_vec3 apex, surf_vec3 across) {
    for (int side = -1; side <= 1; side += 2) {
        surf_vec3 out = surf_scale(across, (float)side), shoulder = surf_along(apex, out, 0.625F);
        shoulder.z -= surf_length(across) * 0.5F;
        slice(shape, surf_along((surf_vec3){0, 0, 1}, surf_unit(out), 0.8F), apex);
        slice(shape, surf_along((surf_vec3){0, 0, 1}, surf_unit(out), 2), shoulder);
    }
}

static void build_hall(brush_model *world) {
    brush *aisles = box(world, AIR, WALL, -256, -192, 0, 320, 192, 192);
    aisles->floor = FLOOR;
    aisles->ceiling = WOOD;
    brush *nave = box(world, AIR, WALL, -256, -96, 192, 320, 96, 288);
    nave->ceiling = WOOD;
    for (int side = -1; side <= 1; side += 2) {
        float y = (float)side * 112;
        slice(nave, (surf_vec3){0, (float)side, 1}, (surf_vec3){0, (float)side * 96, 208});
        box(world, ROCK, TRIM, -256, y - 16, 176, 320, y + 16, 192);
        box(world, ROCK, TRIM, -256, (float)side * 192 - 4, 0, 320, (float)side * 192 + 4, 16);
        box(world, ROCK, RUNE, 316, (float)side * 96 - 32, 64, 320, (float)side * 96 + 32, 128);
        for (int bay = 0; bay < 2; bay++) {
            float x = (float)bay * 192 - 32;
            octagon(world, COLUMN, x, y, 16, 16, 160);
            box(world, ROCK, TRIM, x - 20, y - 20, 0, x + 20, y + 20, 16);
            box(world, ROCK, TRIM, x - 20, y - 20, 160, x + 20, y + 20, 176);
            if (side > 0) box(world, ROCK, WOOD, x - 8, -96, 192, x + 8, 96, 208);
        }
    }
    box(world, ROCK, TRIM, -72, -56, 0, 104, 56, 8);
    box(world, AIR, TRIM, -64, -48, -16, 96, 48, 8);
}

static void build_chancel(brush_model *models) {
    brush_model *world = &models[WORLD];
    box(world, ROCK, TRIM, 208, -128, 0, 320, 128, 8)->floor = FLOOR;
    box(world, ROCK, TRIM, 232, -112, 8, 320, 112, 16)->floor = CARPET;
    surf_vec3 apex = {0, 0, 176};
    point_arch(box(world, ROCK, TRIM, 312, -56, 16, 320, 56, 192), apex, (surf_vec3){0, 56, 0});
    apex.z -= 18;
    point_arch(box(world, AIR, TRIM, 312, -40, 16, 336, 40, 192), apex, (surf_vec3){0, 40, 0});
    box(&models[DOORS], ROCK, DOOR, 326, -40, 16, 334, 40, 160);
    for (int side = -1; side <= 1; side += 2) {
        float y = (float)side * 72;
        octagon(world, IRON, 256, y, 4, 16, 48);
        octagon(world, IRON, 256, y, 12, 48, 56)->floor = EMBERS;
        brush *flame = box(&models[FLAMES], ROCK, EMBERS, 247, y - 9, 56, 265, y + 9, 84);
        for (int i = 0; i < 4; i++)
            slice(flame, (surf_vec3){i & 1 ? 2.0F : -2.0F, i & 2 ? 2.0F : -2.0F, 1},
                  (surf_vec3){256, y, 80});
    }
}

static void build_windows(brush_model *models) {
    for (int bay = 0; bay < 3; bay++) {
        float x = (float)bay * 176 - 112;
        point_arch(box(&models[WORLD], AIR, TRIM, x - 40, 192, 48, x + 40, 208, 176),
                   (surf_vec3){x, 0, 172}, (surf_vec3){40, 0, 0});
        box(&models[WORLD], HEAVEN, SKY, x - 40, 206, 48, x + 40, 216, 176);
        box(&models[LATTICES], ROCK, LATTICE, x - 40, 200, 48, x + 40, 201, 176);
    }
    point_arch(box(&models[WORLD], AIR, TRIM, 320, -24, 200, 336, 24, 272), (surf_vec3){0, 0, 264},
               (surf_vec3){0, 24, 0});
    box(&models[WORLD], HEAVEN, SKY, 334, -24, 200, 344, 24, 272);
    box(&models[LATTICES], ROCK, LATTICE, 328, -24, 200, 329, 24, 272);
}

/* Quotes are written as apostrophes. */
static const char chapel_entities[] =
    "{'classname' 'worldspawn' 'message' 'The Chapel' '_bounce' '1' '_dirt' '1' '_dirtdepth' '48'\n"
    "'_sunlight' '760' '_sunlight_color' '255 232 196' '_sunlight_mangle' '-58 -27 0'\n"
    "'_sunlight2' '420' '_sunlight2_color' '150 186 255' '_anglescale' '0.7'\n"
    "'_minlight' '44' '_minlight_color' '150 170 255'}\n"
    "{'classname' 'info_player_start' 'origin' '-150 -34 44' 'angle' '13'}\n"
    "{'classname' 'func_door' 'model' '*1' 'targetname' 'vestry' 'angle' '-1'}\n"
    "{'classname' 'func_wall' 'model' '*2' '_shadow' '1'}\n"
    "{'classname' 'func_illusionary' 'model' '*3'}\n"
    "{'classname' 'func_illusionary' 'model' '*4'}\n"
    "{'classname' 'light' 'origin' '256 72 76' 'light' '520' 'delay' '5' 'style' '1'\n"
    "'_color' '255 150 66'}\n"
    "{'classname' 'light' 'origin' '256 -72 76' 'light' '520' 'delay' '5' 'style' '6'\n"
    "'_color' '255 150 66'}\n"
    "{'classname' 'light' 'origin' '16 0 24' 'light' '120' 'wait' '1' 'style' '5'\n"
    "'_color' '70 200 220'}\n"
    "{'classname' 'light' 'origin' '64 0 140' 'light' '175' 'wait' '0.3' '_color' '190 205 255'}\n"
    "{'classname' 'light' 'origin' '-160 -40 110' 'light' '130' 'wait' '0.4' '_color' '255 214 "
    "170'}\n";

static const char cell_entities[] =
    "{'classname' 'worldspawn' '_bounce' '1' '_dirt' '1' '_dirtdepth' '48' '_minlight' '24'}\n"
    "{'classname' 'info_player_start' 'origin' '-104 -72 32' 'angle' '28'}\n"
    "{'classname' 'light' 'origin' '40 -64 88' 'light' '620' 'delay' '5' 'style' '1'\n"
    "'_color' '255 170 96'}\n"
    "{'classname' 'light' 'origin' '-56 56 96' 'light' '400' 'delay' '5' '_color' '140 180 255'}\n";

static void save(const char *folder, const char *name, const char *ending, surf_buffer bytes) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s%s", folder, name, ending);
    FILE *file = fopen(path, "wb");
    NEED(file && !bytes.failed && fwrite(bytes.data, 1, bytes.size, file) == bytes.size);
    NEED(fclose(file) == 0);
    surf_buffer_free(&bytes);
}

static void save_map(surf_context *ctx, const char *folder, const char *name,
                     const brush_model *models, size_t count, const char *entities) {
    surf_buffer text = {0}, map = {0}, lit = {0}, colors = {0};
    for (const char *at = entities; *at; at++) surf_put_u8(&text, *at == '\'' ? '"' : (uint8_t)*at);
    surf_buffer unlit = compile_map(models, count, (const char *)text.data);
    surf_palette palette = make_palette();
    surf_relight_params params = {0};
    surf_options_init(surf_relight_options, &params);
    params.supersample = 4;
    surf_bsp_file file;
    surf_level *level;
    surf_relit relit;
    NEED(!surf_bsp_open(surf_buffer_bytes(&unlit), &file, NULL));
    NEED(!surf_bsp_read(&file, false, &level, NULL));
    NEED(!surf_relight(ctx, level, &palette, &params, &relit, NULL));
    NEED(!surf_bsp_write(ctx, &(surf_bsp_relit){&file, level, relit.grey.samples, false}, &map,
                         NULL));
    NEED(!surf_lit_write(level, level->light.samples, &lit, NULL));
    for (size_t i = 0; i < 256; i++) surf_put(&colors, palette.rgba[i], 3);
    save(folder, name, ".bsp", map);
    save(folder, name, ".lit", lit);
    save(folder, name, ".lmp", colors);
    surf_level_destroy(level);
    surf_buffer_free(&unlit);
    surf_buffer_free(&text);
}

static void save_picture(surf_context *ctx, const char *folder, const char *name,
                         surf_image *image) {
    surf_buffer file = {0};
    NEED(!png_encode(ctx, image, PNG_SMALL, &file, NULL));
    save(folder, name, ".png", file);
    surf_image_destroy(image);
}

/* The light on a wall of 13 by 9 samples, from a lamp that stands off it. */
static surf_image *pool_of_light(surf_vec3 lamp, surf_vec3 color) {
    surf_image *image;
    NEED(!surf_image_create(13, 9, SURF_RGBA8, &image, NULL));
    uint8_t *texel = image->pixels;
    for (int i = 0; i < 13 * 9; i++, texel += 4) {
        int row = i / 13;
        float near =
            lamp.z / surf_length(surf_sub(lamp, (surf_vec3){(float)(i % 13), (float)row, 0}));
        for (int c = 0; c < 3; c++)
            texel[c] = surf_unit_to_u8(surf_axis(color, c) * near * near * near);
        texel[3] = 255;
    }
    return image;
}

int main(int count, char **words) {
    static brush_model models[MODEL_COUNT], cell;
    surf_context *ctx;
    NEED(count == 2 && !surf_context_create(NULL, &ctx, NULL));
    build_hall(&models[WORLD]);
    build_chancel(models);
    build_windows(models);
    box(&models[POOL], ROCK, WATER, -64, -48, -16, 96, 48, 2);
    save_map(ctx, words[1], "chapel", models, MODEL_COUNT, chapel_entities);

    box(&cell, AIR, WALL, -120, -104, 0, 120, 104, 128)->floor = FLOOR;
    box(&cell, ROCK, TRIM, 16, -8, 0, 64, 40, 16);
    octagon(&cell, WALL, 40, 16, 16, 16, 128);
    save_map(ctx, words[1], STARTER "room", &cell, 1, cell_entities);

    save_picture(ctx, words[1], "chapel-wall", paint_texture(WALL));
    save_picture(ctx, words[1], "chapel-moonlight",
                 pool_of_light((surf_vec3){11, 0, 7}, (surf_vec3){0.3F, 0.42F, 0.7F}));
    save_picture(ctx, words[1], "chapel-torchlight",
                 pool_of_light((surf_vec3){3, 4, 2.6F}, (surf_vec3){1, 0.66F, 0.3F}));
    surf_context_destroy(ctx);
    return 0;
}
