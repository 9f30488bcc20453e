/* The sampler: how a texture's UVs become texels. It reads a point, as a ray does, or a pixel's
 * footprint, as a preview does. */
#ifndef SURF_IMAGE_SAMPLER_H
#define SURF_IMAGE_SAMPLER_H

#include "base/context.h"
#include "base/memory.h"
#include "base/vec.h"
#include "base/vec4.h"
#include "image/image.h"

static inline int32_t surf_wrap_texel(int32_t i, int32_t size, uint32_t wrap) {
    if ((uint32_t)i < (uint32_t)size) return i;
    if (wrap == SURF_TEXTURE_CLAMP) return i < 0 ? 0 : size - 1;
    if (wrap == SURF_TEXTURE_REPEAT) return surf_wrap(i, size);
    i = surf_wrap(i, 2 * size);
    return i < size ? i : 2 * size - 1 - i;
}

static inline surf_vec2 surf_transform_uv(const float m[6], surf_vec2 uv) {
    return (surf_vec2){m[0] * uv.x + m[2] * uv.y + m[4], m[1] * uv.x + m[3] * uv.y + m[5]};
}

/* ---- Points: bilinear, in linear light ------------------------------------------------------- */

/* The texture, which has a picture, at a model's UV. `encoded` says that it holds sRGB. */
surf_color surf_texture_sample(const surf_texture *texture, bool encoded, surf_vec2 uv);

/* The four texels round a UV, which wraps, and their weights: for planes that are no picture. */
typedef struct surf_bilinear {
    size_t texel[4];
    float weight[4];
} surf_bilinear;
surf_bilinear surf_bilinear_at(surf_vec2 uv, uint32_t width, uint32_t height);

/* ---- Footprints: trilinear and anisotropic, on stored values --------------------------------- */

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
    uint32_t wrap[2];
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
