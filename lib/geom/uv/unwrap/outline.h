/* A flat chart's outline: whether it crosses itself, its convex hull and its least box. */
#ifndef SURF_GEOM_UV_UNWRAP_OUTLINE_H
#define SURF_GEOM_UV_UNWRAP_OUTLINE_H

#include "geom/uv/unwrap/plane.h"

/* Point i leads to point next[i], in closed loops, with the chart to the left. False also if
 * arena->failed. If no triangle is flipped, a simple outline means that none overlap. */
bool surf_outline_is_simple(surf_arena *arena, const surf_point *points, const uint32_t *next,
                            size_t count);

typedef struct surf_hull {
    surf_point *points; /* counter-clockwise */
    size_t count;
    double area;
} surf_hull;

/* Sorts the points, of which there is at least one. Check arena->failed. */
surf_hull surf_hull_of(surf_arena *arena, surf_point *points, size_t count);

/* A point lies in the box at surf_unrotate2(point, axis) - low. */
typedef struct surf_least_box {
    surf_point axis, low, size; /* size.x is the longer side */
} surf_least_box;

surf_least_box surf_least_box_of(const surf_hull *hull);

#endif
