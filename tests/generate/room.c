/* Makes fixtures/room.obj: a furnished room, 4.2 m square and 2.6 m high, with one material and
 * unique UVs, and its albedo and emissive pictures. Sunlight enters by a window toward -Z. */
#include "room/room.h"

#include "codec/picture/png.h"
#include "geom/asset/topology.h"
#include "geom/uv/charts.h"
#include "geom/uv/texel_map.h"
#include "image/padding.h"

#include <stdio.h>
#include <stdlib.h>

#define SIDE 1024
#define UV_SIDE 256 /* charts keep apart in a lightmap this small, or any multiple of it */

static surf_error err;

static void must(surf_status status) {
    if (status == SURF_OK) return;
    fprintf(stderr, "room: %s\n", err.message);
    exit(1);
}

static void save(const char *folder, const char *name, surf_buffer *bytes) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "wb");
    if (!file || bytes->failed || fwrite(bytes->data, 1, bytes->size, file) != bytes->size ||
        fclose(file))
        must(surf_fail(&err, SURF_E_WRITE, "cannot write %s", path));
    surf_buffer_free(bytes);
}

/* Writes each distinct row once, and numbers the corners by them. */
static void put_rows(surf_buffer *out, const char *word, const void *rows, size_t width,
                     size_t count, uint32_t *number_of) {
    must(surf_number_rows(rows, width * sizeof(float), count, number_of, NULL, &err));
    for (size_t i = 0, written = 0; i < count; i++) {
        if (number_of[i] != written) continue;
        const float *row = (const float *)rows + width * i;
        if (width == 2)
            surf_put_format(out, "%s %.5f %.5f\n", word, (double)row[0], 1.0 - row[1]);
        else
            surf_put_format(out, "%s %g %g %g\n", word, (double)row[0], (double)row[1],
                            (double)row[2]);
        written++;
    }
}

static void save_model(const char *folder, const room *room, const surf_vec2 *uvs) {
    static uint32_t numbers[3][3 * ROOM_MOST_TRIANGLES];
    size_t corners = 3 * room->count;
    surf_buffer out = {0};
    surf_put_text(&out,
                  "# Made by tests/generate/room.c. Metres, Y up.\nmtllib room.mtl\no room\n");
    put_rows(&out, "v", room->positions, 3, corners, numbers[0]);
    put_rows(&out, "vt", uvs, 2, corners, numbers[1]);
    put_rows(&out, "vn", room->normals, 3, corners, numbers[2]);
    surf_put_text(&out, "usemtl room\n");
    for (size_t i = 0; i < corners; i++)
        surf_put_format(&out, "%s %u/%u/%u%s", i % 3 ? "" : "f", numbers[0][i] + 1,
                        numbers[1][i] + 1, numbers[2][i] + 1, i % 3 == 2 ? "\n" : "");
    save(folder, "room.obj", &out);
    surf_put_text(
        &out,
        "newmtl room\nKd 1 1 1\nKe 1 1 1\nmap_Kd room_albedo.png\nmap_Ke room_emissive.png\n");
    save(folder, "room.mtl", &out);
}

static void paint_texel(const room *room, const surf_texel_map *map, uint32_t x, uint32_t y,
                        surf_image *const pictures[2]) {
    surf_texel samples[SURF_MAX_TEXEL_SAMPLES];
    size_t count = surf_texel_samples(map, x, y, samples);
    surf_vec3 sums[2] = {{0, 0, 0}, {0, 0, 0}};
    for (size_t i = 0; i < count; i++) {
        size_t first = 3 * (size_t)samples[i].triangle;
        float u = samples[i].weights[1], v = samples[i].weights[2];
        paint at = paint_at(&room->solids[first / 3], surf_blend3(&room->positions[first], u, v),
                            surf_blend3(&room->local[first], u, v),
                            surf_blend3(&room->normals[first], u, v));
        sums[0] = surf_along(sums[0], at.albedo, 1 / (float)count);
        sums[1] = surf_along(sums[1], at.emission, 1 / (float)count);
    }
    for (int i = 0; i < 2; i++) {
        uint8_t *rgba = (uint8_t *)surf_image_row(pictures[i], y) + 4 * (size_t)x;
        /* Even values only, which makes the files much smaller. */
        for (int channel = 0; channel < 3; channel++)
            rgba[channel] = surf_unit_to_u8(surf_axis(sums[i], channel)) & 0xfe;
        rgba[3] = 255;
    }
}

static void save_pictures(const char *folder, const room *room, const surf_model *model) {
    surf_context *ctx;
    surf_texel_map *map;
    surf_padding padding = {0};
    surf_image *pictures[2];
    must(surf_context_create(NULL, &ctx, &err));
    surf_texel_params params = {.width = SIDE, .height = SIDE, .supersample = 3};
    must(surf_texel_map_create(ctx, model, &params, &map, &err));
    must(surf_padding_plan(ctx, map->cover, SIDE, SIDE, SURF_PAD_ALL, &padding, &err));
    for (int i = 0; i < 2; i++) must(surf_image_create(SIDE, SIDE, SURF_RGBA8, &pictures[i], &err));
    for (uint32_t at = 0; at < SIDE * SIDE; at++)
        paint_texel(room, map, at % SIDE, at / SIDE, pictures);
    for (int i = 0; i < 2; i++) {
        surf_buffer out = {0};
        surf_pad_image(ctx, &padding, pictures[i]);
        must(png_encode(ctx, pictures[i], PNG_SMALL, &out, &err));
        save(folder, i ? "room_emissive.png" : "room_albedo.png", &out);
        surf_image_destroy(pictures[i]);
    }
    surf_padding_free(&padding);
    surf_texel_map_destroy(map);
    surf_context_destroy(ctx);
}

int main(int argc, char **argv) {
    static room room;
    if (argc != 2) must(surf_fail(&err, SURF_E_ARGUMENT, "give the fixtures folder"));
    furnish(&room);
    surf_model *model;
    must(
        surf_model_create((surf_model_shape){.triangles = room.count, .uv_sets = 1}, &model, &err));
    memcpy(model->positions, room.positions, 3 * room.count * sizeof *room.positions);
    memcpy(model->normals, room.normals, 3 * room.count * sizeof *room.normals);
    must(surf_model_finish(model, &err));
    surf_chart_facts facts;
    must(surf_charts_unwrap(model, (surf_chart_params){UV_SIDE, UV_SIDE, 1}, model->uvs[0], &facts,
                            &err));
    save_model(argv[1], &room, model->uvs[0]);
    save_pictures(argv[1], &room, model);
    surf_model_destroy(model);
    return 0;
}
