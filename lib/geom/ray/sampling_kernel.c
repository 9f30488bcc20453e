/* Points of the sampling lattice, and directions made from them, several at once. */
#include "geom/ray/ray_triangle.h"
#include "geom/ray/sampling_lanes.h"

RAY_INLINE void fill_square(const surf_hemisphere *rays, uint32_t first, surf_bundle *bundle) {
    bundle->count = SURF_MIN(rays->count - first, SURF_BUNDLE_RAYS);
    for (uint32_t i = 0; i < bundle->count; i += LANES) {
        f32v turn, area;
        lattice_points((u32v)i32v_index() + (first + i), rays->count, rays->shift, &turn, &area);
        f32v_store(bundle->x + i, turn);
        f32v_store(bundle->y + i, area);
    }
}

RAY_INLINE void turn_square(const surf_hemisphere *rays, surf_vec3 tangent, surf_vec3 bitangent,
                            surf_bundle *bundle) {
    surf_vec3 normal = rays->normal;
    vec3v face = vec3v_splat(rays->face_normal);
    bundle->origin = rays->origin;
    for (uint32_t i = 0; i < bundle->count; i += LANES) {
        f32v area = f32v_load(bundle->y + i), radius = f32v_sqrt(area), x, y;
        circle_points(f32v_load(bundle->x + i), &x, &y);
        vec3v local = {x * radius, y * radius, f32v_sqrt(1 - area)};
        vec3v d = {vec3v_dot(local, vec3v_splat((surf_vec3){tangent.x, bitangent.x, normal.x})),
                   vec3v_dot(local, vec3v_splat((surf_vec3){tangent.y, bitangent.y, normal.y})),
                   vec3v_dot(local, vec3v_splat((surf_vec3){tangent.z, bitangent.z, normal.z}))};
        f32v sunk = 2 * f32v_min(vec3v_dot(d, face), f32v_splat(0));
        f32v_store(bundle->x + i, d.x - face.x * sunk);
        f32v_store(bundle->y + i, d.y - face.y * sunk);
        f32v_store(bundle->z + i, d.z - face.z * sunk);
        f32v_store(bundle->reach + i, f32v_splat(rays->reach));
    }
}

void KERNEL(surf_fill_hemisphere)(const surf_hemisphere *rays, uint32_t first,
                                  surf_bundle *bundle) {
    surf_vec3 tangent, bitangent;
    surf_basis(rays->normal, &tangent, &bitangent);
    fill_square(rays, first, bundle);
    turn_square(rays, tangent, bitangent, bundle);
}

void KERNEL(surf_fill_square)(const surf_hemisphere *rays, uint32_t first, surf_bundle *bundle) {
    fill_square(rays, first, bundle);
}

void KERNEL(surf_turn_square)(const surf_hemisphere *rays, surf_vec3 tangent, surf_bundle *bundle) {
    turn_square(rays, tangent, surf_cross(rays->normal, tangent), bundle);
}
