/* Putting a sheet's results into its materials. */
#include "geom/asset/sheet.h"
#include "image/resize.h"

static surf_status resized(surf_context *ctx, const surf_image *from, const surf_image *like,
                           surf_format format, surf_image **out, surf_error *err) {
    SURF_TRY(surf_image_create(like->width, like->height, format, out, err));
    return surf_image_resize(ctx, from, false, *out, err);
}

/* Adds `after` less `before` to `image`. */
static void add_difference(surf_image *image, const surf_image *before, const surf_image *after) {
    for (uint32_t y = 0; y < image->height; y++)
        for (uint32_t x = 0; x < image->width; x++) {
            uint16_t own[4], was[4], is[4];
            surf_image_read16(image, x, y, 1, own);
            surf_image_read16(before, x, y, 1, was);
            surf_image_read16(after, x, y, 1, is);
            for (int k = 0; k < 4; k++)
                own[k] = (uint16_t)SURF_CLAMP(own[k] + is[k] - was[k], 0, UINT16_MAX);
            surf_image_write16(image, x, y, 1, own);
        }
}

/* A picture that is smaller than the sheet keeps its size. Growing and shrinking it would blur it,
 * so it is folded afresh at its own size, and only the change is shrunk. */
static surf_status shrink_result(surf_painting *p, surf_sheet *sheet, surf_pbr_map map,
                                 const surf_image *result, const surf_image *old, surf_image **out,
                                 surf_error *err) {
    surf_sheet small = *sheet;
    small.arena = (surf_arena){0};
    small.maps = (surf_pbr_set){0};
    small.width = old->width;
    small.height = old->height;
    surf_image *before = NULL, *after = NULL;
    surf_status status = surf_sheet_fold(p, &small, err);
    if (status == SURF_OK)
        status = resized(p->run->ctx, sheet->maps.maps[map], old, SURF_RGBA16, &before, err);
    if (status == SURF_OK) status = resized(p->run->ctx, result, old, SURF_RGBA16, &after, err);
    if (status == SURF_OK)
        status = surf_image_convert(small.maps.maps[map], result->format, out, err);
    if (status == SURF_OK) add_difference(*out, before, after);
    for (size_t i = 0; i < SURF_PBR_MAPS; i++) surf_image_destroy((surf_image *)small.maps.maps[i]);
    surf_arena_free(&small.arena);
    surf_image_destroy(before);
    surf_image_destroy(after);
    return status;
}

static surf_status final_picture(surf_painting *p, surf_sheet *sheet, surf_sheet_map kind,
                                 const surf_image *result, surf_image **out, surf_error *err) {
    const surf_material *material = surf_sheet_material(p, sheet, 0);
    const surf_image *old = material->textures[kind.role].image;
    if (!result || (material->unlit && kind.map != SURF_PBR_ALBEDO)) return SURF_OK;
    if (memcmp(result->pixels, sheet->maps.maps[kind.map]->pixels,
               result->row_size * result->height) == 0)
        return SURF_OK;
    /* A detail map that tiles on its own has no texel for each place, so it stays as it is. */
    if (!surf_lies_on_sheet(material, kind.role) && old && kind.map == SURF_PBR_NORMAL)
        return SURF_OK;
    if (kind.map == SURF_PBR_ALBEDO && old && surf_is_swatch(old))
        surf_warn(p->run->ctx,
                  "%s: the base colour of \"%.100s\" has %u x %u texels, which can show no marks; "
                  "set `unwrap` to `always`",
                  p->run->sink.input_name, material->name, old->width, old->height);
    if (!surf_lies_on_sheet(material, kind.role) || surf_image_area(old) == surf_image_area(result))
        return surf_image_convert(result, result->format, out, err);
    return shrink_result(p, sheet, kind.map, result, old, out, err);
}

static void point_at(surf_material *material, surf_texture_role role, uint32_t channel,
                     surf_texture placement, const surf_texture *made) {
    surf_texture *texture = &material->textures[role];
    if (!texture->image || !surf_same_placement(texture, &placement)) *texture = placement;
    texture->image = made->image;
    texture->picture = made->picture;
    texture->name = NULL;
    texture->channel = channel;
}

static void use_picture(surf_material *material, surf_pbr_map map, const surf_texture *made) {
    surf_texture placement = surf_material_placement(material);
    material->changed = true;
    if (map == SURF_PBR_ALBEDO) {
        point_at(material, SURF_TEXTURE_BASE_COLOR, 0, placement, made);
        material->base_color = (surf_color){1, 1, 1, material->base_color.a};
    } else if (map == SURF_PBR_NORMAL) {
        point_at(material, SURF_TEXTURE_NORMAL, 0, placement, made);
        material->normal_scale = 1;
        material->green = SURF_GREEN_OPENGL;
    } else {
        if (surf_packs_occlusion(material))
            point_at(material, SURF_TEXTURE_OCCLUSION, 0, placement, made);
        point_at(material, SURF_TEXTURE_ROUGHNESS, 1, placement, made);
        point_at(material, SURF_TEXTURE_METALLIC, 2, placement, made);
        material->roughness = material->metallic = 1;
    }
}

surf_status surf_sheet_commit(surf_painting *p, surf_sheet *sheet, const surf_pbr_set *results,
                              surf_error *err) {
    surf_image *pictures[SURF_SHEET_MAPS] = {0};
    surf_status status = SURF_OK;
    for (size_t i = 0; i < SURF_SHEET_MAPS && status == SURF_OK; i++)
        status = final_picture(p, sheet, surf_sheet_map_at(i),
                               results->maps[surf_sheet_map_at(i).map], &pictures[i], err);
    for (size_t i = 0; i < SURF_SHEET_MAPS; i++) {
        surf_texture made;
        if (status != SURF_OK) surf_image_destroy(pictures[i]);
        if (status != SURF_OK || !pictures[i]) continue;
        status = surf_asset_paint(p->asset, pictures[i], &made, err);
        for (size_t k = 0; status == SURF_OK && k < sheet->material_count; k++)
            use_picture(surf_sheet_material(p, sheet, k), surf_sheet_map_at(i).map, &made);
    }
    return status;
}

static const surf_image *current_map(const surf_painting *p, const surf_sheet *sheet,
                                     size_t index) {
    surf_sheet_map kind = surf_sheet_map_at(index);
    const surf_material *material = surf_sheet_material(p, sheet, 0);
    const surf_texture *texture = &material->textures[kind.role];
    const surf_picture *picture =
        texture->picture ? &p->asset->pictures.items[texture->picture - 1] : NULL;
    bool just_made = material->changed && picture && picture->image && !picture->bytes &&
                     !picture->source && !picture->name;
    return just_made ? picture->image : sheet->maps.maps[kind.map];
}

surf_status surf_sheet_emit(const surf_painting *p, const surf_sheet *sheet, surf_error *err) {
    if (!sheet->leads) return SURF_OK;
    surf_place place = {.name = sheet->set->name};
    const surf_result results[] = {{"albedo", place, current_map(p, sheet, 0)},
                                   {"metallic_roughness", place, current_map(p, sheet, 1)},
                                   {"orm", place, current_map(p, sheet, 1)},
                                   {"normal", place, current_map(p, sheet, 2)}};
    return surf_emit_all(p->run, results, SURF_COUNT(results), err);
}
