#include "base/hash.h"
#include "support/support.h"

Test(image, a_digest_is_fnv_of_size_depth_and_rgba) {
    cr_expect_eq(surf_fnv(SURF_FNV_START, "a", 1), UINT64_C(0xaf63dc4c8601ec8c));
    surf_image *grey = test_image(2, 1, SURF_GREY8), *deep = test_image(1, 1, SURF_GREY16);
    ((uint8_t *)grey->pixels)[1] = 7;
    *(uint16_t *)deep->pixels = 0x0102;
    cr_expect_eq(surf_image_digest(grey),
                 surf_fnv(SURF_FNV_START, "\2\0\0\0\1\0\0\0\x08\0\0\0\xff\7\7\7\xff", 17));
    cr_expect_eq(surf_image_digest(deep),
                 surf_fnv(SURF_FNV_START, "\1\0\0\0\1\0\0\0\x10\2\1\2\1\2\1\xff\xff", 17));
}

Test(image, narrowing_rounds_to_the_nearest) {
    for (uint32_t sample = 0; sample <= UINT16_MAX; sample++)
        cr_assert_eq(surf_narrow((uint16_t)sample), (sample + 128) / 257, "%u", sample);
}

Test(image, sizes_past_the_limit_are_refused) {
    surf_image *image;
    MUST_FAIL(surf_image_create(SURF_MAX_SIDE + 1, 1, SURF_GREY8, &image, &err), "16384");
    MUST_FAIL(surf_image_create(1, 0, SURF_GREY8, &image, &err), "16384");
}
