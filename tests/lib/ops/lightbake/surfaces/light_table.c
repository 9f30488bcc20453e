#include "ops/lightbake/surfaces/light_table.h"

#include "support/support.h"

static surf_palette greys(void) {
    surf_palette palette = {.count = 256};
    for (int i = 0; i < 256; i++) {
        memset(palette.rgba[i], i, 3);
        palette.rgba[i][3] = 255;
    }
    return palette;
}

Test(light_table, a_generated_one_scales_colours_and_spares_fullbrights) {
    static uint8_t table[SURF_TABLE_ROWS][256];
    surf_palette palette = greys();
    surf_light_table_generate(&palette, true, table[0]);
    for (int row = 0; row < SURF_TABLE_ROWS; row++)
        for (int i = 0; i < 256; i++) {
            int scaled = (i * (63 - row) + 16) / 32, expected = scaled < 224 ? scaled : 223;
            if (table[row][i] != (i >= 224 ? i : expected))
                cr_assert_fail("row %d, entry %d", row, i);
        }
}

Test(light_table, a_lump_may_end_with_a_count_of_fullbrights) {
    static const uint8_t zeros[16386];
    surf_light_table table;
    MUST(surf_light_table_from_lump((surf_bytes){zeros, 16385}, &table, &err));
    cr_expect_eq(table.rows, 64);
    MUST_FAIL(surf_light_table_from_lump((surf_bytes){zeros, 16386}, &table, &err), "colormap");
    MUST_FAIL(surf_light_table_from_lump((surf_bytes){zeros, 768}, &table, &err), "colormap");
}

Test(light_table, a_picture_may_hold_colours_or_bare_indices) {
    surf_palette palette = {3, {{0, 0, 9, 255}, {90, 0, 0, 255}, {90, 0, 0, 255}}};
    static const uint8_t indices[6] = {0, 1, 2, 0, 0, 2};
    surf_image *bare = test_image(3, 2, SURF_GREY8), *colored = test_image(3, 2, SURF_RGBA8);
    memcpy(bare->pixels, indices, 6);
    for (size_t i = 0; i < 6; i++)
        memcpy((uint8_t *)colored->pixels + 4 * i, palette.rgba[indices[i]], 4);
    surf_light_table table;
    for (int i = 0; i < 2; i++) {
        MUST(surf_light_table_from_image(i ? bare : colored, &palette, test_arena(), &table, &err));
        cr_expect_eq(table.rows, 2);
        cr_expect_arr_eq(table.indices, indices, 3);
        cr_expect_arr_eq(table.indices + 256, indices + 3, 3);
    }
    ((uint8_t *)colored->pixels)[4] = 91;
    MUST_FAIL(surf_light_table_from_image(colored, &palette, test_arena(), &table, &err), "(1, 0)");
}
