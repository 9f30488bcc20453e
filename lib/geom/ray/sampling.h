/* Where rays start, and low-discrepancy directions for them. */
#ifndef SURF_GEOM_RAY_SAMPLING_H
#define SURF_GEOM_RAY_SAMPLING_H

#include "geom/ray/bvh.h"

/* A length just above the rounding of any point of the triangle. */
float surf_ray_step(const surf_vec3 corners[3]);
/* A point of a triangle, moved along the unit `face_normal` just far enough that rounding cannot
 * put it behind: the step is in proportion to the corners' coordinates. */
surf_vec3 surf_ray_origin(surf_vec3 position, surf_vec3 face_normal, const surf_vec3 corners[3]);

/* Two unit vectors that make a right-handed frame with the unit `normal`. */
void surf_basis(surf_vec3 normal, surf_vec3 *tangent, surf_vec3 *bitangent);

/* A shift of the unit square for texel (x, y). Neighbours get shifts far apart, so what error is
 * left is fine grain that filtering removes. Each `seed` gives another pattern. */
surf_vec2 surf_sample_shift(uint32_t seed, uint32_t x, uint32_t y);
/* Point `index` of `count` that cover [0, 1) x [0, 1) evenly: a shifted Fibonacci lattice. */
surf_vec2 surf_sample_square(uint32_t index, uint32_t count, surf_vec2 shift);
/* Even maps from that square: onto the unit disc; onto directions round a unit normal, in
 * proportion to the cosine; and onto directions within a cone (-1 gives the whole sphere). */
surf_vec2 surf_sample_disc(surf_vec2 square);
surf_vec3 surf_sample_cosine(surf_vec2 square, surf_vec3 normal);
surf_vec3 surf_sample_cone(surf_vec2 square, surf_vec3 axis, float cos_angle);

/* `count` cosine-distributed rays from a point of a surface. A ray that a smooth normal would send
 * below the true face is mirrored in that face. */
typedef struct surf_hemisphere {
    surf_vec3 origin;              /* from surf_ray_origin */
    surf_vec3 normal, face_normal; /* unit */
    surf_vec2 shift;               /* from surf_sample_shift */
    uint32_t count;
    float reach;
} surf_hemisphere;

/* Fills a bundle with as many of the rays from `first` on as fit:
 *
 *     for (uint32_t first = 0; first < rays.count; first += SURF_BUNDLE_RAYS) */
void surf_hemisphere_bundle(const surf_context *ctx, const surf_hemisphere *rays, uint32_t first,
                            surf_bundle *bundle);
/* The same in two steps, between which the caller may move the points. The first leaves points of
 * the unit square in bundle->x and bundle->y. The second makes rays of them, in which x is the turn
 * about the normal from a unit `tangent`. */
void surf_hemisphere_points(const surf_context *ctx, const surf_hemisphere *rays, uint32_t first,
                            surf_bundle *bundle);
void surf_hemisphere_aim(const surf_context *ctx, const surf_hemisphere *rays, surf_vec3 tangent,
                         surf_bundle *bundle);

#endif
