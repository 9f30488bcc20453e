/* A sheet's maps: its materials' pictures at one size, times their factors. */
#include "base/parallel.h"
#include "geom/asset/material.h"
#include "geom/asset/sheet.h"
#include "geom/uv/gutters.h"
#include "image/normal_map.h"
#include "image/resize.h"
#include "image/sampler.h"
#include "image/srgb.h"

enum { RUN = 256, ROWS_PER_CHUNK = 32 };

typedef struct folding {
    const surf_painting *painting;
    surf_sheet *sheet;
    surf_texel_map *texels; /* these two are made only if they are needed */
    surf_padding padding;
    /* Of the map in hand. */
    surf_pbr_map map;
    surf_image *image;
    surf_texture_role role;
    size_t channel;
} folding;

static surf_status need_texels(folding *f, surf_error *err) {
    if (f->texels) return SURF_OK;
    const surf_sheet *sheet = f->sheet;
    surf_context *ctx = f->painting->run->ctx;
    surf_texel_params params = {sheet->width, sheet->height, .chosen = sheet->chosen};
    SURF_TRY(surf_texel_map_create(ctx, &sheet->model, &params, &f->texels, err));
    return surf_gutters_plan(ctx, &sheet->model, &params, f->texels, SURF_PAD_ALL, &f->padding,
                             err);
}

static surf_status find_owners(folding *f, surf_error *err) {
    surf_sheet *sheet = f->sheet;
    SURF_TRY(need_texels(f, err));
    size_t area = (size_t)sheet->width * sheet->height;
    uint16_t *place_of = SURF_NEW(&sheet->arena, uint16_t, sheet->model.material_count);
    sheet->owners = SURF_NEW(&sheet->arena, uint16_t, area);
    if (sheet->arena.failed) return surf_out_of_memory(err);
    for (size_t i = 0; i < sheet->material_count; i++) place_of[sheet->materials[i]] = (uint16_t)i;
    for (size_t i = 0; i < area; i++) {
        uint32_t from = f->padding.source[i];
        if (from != SURF_PAD_NONE)
            sheet->owners[i] = place_of[sheet->model.material_of[surf_texel_triangle(
                f->texels, from % sheet->width, from / sheet->width)]];
    }
    return SURF_OK;
}

static float channel_of(surf_color color, uint32_t channel) {
    return channel == 0 ? color.r : channel == 1 ? color.g : channel == 2 ? color.b : color.a;
}

/* One channel from a texture that is not packed as glTF packs it, or that lies otherwise than the
 * sheet and so is read through the surface. */
static void gather_rows(void *user, surf_chunk chunk) {
    const folding *f = user;
    const surf_material *material = surf_sheet_material(f->painting, f->sheet, 0);
    surf_texture texture = material->textures[f->role];
    const surf_vec2 *uvs = f->painting->model->uvs[texture.uv_set];
    bool aligned = surf_lies_on_sheet(material, f->role);
    uint32_t width = f->sheet->width;
    texture.transformed &= !aligned;
    for (size_t i = chunk.begin * width; i < chunk.end * width; i++) {
        uint32_t x = (uint32_t)(i % width), y = (uint32_t)(i / width);
        surf_vec2 uv = {((float)x + 0.5F) / (float)width,
                        ((float)y + 0.5F) / (float)f->sheet->height};
        surf_texel texel;
        uint32_t from = aligned || !uvs ? SURF_PAD_NONE : f->padding.source[i];
        if (from != SURF_PAD_NONE && surf_texel_at(f->texels, from % width, from / width, &texel))
            uv = surf_blend2(uvs + 3 * (size_t)texel.triangle, texel.weights[1], texel.weights[2]);
        uint16_t rgba[4];
        surf_image_read16(f->image, x, y, 1, rgba);
        rgba[f->channel] =
            surf_unit_to_u16(channel_of(surf_texture_sample(&texture, false, uv), texture.channel));
        surf_image_write16(f->image, x, y, 1, rgba);
    }
}

static surf_status gather_loose_channels(folding *f, const surf_image *packed, surf_error *err) {
    const surf_material *material = surf_sheet_material(f->painting, f->sheet, 0);
    for (f->channel = 1; f->channel <= 2; f->channel++) {
        f->role = f->channel == 1 ? SURF_TEXTURE_ROUGHNESS : SURF_TEXTURE_METALLIC;
        const surf_texture *texture = &material->textures[f->role];
        if (!texture->image || packed) continue;
        if (!surf_lies_on_sheet(material, f->role)) SURF_TRY(need_texels(f, err));
        surf_parallel_for(f->painting->run->ctx, f->sheet->height, ROWS_PER_CHUNK, gather_rows, f);
    }
    return SURF_OK;
}

static void fold_color(const surf_material *material, uint16_t rgba[4]) {
    const surf_srgb_tables *srgb = surf_srgb();
    const float factors[3] = {material->base_color.r, material->base_color.g,
                              material->base_color.b};
    for (int k = 0; k < 3; k++)
        if (factors[k] != 1)
            rgba[k] = surf_unit_to_u16(surf_srgb_encode(
                srgb, factors[k] * surf_srgb_decode(srgb, (float)rgba[k] / UINT16_MAX)));
    if (material->alpha_mode == SURF_ALPHA_OPAQUE) rgba[3] = UINT16_MAX;
}

