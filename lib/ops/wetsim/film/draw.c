/* Lays the sheet over the ground, for each kind of picture. */
#include "base/parallel.h"
#include "geom/uv/gutters.h"
#include "image/normal_map.h"
#include "image/padding.h"
#include "image/srgb.h"
#include "ops/wetsim/film/sheet.h"

#include <string.h>

typedef struct drawing {
    const film *film;
    film_sheet sheet;
    surf_image *const *layers;
    const surf_srgb_tables *srgb;
    uint8_t color[4], orm[4]; /* of ground that has no map */
    bool derives_normal;      /* from the height map, wet or dry */
} drawing;

static float unit(uint16_t value) {
    return (float)value / 65535;
}

static uint8_t encode(const drawing *d, float linear) {
    return surf_unit_to_u8(surf_srgb_encode(d->srgb, linear));
}

static uint8_t *texel_of(const surf_image *image, uint32_t x, uint32_t y) {
    return (uint8_t *)surf_image_row(image, y) + x * surf_format_size(image->format);
}

static surf_vec3 decode(const drawing *d, const uint8_t *rgb) {
    return (surf_vec3){d->srgb->decode8[rgb[0]], d->srgb->decode8[rgb[1]],
                       d->srgb->decode8[rgb[2]]};
}

/* What soaking leaves of an albedo: pores scatter further in, and the water's surface turns some
 * light back (Angstrom 1925; Lekner and Dorf 1988). */
static float soaked_share(float albedo) {
    const float turned_back = 0.475F;
    float deepened = sqrtf(sqrtf(SURF_MAX(albedo, 0.02F)));
    return deepened * (1 - turned_back) / (1 - turned_back * albedo * deepened);
}

/* The share of a ground's light that comes through. Under wet liquid, light meets the ground again
 * and again before it gets out, which darkens and saturates it. */
static surf_vec3 through_to(const drawing *d, const film_texel *texel, surf_vec3 ground) {
    float through[3], trapped = 0.62F * unit(texel->damp);
    if (d->film->photo) {
        for (int i = 0; i < 3; i++)
            through[i] = (1 - unit(texel->stopped[i])) *
                         surf_lerp(1, soaked_share(surf_axis(ground, i)), unit(texel->damp));
        return surf_vec3_from(through);
    }
    for (int i = 0; i < 3; i++)
        through[i] = (1 - unit(texel->stopped[i])) * (1 - trapped) /
                     (1 - trapped * surf_axis(ground, i) * 0.9F);
    return surf_vec3_from(through);
}

/* The liquid as one colour, times an alpha with which it does what it does to the base colour.
 * Alpha cannot tint, so over other grounds it is only near. The least such alpha would need a
 * garish colour, which shows wherever blending is in sRGB, so a tint takes a little more. */
static float as_decal(const drawing *d, const film_texel *texel, surf_vec3 *color) {
    surf_vec3 base = decode(d, d->color), through = through_to(d, texel, base);
    float clear = SURF_MIN(through.x, SURF_MIN(through.y, through.z));
    if (clear > 0) clear *= sqrtf(clear / SURF_MAX(through.x, SURF_MAX(through.y, through.z)));
    surf_vec3 own = {unit(texel->own[0]), unit(texel->own[1]), unit(texel->own[2])};
    *color = surf_add(own, surf_mul(base, surf_sub(through, (surf_vec3){clear, clear, clear})));
    return 1 - clear;
}

static void store(const drawing *d, surf_vec3 color, float alpha, uint8_t *rgba) {
    for (int i = 0; i < 3; i++) rgba[i] = encode(d, surf_axis(color, i) / alpha);
    rgba[3] = surf_unit_to_u8(alpha);
}

/* Where the ground is see-through, the liquid shows as its decal would. */
static void shade_albedo(const drawing *d, const film_texel *texel, uint8_t *rgba) {
    if (!(texel->stopped[0] | texel->stopped[1] | texel->stopped[2] | texel->damp)) return;
    surf_vec3 ground = decode(d, rgba), decal = {0};
    surf_vec3 own = {unit(texel->own[0]), unit(texel->own[1]), unit(texel->own[2])};
    surf_vec3 color = surf_add(own, surf_mul(ground, through_to(d, texel, ground)));
    float solid = (float)rgba[3] / 255, alpha = solid < 1 ? as_decal(d, texel, &decal) : 1;
    alpha = surf_lerp(alpha, 1, solid);
    if (alpha > 0) store(d, film_mix(decal, color, solid), alpha, rgba);
}

