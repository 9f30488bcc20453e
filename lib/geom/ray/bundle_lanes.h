/* Reading a bundle's arrays, for each kernel that traces many rays at once. */
#ifndef SURF_GEOM_RAY_BUNDLE_LANES_H
#define SURF_GEOM_RAY_BUNDLE_LANES_H

#include "base/lanes.h"

/* Places past the count repeat the first. */
static inline __attribute__((always_inline)) f32v load_used(const float *values, uint32_t first,
                                                            uint32_t count) {
    i32v used = i32v_index() < (int32_t)count - (int32_t)first;
    return f32v_select(used, f32v_load(values + first), f32v_splat(values[0]));
}

#endif
