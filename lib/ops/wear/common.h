/* What wear on textures and wear on level pictures share.
 *
 * Both give each texel of each stage a birth: a value that does not depend on the amount, and that
 * the amount must pass for the texel to wear. That is why wear only grows. */
#ifndef SURF_OPS_WEAR_COMMON_H
#define SURF_OPS_WEAR_COMMON_H

#include "base/context.h"
#include "base/memory.h"
#include "base/options.h"
#include "image/image.h"

#define SURF_WEAR_MAX_VARIANTS 256

/* For a surf_wear_common, without its two pictures. */
extern const surf_option surf_wear_common_options[];

/* Refuses an amount outside 0..1, or a variant that there is not. */
surf_status surf_wear_check_take(const surf_wear_common *common, float amount, uint32_t variant,
                                 surf_error *err);

/* Refuses a mask (which may be NULL) of another size, by the name of its key. */
surf_status surf_wear_check_mask(const surf_image *mask, const char *key, uint32_t width,
                                 uint32_t height, surf_error *err);
/* A mask's row as 0..255: its mean of red, green and blue, times its alpha. */
void surf_wear_mask_row(const surf_image *mask, uint32_t y, uint8_t *out);

/* The share of the amount that each texel gets, 0 to 255, from `protect`, `amount_mask` and
 * `fade`. *out is NULL when all get all of it. */
surf_status surf_wear_allowance(surf_context *ctx, const surf_wear_common *common, uint32_t width,
                                uint32_t height, surf_arena *arena, uint8_t **out, surf_error *err);

/* For each bin of a histogram of scores, the share of the texels that score higher, plus half the
 * share in the bin itself: 0 for the first to wear, 1 for the last. */
void surf_wear_ranks(const uint32_t *histogram, size_t bins, float *ranks);

/* ---- Variants. Each is a pattern of its own, which gives way near the edges to one that all
 * share. Each pattern is ranked by itself, and then their births are blended. ------------------ */

#define SURF_WEAR_BORDER UINT32_MAX /* in place of a variant: the pattern that all share */

/* The seed of a pattern. It depends on the surface, so that a wall and its floor differ. */
uint32_t surf_wear_seed(const surf_wear_common *common, uint32_t variant);

/* How much of a variant's own pattern shows at place `at` along a side: 0 on the outer two texels,
 * rising to 1. A texel's weight is that of its column times that of its row. */
float surf_wear_border_weight(uint32_t at, uint32_t side);

/* The birth of a texel, 0 for the earliest, with `weight` of its own pattern. Each pattern thins
 * out instead of fading, so about as much is worn here as anywhere. It may exceed both births. */
static inline float surf_wear_blend(float own, float shared, float weight) {
    if (weight <= 0 || weight >= 1) return weight <= 0 ? shared : own;
    float mine = own / weight, theirs = shared / (1 - weight);
    return mine < theirs ? mine : theirs;
}

#endif
