#include "base/noise_kernel.h"
#include "support/support.h"

#include <math.h>

enum { WIDTH = 53, HEIGHT = 47, PITCH = 64 };

Test(noise, rows_do_not_depend_on_order_or_kernels) {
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

Test(noise, smooth_noise_has_no_step_anywhere_on_the_torus) {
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

Test(noise, noise_in_space_is_smooth_through_the_origin_and_averages_zero) {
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

static int64_t fixed(double cells) {
    return (int64_t)floor(cells * SURF_NOISE_CELL);
}

Test(noise, rows_agree_with_single_places_in_any_period) {
    for (uint32_t seed = 0; seed < 8; seed++) {
        surf_fractal noise = {seed, SURF_FRACTAL_VALUE, {{WIDTH / 6.0F, HEIGHT / 5.0F, 1}}};
        uint32_t key = surf_octave_key(&noise, 0);
        surf_fractal_rows *rows =
            surf_fractal_rows_create(test_context(1, true), test_arena(), &noise, WIDTH, HEIGHT);
        for (uint32_t y = 0; y < HEIGHT; y++) {
            float row[PITCH];
            surf_fractal_row(rows, y, row);
            for (int x = 0; x < WIDTH; x++) {
                double across = (x - WIDTH) * 6.0 / WIDTH + surf_lattice_shift(key, 0);
                double down = (y + 2 * HEIGHT) * 5.0 / HEIGHT + surf_lattice_shift(key, 1);
                uint16_t one = surf_noise2(key, fixed(across), fixed(down), 6, 5);
                cr_assert_float_eq(row[x], one / 32768.0 - 1, 1e-3, "at %d, %u", x, y);
            }
        }
    }
}

Test(noise, points_in_space_agree_with_single_places) {
    float places[3][PITCH], values[PITCH];
    uint32_t state = 1;
    for (int i = 0; i < 3 * PITCH; i++) places[i % 3][i / 3] = test_random_unit(&state) * 80 - 40;
    surf_fractal noise = {7, SURF_FRACTAL_VALUE, {{4, 9, 1}}};
    uint32_t key = surf_octave_key(&noise, 0);
    surf_fractal_points(test_context(1, true), &noise,
                        (const float *[]){places[0], places[1], places[2]}, PITCH, values);
    for (int i = 0; i < PITCH; i++) {
        double x = places[0][i], y = places[1][i], z = places[2][i];
        /* The lattice is turned about y. */
        uint16_t one =
            surf_noise3(key, fixed((x * 0.88 + z * 0.475) / 4 + surf_lattice_shift(key, 0)),
                        fixed(y / 9 + surf_lattice_shift(key, 1)),
                        fixed((z * 0.88 - x * 0.475) / 4 + surf_lattice_shift(key, 2)));
        cr_assert_float_eq(values[i], one / 32768.0 - 1, 1e-3, "at %d", i);
    }
}
