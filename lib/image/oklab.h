/* OKLab (Björn Ottosson, 2020): a colour space in which distance follows what the eye sees. */
#ifndef SURF_IMAGE_OKLAB_H
#define SURF_IMAGE_OKLAB_H

#include <stdint.h>

/* `l` runs from 0 (black) to 1 (white). */
typedef struct surf_lab {
    float l, a, b;
} surf_lab;

surf_lab surf_lab_from_linear(float r, float g, float b);
surf_lab surf_lab_from_srgb8(const uint8_t rgb[3]);
/* A colour outside sRGB has each channel held to its range. */
void surf_lab_to_srgb8(surf_lab lab, uint8_t rgb[3]);

/* The squared distance with differences of hue and chroma doubled, since a wrong hue in a palette
 * picture shows more than a wrong tone. */
static inline float surf_lab_distance2(surf_lab p, surf_lab q) {
    float l = p.l - q.l, a = p.a - q.a, b = p.b - q.b;
    return l * l + 4 * (a * a + b * b);
}

#endif
