/* One ray at a time, against eight boxes or eight triangles at once. */
#include "geom/ray/ray_triangle.h"

#define USUAL_PUSHES 3
/* The screen's slack, in tree margins: over twice the full test's slack and both tests' rounding.
 */
#define SCREEN_MARGINS 16

/* The ray meets a plane at plane * inverse - offset. The offsets also grow every box. */
typedef struct slab_test {
    f32v inverse[3], enter_offset[3], leave_offset[3];
    size_t enter_row[3], leave_row[3]; /* bytes into a node's planes */
} slab_test;

typedef struct pending {
    uint32_t child;
    float enter;
} pending;

RAY_INLINE slab_test slabs_of(const surf_bvh *bvh, surf_vec3 origin, surf_vec3 inverse) {
    slab_test test;
    float margin = tree_margin(bvh, origin) + bvh_largest(origin) * BOX_SLACK;
    for (int axis = 0; axis < 3; axis++) {
        float part = surf_axis(inverse, axis), offset = surf_axis(origin, axis) * part;
        size_t backwards = part < 0, row = sizeof(float[BVH_WIDTH]);
        test.inverse[axis] = f32v_splat(part);
        test.enter_offset[axis] = f32v_splat(offset + margin * fabsf(part));
        test.leave_offset[axis] = f32v_splat(offset - margin * fabsf(part));
        test.enter_row[axis] = (3 * backwards + (size_t)axis) * row;
        test.leave_row[axis] = (3 * (1 - backwards) + (size_t)axis) * row;
    }
    return test;
}

/* A bit for each child whose box the ray enters within reach. */
RAY_INLINE uint32_t cross_boxes(const bvh_node *node, const slab_test *test, float reach,
                                float enters[BVH_WIDTH]) {
    uint32_t crossed = 0;
    for (int first = 0; first < BVH_WIDTH; first += LANES) {
        const char *planes = (const char *)node->planes + (size_t)first * sizeof(float);
        f32v in[3], out[3];
        for (int axis = 0; axis < 3; axis++) {
            f32v inverse = test->inverse[axis];
            in[axis] =
                f32v_load(planes + test->enter_row[axis]) * inverse - test->enter_offset[axis];
            out[axis] =
                f32v_load(planes + test->leave_row[axis]) * inverse - test->leave_offset[axis];
        }
        f32v enter = f32v_max(f32v_max(in[0], in[1]), f32v_max(in[2], f32v_splat(0)));
        f32v leave = f32v_min(f32v_min(out[0], out[1]), f32v_min(out[2], f32v_splat(reach)));
        f32v_store(enters + first, enter);
        crossed |= i32v_bits(enter <= leave) << first;
    }
    return crossed;
}

RAY_INLINE f32v flip_lanes(f32v v, i32v sign) {
    return (f32v)((i32v)v ^ sign);
}

/* A screen that turns most leaves away for half the cost of `within_edges`, by sharing one cross
 * product between the edges (after Moller and Trumbore, 1997). It rounds differently, so it is far
 * more lenient, and decides no hit. */
RAY_INLINE bool may_hit(const bvh_leaf *leaf, int first, const surf_ray *ray, float slack) {
    vec3v a = vec3v_load(leaf->corners[0], first), direction = vec3v_splat(ray->direction);
    vec3v to_a = vec3v_sub(a, vec3v_splat(ray->origin)), normal = vec3v_load(leaf->normal, first);
    vec3v across = vec3v_cross(direction, to_a);
    i32v sign = (i32v)vec3v_dot(to_a, normal) & INT32_MIN;
    f32v of_b = vec3v_dot(across, vec3v_sub(a, vec3v_load(leaf->corners[2], first)));
    f32v of_c = vec3v_dot(across, vec3v_sub(vec3v_load(leaf->corners[1], first), a));
    f32v of_a = vec3v_dot(normal, direction) * f32v_load(leaf->double_area + first) - of_b - of_c;
    f32v least =
        f32v_min(f32v_min(flip_lanes(of_b, sign), flip_lanes(of_c, sign)), flip_lanes(of_a, sign));
    return i32v_bits(least > f32v_load(leaf->size + first) * slack) != 0;
}

RAY_INLINE float screen_slack(const surf_bvh *bvh, const surf_ray *ray) {
    return tree_margin(bvh, ray->origin) * bvh_largest(ray->direction) * -SCREEN_MARGINS;
}