static void shade_decal(const drawing *d, const film_texel *texel, uint8_t *rgba) {
    surf_vec3 color;
    float alpha = as_decal(d, texel, &color);
    if (surf_unit_to_u8(alpha)) store(d, color, alpha, rgba);
}

static void shade_orm(const film_texel *texel, uint8_t *orm) {
    orm[1] =
        surf_unit_to_u8((float)orm[1] / 255 * (1 - unit(texel->veil)) + unit(texel->roughness));
    orm[2] = surf_unit_to_u8((float)orm[2] / 255 * (1 - unit(texel->hidden)));
}

/* A flat material's occlusion is that of its joints, which an opaque pool has filled. */
static void lift_occlusion(const film_texel *texel, uint8_t *orm) {
    if (texel->still)
        orm[0] = surf_unit_to_u8(
            surf_lerp((float)orm[0] / 255, 1, unit(texel->still) * unit(texel->hidden)));
}

/* A texel's heights, in cells. */
typedef struct relief {
    float liquid, ground;
} relief;

static relief relief_at(const drawing *d, uint32_t x, uint32_t y) {
    relief at = {unit(film_sheet_texel(&d->sheet, x, y).height) * FILM_TALLEST, 0};
    const surf_wet_ground *ground = &d->film->canvas.ground;
    /* With no normal map to follow, the liquid follows the height map. */
    if (ground->height_map && !ground->normal)
        at.ground = unit(((const uint16_t *)surf_image_row(ground->height_map, y))[x]) *
                    (float)d->film->grid.relief / FILM_CELL_DEPTH;
    return at;
}

/* Steps to the next texel, unless that does not lie beside this one on the surface. */
static bool step_aside(const drawing *d, const film_footing *from, int axis, int32_t step,
                       uint32_t at[2]) {
    const film *f = d->film;
    int32_t side = (int32_t)(axis ? f->canvas.ground.height : f->canvas.ground.width);
    int32_t place = (int32_t)at[axis] + step;
    if (!f->grid.wrap && (place < 0 || place >= side)) return false;
    uint32_t next[2] = {at[0], at[1]};
    next[axis] = (uint32_t)surf_wrap(place, side);
    if (f->grid.model && surf_texel_triangle(f->texels, next[0], next[1]) != from->triangle) {
        film_footing other = *from;
        if (!surf_film_footing(f, next[0], next[1], &other)) return false;
        if (surf_length(surf_sub(other.position, from->position)) >
            3 * surf_length(from->steps[axis]))
            return false;
    }
    at[axis] = next[axis];
    return true;
}

static float slope_along(const drawing *d, const film_footing *footing, int axis, uint32_t x,
                         uint32_t y, float follow) {
    uint32_t before[2] = {x, y}, after[2] = {x, y};
    int steps = step_aside(d, footing, axis, -1, before);
    steps += step_aside(d, footing, axis, 1, after);
    float run = (float)steps * surf_length(footing->steps[axis]);
    relief low = relief_at(d, before[0], before[1]), high = relief_at(d, after[0], after[1]);
    return run > 0 ? ((high.liquid - low.liquid) * d->film->params.normal_strength +
                      (high.ground - low.ground) * follow) /
                         run
                   : 0;
}

static void shade_normal(const drawing *d, const film_texel *texel, uint32_t x, uint32_t y,
                         uint8_t *rgba) {
    film_footing footing = {.triangle = UINT32_MAX};
    if (!texel->veil || !surf_film_footing(d->film, x, y, &footing)) return;
    uint16_t wide[3] = {(uint16_t)(rgba[0] * 257), (uint16_t)(rgba[1] * 257),
                        (uint16_t)(rgba[2] * 257)};
    surf_vec3 normal = surf_normal_decode(wide, SURF_GREEN_OPENGL);
    /* Liquid fills the ground's fine grain, but not its steep joints. */
    float kept = 1 - 0.85F * unit(texel->level) * surf_smoothstep(0.7F, 1, normal.z);
    normal = surf_unit((surf_vec3){normal.x * kept, normal.y * kept, normal.z});
    float follow = unit(texel->veil) * (1 - 0.6F * unit(texel->level));
    normal = surf_normal_add_slope(normal, slope_along(d, &footing, 0, x, y, follow),
                                   slope_along(d, &footing, 1, x, y, follow));
    surf_normal_encode(normal, SURF_GREEN_OPENGL, wide);
    for (int i = 0; i < 3; i++) rgba[i] = surf_narrow(wide[i]);
}

