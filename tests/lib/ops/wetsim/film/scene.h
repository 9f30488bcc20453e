/* What the film's tests share. A canvas is a quarter of a metre across unless a test says
 * otherwise, which keeps them quick. */
#ifndef TESTS_LIB_OPS_WETSIM_FILM_SCENE_H
#define TESTS_LIB_OPS_WETSIM_FILM_SCENE_H

#include "base/maths.h"
#include "support/support.h"

#include <stdlib.h>

#define UNTIL_DRY 1000000

typedef struct scene {
    surf_wet_ground ground;
    surf_film_params params;
    surf_stain stain;
    surf_context *ctx;
} scene;

static inline scene usual_scene(void) {
    scene s = {.ctx = test_context(1, true)};
    surf_wet_ground_init(&s.ground, sizeof s.ground);
    surf_film_params_init(&s.params, sizeof s.params);
    surf_stain_init(&s.stain, sizeof s.stain);
    s.ground.meters_per_uv = 0.25F;
    s.stain.major = 0.06F;
    return s;
}

static inline surf_wet *blank_canvas(const scene *s) {
    surf_wet *canvas = NULL;
    MUST(surf_wet_create_film(s->ctx, &s->ground, &s->params, &canvas, &err));
    return canvas;
}

static inline surf_wet *stained_canvas(const scene *s, float u, float v, uint32_t ticks) {
    surf_wet *canvas = blank_canvas(s);
    MUST(surf_wet_paint_uv(canvas, u, v, &s->stain, &err));
    MUST(surf_wet_tick(canvas, ticks, &err));
    return canvas;
}

static inline surf_image *drawn(const scene *s, surf_wet *canvas, surf_wet_layer layer) {
    surf_format format = layer == SURF_WET_AMOUNT   ? SURF_GREY8
                         : layer == SURF_WET_HEIGHT ? SURF_GREY16
                                                    : SURF_RGBA8;
    surf_image *image = test_image(s->ground.width, s->ground.height, format);
    MUST(surf_wet_draw(canvas, &(surf_wet_target){image, layer, 0}, 1, &err));
    return image;
}

/* Draws a canvas's last picture, and destroys it. */
static inline surf_image *finished(const scene *s, surf_wet *canvas, surf_wet_layer layer) {
    surf_image *image = drawn(s, canvas, layer);
    surf_wet_destroy(canvas);
    return image;
}

static inline const uint8_t *texel(const surf_image *image, int x, int y) {
    return (const uint8_t *)surf_image_row(image, (size_t)y) +
           (size_t)x * surf_format_size(image->format);
}

/* Of the texels that have any amount. */
typedef struct extent {
    int left, top, right, bottom, count; /* right and bottom are the last, not past it */
} extent;

static inline extent extent_of(const surf_image *amount) {
    extent e = {INT32_MAX, INT32_MAX, -1, -1, 0};
    for (int y = 0; y < (int)amount->height; y++)
        for (int x = 0; x < (int)amount->width; x++)
            if (*texel(amount, x, y))
                e = (extent){SURF_MIN(e.left, x), SURF_MIN(e.top, y), SURF_MAX(e.right, x), y,
                             e.count + 1};
    return e;
}

static inline void expect_balance(const surf_wet *canvas) {
    surf_film_ledger l = surf_wet_ledger(canvas);
    cr_expect_gt(l.added, 0);
    cr_expect_eq(l.added, l.present + l.absorbed + l.evaporated + l.run_off,
                 "the ledger is out at tick %d", (int)surf_wet_ticks_run(canvas));
}

#endif
