/* How two pictures differ, in words and in pictures: what `diff` and `check` share. */
#ifndef CLI_REPORT_DIFFERENCE_H
#define CLI_REPORT_DIFFERENCE_H

#include "base/context.h"
#include "image/compare.h"
#include "report/verdict.h"

/* "81 of 16384 texels differ (0.49%), ..." with no full stop. Returns the size of `out` after the
 * count of texels, which is a verdict's `gist`. */
size_t difference_describe(surf_buffer *out, const surf_difference *d);
/* For a verdict: above 0 and up to 1, by how much of the picture is how far off. */
double difference_severity(const surf_difference *d);

/* A picture, or NULL, and the file that it came from if there is one. */
typedef struct shown_picture {
    const surf_image *image;
    surf_bytes file;
} shown_picture;

/* Gives a verdict its thumbnail and, if `in_full`, its other pictures, all held by the arena.
 * `drawn` is surf_compare's, or NULL. */
surf_status difference_illustrate(surf_context *ctx, shown_picture golden, shown_picture actual,
                                  const surf_image *drawn, bool in_full, surf_arena *arena,
                                  verdict_pictures *out, surf_error *err);

#endif
