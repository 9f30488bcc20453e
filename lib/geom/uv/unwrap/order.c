#include "geom/uv/unwrap/order.h"

#include <string.h>

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, FEW = 24 };

/* The bits of floats that are not negative rise as the floats do. */
static uint32_t digit_of(float key, int shift) {
    uint32_t bits;
    memcpy(&bits, &key, sizeof bits);
    return (bits & 0x7fffffffU) >> shift & (DIGITS - 1);
}

static void sort_few(const float *keys, size_t count, uint32_t *order) {
    for (uint32_t i = 0; i < count; i++) {
        size_t at = i;
        for (; at > 0 && keys[order[at - 1]] > keys[i]; at--) order[at] = order[at - 1];
        order[at] = i;
    }
}

uint32_t *surf_order_by(surf_arena *arena, const float *keys, size_t count) {
    uint32_t *order = SURF_NEW(arena, uint32_t, count), *other = SURF_NEW(arena, uint32_t, count);
    if (arena->failed) return NULL;
    if (count <= FEW) {
        sort_few(keys, count, order);
        return order;
    }
    for (uint32_t i = 0; i < count; i++) order[i] = i;
    for (int shift = 0; shift < 32; shift += DIGIT_BITS) {
        uint32_t next[DIGITS + 1] = {0};
        for (size_t i = 0; i < count; i++) next[digit_of(keys[i], shift) + 1]++;
        for (int digit = 0; digit < DIGITS; digit++) next[digit + 1] += next[digit];
        for (size_t i = 0; i < count; i++)
            other[next[digit_of(keys[order[i]], shift)]++] = order[i];
        uint32_t *sorted = other;
        other = order;
        order = sorted;
    }
    return order;
}

surf_groups surf_group_by(surf_arena *arena, const uint32_t *group_of, size_t count,
                          size_t groups) {
    surf_groups out;
    out.first = SURF_NEW(arena, uint32_t, groups + 2);
    out.members = SURF_NEW(arena, uint32_t, count);
    if (arena->failed) return out;
    for (size_t i = 0; i < count; i++) out.first[group_of[i] + 2]++;
    for (size_t g = 2; g < groups + 2; g++) out.first[g] += out.first[g - 1];
    for (uint32_t i = 0; i < count; i++) out.members[out.first[group_of[i] + 1]++] = i;
    return out;
}
