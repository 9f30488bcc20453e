#include "geom/uv/raster.h"
#include "support/support.h"

enum { SIDE = 24 };

typedef struct counts {
    uint8_t at[SIDE][SIDE];
} counts;

static void count_cover(counts *c, const surf_point corners[3], surf_sample sample) {
    surf_shape shape;
    if (!surf_shape_init(&shape, corners, 3, SIDE, SIDE)) return;
    for (int32_t y = shape.rows.begin; y < shape.rows.end; y++) {
        surf_span span = surf_shape_span(&shape, y, sample);
        for (int32_t x = span.begin; x < span.end; x++) c->at[y][x]++;
    }
}

/* The top-left rule by another road: the sample, nudged right and a little less down, is inside. */
static bool holds_nudged_center(const surf_point c[3], int x, int y) {
    surf_point p = {x + 0.5 + 0x1p-12, y + 0.5 + 0x1p-24};
    double a = surf_turn(c[0], c[1], p), b = surf_turn(c[1], c[2], p), d = surf_turn(c[2], c[0], p);
    return (a > 0 && b > 0 && d > 0) || (a < 0 && b < 0 && d < 0);
}

Test(raster, spans_follow_the_top_left_rule_in_both_windings) {
    uint32_t seed = 1;
    for (int round = 0; round < 500; round++) {
        surf_point corners[3];
        for (int k = 0; k < 3; k++) {
            corners[k].x = test_random(&seed) % 64 * 0.5 - 4;
            corners[k].y = test_random(&seed) % 64 * 0.5 - 4;
        }
        counts c = {0};
        count_cover(&c, corners, SURF_PIXEL_CENTER);
        int wrong = 0;
        for (int i = 0; i < SIDE * SIDE; i++)
            wrong += c.at[i / SIDE][i % SIDE] != holds_nudged_center(corners, i % SIDE, i / SIDE);
        cr_assert_eq(wrong, 0, "round %d", round);
    }
}

Test(raster, a_fan_with_far_off_corners_covers_each_sample_once) {
    static const double reaches[] = {100, 1e6, 1.1e6, 1e9, 1e20, 3e38};
    uint32_t seed = 2;
    for (int round = 0; round < 200; round++) {
        surf_point rim[8], hub = {round % SIDE + 0.5, 11.5};
        for (int k = 0; k < 8; k++) {
            double reach = reaches[test_random(&seed) % SURF_COUNT(reaches)];
            double angle = (k + (round % 2 ? test_random_unit(&seed) / 2.0 : 0)) * SURF_PI / 4;
            rim[k] =
                (surf_point){(float)(surf_cos(angle) * reach), (float)(surf_sin(angle) * reach)};
        }
        counts c = {0}, once;
        memset(&once, 1, sizeof once);
        surf_sample sample = round % 3 ? SURF_PIXEL_CENTER : surf_sample_pattern(16)[round % 16];
        for (int k = 0; k < 8; k++)
            count_cover(&c, (surf_point[]){hub, rim[k], rim[(k + 1) % 8]}, sample);
        cr_assert_arr_eq(&c, &once, sizeof c, "round %d", round);
    }
}

Test(raster, an_edge_between_two_far_off_corners_stays_in_place) {
    counts near = {0}, far = {0};
    count_cover(&near, (surf_point[]){{-99, -33}, {99, 33}, {-99, 99}}, (surf_sample){100, 7});
    count_cover(&far, (surf_point[]){{-0x3p100, -0x1p100}, {0x3p90, 0x1p90}, {-0x1p100, 0x1p100}},
                (surf_sample){100, 7});
    cr_assert(near.at[SIDE - 1][0] && !near.at[0][SIDE - 1]);
    cr_assert_arr_eq(&near, &far, sizeof near);
}

Test(raster, the_row_index_finds_a_band_s_shapes_in_order) {
    surf_row_index index = surf_row_index_make(test_arena(), 1000);
    for (int32_t i = 0; i < 1000; i++) index.rows[i] = (surf_span){i / 10, i / 10 + i % 4};
    surf_row_index_finish(&index);
    size_t found = surf_row_index_next(&index, 0, (surf_span){50, 52});
    for (size_t i = 0; i < 1000; i++) {
        if (i % 4 == 0 || index.rows[i].end <= 50 || index.rows[i].begin >= 52) continue;
        cr_assert_eq(found, i);
        found = surf_row_index_next(&index, found + 1, (surf_span){50, 52});
    }
    cr_assert_eq(found, 1000);
}
