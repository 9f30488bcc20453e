#include "geom/uv/audit.h"

#include "base/parallel.h"
#include "base/vec4.h"
#include "geom/uv/pieces.h"

#include <stdlib.h>

enum { SAMPLES = 16, BAND_ROWS = 32 };
#define LINE_WIDTH 0.8 /* pixels */
#define MARK_WIDTH 2.5
#define LINE_STRENGTH 0.6F

static const surf_vec3 empty = {24, 26, 31}, sound = {96, 102, 114}, sparse = {48, 98, 186},
                       dense = {58, 158, 96}, flipped = {204, 146, 40}, overlapped = {214, 48, 48},
                       shared = {140, 84, 196}, line = {232, 236, 244}, mark = {255, 64, 224};

typedef struct layout {
    const surf_model *model;
    const surf_texel_params *params;
    const surf_texel_map *map;
    surf_uv_pieces pieces; /* the map's own, and then triangles of no area */
    surf_row_index index;
    surf_vec3 *colors; /* for each triangle */
    surf_image *image;
} layout;

/* For each pixel of a band, a bit for each sample that a line covers. */
typedef struct inked {
    uint16_t lines, marks;
} inked;

static surf_vec3 color_of(const layout *l, size_t triangle, double mean_density) {
    double texels = surf_texel_area(l->model, l->params, triangle);
    double area = surf_triangle_area(l->model->positions + 3 * triangle);
    if (texels < 0) return flipped;
    if (!(texels > 0 && area > 0 && mean_density > 0)) return sound;
    double ratio = sqrt(texels / area) / mean_density;
    float doublings = (float)(surf_log(SURF_CLAMP(ratio, 0.5, 2.0)) / surf_log(2));
    return surf_mix3(sound, doublings < 0 ? sparse : dense,
                     surf_smoothstep(0, 1, fabsf(doublings)));
}

/* A line with square ends, so that one of no length is a dot. */
static void ink_line(const layout *l, surf_point from, surf_point to, bool is_mark, surf_span band,
                     inked *ink) {
    double dx = to.x - from.x, dy = to.y - from.y, length = sqrt(dx * dx + dy * dy);
    double half = (is_mark ? MARK_WIDTH : LINE_WIDTH) / 2;
    dx = length > 0 ? dx / length * half : half;
    dy = length > 0 ? dy / length * half : 0;
    surf_point corners[4] = {{from.x - dx - dy, from.y - dy + dx},
                             {from.x - dx + dy, from.y - dy - dx},
                             {to.x + dx + dy, to.y + dy - dx},
                             {to.x + dx - dy, to.y + dy + dx}};
    surf_shape shape;
    if (!surf_shape_init(&shape, corners, 4, l->map->width, l->map->height)) return;
    const surf_sample *pattern = surf_sample_pattern(SAMPLES);
    surf_span rows = surf_span_meet(shape.rows, band);
    for (int32_t y = rows.begin; y < rows.end; y++) {
        inked *row = ink + (size_t)(y - band.begin) * l->map->width;
        for (int s = 0; s < SAMPLES; s++) {
            surf_span span = surf_shape_span(&shape, y, pattern[s]);
            for (int32_t x = span.begin; x < span.end; x++)
                *(is_mark ? &row[x].marks : &row[x].lines) |= (uint16_t)(1U << s);
        }
    }
}

static surf_vec3 pixel_color(const layout *l, uint32_t x, uint32_t y, inked ink) {
    uint8_t cover = l->map->cover[(size_t)y * l->map->width + x];
    surf_vec3 color = empty;
    if (cover == SURF_TEXEL_INSIDE) color = l->colors[surf_texel_triangle(l->map, x, y)];
    if (cover == SURF_TEXEL_SHARED) color = shared;
    if (cover == SURF_TEXEL_OVERLAPPED) color = overlapped;
    /* Fainter over a fault, which a dense mesh would otherwise hide. */
    float strength = cover > SURF_TEXEL_INSIDE ? LINE_STRENGTH / 2 : LINE_STRENGTH;
    color = surf_mix3(color, line, (float)__builtin_popcount(ink.lines) * strength / SAMPLES);
    return surf_mix3(color, mark, (float)__builtin_popcount(ink.marks) / SAMPLES);
}

