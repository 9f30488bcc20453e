#include "ops/wetsim/classic/rules.h"

#include "base/maths.h"

const surf_option surf_classic_options[] = {
    {SURF_TAG(surf_classic_params)},
    {"gravity", SURF_TUPLE(surf_classic_params, gravity), .min = -1e9, .max = 1e9,
     .inits = SURF_INITS(0, 1),
     .help = "Liquid runs one texel a tick along the larger part, or along x on a tie. "
             "`[0, 0]` is a floor."},
    {"drip_rate", SURF_VALUE(surf_classic_params, drip_rate), .init = 0.35, .max = 1,
     .help = "The share of a full texel that stays put while the rest runs downhill."},
    {"spread_rate", SURF_VALUE(surf_classic_params, spread_rate), .init = 0.08, .max = 1,
     .help = "How fast liquid evens out between neighbours. From 2/3 up it is not conserved."},
    {"dry_ticks", SURF_VALUE(surf_classic_params, dry_ticks), .init = 1800, .min = 1, .max = 65535,
     .help = "The age at which a texel is dry."},
    {"absorbency", SURF_VALUE(surf_classic_params, absorbency), .init = 0.15, .max = 1,
     .help = "The share of a full texel that the ground drinks while it dries."},
    {"liquid", SURF_VALUE(surf_classic_params, liquid),
     .choices = SURF_CHOICES("blood", "water", "oil", "mud", "slime", "paint", "rust_water"),
     .help = "Its colours and gloss. All liquids move alike."},
    {0},
};

void surf_classic_params_init(surf_classic_params *params, size_t size) {
    SURF_PARAMS_INIT(surf_classic_options, surf_classic_params, params, size);
}

uint8_t surf_classic_byte(float unit) {
    return (uint8_t)roundf(surf_saturate(unit) * 255);
}

static int flux(float rate, int difference) {
    return (int)roundf(rate * (float)difference);
}

static bool gives_every_flux(float rate, int q15) {
    for (int difference = 1; difference <= 255; difference++) {
        int product = difference * q15, wanted = flux(rate, difference);
        /* The second test is that of -difference, whose halves round the other way. */
        if ((product + 0x4000) >> 15 != wanted || (product + 0x3fff) >> 15 != wanted) return false;
    }
    return true;
}

static int16_t find_flux_q15(float rate) {
    int nearest = (int)(rate * 32768);
    for (int q15 = nearest; q15 <= nearest + 1; q15++)
        if (gives_every_flux(rate, q15)) return (int16_t)q15;
    return -1;
}

static int sign(float x) {
    return (x > 0) - (x < 0);
}

surf_classic_rules surf_classic_derive(const surf_classic_params *params) {
    surf_classic_rules rules = {.span = (uint16_t)params->dry_ticks, .hold = 255};
    if (fabsf(params->gravity[0]) >= fabsf(params->gravity[1]))
        rules.step_x = sign(params->gravity[0]);
    else
        rules.step_y = sign(params->gravity[1]);
    uint8_t hold = surf_classic_byte(params->drip_rate);
    if (rules.step_x != 0 || rules.step_y != 0) rules.hold = hold > 0 ? hold : 1;

    rules.flux_rate = params->spread_rate * 0.25F;
    rules.flux_q15 = find_flux_q15(rules.flux_rate);
    while (rules.calm_difference < 255 && flux(rules.flux_rate, rules.calm_difference + 1) == 0)
        rules.calm_difference++;

    uint8_t soak = surf_classic_byte(params->absorbency);
    rules.soak_whole = (uint16_t)(soak / rules.span);
    rules.soak_rest = (uint16_t)(soak % rules.span);
    /* Rounded up, its error stays under 1 / span at any age, so every quotient is exact. */
    rules.soak_q32 = (uint32_t)((((uint64_t)rules.soak_rest << 32) + rules.span - 1) / rules.span);
    return rules;
}
