/* Rays from one lamp to many points. Each triangle casts a shadow volume from the lamp, and a point
 * that is too near its sides to call is left for a single ray. */
#include "geom/ray/beam_lanes.h"

#define DOUBT 0x1p-19F /* of the products in a test: more than rounding can explain */

/* The points' box is measured from the apex, and grown by the margin. */
typedef struct shaft {
    float apex[3], middle[3], half[3];
    float inverse[2][3]; /* of its low and high sides */
    float margin, size;
    float ends[3][SURF_BUNDLE_RAYS]; /* each point, from the apex */
    const surf_ray_filter *filter;
    uint64_t open, doubtful;
} shaft;

/* At the share t of its length, the shaft spans t * low to t * high on each axis. */
static inline uint32_t shaft_crosses(const shaft *s, const bvh_node *node) {
    uint32_t crossed = 0;
    for (int first = 0; first < BVH_WIDTH; first += LANES) {
        f32v enter = f32v_splat(0), leave = f32v_splat(1);
        for (int axis = 0; axis < 3; axis++) {
            f32v low = f32v_load(node->planes[0][axis] + first) - (s->apex[axis] + s->margin);
            f32v high = f32v_load(node->planes[1][axis] + first) - (s->apex[axis] - s->margin);
            f32v by_low = high * s->inverse[0][axis], by_high = low * s->inverse[1][axis];
            if (s->inverse[0][axis] > 0)
                leave = f32v_min(leave, by_low);
            else
                enter = f32v_max(enter, by_low);
            if (s->inverse[1][axis] > 0)
                enter = f32v_max(enter, by_high);
            else
                leave = f32v_min(leave, by_high);
        }
        crossed |= i32v_bits(enter <= leave) << first;
    }
    return crossed;
}

