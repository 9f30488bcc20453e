/* A surface's draft: with the shading, all that shapes it and nothing else. */
#ifndef SURF_OPS_LIGHTBAKE_SURFACES_DRAFT_H
#define SURF_OPS_LIGHTBAKE_SURFACES_DRAFT_H

#include "base/context.h"
#include "geom/level/level.h"
#include "image/image.h"
#include "ops/lightbake/surfaces/shading.h"

#define SURF_MAX_LIGHT (1 << 30) /* where a sum of styles stops growing */

/* It has no padding and unused fields are zero, so drafts are compared as bytes. */
typedef struct surf_draft {
    const uint8_t *texture, *palette, *samples;
    double grid_axes[2][3];
    uint32_t size[2], texture_size[2];
    uint32_t start[2]; /* the texture's texel at the surface's corner */
    uint32_t grid[2];
    uint32_t mip, luxel_shift, decoupled;
    int32_t hole;
    uint32_t sample_size, style_count;
    int32_t flat; /* the light before any style is added */
    uint32_t reserved;
    int32_t factors[SURF_FACE_STYLES][3];
} surf_draft;

/* Checks the face and lighting. */
surf_status surf_draft_make(const surf_face *face, uint32_t mip, const surf_shading *shading,
                            const surf_lighting *lighting, surf_draft *out, surf_error *err);
/* Only the light's part, which suits a face of any size. */
surf_status surf_draft_light(const surf_face *face, const surf_shading *shading,
                             const surf_lighting *lighting, surf_draft *out, surf_error *err);
/* The light at one sample, summed over the styles. */
void surf_draft_sum(const surf_draft *draft, uint32_t x, uint32_t y, int32_t rgb[3]);

/* The same for the first `channels`, where samples are bytes. No such sum can wrap 32 bits. */
static inline void surf_draft_sum_bytes(const surf_draft *draft, uint32_t x, uint32_t y,
                                        size_t channels, int32_t rgb[3]) {
    size_t block = (size_t)draft->grid[0] * draft->grid[1], at = (size_t)y * draft->grid[0] + x;
    size_t stride = draft->sample_size == SURF_LIGHT_RGB;
    for (size_t c = 0; c < channels; c++) {
        uint32_t sum = (uint32_t)draft->flat;
        for (size_t i = 0; i < draft->style_count; i++)
            sum += draft->samples[(at + i * block) * draft->sample_size + c * stride] *
                   (uint32_t)draft->factors[i][c];
        rgb[c] = (int32_t)SURF_MIN(sum, (uint32_t)SURF_MAX_LIGHT);
    }
}

static inline size_t surf_draft_sample_bytes(const surf_draft *draft) {
    return (size_t)draft->grid[0] * draft->grid[1] * draft->style_count * draft->sample_size;
}

#endif
