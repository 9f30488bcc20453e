/* The definition of a hit, for the ray tracer's kernels. Changing its arithmetic changes pixels.
 *
 * Each edge and the ray's origin span a plane. A ray hits if it runs inside all three, or outside
 * by less than rounding could explain, which is what closes shared edges and corners. It must also
 * cross the triangle's own box, slightly grown, and its distance is held to that crossing. A tree
 * may therefore skip any box that, grown by more, the ray misses or enters too late.
 *
 * The planes depend on the origin alone, so rays that share it share most of the work. */
#ifndef SURF_GEOM_RAY_RAY_TRIANGLE_H
#define SURF_GEOM_RAY_RAY_TRIANGLE_H

#include "base/lanes.h"
#include "geom/ray/bvh_tree.h"

#define RAY_INLINE static inline __attribute__((always_inline))
#define EDGE_SLACK 0x1p-20F
#define BOX_SLACK 0x1p-21F
#define TREE_SLACK 0x1p-18F

typedef struct vec3v {
    f32v x, y, z;
} vec3v;

/* LANES triangles as seen from one origin. Planes are turned so that inside is positive. */
typedef struct triangle_view {
    vec3v edges[3]; /* the plane of the edge that faces each corner */
    f32v slack;     /* negative; for a direction whose largest part is 1 */
    f32v height;    /* of the origin above the triangle's plane; negative behind it */
    f32v span;      /* at least the largest coordinate of a corner, from the origin */
    vec3v origin;
    const bvh_leaf *leaf;
    int first;
} triangle_view;

/* A direction, with what each test needs of it. */
typedef struct ray_heading {
    surf_vec3 direction, inverse;
    float largest;
} ray_heading;

RAY_INLINE vec3v vec3v_splat(surf_vec3 v) {
    return (vec3v){f32v_splat(v.x), f32v_splat(v.y), f32v_splat(v.z)};
}

RAY_INLINE vec3v vec3v_load(const float rows[3][BVH_WIDTH], int first) {
    return (vec3v){f32v_load(rows[0] + first), f32v_load(rows[1] + first),
                   f32v_load(rows[2] + first)};
}

RAY_INLINE vec3v vec3v_sub(vec3v a, vec3v b) {
    return (vec3v){a.x - b.x, a.y - b.y, a.z - b.z};
}

RAY_INLINE vec3v vec3v_mul(vec3v a, vec3v b) {
    return (vec3v){a.x * b.x, a.y * b.y, a.z * b.z};
}

RAY_INLINE vec3v vec3v_shift(vec3v v, f32v by) {
    return (vec3v){v.x + by, v.y + by, v.z + by};
}

RAY_INLINE vec3v vec3v_min(vec3v a, vec3v b) {
    return (vec3v){f32v_min(a.x, b.x), f32v_min(a.y, b.y), f32v_min(a.z, b.z)};
}

RAY_INLINE vec3v vec3v_max(vec3v a, vec3v b) {
    return (vec3v){f32v_max(a.x, b.x), f32v_max(a.y, b.y), f32v_max(a.z, b.z)};
}

