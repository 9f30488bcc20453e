#include "image/filter.h"

#include "base/lanes.h"

static inline u8v mean_up(u8v a, u8v b) {
    return (a | b) - ((a ^ b) >> 1);
}

static inline u8v mean_down(u8v a, u8v b) {
    return (a & b) + ((a ^ b) >> 1);
}

/* The blur rounds once each way, so that many passes do not drift. */
static inline u8v combine(surf_filter_op op, u8v before, u8v middle, u8v after) {
    if (op == SURF_BLUR) return mean_up(mean_down(before, after), middle);
    if (op == SURF_DILATE) return u8v_max(u8v_max(before, after), middle);
    return u8v_min(u8v_min(before, after), middle);
}

void KERNEL(surf_filter_three)(surf_filter_op op, const uint8_t *before, const uint8_t *middle,
                               const uint8_t *after, size_t count, uint8_t *out) {
    if (count < VECTOR_BYTES) {
        for (size_t x = 0; x < count; x++)
            out[x] =
                combine(op, u8v_splat(before[x]), u8v_splat(middle[x]), u8v_splat(after[x]))[0];
        return;
    }
    /* The last vector overlaps the one before. */
    for (size_t next = 0; next < count; next += VECTOR_BYTES) {
        size_t x = next < count - VECTOR_BYTES ? next : count - VECTOR_BYTES;
        u8v_store(out + x,
                  combine(op, u8v_load(before + x), u8v_load(middle + x), u8v_load(after + x)));
    }
}