/* The full tests stand apart from the walks, which they would crowd out of the registers. */
static __attribute__((noinline)) bool leaf_blocks(const bvh_leaf *leaf, int first,
                                                  const surf_ray *ray, const ray_heading *heading,
                                                  const surf_ray_filter *filter) {
    triangle_view view = view_triangles(leaf, first, vec3v_splat(ray->origin));
    i32v within = within_edges(&view, vec3v_splat(ray->direction), heading->largest);
    return stops_ray(&view, heading, ray->reach, within, filter);
}

static __attribute__((noinline)) void shorten_ray(const bvh_leaf *leaf, int first,
                                                  const surf_ray *ray, const ray_heading *heading,
                                                  const surf_ray_filter *filter, surf_hit *best) {
    triangle_view view = view_triangles(leaf, first, vec3v_splat(ray->origin));
    i32v within = within_edges(&view, vec3v_splat(ray->direction), heading->largest);
    keep_nearest(&view, heading, within, filter, best);
}

/* Returns the first of the crossed children, and pushes the others. How many there are is hard to
 * predict, so the usual few are pushed without a branch. */
RAY_INLINE uint32_t take_children(const bvh_node *node, uint32_t crossed, uint32_t *stack,
                                  size_t *depth) {
    uint32_t taken = node->child[__builtin_ctz(crossed)];
    for (int i = 0; i < USUAL_PUSHES; i++) {
        crossed &= crossed - 1;
        stack[*depth] = node->child[__builtin_ctz(crossed | 1U << (BVH_WIDTH - 1))];
        *depth += crossed != 0;
    }
    while ((crossed &= crossed - 1)) stack[(*depth)++] = node->child[__builtin_ctz(crossed)];
    return taken;
}

bool KERNEL(surf_trace_blocked)(const surf_bvh *bvh, const surf_ray *ray,
                                const surf_ray_filter *filter) {
    ray_heading heading = heading_of(ray->direction);
    slab_test slabs = slabs_of(bvh, ray->origin, heading.inverse);
    float slack = screen_slack(bvh, ray);
    uint32_t stack[BVH_STACK], at = 0;
    for (size_t depth = 0;;) {
        if (at & BVH_LEAF) {
            const bvh_leaf *leaf = &bvh->leaves[at & ~BVH_LEAF];
            for (int first = 0; first < BVH_WIDTH; first += LANES)
                if (may_hit(leaf, first, ray, slack) &&
                    leaf_blocks(leaf, first, ray, &heading, filter))
                    return true;
        } else {
            float enters[BVH_WIDTH];
            uint32_t crossed = cross_boxes(&bvh->nodes[at], &slabs, ray->reach, enters);
            if (crossed) {
                at = take_children(&bvh->nodes[at], crossed, stack, &depth);
                continue;
            }
        }
        if (!depth) return false;
        at = stack[--depth];
    }
}

/* Returns the nearest of the crossed children, and pushes the others, farthest first. */
RAY_INLINE uint32_t order_children(const bvh_node *node, uint32_t crossed, const float *enters,
                                   pending *stack, size_t *depth) {
    if (!(crossed & (crossed - 1))) return node->child[__builtin_ctz(crossed)];
    size_t base = *depth, top = base;
    for (; crossed; crossed &= crossed - 1) {
        int i = __builtin_ctz(crossed);
        size_t place = top++;
        for (; place > base && stack[place - 1].enter < enters[i]; place--)
            stack[place] = stack[place - 1];
        stack[place] = (pending){node->child[i], enters[i]};
    }
    *depth = top - 1;
    return stack[top - 1].child;
}

surf_hit KERNEL(surf_trace_nearest)(const surf_bvh *bvh, const surf_ray *ray,
                                    const surf_ray_filter *filter) {
    ray_heading heading = heading_of(ray->direction);
    slab_test slabs = slabs_of(bvh, ray->origin, heading.inverse);
    float slack = screen_slack(bvh, ray);
    surf_hit best = {.triangle = SURF_NO_HIT, .distance = ray->reach};
    pending stack[BVH_STACK];
    uint32_t at = 0;
    for (size_t depth = 0;;) {
        if (at & BVH_LEAF) {
            const bvh_leaf *leaf = &bvh->leaves[at & ~BVH_LEAF];
            for (int first = 0; first < BVH_WIDTH; first += LANES)
                if (may_hit(leaf, first, ray, slack))
                    shorten_ray(leaf, first, ray, &heading, filter, &best);
        } else {
            float enters[BVH_WIDTH];
            uint32_t crossed = cross_boxes(&bvh->nodes[at], &slabs, best.distance, enters);
            if (crossed) {
                at = order_children(&bvh->nodes[at], crossed, enters, stack, &depth);
                continue;
            }
        }
        while (depth && stack[depth - 1].enter > best.distance) depth--;
        if (!depth) return best;
        at = stack[--depth].child;
    }
}
