/* Padding: each empty texel copies the nearest covered one, so that filtering and mip levels never
 * read the background. Distance is Euclidean, between centres; of equally near texels the leftmost
 * wins, and then the topmost. Time is linear in the area, whatever the reach. */
#ifndef SURF_IMAGE_PADDING_H
#define SURF_IMAGE_PADDING_H

#include "base/context.h"
#include "image/image.h"

#define SURF_PAD_ALL UINT32_MAX  /* a reach that fills the whole picture */
#define SURF_PAD_NONE UINT32_MAX /* the source of a texel that is out of reach */

/* Worked out once, for any number of maps. Ends with surf_padding_free; {0} may be freed too. */
typedef struct surf_padding {
    uint32_t width, height;
    /* For each texel, y * width + x of the one it copies: its own if it is covered. */
    uint32_t *source;
} surf_padding;

/* `covered` has a byte for each texel, 0 where it is empty. A texel is within reach when its
 * distance rounds to `reach` or less, so a reach of 1 takes in the diagonal neighbours. */
surf_status surf_padding_plan(surf_context *ctx, const uint8_t *covered, uint32_t width,
                              uint32_t height, uint32_t reach, surf_padding *out, surf_error *err);
void surf_padding_free(surf_padding *padding);

/* Pads packed rows of any kind of texel, such as three floats. Texels out of reach are kept. */
void surf_pad_texels(surf_context *ctx, const surf_padding *padding, void *texels,
                     size_t texel_size);
/* The same for a picture of the plan's size, in any format. */
void surf_pad_image(surf_context *ctx, const surf_padding *padding, surf_image *image);

#endif
