/* Linear values as floats: to and from a picture of any format, and to and from halves. */
#ifndef SURF_IMAGE_LINEAR_H
#define SURF_IMAGE_LINEAR_H

#include "image/image.h"

#include <string.h>

#define SURF_HALF_MAX 65504.0F
#define SURF_HALF_MAX_BITS 0x7bff
/* Samples are held within this, so that no sum of a picture's overflows. */
#define SURF_LINEAR_MAX 0x1p96F

static inline uint32_t surf_float_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float surf_float_of_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* CPUs pass a NaN's bits on differently, so it becomes 0 before any arithmetic. */
static inline float surf_finite(float x) {
    return x >= SURF_LINEAR_MAX   ? SURF_LINEAR_MAX
           : x > -SURF_LINEAR_MAX ? x
           : x < 0                ? -SURF_LINEAR_MAX
                                  : 0;
}

/* To the nearest finite half, ties to even. NaN gives 0. */
uint16_t surf_half_of_float(float value);
/* An infinity gives the largest half, and NaN 0. */
float surf_float_of_half(uint16_t half);

/* A whole row as finite, straight RGBA. Colour that is stored in integers loses its sRGB curve. */
void surf_image_read_linear(const surf_image *image, surf_role role, uint32_t y, float *rgba);
/* The reverse, for any format but indexed. Integers are held to 0..1, and grey takes red. */
void surf_image_write_linear(surf_image *image, surf_role role, uint32_t y, const float *rgba);

/* Whether integers would clip a sample, as they do those of a float picture outside 0..1. */
bool surf_image_would_clip(const surf_image *image);

#endif
