/* Painting's work on each texel. Rows of floats are padded. */
#ifndef SURF_OPS_WEAR_DRAWN_PAINT_KERNEL_H
#define SURF_OPS_WEAR_DRAWN_PAINT_KERNEL_H

#include "ops/wear/engine.h"

/* In the order of their masks in surf_wear_output. */
typedef enum wear_effect {
    EFFECT_GRIME,
    EFFECT_SOOT,
    EFFECT_SEAM_RUST,
    EFFECT_STAINS,
    EFFECT_CHIPS,
    EFFECT_SCRAPES,
    EFFECT_BAND,
    EFFECT_BLOTCHES,
    EFFECT_CRACKS,
    EFFECT_MOSS,
    EFFECT_DUST,
    EFFECTS
} wear_effect;

/* A map's sample becomes sample * times + plus, where 1 is its greatest value. */
typedef struct wear_change {
    float *times, *plus;
} wear_change;

typedef struct wear_brush {
    const surf_weathering *w;
    float amount;
    float gains[EFFECTS]; /* the square root of each strength: once for reach, once for opacity */
    float *relief[3];     /* the change of height above, on and below the row; [-1] to [width] */
    float *color[3];      /* the albedo as 0..1, painted in place */
    bool changes_maps;
    wear_change roughness, metallic, height, ao;
    uint8_t *mask;
    uint8_t *effects[EFFECTS]; /* rows of the masks that are wanted */
} wear_brush;

SURF_DECLARE_KERNEL(void, surf_wear_relief, const wear_brush *brush, size_t y, float *out);
SURF_DECLARE_KERNEL(void, surf_wear_paint_row, const wear_brush *brush, size_t y);

#endif
