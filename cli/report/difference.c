#include "report/difference.h"

#include "codec/picture/picture.h"

#include <inttypes.h>

void difference_describe(surf_buffer *out, const surf_difference *d) {
    surf_put_format(out, "%" PRIu64 " of %" PRIu64 " texels differ%s", d->differing, d->texels,
                    d->differing == 1 ? "s" : "");
    if (d->differing)
        surf_put_format(out, " (%.3g%%), from (%u, %u) to (%u, %u), by %.1f on average",
                        100.0 * (double)d->differing / (double)d->texels, d->left, d->top, d->right,
                        d->bottom, d->mean);
    if (d->largest)
        surf_put_format(out, "; the largest step is %u of %u, at (%u, %u)", d->largest, d->full,
                        d->largest_x, d->largest_y);
}

surf_status difference_encode(surf_context *ctx, const surf_image *a, const surf_image *b,
                              double tolerance, surf_buffer *png, surf_error *err) {
    surf_image *drawn = NULL;
    SURF_TRY(surf_image_draw_difference(a, b, tolerance, &drawn, err));
    surf_status status = picture_encode(ctx, drawn, false, png, err);
    surf_image_destroy(drawn);
    return status;
}
