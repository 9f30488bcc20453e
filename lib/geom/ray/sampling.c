#include "base/hash.h"
#include "geom/ray/bvh_tree.h"
#include "geom/ray/sampling_lanes.h"

float surf_ray_step(const surf_vec3 corners[3]) {
    surf_vec3 low = surf_min3(corners[0], surf_min3(corners[1], corners[2]));
    surf_vec3 high = surf_max3(corners[0], surf_max3(corners[1], corners[2]));
    return SURF_MAX(bvh_largest(low), bvh_largest(high)) * 0x1p-21F +
           bvh_largest(surf_sub(high, low)) * 0x1p-17F;
}

/* The least of the point's three weights, or 1 if the triangle has no area. */
static float least_weight(surf_vec3 position, surf_vec3 face_normal, const surf_vec3 corners[3]) {
    float areas[3], sum = 0, least = 1;
    for (size_t k = 0; k < 3; k++) {
        surf_vec3 edge = surf_sub(corners[surf_next_corner(k)], corners[k]);
        areas[k] = surf_dot(surf_cross(edge, surf_sub(position, corners[k])), face_normal);
        sum += areas[k];
    }
    for (size_t k = 0; sum != 0 && k < 3; k++) least = SURF_MIN(least, areas[k] / sum);
    return SURF_MAX(least, 0);
}

/* A point on the very edge also steps inwards. It would otherwise lie in the plane of a wall that
 * stands there, and its grazing rays would catch the slack that closes the edge. */
surf_vec3 surf_ray_origin(surf_vec3 position, surf_vec3 face_normal, const surf_vec3 corners[3]) {
    float step = surf_ray_step(corners);
    surf_vec3 inwards = surf_sub(surf_blend3(corners, 1.0F / 3, 1.0F / 3), position);
    float share = 0x1p-9F + 4 * step / (bvh_largest(inwards) + 16 * step + 1e-30F);
    share -= 3 * least_weight(position, face_normal, corners);
    if (share > 0) position = surf_along(position, inwards, share);
    return surf_along(position, face_normal, step);
}

/* Duff and others, "Building an orthonormal basis, revisited", 2017. */
void surf_basis(surf_vec3 normal, surf_vec3 *tangent, surf_vec3 *bitangent) {
    float sign = normal.z < 0 ? -1.0F : 1.0F;
    float a = -1 / (sign + normal.z), b = normal.x * normal.y * a;
    *tangent = (surf_vec3){1 + sign * normal.x * normal.x * a, sign * b, -sign * normal.x};
    *bitangent = (surf_vec3){b, sign + normal.y * normal.y * a, -normal.y};
}

/* Steps from powers of the plastic number and of square roots: irrational, and unlike each other.
 */
surf_vec2 surf_sample_shift(uint32_t seed, uint32_t x, uint32_t y) {
    uint32_t across = surf_hash2(seed, 0, 0) + x * 0x6a09e667U + y * 0xbb67ae85U;
    uint32_t down = surf_hash2(seed, 1, 0) + x * 0xc13fa9a9U + y * 0x91e10da5U;
    return (surf_vec2){surf_hash_unit(across), surf_hash_unit(down)};
}

surf_vec2 surf_sample_square(uint32_t index, uint32_t count, surf_vec2 shift) {
    f32v x, y;
    lattice_points(u32v_splat(index), count, shift, &x, &y);
    return (surf_vec2){x[0], y[0]};
}

static surf_vec2 on_circle(float turn, float radius) {
    f32v x, y;
    circle_points(f32v_splat(turn), &x, &y);
    return (surf_vec2){x[0] * radius, y[0] * radius};
}

static surf_vec3 round_axis(surf_vec3 axis, surf_vec2 aside, float ahead) {
    surf_vec3 tangent, bitangent;
    surf_basis(axis, &tangent, &bitangent);
    return surf_along(surf_along(surf_scale(tangent, aside.x), bitangent, aside.y), axis, ahead);
}

surf_vec2 surf_sample_disc(surf_vec2 square) {
    return on_circle(square.x, sqrtf(square.y));
}

surf_vec3 surf_sample_cosine(surf_vec2 square, surf_vec3 normal) {
    return round_axis(normal, surf_sample_disc(square), sqrtf(1 - square.y));
}

surf_vec3 surf_sample_cone(surf_vec2 square, surf_vec3 axis, float cos_angle) {
    float drop = square.y * (1 - cos_angle);
    return round_axis(axis, on_circle(square.x, sqrtf(drop * (2 - drop))), 1 - drop);
}

void surf_hemisphere_bundle(const surf_context *ctx, const surf_hemisphere *rays, uint32_t first,
                            surf_bundle *bundle) {
    SURF_KERNEL(ctx, surf_fill_hemisphere)(rays, first, bundle);
}

void surf_hemisphere_points(const surf_context *ctx, const surf_hemisphere *rays, uint32_t first,
                            surf_bundle *bundle) {
    SURF_KERNEL(ctx, surf_fill_square)(rays, first, bundle);
}

void surf_hemisphere_aim(const surf_context *ctx, const surf_hemisphere *rays, surf_vec3 tangent,
                         surf_bundle *bundle) {
    SURF_KERNEL(ctx, surf_turn_square)(rays, tangent, bundle);
}
