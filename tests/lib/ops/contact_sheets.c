/* The public calls that lay pictures side by side. */
#include "support/support.h"

static surf_image *flat(uint32_t width, uint32_t height, uint8_t grey) {
    surf_image *image;
    MUST(surf_image_create(width, height, SURF_GREY8, &image, &err));
    memset(image->pixels, grey, surf_image_area(image));
    return test_keep(image);
}

static uint8_t red_at(const surf_image *image, uint32_t x, uint32_t y) {
    uint8_t rgba[4];
    surf_image_read8(image, x, y, 1, rgba);
    return rgba[0];
}

Test(contact_sheets, a_flipbook_runs_row_by_row_and_refuses_what_does_not_fit) {
    surf_image *sheet = NULL;
    for (uint8_t frame = 5; frame-- > 0;)
        MUST(surf_flipbook_put(&sheet, flat(3, 2, (uint8_t)(frame + 1)), frame, 5, 0, &err));
    cr_assert(test_keep(sheet)->width == 9 && sheet->height == 4);
    for (uint32_t i = 0; i < 36; i++)
        cr_expect_eq(red_at(sheet, i % 9, i / 9), (i / 18 * 3 + i % 9 / 3 + 1) % 6, "texel %u", i);
    cr_expect_eq(surf_flipbook_put(&sheet, flat(3, 2, 0), 5, 5, 0, NULL), SURF_E_ARGUMENT);
    cr_expect_eq(surf_flipbook_put(&sheet, flat(4, 2, 0), 0, 5, 0, NULL), SURF_E_ARGUMENT);
}

Test(contact_sheets, variants_share_the_worn_half_evenly) {
    surf_context *ctx = test_context(1, true);
    surf_image *sheet = NULL, *before = flat(4, 4, 200);
    for (uint8_t i = 0; i < 3; i++)
        MUST(surf_wear_sheet_put(ctx, &sheet, before, flat(4, 4, i), i, 3, &err));
    test_keep(sheet);
    int counts[256] = {0};
    for (uint32_t n = 0; n < SURF_WEAR_SHEET_TILES; n++) {
        cr_expect_eq(red_at(sheet, n % 3 * 4, n / 3 * 4), 200);
        counts[red_at(sheet, sheet->width - 1 - n % 3 * 4, n / 3 * 4)]++;
    }
    cr_expect(counts[0] == 3 && counts[1] == 3 && counts[2] == 3);
    cr_expect_eq(surf_wear_sheet_put(ctx, &sheet, before, before, 0, 0, NULL), SURF_E_ARGUMENT);
    cr_expect_eq(surf_wear_sheet_put(ctx, &sheet, flat(9, 9, 0), before, 0, 1, NULL),
                 SURF_E_ARGUMENT);
}

Test(contact_sheets, a_plan_shows_each_square_of_a_room_new_or_worn) {
    surf_image *map = flat(3, 1, 255), *sheet;
    *(uint8_t *)map->pixels = 0;
    MUST(surf_plan_preview(test_context(1, true), map, (uint8_t[]){1, 1, 0}, flat(2, 2, 200),
                           flat(5, 5, 100), &sheet, &err));
    cr_assert(test_keep(sheet)->width == 6 && sheet->height == 2);
    cr_expect(red_at(sheet, 1, 1) == 200 && red_at(sheet, 2, 0) == 100 && red_at(sheet, 4, 0) < 50);
}
