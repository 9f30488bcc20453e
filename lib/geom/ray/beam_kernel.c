/* Seen along the beam each ray is a point, so a hit is a point in a flat triangle. Two triangles
 * work out a shared edge from the same products (Woop, Benthin and Wald, "Watertight Ray/Triangle
 * Intersection", 2013). */
#include "geom/ray/beam_lanes.h"
#include "geom/ray/sampling.h"

#define RAYS SURF_BUNDLE_RAYS

void KERNEL(surf_beam_aim)(surf_beam *beam, const float *const origins[3], uint32_t count,
                           surf_vec3 direction) {
    float low[3], high[3];
    for (int axis = 0; axis < 3; axis++) find_range(origins[axis], count, &low[axis], &high[axis]);
    beam->half = surf_scale(surf_sub(surf_vec3_from(high), surf_vec3_from(low)), 0.5F);
    beam->middle = surf_add(surf_vec3_from(low), beam->half);
    beam->direction = direction;
    surf_basis(direction, &beam->across, &beam->up);
    for (uint32_t i = 0; i < RAYS; i += LANES) {
        f32v point[3];
        for (int axis = 0; axis < 3; axis++)
            point[axis] = load_used(origins[axis], i, count) - surf_axis(beam->middle, axis);
        f32v_store(beam->u + i, dot_lanes(point, beam->across));
        f32v_store(beam->v + i, dot_lanes(point, beam->up));
        f32v_store(beam->start + i, dot_lanes(point, direction));
        f32v_store(beam->end + i, f32v_splat(INFINITY));
    }
    const float *parts[3] = {beam->u, beam->v, beam->start};
    for (int i = 0; i < 3; i++) find_range(parts[i], RAYS, &beam->low[i], &beam->high[i]);
}

typedef struct beam_walk {
    const surf_beam *beam;
    const surf_ray_filter *filter;
    float *nearest; /* the ends to shorten; NULL if any hit will do */
    uint64_t rays, hit;
    float margin, farthest, inverse[3];
} beam_walk;

/* The children that the beam's box may cross as it sweeps along. */
static inline uint32_t cross_boxes(const beam_walk *walk, const bvh_node *node) {
    const surf_beam *beam = walk->beam;
    uint32_t crossed = 0;
    for (int first = 0; first < BVH_WIDTH; first += LANES) {
        f32v enter = f32v_splat(0),
             leave = f32v_splat(walk->farthest - beam->low[2] + walk->margin);
        for (int axis = 0; axis < 3; axis++) {
            float inverse = walk->inverse[axis], middle = surf_axis(beam->middle, axis);
            float grown = (surf_axis(beam->half, axis) + walk->margin) * fabsf(inverse);
            f32v in = f32v_load(node->planes[inverse < 0][axis] + first) - middle;
            f32v out = f32v_load(node->planes[inverse >= 0][axis] + first) - middle;
            enter = f32v_max(enter, in * inverse - grown);
            leave = f32v_min(leave, out * inverse + grown);
        }
        crossed |= i32v_bits(enter <= leave) << first;
    }
    return crossed;
}

/* LANES triangles in the beam's axes. */
typedef struct flat_triangles {
    f32v u[3], v[3], depth[3];
} flat_triangles;

/* Projects triangles, and returns those that some ray may hit. */
static inline uint32_t flatten(const beam_walk *walk, const bvh_leaf *leaf, int first,
                               flat_triangles *flat) {
    const surf_beam *beam = walk->beam;
    for (int k = 0; k < 3; k++) {
        f32v corner[3];
        for (int axis = 0; axis < 3; axis++)
            corner[axis] =
                f32v_load(leaf->corners[k][axis] + first) - surf_axis(beam->middle, axis);
        flat->u[k] = dot_lanes(corner, beam->across);
        flat->v[k] = dot_lanes(corner, beam->up);
        flat->depth[k] = dot_lanes(corner, beam->direction);
    }
    i32v near = (least_of(flat->u) <= beam->high[0]) & (most_of(flat->u) >= beam->low[0]) &
                (least_of(flat->v) <= beam->high[1]) & (most_of(flat->v) >= beam->low[1]) &
                (least_of(flat->depth) <= walk->farthest + walk->margin) &
                (most_of(flat->depth) >= beam->low[2] - walk->margin) &
                (u32v_load(leaf->triangle + first) != SURF_NO_HIT);
    return i32v_bits(near);
}

