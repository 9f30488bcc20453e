#include "image/compare.h"
#include "support/support.h"

static uint8_t *texel(surf_image *image, size_t x, size_t y) {
    return (uint8_t *)surf_image_row(image, y) + 4 * x;
}

Test(compare, counts_bounds_and_steps_are_exact) {
    surf_image *a = test_image(300, 5, SURF_RGBA8), *b = test_image(300, 5, SURF_RGBA8);
    texel(b, 299, 1)[0] = 2;
    texel(a, 7, 3)[3] = 10;
    texel(b, 7, 3)[1] = 4;
    surf_difference d = surf_image_compare(a, b, 0);
    cr_expect(d.texels == 1500 && d.differing == 2 && d.full == 255 && d.mean == 6);
    cr_expect(d.largest == 10 && d.largest_x == 7 && d.largest_y == 3);
    cr_expect(d.left == 7 && d.top == 1 && d.right == 299 && d.bottom == 3);
    cr_expect_eq(surf_image_compare(a, b, 2).differing, 1);
    cr_expect_eq(surf_image_compare(a, b, 10).differing, 0);
    cr_expect_eq(surf_image_compare(a, b, 10).largest, 10);
}

Test(compare, formats_do_not_matter_and_one_deep_step_does) {
    surf_image *grey = test_image(3, 1, SURF_GREY8), *deep = NULL;
    memcpy(grey->pixels, "\x00\x80\xff", 3);
    MUST(surf_image_convert(grey, SURF_RGBA16, &deep, &err));
    cr_expect_eq(surf_image_compare(grey, test_keep(deep), 0).differing, 0);
    ((uint16_t *)deep->pixels)[5]++;
    surf_difference d = surf_image_compare(grey, deep, 0);
    cr_expect(d.differing == 1 && d.largest == 1 && d.full == 65535);
    cr_expect_eq(surf_image_compare(grey, deep, 0.01).differing, 0);
}

Test(compare, only_differing_texels_are_drawn_in_colour) {
    surf_image *a = test_image(3, 1, SURF_RGBA8), *b = test_image(3, 1, SURF_RGBA8), *drawn = NULL;
    texel(b, 1, 0)[2] = 1;
    texel(b, 2, 0)[2] = 90;
    MUST(surf_image_draw_difference(a, b, 0, &drawn, &err));
    cr_expect_arr_eq(test_keep(drawn)->pixels, "\x10\x10\x10\xff\xff\xdc\x00\xff\xff\x00\x00\xff",
                     12);
}
