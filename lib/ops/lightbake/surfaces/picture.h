/* Faces made from pictures, with no map. */
#ifndef SURF_OPS_LIGHTBAKE_SURFACES_PICTURE_H
#define SURF_OPS_LIGHTBAKE_SURFACES_PICTURE_H

#include "base/context.h"
#include "base/memory.h"
#include "image/image.h"

/* Sets a face's texture_size, hole and first `mip_count` mips from a picture of any format, whose
 * colours are snapped to the shading's palette. The mips live in the arena. */
surf_status surf_face_set_texture(surf_face *face, const surf_image *texture, uint32_t mip_count,
                                  const surf_shading *shading, surf_arena *arena, surf_error *err);
/* Sets a face's samples from pictures of one size, a picture for each of its style_count styles. */
surf_status surf_face_set_light(surf_face *face, const surf_image *const *lights, surf_arena *arena,
                                surf_error *err);

/* A texture under a light picture of the same size, in which 128 of 255 is the texture's own
 * brightness. An indexed shading reads only red. */
surf_status surf_shade_picture(surf_context *ctx, const surf_shading *shading,
                               const surf_image *texture, const surf_image *light, surf_image **out,
                               surf_error *err);

#endif