static surf_status draw_band(void *user, surf_chunk chunk, surf_error *err) {
    const layout *l = user;
    uint32_t width = l->map->width;
    surf_span band = {(int32_t)chunk.begin, (int32_t)chunk.end};
    inked *ink = calloc((chunk.end - chunk.begin) * width, sizeof *ink);
    if (!ink) return surf_out_of_memory(err);
    SURF_EACH_IN_BAND(i, &l->index, band) {
        const surf_uv_piece *piece = &l->pieces.items[i];
        surf_point corners[3];
        surf_uv_piece_corners(piece, width, l->map->height, corners);
        for (int k = 0; k < 3; k++)
            ink_line(l, corners[k], corners[(k + 1) % 3], surf_uv_area(piece->uvs) == 0, band, ink);
    }
    uint8_t *out = surf_image_row(l->image, chunk.begin);
    for (uint32_t y = (uint32_t)chunk.begin; y < chunk.end; y++)
        for (uint32_t x = 0; x < width; x++, out += 4) {
            surf_vec3 color = pixel_color(l, x, y, ink[(y - chunk.begin) * width + x]);
            for (int c = 0; c < 3; c++) out[c] = (uint8_t)(surf_axis(color, c) + 0.5F);
            out[3] = 255;
        }
    free(ink);
    return SURF_OK;
}

static bool add_mark(layout *l, size_t triangle) {
    const surf_vec2 *uv = l->model->uvs[l->params->uv_set] + 3 * triangle;
    surf_uv_piece piece = {.uvs = {uv[0], uv[1], uv[2]}};
    if (!surf_uv_home(l->params, piece.square)) {
        piece.square[0] = surf_floor_to_int(SURF_MIN(uv[0].x, SURF_MIN(uv[1].x, uv[2].x)));
        piece.square[1] = surf_floor_to_int(SURF_MIN(uv[0].y, SURF_MIN(uv[1].y, uv[2].y)));
    }
    return SURF_PUSH(l->pieces, piece);
}

static surf_status draw_layout(surf_context *ctx, layout *l, surf_arena *arena, surf_error *err) {
    const surf_model *model = l->model;
    surf_uv_audit audit;
    uint32_t outside;
    SURF_TRY(surf_uv_audit_make(model, l->params, l->map, &audit, err));
    SURF_TRY(surf_uv_pieces_cut(model, l->params, &l->pieces, &outside, err));
    l->colors = SURF_NEW(arena, surf_vec3, model->triangle_count);
    if (!l->colors) return surf_out_of_memory(err);
    for (size_t t = 0; t < model->triangle_count; t++) {
        if (l->params->chosen && !l->params->chosen[t]) continue;
        if (!surf_model_has_uvs(model, t, l->params->uv_set)) continue;
        l->colors[t] = color_of(l, t, audit.density);
        if (surf_texel_area(model, l->params, t) == 0 && !add_mark(l, t))
            return surf_out_of_memory(err);
    }
    l->index = surf_row_index_make(arena, l->pieces.count);
    if (arena->failed) return surf_out_of_memory(err);
    for (size_t i = 0; i < l->pieces.count; i++)
        l->index.rows[i] = surf_uv_piece_rows(&l->pieces.items[i], l->map->height, MARK_WIDTH);
    surf_row_index_finish(&l->index);
    return surf_parallel_try(ctx, NULL, l->map->height, BAND_ROWS, draw_band, l, err);
}

surf_status surf_uv_layout(surf_context *ctx, const surf_model *model,
                           const surf_texel_params *params, const surf_texel_map *map,
                           surf_image **out, surf_error *err) {
    *out = NULL;
    layout l = {.model = model, .params = params, .map = map};
    SURF_TRY(surf_image_create(map->width, map->height, SURF_RGBA8, &l.image, err));
    surf_arena arena = {0};
    surf_status status = draw_layout(ctx, &l, &arena, err);
    surf_arena_free(&arena);
    free(l.pieces.items);
    if (status == SURF_OK)
        *out = l.image;
    else
        surf_image_destroy(l.image);
    return status;
}
