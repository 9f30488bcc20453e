/* Vectors of two and three floats. */
#ifndef SURF_BASE_VEC_H
#define SURF_BASE_VEC_H

#include "base/maths.h"
#include "surftool.h"

static inline surf_vec3 surf_vec3_from(const float xyz[3]) {
    return (surf_vec3){xyz[0], xyz[1], xyz[2]};
}

static inline float surf_axis(surf_vec3 v, int axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

static inline surf_vec3 surf_add(surf_vec3 a, surf_vec3 b) {
    return (surf_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline surf_vec3 surf_sub(surf_vec3 a, surf_vec3 b) {
    return (surf_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline surf_vec3 surf_mul(surf_vec3 a, surf_vec3 b) {
    return (surf_vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline surf_vec3 surf_scale(surf_vec3 v, float factor) {
    return (surf_vec3){v.x * factor, v.y * factor, v.z * factor};
}

/* from + direction * distance */
static inline surf_vec3 surf_along(surf_vec3 from, surf_vec3 direction, float distance) {
    return surf_add(from, surf_scale(direction, distance));
}

static inline surf_vec3 surf_min3(surf_vec3 a, surf_vec3 b) {
    return (surf_vec3){SURF_MIN(a.x, b.x), SURF_MIN(a.y, b.y), SURF_MIN(a.z, b.z)};
}

static inline surf_vec3 surf_max3(surf_vec3 a, surf_vec3 b) {
    return (surf_vec3){SURF_MAX(a.x, b.x), SURF_MAX(a.y, b.y), SURF_MAX(a.z, b.z)};
}

static inline float surf_dot(surf_vec3 a, surf_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline surf_vec3 surf_cross(surf_vec3 a, surf_vec3 b) {
    return (surf_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline float surf_length(surf_vec3 v) {
    return sqrtf(surf_dot(v, v));
}

/* Zero for a vector that has no direction. */
static inline surf_vec3 surf_unit(surf_vec3 v) {
    float length = surf_length(v);
    if (!(length > 0 && length < INFINITY)) return (surf_vec3){0, 0, 0};
    return (surf_vec3){v.x / length, v.y / length, v.z / length};
}

#endif
