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
    size_t x = 0;
    for (; x + VECTOR_BYTES <= count; x += VECTOR_BYTES)
        u8v_store(out + x,
                  combine(op, u8v_load(before + x), u8v_load(middle + x), u8v_load(after + x)));
    if (x == count) return;
    u8v rest[3] = {{0}};
    memcpy(&rest[0], before + x, count - x);
    memcpy(&rest[1], middle + x, count - x);
    memcpy(&rest[2], after + x, count - x);
    rest[0] = combine(op, rest[0], rest[1], rest[2]);
    memcpy(out + x, &rest[0], count - x);
}
