/* Lit surfaces by the manual's rules, a texel at a time in 64-bit integers. */
#ifndef TESTS_REFERENCE_SURFACE_H
#define TESTS_REFERENCE_SURFACE_H

#include "surftool.h"

typedef struct reference_surface {
    const surf_face *face; /* with grey or RGB samples on a regular grid */
    const surf_shading_params *shading;
    int64_t factors[16][3]; /* for each of the face's styles */
    int64_t scroll;
    uint32_t mip;
} reference_surface;

/* Writes one byte, or four. */
void reference_surface_texel(const reference_surface *surface, int64_t i, int64_t j, uint8_t *out);

#endif
