/* The ray tracer: an eight-wide bounding volume hierarchy over bare triangles.
 *
 * Whether and where a ray meets a triangle depends on those two alone (see ray_triangle.h), and the
 * nearest hit is the one of least distance, ties going to the lower triangle. So no result depends
 * on the tree, the kernels or the kind of query. Both sides of a triangle are hit, and no ray slips
 * between triangles that share an edge or a corner. Any number of threads may query at once. */
#ifndef SURF_GEOM_RAY_BVH_H
#define SURF_GEOM_RAY_BVH_H

#include "base/context.h"
#include "base/vec.h"

#define SURF_NO_HIT UINT32_MAX

typedef struct surf_bvh surf_bvh;

/* `corners` holds three finite positions for each triangle, and is copied. There may be none. */
surf_status surf_bvh_create(surf_context *ctx, const surf_vec3 *corners, size_t triangle_count,
                            surf_bvh **out, surf_error *err);
void surf_bvh_destroy(surf_bvh *bvh);

/* Hits count at distances above 0 and up to `reach`, which may be INFINITY. The direction is unit,
 * or near it: distances are in multiples of its length. */
typedef struct surf_ray {
    surf_vec3 origin, direction;
    float reach;
} surf_ray;

typedef struct surf_hit {
    uint32_t triangle; /* SURF_NO_HIT for a miss, whose distance is the ray's reach */
    float distance;
    float u, v; /* the weights of corners 1 and 2 */
    bool back;  /* the ray met the clockwise side */
} surf_hit;

/* Lets rays through where `accept` is false. It is asked in no set order, so it must be a pure
 * function. Every query takes NULL for no filter. */
typedef struct surf_ray_filter {
    bool (*accept)(const void *user, uint32_t triangle, float u, float v);
    const void *user;
} surf_ray_filter;

surf_hit surf_bvh_nearest_ray(const surf_bvh *bvh, const surf_ray *ray,
                              const surf_ray_filter *filter);
bool surf_bvh_blocked_ray(const surf_bvh *bvh, const surf_ray *ray, const surf_ray_filter *filter);

/* Inline, since a call would copy the ray with wide loads that stall on the stores that made it. */
static inline surf_hit surf_bvh_nearest(const surf_bvh *bvh, surf_ray ray,
                                        const surf_ray_filter *filter) {
    return surf_bvh_nearest_ray(bvh, &ray, filter);
}

static inline bool surf_bvh_blocked(const surf_bvh *bvh, surf_ray ray,
                                    const surf_ray_filter *filter) {
    return surf_bvh_blocked_ray(bvh, &ray, filter);
}

/* ---- Many rays from one point, which share one walk of the tree. Fuller is faster. ----------- */

#define SURF_BUNDLE_RAYS 64

/* Items from `count` on need not be set. */
typedef struct surf_bundle {
    surf_vec3 origin;
    uint32_t count;
    float x[SURF_BUNDLE_RAYS], y[SURF_BUNDLE_RAYS], z[SURF_BUNDLE_RAYS]; /* directions */
    float reach[SURF_BUNDLE_RAYS];
} surf_bundle;

static inline void surf_bundle_add(surf_bundle *bundle, surf_vec3 direction, float reach) {
    uint32_t i = bundle->count++;
    bundle->x[i] = direction.x;
    bundle->y[i] = direction.y;
    bundle->z[i] = direction.z;
    bundle->reach[i] = reach;
}

static inline surf_vec3 surf_bundle_direction(const surf_bundle *bundle, uint32_t i) {
    return (surf_vec3){bundle->x[i], bundle->y[i], bundle->z[i]};
}

/* Bit i is set if ray i hits anything. */
uint64_t surf_bvh_blocked_bundle(const surf_bvh *bvh, const surf_bundle *bundle,
                                 const surf_ray_filter *filter);
/* Fills hits[0] to hits[count - 1]. */
void surf_bvh_nearest_bundle(const surf_bvh *bvh, const surf_bundle *bundle,
                             const surf_ray_filter *filter, surf_hit *hits);

/* Calls `visit` for every triangle whose box comes within `radius` of `centre`, and perhaps for
 * others, in no set order. */
void surf_bvh_near(const surf_bvh *bvh, surf_vec3 centre, float radius,
                   void (*visit)(void *user, uint32_t triangle), void *user);

#endif
