/* Most of two screenshots is usually the same bytes, so runs of a row are first held against each
 * other as they are stored, and only those that differ are widened and measured. */
#include "image/compare.h"

#include "base/maths.h"
#include "base/memory.h"
#include "base/options.h"

#include <math.h>
#include <string.h>

enum { RUN = 128, WINDOW_ROWS = 2 * SURF_MAX_SHIFT + 1 };
/* Stands in the drawing, which holds each texel's step until the largest is known. */
#define IGNORED UINT32_MAX

static const surf_option options[] = {
    {SURF_TAG(surf_compare_params)},
    {"shift", SURF_VALUE(surf_compare_params, shift), .max = SURF_MAX_SHIFT},
    {"tolerance", SURF_VALUE(surf_compare_params, tolerance), .max = 255},
    {0},
};

void surf_compare_params_init(surf_compare_params *params, size_t size) {
    SURF_PARAMS_INIT(options, surf_compare_params, params, size);
}

typedef uint16_t texel[4];

/* The rows round the one in hand, each widened when a shift first needs it. */
typedef struct window {
    const surf_image *image;
    texel *rows;
    uint32_t held[WINDOW_ROWS]; /* a row's number plus 1 */
} window;

typedef struct comparison {
    window a, b;
    surf_compare_params params;
    bool same_storage, both_float;
    uint32_t unit;    /* 16-bit steps to a reported one */
    uint32_t allowed; /* 16-bit steps */
    uint64_t sum;
    surf_difference found;
    surf_image *drawn;
} comparison;

static const texel *row_of(window *w, uint32_t y) {
    texel *row = w->rows + (size_t)(y % WINDOW_ROWS) * w->image->width;
    if (w->held[y % WINDOW_ROWS] != y + 1) surf_image_read16(w->image, 0, y, w->image->width, *row);
    w->held[y % WINDOW_ROWS] = y + 1;
    return (const texel *)row;
}

static inline uint32_t step_between(const uint16_t *p, const uint16_t *q) {
    uint32_t largest = 0;
    for (int k = 0; k < 4; k++) {
        uint32_t step = p[k] > q[k] ? (uint32_t)(p[k] - q[k]) : (uint32_t)(q[k] - p[k]);
        largest = SURF_MAX(largest, step);
    }
    return largest;
}

static const float *float_texel(const surf_image *image, uint32_t x, uint32_t y) {
    return (const float *)surf_image_row(image, y) + 4 * (size_t)x;
}

/* Widening holds floats to 0..1, which would hide a difference between two bright texels. */
static uint32_t float_step(const float *p, const float *q) {
    float largest = 0;
    for (int k = 0; k < 4; k++) {
        float step = fabsf(p[k] - q[k]);
        if (step > largest) largest = step;
    }
    return largest < 1 ? (uint32_t)ceilf(largest * 65535) : 65535;
}

static bool has_match(const comparison *c, window *own, window *other, uint32_t x, uint32_t y) {
    const surf_image *image = other->image;
    const uint16_t *wanted = row_of(own, y)[x];
    uint32_t reach = c->params.shift;
    uint32_t right = SURF_MIN(x + reach, image->width - 1);
    uint32_t bottom = SURF_MIN(y + reach, image->height - 1);
    for (uint32_t v = y - SURF_MIN(y, reach); v <= bottom; v++) {
        const texel *row = row_of(other, v);
        for (uint32_t u = x - SURF_MIN(x, reach); u <= right; u++) {
            uint32_t step =
                c->both_float ? float_step(float_texel(own->image, x, y), float_texel(image, u, v))
                              : step_between(wanted, row[u]);
            if (step <= c->allowed) return true;
        }
    }
    return false;
}

/* Texels arrive in row order. */
static void count_texel(comparison *c, uint32_t x, uint32_t y, uint32_t wide_step) {
    surf_difference *d = &c->found;
    bool differs = wide_step > c->allowed;
    if (differs && c->params.shift && has_match(c, &c->a, &c->b, x, y) &&
        has_match(c, &c->b, &c->a, x, y))
        return;
    uint32_t step = c->unit == 1 ? wide_step : wide_step / 257;
    if (step > d->largest) {
        d->largest = step;
        d->largest_x = x;
        d->largest_y = y;
    }
    if (!differs) return;
    if (d->differing++ == 0) {
        d->left = d->right = x;
        d->top = y;
    }
    d->left = SURF_MIN(d->left, x);
    d->right = SURF_MAX(d->right, x);
    d->bottom = y;
    c->sum += step;
    if (c->drawn) ((uint32_t *)surf_image_row(c->drawn, y))[x] = step;
}

