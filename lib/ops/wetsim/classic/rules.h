/* The classic settings, turned into the integers that the passes use. */
#ifndef SURF_OPS_WETSIM_CLASSIC_RULES_H
#define SURF_OPS_WETSIM_CLASSIC_RULES_H

#include "base/options.h"

/* drip_rate, spread_rate, dry_ticks, absorbency and gravity. */
extern const surf_option surf_classic_options[];

typedef struct surf_classic_rules {
    int step_x, step_y; /* one texel downhill, or none */
    uint16_t hold;      /* what a wet texel keeps against gravity; 255 where there is none */
    uint16_t span;      /* the age at which it is dry */

    /* The flux across a difference d is the nearest integer to flux_rate * d, in binary32. */
    float flux_rate;
    /* Or (d * flux_q15 + 2^14) >> 15, if that gives the same for every d; else it is -1. */
    int16_t flux_q15;
    uint16_t calm_difference; /* the largest across which nothing flows */

    /* By age g the ground has drunk g * soak / span, rounded down, which is g * soak_whole plus
     * the top half of the 64-bit g * soak_q32. */
    uint16_t soak_whole, soak_rest; /* soak / span and its remainder */
    uint32_t soak_q32;
} surf_classic_rules;

static inline bool surf_classic_conserves(const surf_classic_params *params) {
    return params->spread_rate < 2.0F / 3;
}

surf_classic_rules surf_classic_derive(const surf_classic_params *params);
/* The nearest of 0..255 to 255 times a number in 0..1. */
uint8_t surf_classic_byte(float unit);

#endif
