#include "image/compare.h"
#include "support/support.h"

#include <stdlib.h>

static uint8_t *texel(surf_image *image, size_t x, size_t y) {
    return (uint8_t *)surf_image_row(image, y) + 4 * x;
}

static surf_difference compare(const surf_image *a, const surf_image *b, double tolerance) {
    surf_compare_params params;
    surf_difference d;
    surf_compare_params_init(&params, sizeof params);
    params.tolerance = tolerance;
    MUST(surf_compare(a, b, &params, &d, NULL, &err));
    return d;
}

Test(compare, counts_bounds_and_steps_are_exact) {
    surf_image *a = test_image(300, 5, SURF_RGBA8), *b = test_image(300, 5, SURF_RGBA8);
    texel(b, 299, 1)[0] = 2;
    texel(a, 7, 3)[3] = 10;
    texel(b, 7, 3)[1] = 4;
    surf_difference d = compare(a, b, 0);
    cr_expect(d.texels == 1500 && d.differing == 2 && d.full == 255 && d.mean == 6);
    cr_expect(d.largest == 10 && d.largest_x == 7 && d.largest_y == 3);
    cr_expect(d.left == 7 && d.top == 1 && d.right == 299 && d.bottom == 3);
    cr_expect_eq(compare(a, b, 2).differing, 1);
    cr_expect_eq(compare(a, b, 10).differing, 0);
    cr_expect_eq(compare(a, b, 10).largest, 10);
}

Test(compare, formats_do_not_matter_and_one_deep_step_does) {
    surf_image *grey = test_image(3, 1, SURF_GREY8), *deep = NULL;
    memcpy(grey->pixels, "\x00\x80\xff", 3);
    MUST(surf_image_convert(grey, SURF_RGBA16, &deep, &err));
    cr_expect_eq(compare(grey, test_keep(deep), 0).differing, 0);
    ((uint16_t *)deep->pixels)[5]++;
    surf_difference d = compare(grey, deep, 0);
    cr_expect(d.differing == 1 && d.largest == 1 && d.full == 65535);
    cr_expect_eq(compare(grey, deep, 0.01).differing, 0);
}

Test(compare, only_differing_texels_are_drawn_in_colour) {
    surf_image *a = test_image(3, 1, SURF_RGBA8), *b = test_image(3, 1, SURF_RGBA8), *drawn = NULL;
    texel(b, 1, 0)[2] = 1;
    texel(b, 2, 0)[2] = 90;
    MUST(surf_compare(a, b, NULL, &(surf_difference){0}, &drawn, &err));
    cr_expect_arr_eq(test_keep(drawn)->pixels, "\x10\x10\x10\xff\xff\xdc\x00\xff\xff\x00\x00\xff",
                     12);
}

static bool has_match(const surf_image *own, const surf_image *other, int x, int y, int reach) {
    int wanted = ((uint8_t *)surf_image_row(own, (size_t)y))[x];
    for (int v = 0; v < (int)other->height; v++)
        for (int u = 0; u < (int)other->width; u++)
            if (abs(u - x) <= reach && abs(v - y) <= reach &&
                abs(((uint8_t *)surf_image_row(other, (size_t)v))[u] - wanted) <= 1)
                return true;
    return false;
}

Test(compare, shift_and_mask_agree_with_a_plain_search) {
    enum { WIDTH = 131, HEIGHT = 21 };
    uint32_t seed = 5;
    surf_image *images[3];
    for (int n = 0; n < 3; n++) {
        images[n] = test_image(WIDTH, HEIGHT, SURF_GREY8);
        for (int i = 0; i < WIDTH * HEIGHT; i++)
            ((uint8_t *)images[n]->pixels)[i] = (uint8_t)(test_random(&seed) % (n < 2 ? 120 : 160));
    }
    for (int reach = 0; reach <= SURF_MAX_SHIFT; reach += 4) {
        uint64_t compared = 0, differing = 0;
        for (int i = 0; i < WIDTH * HEIGHT; i++) {
            if (((uint8_t *)images[2]->pixels)[i] > 127) continue;
            compared++;
            differing += !has_match(images[0], images[1], i % WIDTH, i / WIDTH, reach) ||
                         !has_match(images[1], images[0], i % WIDTH, i / WIDTH, reach);
        }
        surf_compare_params params = {sizeof params, (uint32_t)reach, 1, images[2]};
        surf_difference d;
        MUST(surf_compare(images[0], images[1], &params, &d, NULL, &err));
        cr_expect(differing && d.texels == compared && d.differing == differing, "shift %d", reach);
    }
}

Test(compare, floats_differ_above_one_too_and_sizes_must_agree) {
    surf_image *a = test_image(2, 1, SURF_RGBA32F), *b = test_image(2, 1, SURF_RGBA32F);
    *(float *)a->pixels = 4;
    *(float *)b->pixels = 4.5F;
    cr_expect(compare(a, b, 127).differing == 1 && compare(a, b, 128).differing == 0);
    MUST_FAIL(
        surf_compare(a, test_image(1, 2, SURF_GREY8), NULL, &(surf_difference){0}, NULL, &err),
        "1 x 2");
}
