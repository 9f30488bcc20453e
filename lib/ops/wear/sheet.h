/* The preview of a tiling picture: new on the left and worn on the right, each tiled 3 x 3. */
#ifndef SURF_OPS_WEAR_SHEET_H
#define SURF_OPS_WEAR_SHEET_H

#include "base/context.h"

#define WEAR_SHEET_TILES 9
#define WEAR_SHEET_SIDE 512 /* a larger tile is shrunk by a whole factor until it fits */

/* A sheet with its left half laid. Destroy it even after a failure. */
surf_status surf_wear_sheet_create(surf_context *ctx, const surf_image *before, surf_image **out,
                                   surf_error *err);
/* Lays one of the first nine variants in its share of the right half. */
surf_status surf_wear_sheet_lay(surf_context *ctx, surf_image *sheet, const surf_image *worn,
                                uint32_t variant, uint32_t variants, surf_error *err);

#endif
