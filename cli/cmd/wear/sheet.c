#include "cmd/wear/sheet.h"

#include "base/maths.h"

#include <string.h>

enum { GAP = 8, MAX_SHRINK = SURF_MAX_SIDE / WEAR_SHEET_SIDE };

static uint32_t shrink_of(const surf_image *tile) {
    return (uint32_t)surf_ceil_div(SURF_MAX(tile->width, tile->height), WEAR_SHEET_SIDE);
}

/* The mean of the block at (x, y), in which holes count for nothing but alpha. */
static void block_mean(const surf_image *tile, uint32_t x, uint32_t y, uint32_t side,
                       uint8_t out[4]) {
    uint32_t width = SURF_MIN(side, tile->width - x), height = SURF_MIN(side, tile->height - y);
    uint32_t sums[3] = {0}, alpha = 0;
    for (uint32_t j = 0; j < height; j++) {
        uint8_t row[MAX_SHRINK][4];
        surf_image_read8(tile, x, y + j, width, row[0]);
        for (uint32_t i = 0; i < width; i++) {
            for (int c = 0; c < 3; c++) sums[c] += (uint32_t)row[i][c] * row[i][3];
            alpha += row[i][3];
        }
    }
    for (int c = 0; c < 3; c++) out[c] = alpha ? (uint8_t)((sums[c] + alpha / 2) / alpha) : 0;
    out[3] = (uint8_t)(alpha / (width * height));
}

/* Bit n of `places` is place n of the half that starts at `left`, in row order. */
static void lay(surf_image *sheet, const surf_image *tile, size_t left, unsigned places) {
    uint32_t shrink = shrink_of(tile), width = (sheet->width - GAP) / 6, height = sheet->height / 3;
    for (uint32_t y = 0; y < height; y++) {
        uint8_t row[WEAR_SHEET_SIDE][4];
        for (uint32_t x = 0; x < width; x++)
            block_mean(tile, x * shrink, y * shrink, shrink, row[x]);
        for (size_t n = 0; n < WEAR_SHEET_TILES; n++) {
            uint8_t *to = surf_image_row(sheet, n / 3 * height + y);
            if (places >> n & 1) memcpy(to + 4 * (left + n % 3 * width), row, (size_t)4 * width);
        }
    }
}

surf_status wear_sheet_create(const surf_image *before, surf_image **out, surf_error *err) {
    uint32_t width = (uint32_t)surf_ceil_div(before->width, shrink_of(before));
    uint32_t height = (uint32_t)surf_ceil_div(before->height, shrink_of(before));
    SURF_TRY(surf_image_create(6 * width + GAP, 3 * height, SURF_RGBA8, out, err));
    surf_image_fill(*out, (surf_color){0.1F, 0.1F, 0.1F, 1});
    lay(*out, before, 0, ~0U);
    return SURF_OK;
}

void wear_sheet_lay(surf_image *sheet, const surf_image *worn, uint32_t variant,
                    uint32_t variants) {
    /* An order in which few variants do not line up in rows or columns. */
    static const uint8_t order[WEAR_SHEET_TILES] = {0, 1, 2, 7, 8, 3, 5, 6, 4};
    unsigned places = 0;
    for (size_t n = 0; n < WEAR_SHEET_TILES; n++)
        places |= (unsigned)(order[n] % variants == variant) << n;
    lay(sheet, worn, (sheet->width + GAP) / 2, places);
}