static inline void hit_triangle(beam_walk *walk, const flat_triangles *flat, int lane,
                                uint32_t triangle) {
    const surf_beam *beam = walk->beam;
    for (int i = 0; i < RAYS; i += LANES) {
        uint32_t live = (uint32_t)(walk->rays >> i) & LANE_MASK;
        if (!live) continue;
        f32v u[3], v[3], weights[3];
        for (int k = 0; k < 3; k++) {
            u[k] = flat->u[k][lane] - f32v_load(beam->u + i);
            v[k] = flat->v[k][lane] - f32v_load(beam->v + i);
        }
        for (int k = 0; k < 3; k++)
            weights[k] = u[(k + 1) % 3] * v[(k + 2) % 3] - v[(k + 1) % 3] * u[(k + 2) % 3];
        i32v hit = (least_of(weights) >= 0) | (most_of(weights) <= 0);
        if (!(i32v_bits(hit) & live)) continue;
        f32v total = weights[0] + weights[1] + weights[2], end = f32v_load(beam->end + i);
        f32v depth = (weights[0] * flat->depth[0][lane] + weights[1] * flat->depth[1][lane] +
                      weights[2] * flat->depth[2][lane]) /
                     total;
        /* A triangle that is edge-on has a depth of NaN. */
        hit &= (depth > f32v_load(beam->start + i)) & (depth < end) & (least_of(u) <= 0) &
               (most_of(u) >= 0) & (least_of(v) <= 0) & (most_of(v) >= 0);
        uint32_t hits = i32v_bits(hit) & live;
        if (walk->nearest) f32v_store(walk->nearest + i, f32v_select(hit, depth, end));
        if (walk->filter) hits = apply_filter(walk->filter, triangle, hits, weights, total);
        walk->hit |= (uint64_t)hits << i;
    }
    if (!walk->nearest) walk->rays &= ~walk->hit;
}

static inline uint64_t walk_tree(beam_walk *walk, const surf_bvh *bvh) {
    const surf_beam *beam = walk->beam;
    walk->margin = (bvh_extent(bvh) + bvh_largest(beam->middle) + bvh_largest(beam->half)) * SLACK;
    for (int axis = 0; axis < 3; axis++) {
        float part = surf_axis(beam->direction, axis);
        walk->inverse[axis] = 1 / (fabsf(part) < 1e-7F ? 1e-7F : part);
    }
    uint32_t stack[BVH_STACK];
    stack[0] = 0;
    for (size_t depth = 1; depth && walk->rays;) {
        uint32_t at = stack[--depth];
        if (!(at & BVH_LEAF)) {
            for (uint32_t left = cross_boxes(walk, &bvh->nodes[at]); left; left &= left - 1)
                stack[depth++] = bvh->nodes[at].child[__builtin_ctz(left)];
            continue;
        }
        const bvh_leaf *leaf = &bvh->leaves[at & ~BVH_LEAF];
        for (int first = 0; first < BVH_WIDTH; first += LANES) {
            flat_triangles flat;
            for (uint32_t left = flatten(walk, leaf, first, &flat); left; left &= left - 1)
                hit_triangle(walk, &flat, __builtin_ctz(left),
                             leaf->triangle[first + __builtin_ctz(left)]);
        }
    }
    return walk->hit;
}

uint64_t KERNEL(surf_beam_shorten)(surf_beam *beam, const surf_bvh *bvh, uint64_t rays) {
    beam_walk walk = {.beam = beam, .nearest = beam->end, .rays = rays, .farthest = INFINITY};
    uint64_t hit = walk_tree(&walk, bvh);
    for (int i = 0; i < RAYS; i += LANES)
        f32v_store(beam->end + i, f32v_load(beam->end + i) - walk.margin);
    return hit;
}

uint64_t KERNEL(surf_beam_blocked)(const surf_beam *beam, const surf_bvh *bvh, uint64_t rays,
                                   const surf_ray_filter *filter) {
    beam_walk walk = {.beam = beam, .filter = filter, .rays = rays, .farthest = -INFINITY};
    for (uint64_t left = rays; left; left &= left - 1)
        walk.farthest = SURF_MAX(walk.farthest, beam->end[__builtin_ctzll(left)]);
    return walk_tree(&walk, bvh);
}
