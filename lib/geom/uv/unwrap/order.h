/* Sorting by a number, in linear time and with ties left in order. */
#ifndef SURF_GEOM_UV_UNWRAP_ORDER_H
#define SURF_GEOM_UV_UNWRAP_ORDER_H

#include "base/memory.h"

/* The numbers below `count`, by rising key. No key is negative. NULL when out of memory. */
uint32_t *surf_order_by(surf_arena *arena, const float *keys, size_t count);

/* The members of each group, in order: those of g are members[first[g]] up to members[first[g +
 * 1]].
 */
typedef struct surf_groups {
    uint32_t *first, *members;
} surf_groups;

/* Check arena->failed. */
surf_groups surf_group_by(surf_arena *arena, const uint32_t *group_of, size_t count, size_t groups);

#endif
