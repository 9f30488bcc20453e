/* The pixels that drawing works in: premultiplied, sRGB-encoded, 128 steps to an 8-bit level. */
#ifndef SURF_OPS_DRAW_PIXEL_H
#define SURF_OPS_DRAW_PIXEL_H

#include "base/context.h"
#include "base/maths.h"
#include "image/image.h"

#define SURF_PIXEL_ONE (255 * 128)
/* Kernels work on whole vectors, so each row of pixels has room for this many more. */
#define SURF_PIXEL_SLACK 8

typedef struct surf_pixel {
    int16_t rgba[4];
} surf_pixel;

/* Held to 0..1 first. */
static inline surf_color surf_premultiplied(surf_color c) {
    float a = surf_saturate(c.a);
    return (surf_color){surf_saturate(c.r) * a, surf_saturate(c.g) * a, surf_saturate(c.b) * a, a};
}

static inline surf_pixel surf_pixel_from(surf_color premultiplied) {
    surf_color c = premultiplied;
    return (surf_pixel){
        {(int16_t)(c.r * SURF_PIXEL_ONE + 0.5F), (int16_t)(c.g * SURF_PIXEL_ONE + 0.5F),
         (int16_t)(c.b * SURF_PIXEL_ONE + 0.5F), (int16_t)(c.a * SURF_PIXEL_ONE + 0.5F)}};
}

/* Row y of a picture of any format. */
SURF_DECLARE_KERNEL(void, surf_pixels_load, const surf_image *image, uint32_t y, surf_pixel *out);
/* The way back, to RGBA8 or RGBA16. A pixel that is as it was loaded keeps its bytes. */
SURF_DECLARE_KERNEL(void, surf_pixels_store, surf_image *image, uint32_t y, const surf_pixel *row);
/* Replaces the first of 16 planes of `area` pixels with their mean. */
SURF_DECLARE_KERNEL(void, surf_pixels_resolve, surf_pixel *planes, size_t area);

#endif
