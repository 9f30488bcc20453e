/* The classic stain: a soft ellipse with spines and satellites, as a square of coverage bytes. */
#ifndef SURF_OPS_WETSIM_CLASSIC_MASK_H
#define SURF_OPS_WETSIM_CLASSIC_MASK_H

#include "base/context.h"
#include "image/image.h"

/* Fills a square GREY8 picture with a stain that has been adopted. */
void surf_classic_mask(surf_context *ctx, const surf_stain *stain, surf_image *mask);

#endif
