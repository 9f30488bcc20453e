/* Blur, dilation and erosion of planes: pictures of one byte for each texel, with packed rows.
 * Every lookup wraps. Time grows with the logarithm of the radius. */
#ifndef SURF_IMAGE_FILTER_H
#define SURF_IMAGE_FILTER_H

#include "base/context.h"

typedef enum surf_filter_op { SURF_BLUR, SURF_DILATE, SURF_ERODE } surf_filter_op;

typedef struct surf_step {
    int32_t x, y;
} surf_step;

/* Filters trade `spare` with the plane that they write, so all planes have one lifetime. */
typedef struct surf_filter {
    surf_context *ctx;
    uint32_t width, height;
    uint8_t *spare;
} surf_filter;

/* Rows in a chunk of a light loop over a plane: enough work to be worth another thread. */
static inline size_t surf_rows_per_chunk(uint32_t width) {
    return 1 + (size_t)(1 << 17) / width;
}

/* Combines the texels up to `radius` steps either way; a blur's weights fall off like a tent.
 * `from` may be *to. */
void surf_filter_along(surf_filter *filter, surf_filter_op op, surf_step step, uint32_t radius,
                       const uint8_t *from, uint8_t **to);
/* The same across and then down. */
void surf_filter_square(surf_filter *filter, surf_filter_op op, uint32_t radius,
                        const uint8_t *from, uint8_t **to);

SURF_DECLARE_KERNEL(void, surf_filter_three, surf_filter_op op, const uint8_t *before,
                    const uint8_t *middle, const uint8_t *after, size_t count, uint8_t *out);

#endif
