/* Where textures lie: their transforms, and the UVs that come of them. */
#ifndef SURF_GEOM_ASSET_PLACEMENT_H
#define SURF_GEOM_ASSET_PLACEMENT_H

#include "geom/asset/model.h"

/* Whether a texel of one lies on the same points as that of the other. */
bool surf_textures_align(const surf_texture *a, const surf_texture *b);
/* Leaves a texture where it lies, for UVs that have been through `frame`'s transform. */
void surf_texture_reframe(surf_texture *texture, const surf_texture *frame);

#endif
