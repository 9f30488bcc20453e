#include "support/wear.h"

/* The panel's shading in sixteen greys, with one unused duplicate after them. */
static surf_image *grey_panel(void) {
    surf_image *image = fixture("panel");
    image->palette.count = 17;
    for (size_t at = 0; at < surf_image_area(image); at++) ((uint8_t *)image->pixels)[at] %= 16;
    memcpy(image->palette.rgba[16], image->palette.rgba[8], 4);
    return image;
}

Test(wear_palettes, entries_keep_their_order_and_new_ones_go_at_the_end) {
    surf_image *picture = grey_panel();
    picture->has_grab = true;
    picture->grab[1] = -7;
    surf_wear_params params = wear_params(SURF_WEAR_METAL);
    const surf_image *light = wear_picture(picture, &params, 0.3F).out[0],
                     *heavy = wear_picture(picture, &params, 1).out[0];
    cr_expect(heavy->format == SURF_INDEXED8 && heavy->has_grab && heavy->grab[1] == -7);
    cr_expect(heavy->palette.count > 17 && heavy->palette.count <= 17 + 48);
    cr_expect_arr_eq(heavy->palette.rgba, picture->palette.rgba, (size_t)17 * 4);
    cr_expect_arr_eq(&light->palette, &heavy->palette, sizeof(surf_palette));
    cr_expect_str_empty(test_warnings());
    const surf_image *untouched = wear_picture(picture, &params, 0).out[0];
    cr_expect_eq(surf_image_index_digest(untouched), surf_image_index_digest(picture));
    cr_expect_eq(untouched->palette.count, 17);
}

Test(wear_palettes, new_colors_bounds_the_growth_without_a_warning) {
    surf_wear_params params = wear_params(SURF_WEAR_METAL);
    for (params.new_colors = 0; params.new_colors < 6; params.new_colors += 5)
        cr_expect_eq(wear_picture(grey_panel(), &params, 1).out[0]->palette.count,
                     17 + (uint32_t)params.new_colors);
    cr_expect_str_empty(test_warnings());
}

Test(wear_palettes, a_given_palette_without_rust_warns) {
    surf_wear_params params = wear_params(SURF_WEAR_METAL);
    params.palette = &grey_panel()->palette;
    wear_picture(grey_panel(), &params, 1);
    cr_expect(strstr(test_warnings(), "dark pits"));
}

Test(wear_palettes, reserved_indices_are_never_worn_and_never_chosen) {
    static const uint32_t ranges[][2] = {{6, 8}, {18, 30}, {255, 255}};
    surf_image *picture = grey_panel();
    surf_wear_params params = wear_params(SURF_WEAR_METAL);
    params.reserved = ranges;
    params.reserved_count = 3;
    const surf_image *out = wear_picture(picture, &params, 1).out[0];
    cr_expect_gt(out->palette.count, 31);
    EACH_TEXEL(out, byte_at(out, at) < 18 || byte_at(out, at) > 30);
    EACH_TEXEL(out, byte_at(out, at) == byte_at(picture, at) ||
                        (byte_at(out, at) / 3 != 2 && byte_at(picture, at) / 3 != 2));
}

Test(wear_palettes, a_given_palette_comes_out_exactly) {
    surf_palette palette = fixture("panel")->palette;
    memcpy(palette.rgba[palette.count++], palette.rgba[3], 4);
    surf_wear_params params = wear_params(SURF_WEAR_STONE);
    params.palette = &palette;
    const surf_image *out = wear_picture(fixture("blocks_albedo"), &params, 0.8F).out[0];
    cr_assert_eq(out->format, SURF_INDEXED8);
    cr_expect_arr_eq(&out->palette, &palette, sizeof palette);
}

Test(wear_palettes, in_a_small_palette_grime_keeps_to_the_stated_ramp) {
    surf_image *picture = test_image(64, 64, SURF_INDEXED8);
    picture->palette =
        (surf_palette){3, {{200, 200, 200, 255}, {150, 146, 140, 255}, {130, 130, 170, 255}}};
    surf_wear_params params = wear_params(SURF_WEAR_STONE);
    params.darker = (const uint32_t[][2]){{0, 2}, {2, 2}};
    params.darker_count = 2;
    const surf_image *out = wear_picture(picture, &params, 1).out[0];
    EACH_TEXEL(out, byte_at(out, at) != 1);
    cr_expect(memchr(out->pixels, 2, surf_image_area(out)));
}

Test(wear_palettes, every_texel_keeps_its_alpha) {
    surf_image *picture = grey_panel();
    picture->palette.rgba[1][3] = 0;
    for (int i = 6; i < 9; i++) picture->palette.rgba[i][3] = 128;
    const surf_image *out = wear_picture(picture, NULL, 1).out[0];
    EACH_TEXEL(out, sample_at(out, at, 3) == sample_at(picture, at, 3));
    cr_expect_neq(surf_image_digest(out), surf_image_digest(picture));
}

Test(wear_palettes, palette_keys_that_cannot_apply_are_refused) {
    surf_context *ctx = test_context(1, true);
    surf_image *out;
    surf_wear_params params = wear_params(SURF_WEAR_METAL);
    params.reserved = (const uint32_t[][2]){{9, 3}};
    params.reserved_count = 1;
    MUST_FAIL(surf_wear(ctx, flat_picture(4, 4, SURF_RGBA8, 1), &params, 1, &out, &err), "indexed");
    MUST_FAIL(surf_wear(ctx, grey_panel(), &params, 1, &out, &err), "[3, 9]");
    params.reserved_count = 0;
    params.darker = (const uint32_t[][2]){{0, 40}};
    params.darker_count = 1;
    MUST_FAIL(surf_wear(ctx, grey_panel(), &params, 1, &out, &err), "[0, 40]");
    MUST_FAIL(surf_wear(ctx, fixture("panel"), &params, 1, &out, &err), "up to 64");
}

Test(wear_palettes, index_255_is_not_chosen_even_if_it_is_the_only_rust) {
    surf_image *picture = test_image(32, 32, SURF_INDEXED8);
    picture->palette.count = 256;
    for (int i = 0; i < 255; i++) memset(picture->palette.rgba[i], i, 3);
    for (int i = 0; i < 256; i++) picture->palette.rgba[i][3] = 255;
    memcpy(picture->palette.rgba[255], (uint8_t[]){0x7e, 0x4a, 0x28}, 3);
    memset(picture->pixels, 140, surf_image_area(picture));
    surf_wear_params params = wear_params(SURF_WEAR_METAL);
    cr_expect(
        memchr(wear_picture(picture, &params, 1).out[0]->pixels, 255, surf_image_area(picture)));
    params.reserved = (const uint32_t[][2]){{255, 255}};
    params.reserved_count = 1;
    cr_expect_null(
        memchr(wear_picture(picture, &params, 1).out[0]->pixels, 255, surf_image_area(picture)));
}
