/* Pictures of the classic state. */
#ifndef SURF_OPS_WETSIM_CLASSIC_SHADE_H
#define SURF_OPS_WETSIM_CLASSIC_SHADE_H

#include "ops/wetsim/classic/field.h"

#define SURF_CURVE_STEPS 1800

/* sRGB red, green and blue, and roughness, from fresh to dry. */
typedef struct surf_drying_curve {
    uint8_t steps[SURF_CURVE_STEPS + 1][4];
    uint8_t opacity; /* of a full texel */
} surf_drying_curve;

surf_status surf_classic_curve(surf_liquid_kind kind, surf_drying_curve *curve, surf_error *err);
/* The whole field is up to date. */
void surf_classic_shade(const surf_field *field, const surf_drying_curve *curve,
                        const surf_wet_ground *ground, surf_image *const layers[SURF_WET_LAYERS]);
/* A digest of all that its layers depend on, which most ticks of ageing leave as it is. */
uint64_t surf_classic_look(const surf_field *field, const surf_drying_curve *curve);

#endif
