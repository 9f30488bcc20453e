/* The sRGB curve. */
#ifndef SURF_IMAGE_SRGB_H
#define SURF_IMAGE_SRGB_H

#include "base/maths.h"

/* Exact to a float, and slow: for colours and tables, not for each texel. */
float surf_srgb_to_linear(float encoded);
float surf_linear_to_srgb(float linear);

/* The curve as tables, for work on each texel. */
typedef struct surf_srgb_tables {
    float decode8[256];
    float unit8[256];   /* no curve: i / 255 */
    float decode[1026]; /* at steps of 1/1024 */
    float encode[1026]; /* at steps of 1/1024 of the square root, where the curve is nearly flat */
} surf_srgb_tables;

/* Made on first use, and the same for every caller. */
const surf_srgb_tables *surf_srgb(void);

static inline float surf_srgb_look_up(const float table[1026], float unit) {
    float place = unit * 1024;
    int below = (int)place;
    return surf_lerp(table[below], table[below + 1], place - (float)below);
}

/* Both hold their argument to 0..1, and are good to one 16-bit step. */
static inline float surf_srgb_decode(const surf_srgb_tables *tables, float encoded) {
    return surf_srgb_look_up(tables->decode, surf_saturate(encoded));
}

static inline float surf_srgb_encode(const surf_srgb_tables *tables, float linear) {
    return surf_srgb_look_up(tables->encode, sqrtf(surf_saturate(linear)));
}

#endif
