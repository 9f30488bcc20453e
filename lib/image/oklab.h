/* OKLab (Björn Ottosson, 2020): a colour space in which distance follows what the eye sees. */
#ifndef SURF_IMAGE_OKLAB_H
#define SURF_IMAGE_OKLAB_H

#include <stdint.h>

/* `l` runs from 0 (black) to 1 (white). */
typedef struct surf_lab {
    float l, a, b;
} surf_lab;

/* Linear light is mixed into cone responses, and their cube roots into l, a and b. */
static const float surf_cones_from_linear[3][3] = {{0.4122214708F, 0.5363325363F, 0.0514459929F},
                                                   {0.2119034982F, 0.6806995451F, 0.1073969566F},
                                                   {0.0883024619F, 0.2817188376F, 0.6299787005F}};
static const float surf_lab_from_cones[3][3] = {{0.2104542553F, 0.7936177850F, -0.0040720468F},
                                                {1.9779984951F, -2.4285922050F, 0.4505937099F},
                                                {0.0259040371F, 0.7827717662F, -0.8086757660F}};
/* Added to a third of a float's bits, this gives its cube root within 6%. */
#define SURF_CUBE_ROOT_BIAS 0x2a555555U
#define SURF_CUBE_ROOT_LEAST 1e-12F /* up to this, the root is taken as 0 */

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
