/* Classic canvases for tests. */
#ifndef TESTS_SUPPORT_CLASSIC_H
#define TESTS_SUPPORT_CLASSIC_H

#include "support/support.h"

#include <math.h>

static inline surf_classic_params classic_defaults(void) {
    surf_classic_params params;
    surf_classic_params_init(&params, sizeof params);
    return params;
}

static inline surf_wet_ground ground_of_size(uint32_t width, uint32_t height) {
    surf_wet_ground ground;
    surf_wet_ground_init(&ground, sizeof ground);
    ground.width = width;
    ground.height = height;
    return ground;
}

/* The caller destroys it. NULL params are the defaults. */
static inline surf_wet *classic_canvas(surf_wet_ground ground, const surf_classic_params *params) {
    surf_wet *canvas = NULL;
    MUST(surf_wet_create_classic(test_context(1, true), &ground, params, &canvas, &err));
    return canvas;
}

static inline surf_stain stain_of_size(float major) {
    surf_stain stain;
    surf_stain_init(&stain, sizeof stain);
    stain.major = major;
    return stain;
}

static inline surf_image *solid_mask(uint32_t width, uint32_t height, uint8_t value) {
    surf_image *mask = test_image(width, height, SURF_GREY8);
    memset(mask->pixels, value, surf_image_area(mask));
    return mask;
}

#endif
