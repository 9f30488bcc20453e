/* Each new texel finds its point of the surface, and reads the old texture there, over the area
 * that it stands for. Directions are turned from the old tangent frame into the new one. */
#include "geom/asset/carry.h"

#include "base/parallel.h"
#include "geom/asset/tangents.h"
#include "geom/uv/pieces.h"
#include "image/reproject.h"

enum { ROWS_PER_CHUNK = 16 };

typedef struct drawing {
    const surf_carrying *carrying;
    const surf_texel_map *map;
    const surf_carried *carried;
    surf_image *to;
    surf_reprojector reprojector;
    /* For each triangle. */
    uint8_t *chosen;
    surf_vec2 (*steps)[2]; /* in the old UVs, from a new texel to the next across and down */
    /* For each corner. */
    surf_vec2 *old_uvs;
    surf_tangent *old_tangents;
} drawing;

static void find_steps(const drawing *d, size_t t) {
    const surf_vec2 *was = d->old_uvs + 3 * t, *is = d->carrying->uvs + 3 * t;
    double twice = 2 * surf_uv_area(is);
    if (twice == 0) return;
    double a[2] = {(double)was[1].x - was[0].x, (double)was[1].y - was[0].y};
    double b[2] = {(double)was[2].x - was[0].x, (double)was[2].y - was[0].y};
    double weights[2][2] = {{(double)is[2].y - is[0].y, (double)is[0].y - is[1].y},
                            {(double)is[0].x - is[2].x, (double)is[1].x - is[0].x}};
    for (int axis = 0; axis < 2; axis++) {
        double scale = 1 / (twice * (axis ? d->map->height : d->map->width)), step[2];
        for (int k = 0; k < 2; k++) {
            step[k] = (a[k] * weights[axis][0] + b[k] * weights[axis][1]) * scale;
            step[k] = SURF_CLAMP(step[k], -1.0, 1.0); /* the whole picture, and no more */
        }
        d->steps[t][axis] = (surf_vec2){(float)step[0], (float)step[1]};
    }
}

static surf_vec4 turned(const drawing *d, const surf_texel *texel, surf_vec4 value) {
    const surf_model *model = d->carrying->gathered.model;
    float u = texel->weights[1], v = texel->weights[2];
    surf_tangent_frame was = surf_tangent_frame_at(model, d->old_tangents, texel->triangle, u, v);
    surf_tangent_frame is =
        surf_tangent_frame_at(model, d->carrying->tangents, texel->triangle, u, v);
    bool is_normal = d->carried->content == SURF_CONTENT_NORMAL;
    surf_vec3 local = {2 * value[0] - 1, 2 * value[1] - 1, is_normal ? 2 * value[2] - 1 : 0};
    if (d->carried->green_down) local.y = -local.y;
    /* Stored in 8 bits, flat is 128, which is a slight tilt. It must not turn into noise. */
    if (is_normal && fabsf(local.x) < 1.1F / 255 && fabsf(local.y) < 1.1F / 255)
        return (surf_vec4){128.0F / 255, 128.0F / 255, 1, value[3]};
    local = surf_world_to_tangent(&is, surf_tangent_to_world(&was, local));
    return (surf_vec4){0.5F + 0.5F * local.x, 0.5F + 0.5F * local.y,
                       is_normal ? 0.5F + 0.5F * local.z : value[2], value[3]};
}

static surf_vec4 value_at(const drawing *d, const surf_texel *texel) {
    const surf_carried *carried = d->carried;
    size_t t = texel->triangle;
    surf_vec4 value = {1, 1, 1, 1};
    if (carried->texture.image) {
        surf_footprint footprint = {
            surf_blend2(d->old_uvs + 3 * t, texel->weights[1], texel->weights[2]), d->steps[t][0],
            d->steps[t][1]};
        value = surf_reproject(&d->reprojector, &footprint);
    }
    if (d->old_tangents) return turned(d, texel, value);
    if (carried->tinted) {
        surf_color tint = surf_model_color_at(d->carrying->gathered.model, texel->triangle,
                                              texel->weights[1], texel->weights[2]);
        value *= (surf_vec4){tint.r, tint.g, tint.b, tint.a};
    }
    for (int k = 0; d->reprojector.srgb && k < 3; k++)
        value[k] = surf_srgb_encode(d->reprojector.srgb, value[k]);
    return value;
}

