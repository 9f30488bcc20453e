#include "image/normal_map.h"
#include "support/support.h"

Test(normal_map, green_is_detected_with_a_height_map_and_without) {
    surf_image *height = test_image(64, 48, SURF_GREY16), *normal = test_image(64, 48, SURF_RGBA8);
    for (surf_green green = SURF_GREEN_OPENGL; green <= SURF_GREEN_DIRECTX; green++) {
        for (uint32_t at = 0; at < 64 * 48; at++) {
            uint32_t x = at % 64, y = at / 64;
            float u = (float)x * 0.3F, v = (float)y * 0.4F;
            ((uint16_t *)height->pixels)[at] = surf_unit_to_u16(0.5F + 0.4F * sinf(u) * sinf(v));
            uint16_t rgba[4] = {0, 0, 0, 65535};
            surf_vec3 n = surf_normal_add_slope((surf_vec3){0, 0, 1}, 0.3F * cosf(u) * sinf(v),
                                                0.4F * sinf(u) * cosf(v));
            surf_normal_encode(n, green, rgba);
            surf_image_write16(normal, x, y, 1, rgba);
        }
        cr_expect_eq(surf_normal_green(SURF_GREEN_AUTO, normal, height), green);
        cr_expect_eq(surf_normal_green(SURF_GREEN_AUTO, normal, NULL), green);
        cr_expect_eq(surf_normal_green(SURF_GREEN_OPENGL, normal, height), SURF_GREEN_OPENGL);
    }
}

Test(normal_map, slopes_add) {
    surf_vec3 once = surf_normal_add_slope((surf_vec3){0, 0, 1}, 1, 0.5F);
    surf_vec3 twice = surf_normal_add_slope(surf_scale(once, 0.6F), 1, 1.5F);
    cr_expect_lt(surf_length(surf_sub(twice, (surf_vec3){-2.0F / 3, 2.0F / 3, 1.0F / 3})), 1e-6F);
}
