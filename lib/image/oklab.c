#include "image/oklab.h"

#include "image/srgb.h"

#include <string.h>

/* A third of the exponent is within 6%, and each of Halley's steps cubes the error. */
static float cube_root(float x) {
    if (!(x > 1e-12F)) return 0;
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    bits = bits / 3 + 0x2a555555U;
    float root;
    memcpy(&root, &bits, sizeof root);
    for (int step = 0; step < 2; step++) {
        float cube = root * root * root;
        root *= (cube + 2 * x) / (2 * cube + x);
    }
    return root;
}

surf_lab surf_lab_from_linear(float r, float g, float b) {
    float l = cube_root(0.4122214708F * r + 0.5363325363F * g + 0.0514459929F * b);
    float m = cube_root(0.2119034982F * r + 0.6806995451F * g + 0.1073969566F * b);
    float s = cube_root(0.0883024619F * r + 0.2817188376F * g + 0.6299787005F * b);
    return (surf_lab){0.2104542553F * l + 0.7936177850F * m - 0.0040720468F * s,
                      1.9779984951F * l - 2.4285922050F * m + 0.4505937099F * s,
                      0.0259040371F * l + 0.7827717662F * m - 0.8086757660F * s};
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
