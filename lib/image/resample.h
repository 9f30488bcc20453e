/* Resizing a picture that is to be shipped, and making its mips. A texel that shrinks is the mean
 * of the area that it covers, so the picture's own mean is kept and no seam can appear where it
 * tiles. One that grows is bilinear. Colour is averaged in linear light and by alpha, normals come
 * out unit, and the rest is averaged as it is stored. */
#ifndef SURF_IMAGE_RESAMPLE_H
#define SURF_IMAGE_RESAMPLE_H

#include "image/image.h"

typedef struct surf_resampling {
    surf_role role;
    surf_role stored_as; /* the role by which the result is written */
    bool wrap[2];        /* across and down, where it grows */
    bool ignores_alpha;  /* a colour's alpha is not its coverage */
    /* Above 0: the share of the result's texels whose alpha reaches it is `coverage`. */
    float alpha_cutoff;
    double coverage;
} surf_resampling;

/* For this picture. It wraps, and is stored by its own role. */
surf_resampling surf_resampling_of(const surf_image *image, surf_role role, float alpha_cutoff);

/* Fills `to`, which is not indexed. */
surf_status surf_resample(surf_context *ctx, const surf_image *from, const surf_resampling *how,
                          surf_image *to, surf_error *err);

/* Each mip is made from the last one's means, before those were rounded, made unit or cut. Starts
 * as {picture}, and ends with surf_image_destroy on `means`. */
typedef struct surf_mip_chain {
    const surf_image *top;
    surf_image *means;
} surf_mip_chain;

/* The next level: half of the last, rounded down. */
surf_status surf_mip_next(surf_context *ctx, surf_mip_chain *chain, const surf_resampling *how,
                          surf_format format, surf_image **out, surf_error *err);

/* The lowest alpha, in steps up to `top`, that reaches the cutoff. */
uint32_t surf_alpha_threshold(float cutoff, uint32_t top);
/* Makes a stored normal unit. An empty blue is worked out from red and green. */
void surf_normalize_stored(float rgb[3]);

#endif
