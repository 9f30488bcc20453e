#include "base/fractal.h"
#include "support/support.h"

#include <math.h>

enum { WIDTH = 53, HEIGHT = 47, PITCH = 64 };

Test(fractal, rows_do_not_depend_on_order_or_kernels) {
    for (surf_fractal_kind kind = 0; kind <= SURF_FRACTAL_FLAKES; kind++) {
        surf_fractal noise = {5, kind, {{9, 7, 1}, {1.5F, 2, 0.5F}, {99, 99, 1}}};
        surf_fractal_rows *plain =
            surf_fractal_rows_create(test_context(1, false), test_arena(), &noise, WIDTH, HEIGHT);
        surf_fractal_rows *wide =
            surf_fractal_rows_create(test_context(1, true), test_arena(), &noise, WIDTH, HEIGHT);
        float rows[HEIGHT][PITCH], row[PITCH];
        for (uint32_t y = 0; y < HEIGHT; y++) surf_fractal_row(plain, y, rows[y]);
        for (uint32_t i = 0, y = 0; i < HEIGHT; i++, y = (y + 17) % HEIGHT) {
            surf_fractal_row(wide, y, row);
            for (int x = 0; x < WIDTH; x++)
                cr_assert_eq(row[x], rows[y][x], "kind %u at %d, %u", kind, x, y);
        }
    }
}

Test(fractal, smooth_noise_has_no_step_anywhere_on_the_torus) {
    for (uint32_t seed = 0; seed < 40; seed++) {
        surf_fractal noise = {seed, seed % 2, {{17, 15, 1}}};
        surf_fractal_rows *rows =
            surf_fractal_rows_create(test_context(1, true), test_arena(), &noise, WIDTH, HEIGHT);
        float values[HEIGHT][PITCH], steepest = 0;
        for (uint32_t y = 0; y < HEIGHT; y++) surf_fractal_row(rows, y, values[y]);
        for (int y = 0; y < HEIGHT; y++) {
            for (int x = 0; x < WIDTH; x++) {
                steepest = fmaxf(steepest, fabsf(values[y][x] - values[y][(x + 1) % WIDTH]));
                steepest = fmaxf(steepest, fabsf(values[y][x] - values[(y + 1) % HEIGHT][x]));
            }
        }
        cr_expect(steepest > 0.02F && steepest < 0.35F, "seed %u: %g", seed, steepest);
    }
}

Test(fractal, noise_in_space_is_smooth_through_the_origin_and_averages_zero) {
    enum { COUNT = 4096 };
    static float line[3][COUNT], plain[COUNT], wide[COUNT];
    for (int i = 0; i < 3 * COUNT; i++)
        line[i / COUNT][i % COUNT] = ((float)(i % COUNT) - 2048) * (i < COUNT ? 1 : 0.4F);
    const float *xyz[3] = {line[0], line[1], line[2]};
    surf_fractal noise = {3, SURF_FRACTAL_ROUND, {{20, 20, 1}}};
    surf_fractal_points(test_context(1, false), &noise, xyz, COUNT, plain);
    surf_fractal_points(test_context(1, true), &noise, xyz, COUNT, wide);
    double sum = 0, squares = 0;
    for (int i = 1; i < COUNT; i++) {
        cr_assert(plain[i] == wide[i] && fabsf(plain[i] - plain[i - 1]) < 0.35F, "at %d", i);
        sum += plain[i];
        squares += plain[i] * plain[i];
    }
    cr_expect(fabs(sum / COUNT) < 0.12 && squares / COUNT > 0.1);
}
