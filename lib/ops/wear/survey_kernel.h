/* The survey's work on each texel. */
#ifndef SURF_OPS_WEAR_SURVEY_KERNEL_H
#define SURF_OPS_WEAR_SURVEY_KERNEL_H

#include "base/context.h"

/* out = a * times_a + b * times_b + plus, in 256ths and held to a byte; or the greater of a and b
 * if `greatest` is set. */
typedef struct wear_sum {
    int32_t times_a, times_b, plus;
    bool greatest;
} wear_sum;

/* `out` may be `a` or `b`. */
SURF_DECLARE_KERNEL(void, surf_wear_sum, wear_sum sum, const uint8_t *a, const uint8_t *b,
                    size_t count, uint8_t *out);
/* Returns whether any texel is a hole. */
SURF_DECLARE_KERNEL(bool, surf_wear_lightness, const uint8_t *rgba, size_t count,
                    uint8_t *lightness, uint8_t *solid);

#endif