/* How a level surface rises against a model, along one of a texel's steps. */
static float level_slope(const film *f, const film_footing *footing, int axis) {
    if (!f->grid.model) return 0;
    surf_vec3 normal = surf_unit(footing->normal), down = film_to_cells(f->grid.gravity);
    surf_vec3 step = footing->steps[axis];
    step = surf_unit(surf_along(step, normal, -surf_dot(step, normal)));
    return surf_dot(step, down) / SURF_MAX(fabsf(surf_dot(normal, down)), 0.5F);
}

/* In the photo look, deep liquid replaces the ground's slope, which a height map gives everywhere
 * if no normal map does. */
static void shade_photo_normal(const drawing *d, const film_texel *texel, uint32_t x, uint32_t y,
                               uint8_t *rgba) {
    film_footing footing = {.triangle = UINT32_MAX};
    if (!(texel->veil || d->derives_normal) || !surf_film_footing(d->film, x, y, &footing)) return;
    uint16_t wide[3] = {(uint16_t)(rgba[0] * 257), (uint16_t)(rgba[1] * 257),
                        (uint16_t)(rgba[2] * 257)};
    surf_vec3 normal = surf_normal_decode(wide, SURF_GREEN_OPENGL);
    float still = unit(texel->still), level = unit(texel->level), slopes[2];
    float kept = (1 - 0.85F * level * surf_smoothstep(0.7F, 1, normal.z)) * (1 - still);
    normal =
        surf_unit((surf_vec3){normal.x * kept, normal.y * kept, surf_lerp(normal.z, 1, still)});
    for (int axis = 0; axis < 2; axis++)
        slopes[axis] = slope_along(d, &footing, axis, x, y, (1 - 0.6F * level) * (1 - still)) +
                       (still > 0 ? still * level_slope(d->film, &footing, axis) : 0);
    surf_normal_encode(surf_normal_add_slope(normal, slopes[0], slopes[1]), SURF_GREEN_OPENGL,
                       wide);
    for (int i = 0; i < 3; i++) rgba[i] = surf_narrow(wide[i]);
}

static void shade_height(const drawing *d, const film_texel *texel, uint16_t *height) {
    float rise =
        (float)texel->height * FILM_TALLEST * FILM_CELL_DEPTH / (float)d->film->grid.relief;
    rise += (float)texel->flood * FILM_DEEPEST * FILM_CELL_DEPTH / (float)d->film->grid.relief;
    *height = (uint16_t)SURF_MIN((float)*height + rise + 0.5F, 65535.0F);
}

/* Wetting darkens rough ground most, and metal not at all. */
static uint16_t damp_on(const film_texel *texel, const uint8_t *orm) {
    float taken = (0.4F + 0.6F * surf_saturate((float)orm[1] / 140)) * (1 - (float)orm[2] / 255);
    return surf_unit_to_u16(unit(texel->damp) * taken);
}

static void shade(const drawing *d, uint32_t layer, uint32_t x, uint32_t y) {
    film_texel texel = film_sheet_texel(&d->sheet, x, y);
    uint8_t *to = texel_of(d->layers[layer], x, y);
    const surf_image *orm = layer == SURF_WET_ALBEDO ? d->film->canvas.ground.orm : NULL;
    if (texel.damp && !d->film->photo)
        texel.damp = damp_on(&texel, orm ? texel_of(orm, x, y) : d->orm);
    switch (layer) {
    case SURF_WET_ALBEDO: shade_albedo(d, &texel, to); break;
    case SURF_WET_AMOUNT: *to = texel.amount; break;
    case SURF_WET_DECAL: shade_decal(d, &texel, to); break;
    case SURF_WET_NORMAL:
        (d->film->photo ? shade_photo_normal : shade_normal)(d, &texel, x, y, to);
        break;
    case SURF_WET_HEIGHT: shade_height(d, &texel, (uint16_t *)to); break;
    default:
        shade_orm(&texel, to);
        if (layer == SURF_WET_ORM && !d->film->grid.model) lift_occlusion(&texel, to);
    }
}

