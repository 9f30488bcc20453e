#include "cmd/wear/sheet.h"

#include "base/maths.h"
#include "image/resize.h"

enum { GAP = 8 };

void wear_sheet_tile_size(const surf_image *picture, uint32_t size[2]) {
    size_t shrink = surf_ceil_div(SURF_MAX(picture->width, picture->height), WEAR_SHEET_SIDE);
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
    for (uint32_t n = 0; n < WEAR_SHEET_TILES && status == SURF_OK; n++)
        if (places >> n & 1)
            surf_image_paste(sheet, left + n % 3 * tile->width, n / 3 * tile->height, tile);
    surf_image_destroy(tile);
    return status;
}

surf_status wear_sheet_create(job *job, const surf_image *before, surf_image **out,
                              surf_error *err) {
    uint32_t size[2];
    wear_sheet_tile_size(before, size);
    SURF_TRY(surf_image_create(6 * size[0] + GAP, 3 * size[1], SURF_RGBA8, out, err));
    SURF_TRY(job_keep_image(job, *out, err));
    surf_image_fill(*out, (surf_color){0.1F, 0.1F, 0.1F, 1});
    return lay(job_context(job), *out, before, 0, ~0U, err);
}

surf_status wear_sheet_lay(job *job, surf_image *sheet, const surf_image *worn, uint32_t variant,
                           uint32_t variants, surf_error *err) {
    /* An order in which few variants do not line up in rows or columns. */
    static const uint8_t order[WEAR_SHEET_TILES] = {0, 1, 2, 7, 8, 3, 5, 6, 4};
    unsigned places = 0;
    for (size_t n = 0; n < WEAR_SHEET_TILES; n++)
        places |= (unsigned)(order[n] % variants == variant) << n;
    return lay(job_context(job), sheet, worn, (sheet->width + GAP) / 2, places, err);
}
