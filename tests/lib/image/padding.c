#include "image/padding.h"
#include "support/support.h"

enum { WIDTH = 37, HEIGHT = 41, AREA = WIDTH * HEIGHT };

static uint32_t nearest_by_search(const uint8_t *covered, int x, int y, uint32_t reach) {
    uint32_t found = SURF_PAD_NONE;
    double best = (reach + 0.5) * (reach + 0.5);
    for (int i = 0; i < WIDTH; i++)
        for (int j = 0; j < HEIGHT; j++) {
            int distance = (i - x) * (i - x) + (j - y) * (j - y);
            if (!covered[j * WIDTH + i] || distance >= best) continue;
            best = distance;
            found = (uint32_t)(j * WIDTH + i);
        }
    return found;
}

Test(padding, each_texel_copies_the_nearest_covered_one_with_ties_to_the_left_then_top) {
    static const uint32_t reaches[] = {SURF_PAD_ALL, 0, 1, 5}, percents[] = {0, 1, 8, 70};
    uint32_t seed = 3;
    for (uint32_t round = 0; round < 16; round++) {
        uint8_t covered[AREA];
        for (int i = 0; i < AREA; i++) covered[i] = test_random(&seed) % 100 < percents[round / 4];
        surf_padding plan;
        MUST(surf_padding_plan(test_context(1 + round % 3, true), covered, WIDTH, HEIGHT,
                               reaches[round % 4], &plan, &err));
        int wrong = 0;
        for (int i = 0; i < AREA; i++)
            wrong += plan.source[i] !=
                     nearest_by_search(covered, i % WIDTH, i / WIDTH, reaches[round % 4]);
        surf_padding_free(&plan);
        cr_assert_eq(wrong, 0, "round %u", round);
    }
}

Test(padding, islands_grow_until_they_meet_so_no_mip_level_holds_background) {
    uint8_t covered[AREA] = {[5 * WIDTH + 3] = 1, [5 * WIDTH + 32] = 1};
    surf_context *ctx = test_context(2, true);
    surf_padding plan;
    MUST(surf_padding_plan(ctx, covered, WIDTH, HEIGHT, SURF_PAD_ALL, &plan, &err));
    for (surf_format format = SURF_INDEXED8; format <= SURF_RGBA16; format++) {
        surf_image *image = test_image(WIDTH, HEIGHT, format);
        size_t size = surf_format_size(format), wrong = 0;
        uint8_t *bytes = image->pixels;
        memset(bytes + (5 * WIDTH + 3) * size, 10, size);
        memset(bytes + (5 * WIDTH + 32) * size, 20, size);
        surf_pad_image(ctx, &plan, image);
        for (size_t i = 0; i < AREA * size; i++)
            wrong += bytes[i] != (i / size % WIDTH < 18 ? 10 : 20);
        cr_expect_eq(wrong, 0, "format %d", format);
    }
    surf_padding_free(&plan);
}
