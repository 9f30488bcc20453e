/* Drawing a drafted surface. */
#ifndef SURF_OPS_LIGHTBAKE_SURFACES_DRAW_H
#define SURF_OPS_LIGHTBAKE_SURFACES_DRAW_H

#include "ops/lightbake/surfaces/draft.h"

surf_status surf_draft_draw(const surf_context *ctx, const surf_draft *draft,
                            const surf_shading *shading, surf_image **out, surf_error *err);
/* The draft's light alone, a texel for each sample, as RGBA8 in which 128 leaves a texture as it
 * is. The shading's hooks are applied to each sample. */
surf_status surf_draft_draw_light(const surf_draft *draft, const surf_shading *shading,
                                  surf_image **out, surf_error *err);

/* ---- The two ways of drawing, which agree wherever both apply. ------------------------------- */

typedef struct surf_drawing {
    const surf_draft *draft;
    const surf_shading *shading;
    const uint32_t *texels; /* RGBA: the packed palette that this face uses */
    surf_image *image;
} surf_drawing;

/* In 32-bit integers, for a regular grid, no hooks, a power of two of table rows, and light that
 * stays below 2^31 when blended. */
SURF_DECLARE_KERNEL(void, surf_draw_in_integers, const surf_drawing *drawing);
/* In doubles, which hold every step of the integer rules exactly, for all other cases. */
surf_status surf_draw_in_doubles(const surf_drawing *drawing, surf_error *err);

#endif
