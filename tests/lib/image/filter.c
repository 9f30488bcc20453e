#include "image/filter.h"
#include "base/maths.h"
#include "support/support.h"

enum { WIDTH = 71, HEIGHT = 19, AREA = WIDTH * HEIGHT };

static int reference(const uint8_t *plane, int at, surf_filter_op op, surf_step step, int radius) {
    int most = 0, least = 255, sum = 0;
    for (int i = -radius; i <= radius; i++) {
        int value = plane[surf_wrap(at / WIDTH + i * step.y, HEIGHT) * WIDTH +
                          surf_wrap(at % WIDTH + i * step.x, WIDTH)];
        most = SURF_MAX(most, value);
        least = SURF_MIN(least, value);
        sum += value * (radius + 1 - abs(i));
    }
    return op == SURF_DILATE  ? most
           : op == SURF_ERODE ? least
                              : sum / ((radius + 1) * (radius + 1));
}

Test(filter, each_filter_matches_a_plain_window_that_wraps) {
    static const surf_step steps[] = {{1, 0}, {0, 1}, {1, -1}};
    static const int radii[] = {0, 1, 3, 7, 31}; /* at these a blur is exactly a tent */
    static uint8_t planes[3][AREA];
    uint32_t state = 1;
    for (int at = 0; at < AREA; at++) planes[0][at] = (uint8_t)test_random(&state);
    uint8_t *out = planes[1];
    surf_filter filter = {NULL, WIDTH, HEIGHT, planes[2]};
    surf_context *contexts[2] = {test_context(1, false), test_context(2, true)};
    for (uint32_t i = 0; i < 90; i++) {
        surf_filter_op op = i % 3;
        filter.ctx = contexts[i / 45];
        surf_filter_along(&filter, op, steps[i / 3 % 3], (uint32_t)radii[i / 9 % 5], planes[0],
                          &out);
        int worst = 0;
        for (int at = 0; at < AREA; at++) {
            int error =
                abs(out[at] - reference(planes[0], at, op, steps[i / 3 % 3], radii[i / 9 % 5]));
            worst = SURF_MAX(worst, error);
        }
        cr_expect_leq(worst, op == SURF_BLUR ? 2 : 0, "case %u", i);
    }
}
