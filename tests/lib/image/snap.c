#include "image/snap.h"
#include "support/support.h"

Test(snap, oklab_gives_the_published_values_and_comes_back) {
    surf_lab red = surf_lab_from_srgb8((uint8_t[]){255, 0, 0}),
             white = surf_lab_from_linear(1, 1, 1);
    cr_expect_lt(surf_lab_distance2(red, (surf_lab){0.62796F, 0.22486F, 0.12585F}), 1e-8F);
    cr_expect_lt(surf_lab_distance2(white, (surf_lab){1, 0, 0}), 1e-8F);
    for (uint32_t state = 1, i = 0; i < 2000; i++) {
        uint32_t bits = test_random(&state);
        uint8_t rgb[3], back[3];
        memcpy(rgb, &bits, 3);
        surf_lab_to_srgb8(surf_lab_from_srgb8(rgb), back);
        cr_assert_arr_eq(rgb, back, 3);
    }
}

Test(snap, the_search_finds_what_trying_every_entry_finds) {
    uint32_t state = 2;
    surf_palette palette = {.count = 200};
    bool barred[256] = {0};
    surf_lab colors[200];
    for (int i = 0; i < 200; i++) {
        uint32_t bits = test_random(&state) & 0xe0e0e0; /* coarse, so that some repeat */
        memcpy(palette.rgba[i], &bits, 3);
        palette.rgba[i][3] = i % 31 ? 255 : 0;
        barred[i] = i % 7 == 0;
        colors[i] = surf_lab_from_srgb8(palette.rgba[i]);
    }
    surf_snapper snapper;
    surf_snapper_init(&snapper, &palette, barred);
    enum { TRIALS = 1000 };
    uint8_t row[TRIALS][4], meant[TRIALS], mask[TRIALS];
    for (int trial = 0; trial < TRIALS; trial++) {
        uint32_t bits = trial == 1 ? 0 : test_random(&state);
        surf_lab color = surf_lab_from_srgb8((const uint8_t *)&bits);
        int best = 1;
        for (int i = 1; i < 200; i++)
            if (i % 31 && i % 7 &&
                surf_lab_distance2(colors[i], color) < surf_lab_distance2(colors[best], color))
                best = i;
        cr_assert_eq(surf_snap(&snapper, color), best);
        memcpy(row[trial], &bits, 4);
        meant[trial] = (uint8_t)best;
        mask[trial] = trial % 5 != 0;
    }
    for (int wide = 0; wide < 2; wide++) {
        surf_snap_queue queue = {test_context(1, wide), .snapper = &snapper};
        surf_snap_memo memo = {0};
        for (int pass = 0; pass < 2; pass++) { /* the second is mostly from the memo */
            uint8_t found[TRIALS] = {0};
            surf_snap_row(&queue, &memo, row[0], mask, TRIALS, found);
            for (int i = 0; i < TRIALS; i++) cr_assert(!mask[i] || found[i] == meant[i], "%d", i);
        }
    }
}

Test(snap, a_barred_entry_is_taken_only_by_its_own_color_and_holes_stay_holes) {
    const surf_palette palette = {
        4, {{0, 0, 0, 255}, {200, 0, 0, 255}, {255, 0, 0, 255}, {0, 255, 255, 255}}};
    const bool barred[256] = {[2] = true};
    surf_image *picture = test_image(3, 1, SURF_RGBA8), *out;
    memcpy(picture->pixels, (uint8_t[]){254, 0, 0, 255, 255, 0, 0, 255, 9, 9, 9, 0}, 12);
    MUST(surf_image_snap(picture, &palette, barred, &out, &err));
    cr_expect_arr_eq(test_keep(out)->pixels, ((uint8_t[]){1, 2, 3}), 3);
    cr_expect_eq(out->palette.rgba[3][3], 0);
    ((uint8_t *)picture->pixels)[11] = 100;
    MUST_FAIL(surf_image_snap(picture, &palette, barred, &out, &err),
              "(2, 0) is partly transparent");
}

Test(snap, texels_take_only_entries_of_their_own_alpha) {
    const surf_palette palette = {3, {{0, 0, 0, 255}, {250, 0, 0, 100}, {0, 0, 250, 100}}};
    surf_image *picture = test_image(2, 1, SURF_RGBA8), *out;
    memcpy(picture->pixels, (uint8_t[]){250, 0, 0, 255, 9, 9, 200, 100}, 8);
    MUST(surf_image_snap(picture, &palette, NULL, &out, &err));
    cr_expect_arr_eq(test_keep(out)->pixels, ((uint8_t[]){0, 2}), 2);
}
