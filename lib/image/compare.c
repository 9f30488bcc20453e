#include "image/compare.h"

enum { RUN = 256 };

typedef struct comparison {
    const surf_image *a, *b;
    uint32_t unit;    /* 16-bit steps to a reported one */
    uint32_t allowed; /* reported steps */
} comparison;

typedef struct run {
    uint32_t count;
    uint16_t first[RUN][4];
    uint32_t steps[RUN];
} run;

static comparison comparison_of(const surf_image *a, const surf_image *b, double tolerance) {
    bool deep = surf_image_is_deep(a) || surf_image_is_deep(b);
    double bounded = tolerance > 255 ? 255 : tolerance > 0 ? tolerance : 0;
    return (comparison){a, b, deep ? 1 : 257, (uint32_t)(bounded * (deep ? 257 : 1))};
}

/* The largest step of each texel from (x, y) on, to the end of the row at most. */
static void measure_run(const comparison *c, uint32_t x, uint32_t y, run *out) {
    uint16_t second[RUN][4];
    out->count = c->a->width - x < RUN ? c->a->width - x : RUN;
    surf_image_read16(c->a, x, y, out->count, (uint16_t *)out->first);
    surf_image_read16(c->b, x, y, out->count, (uint16_t *)second);
    for (uint32_t i = 0; i < out->count; i++) {
        uint32_t largest = 0;
        for (int k = 0; k < 4; k++) {
            uint32_t p = out->first[i][k], q = second[i][k], step = p > q ? p - q : q - p;
            if (step > largest) largest = step;
        }
        out->steps[i] = largest ? largest / c->unit : 0;
    }
}

/* Texels arrive in row order. */
static void count_texel(surf_difference *d, uint32_t x, uint32_t y) {
    if (d->differing++ == 0) {
        d->left = d->right = x;
        d->top = y;
    }
    if (x < d->left) d->left = x;
    if (x > d->right) d->right = x;
    d->bottom = y;
}

surf_difference surf_image_compare(const surf_image *a, const surf_image *b, double tolerance) {
    comparison c = comparison_of(a, b, tolerance);
    surf_difference d = {.texels = surf_image_area(a), .full = 65535 / c.unit};
    uint64_t sum = 0;
    run r;
    for (uint32_t y = 0; y < a->height; y++) {
        for (uint32_t x = 0; x < a->width; x += RUN) {
            measure_run(&c, x, y, &r);
            for (uint32_t i = 0; i < r.count; i++) {
                if (r.steps[i] > d.largest) {
                    d.largest = r.steps[i];
                    d.largest_x = x + i;
                    d.largest_y = y;
                }
                if (r.steps[i] <= c.allowed) continue;
                count_texel(&d, x + i, y);
                sum += r.steps[i];
            }
        }
    }
    d.mean = d.differing ? (double)sum / (double)d.differing : 0;
    return d;
}

static void paint_same(uint8_t *rgba, const uint16_t *source) {
    uint32_t luma = (source[0] * 2U + source[1] * 5U + source[2]) / 8;
    rgba[0] = rgba[1] = rgba[2] = (uint8_t)(16 + luma * source[3] / 65535 / 768);
    rgba[3] = 255;
}

static void paint_differing(uint8_t *rgba, uint32_t step, uint32_t largest) {
    rgba[0] = 255;
    rgba[1] = (uint8_t)(220 * (largest - step) / (largest > 1 ? largest - 1 : 1));
    rgba[2] = 0;
    rgba[3] = 255;
}

surf_status surf_image_draw_difference(const surf_image *a, const surf_image *b, double tolerance,
                                       surf_image **out, surf_error *err) {
    SURF_TRY(surf_image_create(a->width, a->height, SURF_RGBA8, out, err));
    comparison c = comparison_of(a, b, tolerance);
    uint32_t largest = surf_image_compare(a, b, tolerance).largest;
    run r;
    for (uint32_t y = 0; y < a->height; y++) {
        uint8_t *rgba = surf_image_row(*out, y);
        for (uint32_t x = 0; x < a->width; x += RUN) {
            measure_run(&c, x, y, &r);
            for (uint32_t i = 0; i < r.count; i++, rgba += 4) {
                if (r.steps[i] > c.allowed)
                    paint_differing(rgba, r.steps[i], largest);
                else
                    paint_same(rgba, r.first[i]);
            }
        }
    }
    return SURF_OK;
}
