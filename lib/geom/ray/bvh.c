#include "geom/ray/bvh_tree.h"

surf_hit surf_bvh_nearest_ray(const surf_bvh *bvh, const surf_ray *ray,
                              const surf_ray_filter *filter) {
    return SURF_KERNEL(bvh, surf_trace_nearest)(bvh, ray, filter);
}

bool surf_bvh_blocked_ray(const surf_bvh *bvh, const surf_ray *ray, const surf_ray_filter *filter) {
    return SURF_KERNEL(bvh, surf_trace_blocked)(bvh, ray, filter);
}

uint64_t surf_bvh_blocked_bundle(const surf_bvh *bvh, const surf_bundle *bundle,
                                 const surf_ray_filter *filter) {
    return bundle->count ? SURF_KERNEL(bvh, surf_trace_blocked_bundle)(bvh, bundle, filter) : 0;
}

void surf_bvh_nearest_bundle(const surf_bvh *bvh, const surf_bundle *bundle,
                             const surf_ray_filter *filter, surf_hit *hits) {
    if (bundle->count) SURF_KERNEL(bvh, surf_trace_nearest_bundle)(bvh, bundle, filter, hits);
}

static float gap_squared(const bvh_node *node, int child, surf_vec3 centre) {
    float sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        float below = node->planes[0][axis][child] - surf_axis(centre, axis);
        float above = surf_axis(centre, axis) - node->planes[1][axis][child];
        float gap = SURF_MAX(SURF_MAX(below, above), 0);
        sum += gap * gap;
    }
    return sum;
}

void surf_bvh_near(const surf_bvh *bvh, surf_vec3 centre, float radius,
                   void (*visit)(void *user, uint32_t triangle), void *user) {
    uint32_t stack[BVH_STACK] = {0};
    float limit = radius * radius * 1.0001F;
    for (size_t depth = 1; depth;) {
        uint32_t at = stack[--depth];
        if (at & BVH_LEAF) {
            const uint32_t *triangles = bvh->leaves[at & ~BVH_LEAF].triangle;
            for (int i = 0; i < BVH_WIDTH && triangles[i] != SURF_NO_HIT; i++)
                visit(user, triangles[i]);
            continue;
        }
        for (int i = 0; i < BVH_WIDTH; i++)
            if (gap_squared(&bvh->nodes[at], i, centre) <= limit)
                stack[depth++] = bvh->nodes[at].child[i];
    }
}
