#include "image/oklab.h"

#include "image/srgb.h"

#include <string.h>

/* Each of Halley's steps cubes the error. */
static float cube_root(float x) {
    if (!(x > SURF_CUBE_ROOT_LEAST)) return 0;
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    bits = bits / 3 + SURF_CUBE_ROOT_BIAS;
    float root;
    memcpy(&root, &bits, sizeof root);
    for (int step = 0; step < 2; step++) {
        float cube = root * root * root;
        root *= (cube + 2 * x) / (2 * cube + x);
    }
    return root;
}

static float mix(const float weights[3], float x, float y, float z) {
    return weights[0] * x + weights[1] * y + weights[2] * z;
}

surf_lab surf_lab_from_linear(float r, float g, float b) {
    float l = cube_root(mix(surf_cones_from_linear[0], r, g, b));
    float m = cube_root(mix(surf_cones_from_linear[1], r, g, b));
    float s = cube_root(mix(surf_cones_from_linear[2], r, g, b));
    return (surf_lab){mix(surf_lab_from_cones[0], l, m, s), mix(surf_lab_from_cones[1], l, m, s),
                      mix(surf_lab_from_cones[2], l, m, s)};
}

surf_lab surf_lab_from_srgb8(const uint8_t rgb[3]) {
    const float *linear = surf_srgb()->decode8;
    return surf_lab_from_linear(linear[rgb[0]], linear[rgb[1]], linear[rgb[2]]);
}

void surf_lab_to_srgb8(surf_lab lab, uint8_t rgb[3]) {
    float l = lab.l + 0.3963377774F * lab.a + 0.2158037573F * lab.b;
    float m = lab.l - 0.1055613458F * lab.a - 0.0638541728F * lab.b;
    float s = lab.l - 0.0894841775F * lab.a - 1.2914855480F * lab.b;
    l *= l * l;
    m *= m * m;
    s *= s * s;
    float linear[3] = {4.0767416621F * l - 3.3077115913F * m + 0.2309699292F * s,
                       -1.2684380046F * l + 2.6097574011F * m - 0.3413193965F * s,
                       -0.0041960863F * l - 0.7034186147F * m + 1.7076147010F * s};
    for (int i = 0; i < 3; i++) rgb[i] = surf_unit_to_u8(surf_srgb_encode(surf_srgb(), linear[i]));
}
