/* Filtered reading of a picture for previews: trilinear and anisotropic, on stored values. */
#ifndef SURF_GEOM_MIPMAP_H
#define SURF_GEOM_MIPMAP_H

#include "base/context.h"
#include "geom/model.h"
#include "geom/vec4.h"
#include "image/image.h"

#define SURF_MIP_LEVELS 15

typedef struct surf_mip_level {
    const void *pixels;
    int32_t width, height;
    surf_format format;
} surf_mip_level;

/* Level 0 is the picture itself, which it borrows. */
typedef struct surf_mipmap {
    const surf_image *image;
    bool weigh_by_alpha; /* so that the colour of holes does not bleed out */
    int level_count;
    surf_mip_level levels[SURF_MIP_LEVELS];
} surf_mipmap;

/* How a mipmap is read. Maps with equal samplers share the taps of a pixel. */
typedef struct surf_sampler {
    int32_t width, height, level_count;
    surf_texture_wrap wrap[2];
    uint32_t nearest;
} surf_sampler;

#define SURF_MAX_TAPS 64

/* The texels that a pixel reads in one level and the next, with weights that sum to 1. */
typedef struct surf_taps {
    int level, counts[2];
    struct surf_tap {
        uint32_t texel;
        float weight;
    } taps[2][SURF_MAX_TAPS];
} surf_taps;

/* A pixel's UV, and how that changes to the next pixel across and down. */
typedef struct surf_footprint {
    surf_vec2 uv, across, down;
} surf_footprint;

/* Level 0 alone. */
surf_mipmap surf_mipmap_of(const surf_image *image, bool weigh_by_alpha);
/* Adds the smaller levels. Check arena->failed. */
void surf_mipmap_complete(surf_context *ctx, surf_mipmap *mipmap, surf_arena *arena);
void surf_taps_find(const surf_sampler *sampler, const surf_footprint *footprint, surf_taps *out);
/* Straight RGBA in 0..1. */
surf_vec4 surf_taps_read(const surf_taps *taps, const surf_mipmap *mipmap);

#endif
