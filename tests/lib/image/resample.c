#include "image/resample.h"
#include "support/support.h"

#include <math.h>

static surf_image *resampled(const surf_image *from, surf_resampling how, uint32_t width,
                             uint32_t height) {
    surf_image *to = test_image(width, height, from->format);
    MUST(surf_resample(test_context(2, true), from, &how, to, &err));
    return to;
}

static double mean_of(const surf_image *image) {
    double sum = 0;
    for (size_t i = 0; i < surf_image_area(image); i++) sum += ((float *)image->pixels)[4 * i];
    return sum / (double)surf_image_area(image);
}

Test(resample, any_shrinking_and_every_mip_keep_the_mean) {
    uint32_t seed = 3;
    for (int round = 0; round < 30; round++) {
        surf_image *from =
            test_image(1 + test_random(&seed) % 50, 1 + test_random(&seed) % 50, SURF_RGBA32F);
        for (size_t i = 0; i < 4 * surf_image_area(from); i++)
            ((float *)from->pixels)[i] = 9 * test_random_unit(&seed);
        surf_resampling how = surf_resampling_of(from, SURF_ROLE_LIGHT, 0);
        surf_image *to = resampled(from, how, 1 + test_random(&seed) % from->width,
                                   1 + test_random(&seed) % from->height);
        cr_expect_float_eq(mean_of(to), mean_of(from), 1e-4);
        surf_mip_chain chain = {.top = from};
        for (int level = 1; level < 6; level++) {
            MUST(surf_mip_next(test_context(1, true), &chain, &how, SURF_RGBA32F, &to, &err));
            test_keep(to);
            cr_expect_float_eq(mean_of(to), mean_of(from), 1e-4);
        }
        surf_image_destroy(chain.means);
    }
}

static const uint8_t *mean_of_two(surf_role role, const uint8_t *texels) {
    surf_image *pair = test_image(2, 1, SURF_RGBA8);
    memcpy(pair->pixels, texels, 8);
    return resampled(pair, surf_resampling_of(pair, role, 0), 1, 1)->pixels;
}

#define EXPECT_MEAN(role, pair, ...)                                                               \
    cr_expect(!memcmp(mean_of_two(role, pair), (uint8_t[]){__VA_ARGS__}, 4))

Test(resample, each_role_has_its_own_mean) {
    static const uint8_t checker[] = {0, 0, 0, 255, 255, 254, 0, 255};
    static const uint8_t hole[] = {200, 100, 50, 254, 0, 254, 250, 0};
    static const uint8_t leaning[] = {230, 128, 204, 255, 25, 128, 204, 255};
    static const uint8_t no_blue[] = {204, 128, 0, 255, 204, 128, 0, 255};
    EXPECT_MEAN(SURF_ROLE_COLOR, checker, 188, 187, 0, 255);
    EXPECT_MEAN(SURF_ROLE_COLOR, hole, 200, 100, 50, 127);
    EXPECT_MEAN(SURF_ROLE_DATA, hole, 100, 177, 150, 127);
    cr_expect_eq(mean_of_two(SURF_ROLE_NORMAL, leaning)[2], 255);
    EXPECT_MEAN(SURF_ROLE_NORMAL, no_blue, 204, 128, 229, 255);
}

Test(resample, growing_looks_round_the_edge_only_if_it_wraps) {
    surf_image *pair = test_image(2, 1, SURF_GREY8);
    ((uint8_t *)pair->pixels)[1] = 200;
    surf_resampling how = surf_resampling_of(pair, SURF_ROLE_DATA, 0);
    cr_expect(!memcmp(resampled(pair, how, 4, 1)->pixels, (uint8_t[]){50, 50, 150, 150}, 4));
    how.wrap[0] = false;
    cr_expect(!memcmp(resampled(pair, how, 4, 1)->pixels, (uint8_t[]){0, 50, 150, 200}, 4));
}

Test(resample, a_cutoff_keeps_the_share_that_passes) {
    uint32_t seed = 9;
    surf_image *leaves = test_image(128, 128, SURF_RGBA8);
    for (size_t i = 0; i < surf_image_area(leaves); i++)
        ((uint8_t *)leaves->pixels)[4 * i + 3] = (uint8_t)(255 * powf(test_random_unit(&seed), 3));
    surf_resampling how = surf_resampling_of(leaves, SURF_ROLE_COLOR, 0.6F);
    cr_expect_float_eq(how.coverage, 1 - cbrt(0.6), 0.01);
    const uint8_t *rgba = resampled(leaves, how, 30, 20)->pixels;
    int passing = 0;
    for (size_t i = 0; i < 600; i++) passing += rgba[4 * i + 3] >= 153;
    cr_expect_float_eq(passing, 600 * how.coverage, 1.5);
}