RAY_INLINE f32v vec3v_dot(vec3v a, vec3v b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

RAY_INLINE vec3v vec3v_cross(vec3v a, vec3v b) {
    return (vec3v){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

RAY_INLINE f32v vec3v_largest(vec3v v) {
    return f32v_max(f32v_max(f32v_abs(v.x), f32v_abs(v.y)), f32v_abs(v.z));
}

RAY_INLINE vec3v vec3v_flip(vec3v v, i32v sign) {
    return (vec3v){(f32v)((i32v)v.x ^ sign), (f32v)((i32v)v.y ^ sign), (f32v)((i32v)v.z ^ sign)};
}

/* Finite, so that a ray along a side of a box gives no NaN. */
RAY_INLINE float ray_inverse(float part) {
    return 1 / (fabsf(part) < 1e-20F ? 1e-20F : part);
}

/* How far a tree's boxes must grow, for rays from this origin. */
RAY_INLINE float tree_margin(const surf_bvh *bvh, surf_vec3 origin) {
    surf_vec3 far = surf_max3(surf_sub(origin, bvh->bounds.min), surf_sub(bvh->bounds.max, origin));
    return bvh_largest(far) * TREE_SLACK;
}

RAY_INLINE ray_heading heading_of(surf_vec3 d) {
    return (ray_heading){d, {ray_inverse(d.x), ray_inverse(d.y), ray_inverse(d.z)}, bvh_largest(d)};
}

/* Where a ray enters and leaves boxes that are given from its origin. */
RAY_INLINE void cross_slabs(vec3v low, vec3v high, vec3v inverse, f32v *enter, f32v *leave) {
    low = vec3v_mul(low, inverse);
    high = vec3v_mul(high, inverse);
    vec3v enters = vec3v_min(low, high), leaves = vec3v_max(low, high);
    *enter = f32v_max(f32v_max(enters.x, enters.y), enters.z);
    *leave = f32v_min(f32v_min(leaves.x, leaves.y), leaves.z);
}

RAY_INLINE triangle_view view_triangles(const bvh_leaf *leaf, int first, vec3v origin) {
    vec3v a = vec3v_load(leaf->corners[0], first), b = vec3v_load(leaf->corners[1], first);
    vec3v c = vec3v_load(leaf->corners[2], first), normal = vec3v_load(leaf->normal, first);
    vec3v to_a = vec3v_sub(a, origin), to_b = vec3v_sub(b, origin), to_c = vec3v_sub(c, origin);
    f32v depth = vec3v_dot(to_a, normal), size = f32v_load(leaf->size + first);
    i32v sign = (i32v)depth & INT32_MIN;
    f32v span = vec3v_largest(to_a) + size;
    return (triangle_view){
        .edges = {vec3v_flip(vec3v_cross(to_b, vec3v_sub(c, b)), sign),
                  vec3v_flip(vec3v_cross(to_c, vec3v_sub(a, c)), sign),
                  vec3v_flip(vec3v_cross(to_a, vec3v_sub(b, a)), sign)},
        .slack = f32v_select(depth == 0, f32v_splat(INFINITY), span * size * -EDGE_SLACK),
        .height = -depth,
        .span = span,
        .origin = origin,
        .leaf = leaf,
        .first = first};
}

/* The first half of the test, which turns most rays away. */
RAY_INLINE i32v within_edges(const triangle_view *view, vec3v direction, float largest) {
    f32v least = f32v_min(
        vec3v_dot(view->edges[0], direction),
        f32v_min(vec3v_dot(view->edges[1], direction), vec3v_dot(view->edges[2], direction)));
    return least >= view->slack * largest;
}

/* The second half: which of the lanes `within` are hit within reach, and how far away. */
RAY_INLINE uint32_t confirm_hits(const triangle_view *view, const ray_heading *ray, float reach,
                                 i32v within, f32v *distance) {
    const bvh_leaf *leaf = view->leaf;
    vec3v a = vec3v_load(leaf->corners[0], view->first),
          b = vec3v_load(leaf->corners[1], view->first);
    vec3v c = vec3v_load(leaf->corners[2], view->first), inverse = vec3v_splat(ray->inverse);
    f32v margin = view->span * BOX_SLACK;
    vec3v low = vec3v_sub(vec3v_min(a, vec3v_min(b, c)), view->origin);
    vec3v high = vec3v_sub(vec3v_max(a, vec3v_max(b, c)), view->origin);
    f32v enter, leave;
    cross_slabs(vec3v_shift(low, -margin), vec3v_shift(high, margin), inverse, &enter, &leave);
    vec3v normal =
        vec3v_flip(vec3v_load(leaf->normal, view->first), (view->height > 0) & INT32_MIN);
    f32v approach = vec3v_dot(normal, vec3v_splat(ray->direction));
    f32v t = f32v_min(f32v_max(f32v_abs(view->height) / approach, enter), leave);
    *distance = t;
    return i32v_bits(within & (approach > 0) & (enter <= leave) & (t > 0) & (t <= reach));
}

RAY_INLINE surf_hit describe_hit(const triangle_view *view, surf_vec3 direction, int lane,
                                 float distance) {
    float weights[3];
    for (int k = 0; k < 3; k++) {
        const vec3v *edge = &view->edges[k];
        float weight =
            surf_dot((surf_vec3){edge->x[lane], edge->y[lane], edge->z[lane]}, direction);
        weights[k] = weight > 0 ? weight : 0;
    }
    float sum = weights[0] + weights[1] + weights[2];
    if (!(sum > 0)) sum = 1;
    return (surf_hit){view->leaf->triangle[view->first + lane], distance, weights[1] / sum,
                      weights[2] / sum, view->height[lane] < 0};
}

/* Whether a triangle of the lanes `within` stops the ray. */
RAY_INLINE bool stops_ray(const triangle_view *view, const ray_heading *ray, float reach,
                          i32v within, const surf_ray_filter *filter) {
    f32v distance;
    uint32_t lanes = confirm_hits(view, ray, reach, within, &distance);
    if (!filter) return lanes != 0;
    for (; lanes; lanes &= lanes - 1) {
        surf_hit hit = describe_hit(view, ray->direction, __builtin_ctz(lanes), 0);
        if (filter->accept(filter->user, hit.triangle, hit.u, hit.v)) return true;
    }
    return false;
}

/* Replaces *best with any better hit among the lanes `within`. */
RAY_INLINE void keep_nearest(const triangle_view *view, const ray_heading *ray, i32v within,
                             const surf_ray_filter *filter, surf_hit *best) {
    f32v distance;
    uint32_t lanes = confirm_hits(view, ray, best->distance, within, &distance);
    for (; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        float t = distance[lane];
        if (t > best->distance ||
            (t == best->distance && view->leaf->triangle[view->first + lane] > best->triangle))
            continue;
        surf_hit hit = describe_hit(view, ray->direction, lane, t);
        if (!filter || filter->accept(filter->user, hit.triangle, hit.u, hit.v)) *best = hit;
    }
}

#endif
