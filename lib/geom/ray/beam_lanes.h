/* What the kernels of beams and shafts share. */
#ifndef SURF_GEOM_RAY_BEAM_LANES_H
#define SURF_GEOM_RAY_BEAM_LANES_H

#include "geom/ray/beam.h"
#include "geom/ray/bundle_lanes.h"
#include "geom/ray/bvh_tree.h"

#define LANE_MASK ((1U << LANES) - 1)
#define SLACK 0x1p-16F /* of the scene's size: far more than rounding can move anything */

static inline f32v dot_lanes(const f32v point[3], surf_vec3 axis) {
    return point[0] * axis.x + point[1] * axis.y + point[2] * axis.z;
}

static inline void find_range(const float *values, uint32_t count, float *low, float *high) {
    f32v least = f32v_splat(values[0]), most = least;
    for (uint32_t i = 0; i < count; i += LANES) {
        least = f32v_min(least, load_used(values, i, count));
        most = f32v_max(most, load_used(values, i, count));
    }
    *low = *high = values[0];
    for (int lane = 0; lane < LANES; lane++) {
        *low = SURF_MIN(*low, least[lane]);
        *high = SURF_MAX(*high, most[lane]);
    }
}

static inline f32v least_of(const f32v values[3]) {
    return f32v_min(values[0], f32v_min(values[1], values[2]));
}

static inline f32v most_of(const f32v values[3]) {
    return f32v_max(values[0], f32v_max(values[1], values[2]));
}

static inline uint32_t apply_filter(const surf_ray_filter *filter, uint32_t triangle, uint32_t hits,
                                    const f32v weights[3], f32v total) {
    for (uint32_t left = hits; left; left &= left - 1) {
        int lane = __builtin_ctz(left);
        if (!filter->accept(filter->user, triangle, weights[1][lane] / total[lane],
                            weights[2][lane] / total[lane]))
            hits &= ~(1U << lane);
    }
    return hits;
}

#endif
