/* Previews of wear: on a model, as one tile, and as a sheet of new and worn tiles. */
#include "base/maths.h"
#include "geom/view/preview.h"
#include "image/pbr.h"
#include "image/resize.h"
#include "ops/wear/engine.h"

enum { GAP = 8, LARGEST_TILE = 512 }; /* texels; a larger tile is shrunk by a whole factor */

static void tile_size(const surf_image *picture, uint32_t size[2]) {
    size_t shrink = surf_ceil_div(SURF_MAX(picture->width, picture->height), LARGEST_TILE);
    size[0] = (uint32_t)surf_ceil_div(picture->width, shrink);
    size[1] = (uint32_t)surf_ceil_div(picture->height, shrink);
}

/* Bit n of `places` is place n of the half that starts at `left`, in row order. */
static surf_status lay(surf_context *ctx, surf_image *sheet, const surf_image *picture,
                       uint32_t left, unsigned places, surf_error *err) {
    surf_image *tile;
    SURF_TRY(
        surf_image_create((sheet->width - GAP) / 6, sheet->height / 3, SURF_RGBA8, &tile, err));
    surf_status status = surf_image_resize(ctx, picture, true, tile, err);
    for (uint32_t n = 0; n < SURF_WEAR_SHEET_TILES && status == SURF_OK; n++)
        if (places >> n & 1)
            surf_image_paste(sheet, left + n % 3 * tile->width, n / 3 * tile->height, tile);
    surf_image_destroy(tile);
    return status;
}

static surf_status start_sheet(surf_context *ctx, const surf_image *before, surf_image **out,
                               surf_error *err) {
    uint32_t size[2];
    tile_size(before, size);
    SURF_TRY(surf_image_create(6 * size[0] + GAP, 3 * size[1], SURF_RGBA8, out, err));
    surf_image_fill(*out, (surf_color){0.1F, 0.1F, 0.1F, 1});
    return lay(ctx, *out, before, 0, ~0U, err);
}

static bool is_sheet_of(const surf_image *sheet, const surf_image *before) {
    uint32_t size[2];
    tile_size(before, size);
    return sheet->format == SURF_RGBA8 && sheet->width == 6 * size[0] + GAP &&
           sheet->height == 3 * size[1];
}

surf_status surf_wear_sheet_put(surf_context *ctx, surf_image **sheet, const surf_image *before,
                                const surf_image *worn, uint32_t variant, uint32_t variants,
                                surf_error *err) {
    if (variant >= variants)
        return surf_fail(err, SURF_E_ARGUMENT, "there is no variant %u among %u", variant,
                         variants);
    if (!*sheet) SURF_TRY(start_sheet(ctx, before, sheet, err));
    if (!is_sheet_of(*sheet, before))
        return surf_fail(err, SURF_E_ARGUMENT, "the sheet is another picture's; start from NULL");
    /* An order in which few variants do not line up in rows or columns. */
    static const uint8_t order[SURF_WEAR_SHEET_TILES] = {0, 1, 2, 7, 8, 3, 5, 6, 4};
    unsigned places = 0;
    for (size_t n = 0; n < SURF_WEAR_SHEET_TILES; n++)
        places |= (unsigned)(order[n] % variants == variant) << n;
    return lay(ctx, *sheet, worn, ((*sheet)->width + GAP) / 2, places, err);
}

static surf_material material_of(const surf_weathering *w, const surf_pbr_set *maps,
                                 uint32_t uv_set) {
    surf_material material = surf_preview_plain_material();
    surf_material_use_set(&material, maps, uv_set);
    material.green = w->green;
    material.alpha_mode = SURF_ALPHA_MASK;
    if (!maps->maps[SURF_PBR_ALBEDO]) material.base_color = (surf_color){0.5F, 0.5F, 0.5F, 1};
    return material;
}

/* A set is lit, and a lone picture, whose light is painted in, is shown as it is. */
static surf_status show_tile(const surf_weathering *w, const surf_pbr_set *maps, surf_image **out,
                             surf_error *err) {
    const surf_image *first = surf_pbr_first(maps);
    bool lit = false;
    for (int map = SURF_PBR_NORMAL; map < SURF_PBR_MAPS; map++) lit |= maps->maps[map] != NULL;
    if (!lit) return surf_image_convert(first, first->format, out, err);
    surf_material material = material_of(w, maps, 0);
    surf_view view = surf_view_default();
    tile_size(first, view.size);
    return surf_preview_flat(w->ctx, &material, &view, out, err);
}

surf_status surf_weathering_preview(const surf_weathering *weathering, const surf_pbr_set *maps,
                                    const surf_wear_model *model, const surf_view *view,
                                    surf_image **out, surf_error *err) {
    *out = NULL;
    if (!surf_pbr_first(maps) || (model && !model->model))
        return surf_fail(err, SURF_E_ARGUMENT, "a preview needs a map, and any model filled in");
    if (!model) return show_tile(weathering, maps, out, err);
    surf_view whole;
    SURF_TRY(surf_view_adopt(view, &whole, err));
    surf_material material = material_of(weathering, maps, model->uv_set);
    surf_preview_scene scene = {.model = model->model, .materials = &material, .material_count = 1};
    return surf_preview_model(weathering->ctx, &scene, &whole, out, err);
}