static inline void cross_lanes(const f32v a[3], const f32v b[3], f32v out[3]) {
    for (int i = 0; i < 3; i++)
        out[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

/* LANES triangles as seen from the apex. A point is hidden where it is past all four planes: those
 * through the three edges, and the triangle's own. */
typedef struct shadows {
    f32v planes[4][3], depth;
    f32v edge_doubt, depth_doubt; /* more than rounding can explain */
} shadows;

static inline f32v most_in_box(const shaft *s, const f32v normal[3]) {
    const f32v size[3] = {f32v_abs(normal[0]), f32v_abs(normal[1]), f32v_abs(normal[2])};
    return dot_lanes(normal, surf_vec3_from(s->middle)) + dot_lanes(size, surf_vec3_from(s->half));
}

/* Returns the triangles whose shadows may touch the box. */
static inline uint32_t cast_shadows(const shaft *s, const bvh_leaf *leaf, int first, shadows *out) {
    f32v to[3][3], sides[3][3], size = f32v_splat(0), far = size;
    for (int k = 0; k < 3; k++)
        for (int axis = 0; axis < 3; axis++) {
            f32v corner = f32v_load(leaf->corners[k][axis] + first);
            to[k][axis] = corner - s->apex[axis];
            sides[k][axis] = f32v_load(leaf->corners[(k + 1) % 3][axis] + first) - corner;
            size = f32v_max(size, f32v_abs(sides[k][axis]));
            far = f32v_max(far, f32v_abs(to[k][axis]));
        }
    for (int k = 0; k < 3; k++) cross_lanes(to[(k + 1) % 3], sides[(k + 1) % 3], out->planes[k]);
    cross_lanes(sides[0], sides[1], out->planes[3]);
    f32v depth =
        to[0][0] * out->planes[3][0] + to[0][1] * out->planes[3][1] + to[0][2] * out->planes[3][2];
    for (int i = 0; i < 12; i++)
        out->planes[i / 3][i % 3] =
            (f32v)((i32v)out->planes[i / 3][i % 3] ^ ((i32v)depth & INT32_MIN));
    out->depth = f32v_abs(depth);
    out->depth_doubt = size * size * (far + s->size) * DOUBT;
    /* With the apex in a triangle's plane there is no telling one side of an edge from the other.
     */
    out->edge_doubt = f32v_select(out->depth > out->depth_doubt,
                                  size * (far + size) * s->size * DOUBT, f32v_splat(INFINITY));
    i32v near = (most_in_box(s, out->planes[3]) >= out->depth - out->depth_doubt) &
                (u32v_load(leaf->triangle + first) != SURF_NO_HIT);
    for (int k = 0; k < 3; k++) near &= most_in_box(s, out->planes[k]) >= -out->edge_doubt;
    return i32v_bits(near);
}

static inline void fall_on_points(shaft *s, const shadows *cast, int lane, uint32_t triangle) {
    surf_vec3 planes[4];
    for (int k = 0; k < 4; k++)
        planes[k] = (surf_vec3){cast->planes[k][0][lane], cast->planes[k][1][lane],
                                cast->planes[k][2][lane]};
    float edge_doubt = cast->edge_doubt[lane], depth_doubt = cast->depth_doubt[lane];
    for (int i = 0; i < SURF_BUNDLE_RAYS; i += LANES) {
        uint32_t live = (uint32_t)(s->open >> i) & LANE_MASK;
        if (!live) continue;
        f32v end[3], weights[3];
        for (int k = 0; k < 3; k++) end[k] = f32v_load(s->ends[k] + i);
        for (int k = 0; k < 3; k++) weights[k] = dot_lanes(end, planes[k]);
        f32v inside = least_of(weights), past = dot_lanes(end, planes[3]) - cast->depth[lane];
        uint32_t maybe = i32v_bits((inside >= -edge_doubt) & (past >= -depth_doubt));
        uint32_t surely = i32v_bits((inside > edge_doubt) & (past > depth_doubt));
        s->doubtful |= (uint64_t)(maybe & ~surely) << i;
        if (s->filter)
            surely = apply_filter(s->filter, triangle, surely & live, weights,
                                  weights[0] + weights[1] + weights[2]);
        s->open &= ~((uint64_t)surely << i);
    }
}

static inline void aim_shaft(shaft *s, const surf_bvh *bvh, surf_vec3 apex,
                             const float *const points[3], uint32_t count) {
    for (int axis = 0; axis < 3; axis++) {
        float low, high;
        find_range(points[axis], count, &low, &high);
        s->apex[axis] = surf_axis(apex, axis);
        s->middle[axis] = (low + high) / 2 - s->apex[axis];
        s->half[axis] = (high - low) / 2;
        for (uint32_t i = 0; i < count; i += LANES)
            f32v_store(s->ends[axis] + i, load_used(points[axis], i, count) - s->apex[axis]);
    }
    s->size = bvh_largest(surf_vec3_from(s->middle)) + bvh_largest(surf_vec3_from(s->half));
    s->margin = (bvh_extent(bvh) + bvh_largest(apex) + s->size) * SLACK;
    for (int axis = 0; axis < 3; axis++) {
        s->half[axis] += s->margin;
        float low = s->middle[axis] - s->half[axis], high = s->middle[axis] + s->half[axis];
        s->inverse[0][axis] = 1 / (fabsf(low) < 1e-9F ? -1e-9F : low);
        s->inverse[1][axis] = 1 / (fabsf(high) < 1e-9F ? 1e-9F : high);
    }
}

uint64_t KERNEL(surf_shaft_blocked)(const surf_bvh *bvh, surf_vec3 apex,
                                    const float *const points[3], uint32_t count, uint64_t rays,
                                    const surf_ray_filter *filter, uint64_t *doubtful) {
    shaft s;
    aim_shaft(&s, bvh, apex, points, count);
    s.filter = filter;
    s.open = rays;
    s.doubtful = 0;
    uint32_t stack[BVH_STACK];
    stack[0] = 0;
    for (size_t depth = 1; depth && s.open;) {
        uint32_t at = stack[--depth];
        if (!(at & BVH_LEAF)) {
            for (uint32_t left = shaft_crosses(&s, &bvh->nodes[at]); left; left &= left - 1)
                stack[depth++] = bvh->nodes[at].child[__builtin_ctz(left)];
            continue;
        }
        const bvh_leaf *leaf = &bvh->leaves[at & ~BVH_LEAF];
        for (int first = 0; first < BVH_WIDTH; first += LANES) {
            shadows cast;
            for (uint32_t left = cast_shadows(&s, leaf, first, &cast); left; left &= left - 1)
                fall_on_points(&s, &cast, __builtin_ctz(left),
                               leaf->triangle[first + __builtin_ctz(left)]);
        }
    }
    *doubtful = s.doubtful & s.open;
    return rays & ~s.open;
}
