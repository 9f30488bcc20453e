/* The ray tracer's tree, shared by its builder and its kernels. */
#ifndef SURF_GEOM_RAY_BVH_TREE_H
#define SURF_GEOM_RAY_BVH_TREE_H

#include "geom/asset/model.h"
#include "geom/ray/bvh.h"

#define BVH_WIDTH 8
#define BVH_LEAF 0x80000000U /* marks a child that is an index into the leaves */
#define BVH_FAR 1e30F        /* an unused child's box runs from here to minus here */
/* Deeper than this, ranges are halved instead of weighed, which bounds the depth. */
#define BVH_WEIGHED_DEPTH 24
#define BVH_STACK ((BVH_WEIGHED_DEPTH + 32) * BVH_WIDTH)

typedef struct bvh_node {
    float planes[2][3][BVH_WIDTH]; /* low and high; axis; child */
    uint32_t child[BVH_WIDTH];
    uint32_t used_bits;            /* which children there are */
    uint32_t spare[BVH_WIDTH - 1]; /* keeps a node on whole cache lines */
} bvh_node;

/* Unused places have a normal of zero, which no ray hits. */
typedef struct bvh_leaf {
    float corners[3][3][BVH_WIDTH]; /* corner; axis; triangle */
    float normal[3][BVH_WIDTH];     /* unit */
    float size[BVH_WIDTH];          /* the longest side of the triangle's box */
    float double_area[BVH_WIDTH];   /* the length of its edges' cross product */
    uint32_t triangle[BVH_WIDTH];   /* SURF_NO_HIT where unused */
} bvh_leaf;

struct surf_bvh {
    surf_arena arena;
    bvh_node *nodes; /* the first is the root */
    bvh_leaf *leaves;
    surf_box bounds;
    bool wide;
};

SURF_DECLARE_KERNEL(surf_hit, surf_trace_nearest, const surf_bvh *bvh, const surf_ray *ray,
                    const surf_ray_filter *filter);
SURF_DECLARE_KERNEL(bool, surf_trace_blocked, const surf_bvh *bvh, const surf_ray *ray,
                    const surf_ray_filter *filter);
SURF_DECLARE_KERNEL(uint64_t, surf_trace_blocked_bundle, const surf_bvh *bvh,
                    const surf_bundle *bundle, const surf_ray_filter *filter);
SURF_DECLARE_KERNEL(void, surf_trace_nearest_bundle, const surf_bvh *bvh, const surf_bundle *bundle,
                    const surf_ray_filter *filter, surf_hit *hits);

static inline float bvh_largest(surf_vec3 v) {
    float xy = SURF_MAX(fabsf(v.x), fabsf(v.y));
    return SURF_MAX(xy, fabsf(v.z));
}

/* The largest coordinate in the tree. */
static inline float bvh_extent(const surf_bvh *bvh) {
    return SURF_MAX(bvh_largest(bvh->bounds.min), bvh_largest(bvh->bounds.max));
}

#endif