static void find_ignored(comparison *c, uint32_t x, uint32_t y, uint32_t count, bool *ignored) {
    uint8_t mask[RUN][4];
    surf_image_read8(c->params.ignore, x, y, count, *mask);
    for (uint32_t i = 0; i < count; i++) {
        ignored[i] = (mask[i][0] + mask[i][1] + mask[i][2]) * mask[i][3] > 3 * 255 * 255 / 2;
        c->found.texels -= ignored[i];
        if (ignored[i] && c->drawn) ((uint32_t *)surf_image_row(c->drawn, y))[x + i] = IGNORED;
    }
}

static void compare_run(comparison *c, uint32_t x, uint32_t y) {
    const surf_image *a = c->a.image, *b = c->b.image;
    uint32_t count = SURF_MIN(a->width - x, (uint32_t)RUN);
    size_t size = surf_format_size(a->format);
    bool ignored[RUN] = {0};
    if (c->params.ignore) find_ignored(c, x, y, count, ignored);
    if (c->same_storage && memcmp((uint8_t *)surf_image_row(a, y) + x * size,
                                  (uint8_t *)surf_image_row(b, y) + x * size, count * size) == 0)
        return;
    texel first[RUN], second[RUN];
    surf_image_read16(a, x, y, count, *first);
    surf_image_read16(b, x, y, count, *second);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t step = c->both_float
                            ? float_step(float_texel(a, x + i, y), float_texel(b, x + i, y))
                            : step_between(first[i], second[i]);
        if (step && !ignored[i]) count_texel(c, x + i, y, step);
    }
}

static void paint_texel(uint8_t *rgba, const uint16_t *source, uint32_t largest) {
    uint32_t step, luma = (source[0] * 2U + source[1] * 5U + source[2]) / 8;
    memcpy(&step, rgba, sizeof step);
    rgba[0] = rgba[1] = rgba[2] = (uint8_t)(16 + luma * source[3] / 65535 / 768);
    rgba[3] = 255;
    if (step == IGNORED) {
        rgba[2] += 64;
    } else if (step) {
        rgba[0] = 255;
        rgba[1] = (uint8_t)(220 * (largest - step) / (largest > 1 ? largest - 1 : 1));
        rgba[2] = 0;
    }
}

static void paint(comparison *c) {
    for (uint32_t y = 0; y < c->drawn->height; y++) {
        const texel *row = row_of(&c->a, y);
        uint8_t *rgba = surf_image_row(c->drawn, y);
        for (size_t x = 0; x < c->drawn->width; x++)
            paint_texel(rgba + 4 * x, row[x], c->found.largest);
    }
}

static surf_status check_sizes(const surf_image *a, const surf_image *b, const char *what,
                               surf_error *err) {
    if (!b || surf_image_same_size(a, b)) return SURF_OK;
    return surf_fail(err, SURF_E_ARGUMENT, "%s is %u x %u, not %u x %u; give them one size", what,
                     b->width, b->height, a->width, a->height);
}

static void prepare(comparison *c, const surf_image *a, const surf_image *b) {
    bool deep = surf_image_is_deep(a) || surf_image_is_deep(b);
    c->unit = deep ? 1 : 257;
    c->allowed = (uint32_t)(c->params.tolerance * 257);
    c->same_storage = a->format == b->format &&
                      (a->format != SURF_INDEXED8 ||
                       memcmp(a->palette.rgba, b->palette.rgba, sizeof a->palette.rgba) == 0);
    c->both_float = a->format == SURF_RGBA32F && b->format == SURF_RGBA32F;
    c->found = (surf_difference){.texels = surf_image_area(a), .full = 65535 / c->unit};
}

surf_status surf_compare(const surf_image *a, const surf_image *b,
                         const surf_compare_params *params, surf_difference *out,
                         surf_image **drawn, surf_error *err) {
    comparison c = {.a.image = a, .b.image = b};
    if (drawn) *drawn = NULL;
    SURF_TRY(surf_params_adopt(options, params, &c.params, sizeof c.params, err));
    SURF_TRY(check_sizes(a, b, "the second picture", err));
    SURF_TRY(check_sizes(a, c.params.ignore, "the mask", err));
    prepare(&c, a, b);
    surf_arena arena = {0};
    size_t room = c.params.shift || drawn ? (size_t)WINDOW_ROWS * a->width : 0;
    c.a.rows = SURF_NEW(&arena, texel, room);
    c.b.rows = SURF_NEW(&arena, texel, room);
    surf_status status = arena.failed ? surf_out_of_memory(err) : SURF_OK;
    if (status == SURF_OK && drawn)
        status = surf_image_create(a->width, a->height, SURF_RGBA8, drawn, err);
    c.drawn = drawn ? *drawn : NULL;
    for (uint32_t y = 0; status == SURF_OK && y < a->height; y++)
        for (uint32_t x = 0; x < a->width; x += RUN) compare_run(&c, x, y);
    if (c.drawn) paint(&c);
    if (c.found.differing) c.found.mean = (double)c.sum / (double)c.found.differing;
    *out = c.found;
    surf_arena_free(&arena);
    return status;
}
