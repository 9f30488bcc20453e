/* Comparing pictures. The public call is in surftool.h. */
#ifndef SURF_IMAGE_COMPARE_H
#define SURF_IMAGE_COMPARE_H

#include "image/image.h"

static inline bool surf_image_same_size(const surf_image *a, const surf_image *b) {
    return a->width == b->width && a->height == b->height;
}

/* Whether a texel of surf_compare's drawing is one that differs. */
static inline bool surf_drawn_differs(const uint8_t *rgba) {
    return rgba[0] == 255;
}

#endif
