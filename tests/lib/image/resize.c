#include "image/resize.h"
#include "support/support.h"

Test(resize, shrinking_mixes_colors_in_linear_light_and_data_as_it_is) {
    surf_image *stripes = test_image(64, 8, SURF_GREY8), *small = test_image(8, 1, SURF_GREY8);
    for (size_t i = 0; i < surf_image_area(stripes); i += 2) ((uint8_t *)stripes->pixels)[i] = 255;
    MUST(surf_image_resize(test_context(1, true), stripes, true, small, &err));
    cr_expect_eq(((uint8_t *)small->pixels)[4], 188);
    MUST(surf_image_resize(test_context(1, true), stripes, false, small, &err));
    cr_expect_float_eq(((uint8_t *)small->pixels)[4], 127.5, 0.6);
}

Test(resize, growing_is_bilinear_and_clear_texels_lend_no_color) {
    surf_image *pair = test_image(2, 1, SURF_RGBA8), *wide = test_image(4, 3, SURF_RGBA8);
    memcpy(pair->pixels, (uint8_t[]){200, 0, 0, 255, 0, 0, 255, 0}, 8);
    MUST(surf_image_resize(test_context(2, true), pair, true, wide, &err));
    cr_expect_arr_eq(surf_image_row(wide, 2),
                     ((uint8_t[]){200, 0, 0, 255, 200, 0, 0, 191, 200, 0, 0, 64, 0, 0, 255, 0}),
                     16);
}