static void lay_ground(const drawing *d, uint32_t layer, uint32_t y) {
    const surf_wet_ground *ground = &d->film->canvas.ground;
    const surf_image *const maps[SURF_WET_LAYERS] = {[SURF_WET_ALBEDO] = ground->albedo,
                                                     [SURF_WET_METALLIC_ROUGHNESS] = ground->orm,
                                                     [SURF_WET_ORM] = ground->orm,
                                                     [SURF_WET_NORMAL] = ground->normal,
                                                     [SURF_WET_HEIGHT] = ground->height_map};
    /* A decal's clear texels take the liquid's colour, so that filtering leaves no dark fringe. */
    const surf_color *liquid = &d->film->params.values.color;
    const uint8_t clear[4] = {surf_unit_to_u8(liquid->r), surf_unit_to_u8(liquid->g),
                              surf_unit_to_u8(liquid->b), 0},
                  flat[4] = {128, 128, 255, 255};
    const uint8_t *const plain[SURF_WET_LAYERS] = {[SURF_WET_ALBEDO] = d->color,
                                                   [SURF_WET_METALLIC_ROUGHNESS] = d->orm,
                                                   [SURF_WET_ORM] = d->orm,
                                                   [SURF_WET_DECAL] = clear,
                                                   [SURF_WET_NORMAL] = flat};
    uint8_t *row = surf_image_row(d->layers[layer], y);
    size_t size = d->layers[layer]->row_size;
    if (maps[layer])
        memcpy(row, surf_image_row(maps[layer], y), size);
    else if (!plain[layer])
        memset(row, 0, size);
    else
        for (size_t i = 0; i < size; i += 4) memcpy(row + i, plain[layer], 4);
    if (layer == SURF_WET_METALLIC_ROUGHNESS)
        for (size_t i = 0; i < size; i += 4) row[i] = 0;
}

static void draw_rows(void *user, surf_chunk chunk) {
    const drawing *d = user;
    uint32_t width = d->film->canvas.ground.width;
    for (uint32_t layer = 0; layer < SURF_WET_LAYERS; layer++)
        for (uint32_t y = (uint32_t)chunk.begin; y < chunk.end && d->layers[layer]; y++) {
            lay_ground(d, layer, y);
            bool all = layer == SURF_WET_NORMAL && d->derives_normal;
            for (uint32_t x = 0; x < width; x++) {
                if (all || d->sheet.tiles[y / FILM_TILE * d->sheet.columns + x / FILM_TILE])
                    shade(d, layer, x, y);
                else
                    x += FILM_TILE - 1;
            }
        }
}

/* An asset's picture has padding of its own, and may hold other materials' islands, so only texels
 * beside liquid are replaced. */
static void spare_dry_texels(film *f, const film_sheet *sheet) {
    uint32_t width = f->padding.width, *sources = f->padding.source;
    for (size_t i = 0; i < (size_t)width * f->padding.height; i++) {
        if (sources[i] == i || sources[i] == SURF_PAD_NONE) continue;
        film_texel texel = film_sheet_texel(sheet, sources[i] % width, sources[i] / width);
        if (!(texel.stopped[0] | texel.stopped[1] | texel.stopped[2] | texel.damp | texel.veil))
            sources[i] = SURF_PAD_NONE;
    }
}

static surf_status pad(film *f, const film_sheet *sheet, surf_image *const layers[SURF_WET_LAYERS],
                       surf_error *err) {
    if (!f->padding.source)
        SURF_TRY(surf_gutters_plan(f->canvas.ctx, f->grid.model->model,
                                   &(surf_texel_params){.chosen = f->chosen_triangles}, f->texels,
                                   f->params.padding, &f->padding, err));
    if (f->chosen_triangles) spare_dry_texels(f, sheet);
    for (uint32_t layer = 0; layer < SURF_WET_LAYERS; layer++)
        if (layers[layer]) surf_pad_image(f->canvas.ctx, &f->padding, layers[layer]);
    return SURF_OK;
}

surf_status surf_film_draw(surf_wet *canvas, surf_image *const layers[SURF_WET_LAYERS],
                           surf_error *err) {
    film *f = (film *)canvas;
    const surf_wet_ground *ground = &canvas->ground;
    surf_color color = ground->base_color;
    drawing d = {f,
                 .layers = layers,
                 .srgb = surf_srgb(),
                 .color = {surf_unit_to_u8(color.r), surf_unit_to_u8(color.g),
                           surf_unit_to_u8(color.b), surf_unit_to_u8(color.a)},
                 .orm = {255, surf_unit_to_u8(ground->base_roughness),
                         surf_unit_to_u8(ground->base_metallic), 255},
                 .derives_normal = f->photo && ground->height_map && !ground->normal};
    SURF_TRY(surf_film_sheet_make(f, (surf_wet_rect){0, 0, ground->width, ground->height}, &d.sheet,
                                  err));
    surf_parallel_for(canvas->ctx, ground->height, FILM_TILE, draw_rows, &d);
    surf_status status =
        f->grid.model && f->params.padding ? pad(f, &d.sheet, layers, err) : SURF_OK;
    surf_film_sheet_free(&d.sheet);
    return status;
}
