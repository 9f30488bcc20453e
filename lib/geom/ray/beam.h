/* Parallel rays from points that lie close together, such as a patch of floor toward the sun. They
 * share one walk of the ray tracer's tree, and one projection of each triangle. No ray slips
 * between triangles that share an edge, and no result depends on the tree or the kernels; but a ray
 * that grazes an edge may fare differently here than alone. */
#ifndef SURF_GEOM_RAY_BEAM_H
#define SURF_GEOM_RAY_BEAM_H

#include "geom/ray/bvh.h"

typedef struct surf_beam {
    surf_vec3 direction, across, up; /* unit, and at right angles */
    surf_vec3 middle, half;          /* of a box that holds the origins */
    /* Origins, from `middle` along `across`, `up` and `direction`; and where each ray ends. */
    float u[SURF_BUNDLE_RAYS], v[SURF_BUNDLE_RAYS], start[SURF_BUNDLE_RAYS], end[SURF_BUNDLE_RAYS];
    float low[3], high[3]; /* of u, v and start */
} surf_beam;

/* Sets up `count` endless rays. The coordinates' arrays each hold SURF_BUNDLE_RAYS numbers. */
SURF_DECLARE_KERNEL(void, surf_beam_aim, surf_beam *beam, const float *const origins[3],
                    uint32_t count, surf_vec3 direction);
/* Ends each of `rays` just short of its nearest hit, and returns those that have one. */
SURF_DECLARE_KERNEL(uint64_t, surf_beam_shorten, surf_beam *beam, const surf_bvh *bvh,
                    uint64_t rays);
/* Those of `rays` that hit anything. */
SURF_DECLARE_KERNEL(uint64_t, surf_beam_blocked, const surf_beam *beam, const surf_bvh *bvh,
                    uint64_t rays, const surf_ray_filter *filter);

/* A shaft is the same for rays that fan out from a lamp to `count` points. It returns those of
 * `rays` that are blocked, and leaves in *doubtful those that graze something and must be traced
 * alone. */
SURF_DECLARE_KERNEL(uint64_t, surf_shaft_blocked, const surf_bvh *bvh, surf_vec3 apex,
                    const float *const points[3], uint32_t count, uint64_t rays,
                    const surf_ray_filter *filter, uint64_t *doubtful);

#endif