static void fold_finish(const surf_material *material, bool has_occlusion, uint16_t rgba[4]) {
    if (!has_occlusion) rgba[0] = UINT16_MAX;
    rgba[1] = (uint16_t)((float)rgba[1] * surf_saturate(material->roughness) + 0.5F);
    rgba[2] = (uint16_t)((float)rgba[2] * surf_saturate(material->metallic) + 0.5F);
    rgba[3] = UINT16_MAX;
}

static void fold_normal(const surf_material *material, uint16_t rgba[4]) {
    rgba[3] = UINT16_MAX;
    if (material->normal_scale == 1 && material->green != SURF_GREEN_DIRECTX) return;
    surf_vec3 normal = surf_normal_decode(rgba, (surf_green)material->green);
    normal = surf_unit((surf_vec3){normal.x * material->normal_scale,
                                   normal.y * material->normal_scale, normal.z});
    surf_normal_encode(surf_is_zero(normal) ? (surf_vec3){0, 0, 1} : normal, SURF_GREEN_OPENGL,
                       rgba);
}

static void fold_rows(void *user, surf_chunk chunk) {
    const folding *f = user;
    const surf_sheet *sheet = f->sheet;
    bool has_occlusion = surf_packs_occlusion(surf_sheet_material(f->painting, sheet, 0));
    uint16_t run[RUN][4];
    for (uint32_t y = (uint32_t)chunk.begin; y < chunk.end; y++)
        for (uint32_t x = 0; x < sheet->width; x += RUN) {
            size_t count = SURF_MIN(sheet->width - x, (uint32_t)RUN);
            const uint16_t *owners =
                sheet->owners ? sheet->owners + (size_t)y * sheet->width + x : NULL;
            surf_image_read16(f->image, x, y, count, run[0]);
            for (size_t i = 0; i < count; i++) {
                const surf_material *material =
                    surf_sheet_material(f->painting, sheet, owners ? owners[i] : 0);
                if (f->map == SURF_PBR_ALBEDO) fold_color(material, run[i]);
                if (f->map == SURF_PBR_ORM) fold_finish(material, has_occlusion, run[i]);
                if (f->map == SURF_PBR_NORMAL) fold_normal(material, run[i]);
            }
            surf_image_write16(f->image, x, y, count, run[0]);
        }
}

/* The picture that can be taken whole for a map, or NULL. */
static const surf_image *source_of(const surf_material *material, surf_sheet_map kind) {
    if (!surf_lies_on_sheet(material, kind.role)) return NULL;
    const surf_texture *own = &material->textures[kind.role],
                       *metallic = &material->textures[SURF_TEXTURE_METALLIC];
    bool packed = own->channel == 1 && metallic->channel == 2 && metallic->image == own->image &&
                  surf_same_placement(own, metallic);
    return kind.map != SURF_PBR_ORM || packed ? own->image : NULL;
}

static surf_status fold_map(folding *f, surf_sheet_map kind, surf_error *err) {
    surf_sheet *sheet = f->sheet;
    surf_context *ctx = f->painting->run->ctx;
    const surf_material *material = surf_sheet_material(f->painting, sheet, 0);
    const surf_image *source = source_of(material, kind);
    f->map = kind.map;
    SURF_TRY(surf_image_create(sheet->width, sheet->height,
                               source && surf_image_is_deep(source) ? SURF_RGBA16 : SURF_RGBA8,
                               &f->image, err));
    sheet->maps.maps[kind.map] = f->image;
    if (source)
        SURF_TRY(surf_image_resize(
            ctx, source, kind.map == SURF_PBR_ALBEDO && material->alpha_mode != SURF_ALPHA_OPAQUE,
            f->image, err));
    else
        surf_image_fill(f->image, kind.map == SURF_PBR_NORMAL ? (surf_color){0.502F, 0.502F, 1, 1}
                                                              : (surf_color){1, 1, 1, 1});
    if (kind.map == SURF_PBR_ORM) SURF_TRY(gather_loose_channels(f, source, err));
    if (source || kind.map != SURF_PBR_NORMAL)
        surf_parallel_for(ctx, sheet->height, ROWS_PER_CHUNK, fold_rows, f);
    return SURF_OK;
}

surf_status surf_sheet_fold(const surf_painting *painting, surf_sheet *sheet, surf_error *err) {
    folding f = {.painting = painting, .sheet = sheet};
    surf_status status = sheet->material_count > 1 ? find_owners(&f, err) : SURF_OK;
    for (size_t i = 0; i < SURF_SHEET_MAPS && status == SURF_OK; i++)
        status = fold_map(&f, surf_sheet_map_at(i), err);
    surf_texel_map_destroy(f.texels);
    surf_padding_free(&f.padding);
    return status;
}
