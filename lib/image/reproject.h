/* Reading a texture for the texels of another picture, which may be finer, coarser or turned.
 * Values are mixed in linear light, and stay as sharp as the new texels allow without moire. */
#ifndef SURF_IMAGE_REPROJECT_H
#define SURF_IMAGE_REPROJECT_H

#include "image/padding.h"
#include "image/sampler.h"
#include "image/srgb.h"

/* Ends with surf_reprojector_free. Any number of threads may read. */
typedef struct surf_reprojector {
    surf_texture texture;         /* its transform is the caller's to apply */
    const surf_srgb_tables *srgb; /* NULL unless the picture is encoded */
    bool weigh_by_alpha;
    /* For shrinking. */
    surf_image *linear;
    surf_mipmap mipmap;
    surf_arena arena;
} surf_reprojector;

surf_reprojector surf_reprojector_of(const surf_texture *texture, bool encoded,
                                     bool weigh_by_alpha);
void surf_reprojector_free(surf_reprojector *reprojector);

/* Whether a new texel with this footprint takes in several old ones. */
bool surf_reprojector_shrinks(const surf_reprojector *reprojector, const surf_footprint *footprint);
/* Needed before such a footprint is read. With `gutters`, which may be NULL, what lies between the
 * picture's islands is replaced, so that it cannot bleed into them. */
surf_status surf_reprojector_prepare(surf_context *ctx, surf_reprojector *reprojector,
                                     const surf_padding *gutters, surf_error *err);
/* Linear, with straight alpha. */
surf_vec4 surf_reproject(const surf_reprojector *reprojector, const surf_footprint *footprint);

#endif