static void draw_rows(void *user, surf_chunk chunk) {
    const drawing *d = user;
    bool deep = surf_image_is_deep(d->to);
    for (uint32_t y = (uint32_t)chunk.begin; y < chunk.end; y++)
        for (uint32_t x = 0; x < d->map->width; x++) {
            uint32_t triangle = surf_texel_triangle(d->map, x, y);
            surf_texel texel;
            if (triangle == UINT32_MAX || !d->chosen[triangle] ||
                !surf_texel_at(d->map, x, y, &texel))
                continue;
            surf_vec4 value = value_at(d, &texel);
            void *row = surf_image_row(d->to, y);
            for (size_t k = 0; k < 4; k++) {
                if (d->carried->channels[k] < 0) continue;
                float part = value[d->carried->channels[k]];
                if (deep)
                    ((uint16_t *)row)[4 * (size_t)x + k] = surf_unit_to_u16(part);
                else
                    ((uint8_t *)row)[4 * (size_t)x + k] = surf_unit_to_u8(part);
            }
        }
}

/* A picture whose UVs stay inside it may be an atlas, with anything at all between its islands. */
static surf_status prepare_to_shrink(drawing *d, surf_error *err) {
    const surf_carrying *c = d->carrying;
    bool inside = true;
    double covered = 0;
    for (size_t i = 0; i < 3 * c->gathered.model->triangle_count; i++) {
        surf_vec2 uv = d->old_uvs[i];
        inside &= uv.x >= 0 && uv.x <= 1 && uv.y >= 0 && uv.y <= 1;
        if (i % 3 == 0) covered += fabs(surf_uv_area(d->old_uvs + i));
    }
    enum { MOST_REPEATS = 16 }; /* beyond which the map would cost more than all the rest */
    if (!inside || covered > MOST_REPEATS)
        return surf_reprojector_prepare(c->ctx, &d->reprojector, NULL, err);
    const surf_image *image = d->carried->texture.image;
    surf_model view = surf_gathered_view(&c->gathered, d->old_uvs);
    surf_texel_params params = {image->width, image->height, .chosen = d->chosen,
                                .centers_only = true};
    surf_texel_map *islands;
    surf_padding gutters = {0};
    SURF_TRY(surf_texel_map_create(c->ctx, &view, &params, &islands, err));
    surf_status status = surf_padding_plan(c->ctx, islands->cover, image->width, image->height,
                                           SURF_PAD_ALL, &gutters, err);
    surf_texel_map_destroy(islands);
    if (status == SURF_OK)
        status = surf_reprojector_prepare(c->ctx, &d->reprojector, &gutters, err);
    surf_padding_free(&gutters);
    return status;
}

static surf_status draw(drawing *d, const bool *parts, surf_arena *arena, surf_error *err) {
    const surf_carrying *c = d->carrying;
    const surf_gathered *g = &c->gathered;
    size_t count = g->model->triangle_count;
    d->chosen = SURF_NEW(arena, uint8_t, count);
    d->steps = surf_arena_alloc(arena, count, sizeof *d->steps);
    d->old_uvs = SURF_NEW(arena, surf_vec2, 3 * count);
    if (d->carried->content >= SURF_CONTENT_NORMAL)
        d->old_tangents = SURF_NEW(arena, surf_tangent, 3 * count);
    if (arena->failed) return surf_out_of_memory(err);
    for (size_t i = 0; i < g->part_count; i++)
        if (parts[i]) surf_gathered_uvs(c->asset, &g->parts[i], &d->carried->texture, d->old_uvs);
    bool shrinks = false;
    for (size_t t = 0; t < count; t++) {
        d->chosen[t] = parts[g->part_of[t]];
        if (!d->chosen[t] || !d->carried->texture.image) continue;
        find_steps(d, t);
        shrinks |= surf_reprojector_shrinks(
            &d->reprojector, &(surf_footprint){.across = d->steps[t][0], .down = d->steps[t][1]});
    }
    if (shrinks) SURF_TRY(prepare_to_shrink(d, err));
    surf_model view = surf_gathered_view(g, d->old_uvs);
    if (d->old_tangents) SURF_TRY(surf_model_tangents(&view, 0, d->old_tangents, err));
    surf_parallel_stage(c->ctx, "carrying over", d->map->height, ROWS_PER_CHUNK, draw_rows, d);
    return SURF_OK;
}

surf_status surf_carry_texture(const surf_carrying *carrying, const surf_texel_map *map,
                               const surf_carried *carried, const bool *parts, surf_image *to,
                               surf_error *err) {
    drawing d = {carrying, map, carried, to,
                 .reprojector =
                     surf_reprojector_of(&carried->texture, carried->content == SURF_CONTENT_COLOR,
                                         carried->has_holes)};
    surf_arena arena = {0};
    surf_status status = draw(&d, parts, &arena, err);
    surf_reprojector_free(&d.reprojector);
    surf_arena_free(&arena);
    return status;
}
