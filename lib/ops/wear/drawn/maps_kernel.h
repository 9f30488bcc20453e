/* Between the rows of maps and the rows of floats that painting works on. */
#ifndef SURF_OPS_WEAR_DRAWN_MAPS_KERNEL_H
#define SURF_OPS_WEAR_DRAWN_MAPS_KERNEL_H

#include "ops/wear/drawn/paint_kernel.h"

/* A row of RGBA8 or RGBA16, or for `change` of grey too. */
typedef struct wear_texels {
    void *samples;
    surf_format format;
    size_t count;
} wear_texels;

SURF_DECLARE_KERNEL(void, surf_wear_unpack, wear_texels row, float *const rgb[3]);
/* Writes only the texels whose mask is not 0, and never alpha. */
SURF_DECLARE_KERNEL(void, surf_wear_pack, wear_texels row, float *const rgb[3],
                    const uint8_t *mask);
SURF_DECLARE_KERNEL(void, surf_wear_change, wear_texels row, size_t channel, wear_change change,
                    const uint8_t *mask);
/* Adds the slope of the brush's relief to unpacked normals, and says which have moved. */
SURF_DECLARE_KERNEL(void, surf_wear_tilt, const wear_brush *brush, float *const xyz[3],
                    uint8_t *moved);

#endif
