/* Points of the plane as vectors, and as complex numbers, of which the unit ones are rotations. */
#ifndef SURF_GEOM_UV_UNWRAP_PLANE_H
#define SURF_GEOM_UV_UNWRAP_PLANE_H

#include "geom/uv/raster.h"

static inline surf_point surf_add2(surf_point a, surf_point b) {
    return (surf_point){a.x + b.x, a.y + b.y};
}

static inline surf_point surf_sub2(surf_point a, surf_point b) {
    return (surf_point){a.x - b.x, a.y - b.y};
}

static inline surf_point surf_scale2(surf_point a, double factor) {
    return (surf_point){a.x * factor, a.y * factor};
}

static inline double surf_dot2(surf_point a, surf_point b) {
    return a.x * b.x + a.y * b.y;
}

static inline double surf_length2(surf_point a) {
    return sqrt(surf_dot2(a, a));
}

static inline surf_point surf_rotate2(surf_point a, surf_point by) {
    return (surf_point){a.x * by.x - a.y * by.y, a.x * by.y + a.y * by.x};
}

static inline surf_point surf_unrotate2(surf_point a, surf_point by) {
    return (surf_point){a.x * by.x + a.y * by.y, a.y * by.x - a.x * by.y};
}

/* No rotation for a vector that has no direction. */
static inline surf_point surf_unit2(surf_point a) {
    double length = surf_length2(a);
    return length > 0 ? (surf_point){a.x / length, a.y / length} : (surf_point){1, 0};
}

#endif
