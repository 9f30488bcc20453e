/* Named curves for a shading's `store` and `shade` hooks. Each maps light as a multiple of the
 * texture's own brightness. */
#ifndef SURF_OPS_LIGHTBAKE_SURFACES_CURVES_H
#define SURF_OPS_LIGHTBAKE_SURFACES_CURVES_H

#include "base/error.h"

typedef enum surf_curve {
    SURF_CURVE_LINEAR,    /* x */
    SURF_CURVE_CLAMP,     /* min(x, 1) */
    SURF_CURVE_GAMMA,     /* x to the power 1 / gamma */
    SURF_CURVE_OVERBRIGHT /* 2 x */
} surf_curve;

#define SURF_CURVE_STEPS 4096

typedef struct surf_curves {
    surf_curve store, shade;
    double exponent;
    double powers[SURF_CURVE_STEPS + 1]; /* at even steps of the square root */
} surf_curves;

/* Sets the hooks of `params`, which then borrow `curves`. */
void surf_curves_attach(surf_curves *curves, surf_curve store, surf_curve shade, double gamma,
                        surf_shading_params *params);

#endif
