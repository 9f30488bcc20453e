/* Finds which rays of a bundle cross a box, without looking at any ray.
 *
 * A ray crosses a box exactly when it does so seen along each of the three axes. In such a view the
 * box is a rectangle, which covers one range of angles round the origin. So the rays are sorted
 * into bins by angle once, and the rays of any range of bins are two look-ups away. */
#ifndef SURF_GEOM_RAY_BUNDLE_SIEVE_H
#define SURF_GEOM_RAY_BUNDLE_SIEVE_H

#include "geom/ray/ray_triangle.h"

#define SIEVE_BINS 64

typedef struct sieve_view {
    /* Bin = angle * scale + offset: the bins span only the angles that the rays have. */
    float scale, offset;
    /* below[j] ^ below[i] holds the rays of bins i to j - 1. A second turn follows the first. */
    uint64_t below[2 * SIEVE_BINS + 1];
} sieve_view;

typedef struct bundle_sieve {
    sieve_view views[3]; /* of the xy, yz and zx planes */
} bundle_sieve;

/* Ranges of bins for the children of a node. */
typedef struct sieve_ranges {
    int32_t from[3][BVH_WIDTH], to[3][BVH_WIDTH];
} sieve_ranges;

RAY_INLINE float least_lane(f32v v) {
    float least = v[0];
    for (int lane = 1; lane < LANES; lane++) least = SURF_MIN(least, v[lane]);
    return least;
}

RAY_INLINE float greatest_lane(f32v v) {
    return -least_lane(-v);
}

/* Rises from -2 to 2 as the true angle rises from -pi to pi. */
RAY_INLINE f32v pseudo_angle(f32v x, f32v y) {
    f32v turn = 1 - x / (f32v_abs(x) + f32v_abs(y) + 1e-36F);
    return (f32v)((i32v)turn | ((i32v)y & INT32_MIN));
}

RAY_INLINE i32v sieve_bin(const sieve_view *view, f32v angle) {
    f32v bin = f32v_max(angle * view->scale + view->offset, f32v_splat(0));
    return i32v_from_float(f32v_min(bin, f32v_splat(SIEVE_BINS - 1)));
}

/* `x` and `y` are filled to a whole number of vectors. */
static inline void sieve_sort(sieve_view *view, const float *x, const float *y, uint32_t count) {
    f32v angles[SURF_BUNDLE_RAYS / LANES], least = f32v_splat(2), most = f32v_splat(-2);
    for (uint32_t i = 0; i < count; i += LANES) {
        f32v angle = angles[i / LANES] = pseudo_angle(f32v_load(x + i), f32v_load(y + i));
        least = f32v_min(angle, least);
        most = f32v_max(angle, most);
    }
    float low = least_lane(least), high = greatest_lane(most);
    /* The first and last bins stay empty, for boxes that lie to one side of every ray. */
    view->scale = (SIEVE_BINS - 3) / (high - low + 1e-3F);
    view->offset = 1.5F - low * view->scale;
    int32_t bins[SURF_BUNDLE_RAYS];
    for (uint32_t i = 0; i < count; i += LANES)
        i32v_store(bins + i, sieve_bin(view, angles[i / LANES]));
    uint64_t *below = view->below, rays = 0;
    memset(below, 0, (SIEVE_BINS + 1) * sizeof *below);
    for (uint32_t i = 0; i < count; i++) below[bins[i] + 1] |= (uint64_t)1 << i;
#pragma GCC unroll 8
    for (int bin = 1; bin <= SIEVE_BINS; bin++) below[bin] = rays |= below[bin];
    for (int bin = 1; bin <= SIEVE_BINS; bin++) below[SIEVE_BINS + bin] = below[bin] ^ rays;
}

/* One axis of LANES boxes, from the origin. */
typedef struct sieve_side {
    f32v low, high, nearest;
    i32v ahead, behind;
} sieve_side;

RAY_INLINE sieve_side sieve_side_of(f32v low, f32v high) {
    f32v zero = f32v_splat(0);
    return (sieve_side){low, high, f32v_max(low, f32v_min(high, zero)), low > 0, high < 0};
}

RAY_INLINE f32v sieve_pick(const sieve_side *by, f32v if_ahead, f32v if_behind, f32v otherwise) {
    return f32v_select(by->ahead, if_ahead, f32v_select(by->behind, if_behind, otherwise));
}

/* The bins between a rectangle's most clockwise corner and its most counter-clockwise one. */
RAY_INLINE void sieve_range(const sieve_view *view, const sieve_side *x, const sieve_side *y,
                            int32_t *from, int32_t *to) {
    f32v first = pseudo_angle(sieve_pick(y, x->high, x->low, x->nearest),
                              sieve_pick(x, y->low, y->high, y->nearest));
    f32v last = pseudo_angle(sieve_pick(y, x->low, x->high, x->nearest),
                             sieve_pick(x, y->high, y->low, y->nearest));
    i32v begin = sieve_bin(view, first);
    i32v end = sieve_bin(view, last) + 1 + ((last < first) & SIEVE_BINS);
    i32v outside = x->ahead | x->behind | y->ahead | y->behind;
    i32v_store(from, begin);
    i32v_store(to, i32v_min(end | (~outside & 2 * SIEVE_BINS), begin + SIEVE_BINS));
}

/* Also gives the square of each box's distance, which is infinite for an unused child. */
RAY_INLINE void sieve_node(const bundle_sieve *sieve, const bvh_node *node, vec3v origin,
                           f32v margin, sieve_ranges *ranges, float gaps[BVH_WIDTH]) {
    for (int first = 0; first < BVH_WIDTH; first += LANES) {
        vec3v low = vec3v_sub(vec3v_load(node->planes[0], first), origin);
        vec3v high = vec3v_sub(vec3v_load(node->planes[1], first), origin);
        sieve_side x = sieve_side_of(low.x - margin, high.x + margin);
        sieve_side y = sieve_side_of(low.y - margin, high.y + margin);
        sieve_side z = sieve_side_of(low.z - margin, high.z + margin);
        vec3v nearest = {x.nearest, y.nearest, z.nearest};
        f32v_store(gaps + first, vec3v_dot(nearest, nearest));
        sieve_range(&sieve->views[0], &x, &y, ranges->from[0] + first, ranges->to[0] + first);
        sieve_range(&sieve->views[1], &y, &z, ranges->from[1] + first, ranges->to[1] + first);
        sieve_range(&sieve->views[2], &z, &x, ranges->from[2] + first, ranges->to[2] + first);
    }
}

/* Every ray that crosses the child's box, and a few that pass close by. */
RAY_INLINE uint64_t sieve_rays(const bundle_sieve *sieve, const sieve_ranges *ranges, int child) {
    uint64_t rays = UINT64_MAX;
    for (int k = 0; k < 3; k++) {
        const uint64_t *below = sieve->views[k].below;
        rays &= below[ranges->from[k][child]] ^ below[ranges->to[k][child]];
    }
    return rays;
}

#endif
