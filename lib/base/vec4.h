/* Colours and other sets of four, as one vector on every CPU. */
#ifndef SURF_BASE_VEC4_H
#define SURF_BASE_VEC4_H

#include "base/vec.h"

typedef float surf_vec4 __attribute__((vector_size(16)));
typedef int32_t surf_ivec4 __attribute__((vector_size(16)));

static inline float surf_vec4_sum(surf_vec4 v) {
    return (v[0] + v[1]) + (v[2] + v[3]);
}

/* Held to 0..1; NaN gives 0. */
static inline surf_vec4 surf_vec4_saturate(surf_vec4 v) {
    const surf_vec4 one = {1, 1, 1, 1};
    surf_ivec4 above = v > one, within = (v > 0) & ~above;
    return (surf_vec4)(((surf_ivec4)v & within) | ((surf_ivec4)one & above));
}

static inline surf_vec3 surf_mix3(surf_vec3 a, surf_vec3 b, float t) {
    return surf_along(a, surf_sub(b, a), t);
}

#endif
