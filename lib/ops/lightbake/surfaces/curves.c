#include "ops/lightbake/surfaces/curves.h"

#include "base/maths.h"
#include "ops/lightbake/surfaces/shading.h"

enum { STEPS_TO_ONE = 1024 };

static double power(const surf_curves *curves, double x) {
    double place = sqrt(x) * STEPS_TO_ONE;
    if (!(place < SURF_CURVE_STEPS)) return surf_pow(x, curves->exponent);
    int below = (int)place;
    const double *pair = curves->powers + below;
    return pair[0] + (pair[1] - pair[0]) * (place - below);
}

static double follow(const surf_curves *curves, surf_curve curve, double light) {
    double x = light / SURF_PLAIN_LIGHT;
    switch (curve) {
    case SURF_CURVE_CLAMP: return SURF_MIN(x, 1.0);
    case SURF_CURVE_GAMMA: return power(curves, SURF_MAX(x, 0.0));
    case SURF_CURVE_OVERBRIGHT: return 2 * x;
    default: return x;
    }
}

static void store_hook(void *user, double rgb[3]) {
    const surf_curves *curves = user;
    for (int c = 0; c < 3; c++) rgb[c] = follow(curves, curves->store, rgb[c]) * SURF_PLAIN_LIGHT;
}

static void shade_hook(void *user, double rgb[3]) {
    const surf_curves *curves = user;
    for (int c = 0; c < 3; c++) rgb[c] = follow(curves, curves->shade, rgb[c]);
}

void surf_curves_attach(surf_curves *curves, surf_curve store, surf_curve shade, double gamma,
                        surf_shading_params *params) {
    curves->store = store;
    curves->shade = shade;
    curves->exponent = 1 / gamma;
    if (store == SURF_CURVE_GAMMA || shade == SURF_CURVE_GAMMA)
        for (int i = 0; i <= SURF_CURVE_STEPS; i++)
            curves->powers[i] = surf_pow((double)i / STEPS_TO_ONE, 2 * curves->exponent);
    params->store = store == SURF_CURVE_LINEAR ? NULL : store_hook;
    params->shade = shade == SURF_CURVE_LINEAR ? NULL : shade_hook;
    params->user = curves;
}
