/* Changing a picture's size. */
#ifndef SURF_IMAGE_RESIZE_H
#define SURF_IMAGE_RESIZE_H

#include "base/context.h"
#include "image/image.h"

/* Fills `to`, which is not indexed, with `from` under a tent filter: bilinear when it grows, and
 * over every texel when it shrinks. A color picture is mixed in linear light and weighted by its
 * alpha. At the same size this only converts. */
surf_status surf_image_resize(surf_context *ctx, const surf_image *from, bool is_color,
                              surf_image *to, surf_error *err);

#endif
