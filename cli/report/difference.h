/* How two pictures differ, in words and as a picture: what `diff` and `check` share. */
#ifndef CLI_REPORT_DIFFERENCE_H
#define CLI_REPORT_DIFFERENCE_H

#include "base/bytes.h"
#include "base/context.h"
#include "image/compare.h"

/* "81 of 16384 texels differ (0.49%), ..." with no full stop. */
void difference_describe(surf_buffer *out, const surf_difference *d);
/* Appends surf_image_draw_difference's picture as a PNG file. */
surf_status difference_encode(surf_context *ctx, const surf_image *a, const surf_image *b,
                              double tolerance, surf_buffer *png, surf_error *err);

#endif
