#include "geom/ray/occlusion.h"

/* `side` is 1 for rays that leave the surface, and -1 for those that enter it. */
static surf_hemisphere rays_from(const surf_occluder *occluder, const surf_model_point *point,
                                 surf_vec2 shift, float side) {
    const surf_vec3 *corners = occluder->model->positions + 3 * (size_t)point->triangle;
    surf_vec3 face = surf_scale(point->face_normal, side);
    return (surf_hemisphere){.origin = surf_ray_origin(point->position, face, corners),
                             .normal = surf_scale(point->normal, side),
                             .face_normal = face,
                             .shift = shift,
                             .count = occluder->samples,
                             .reach = occluder->reach};
}

float surf_occlusion_at(const surf_occluder *occluder, const surf_model_point *point,
                        surf_vec2 shift, surf_vec3 *bent) {
    surf_hemisphere rays = rays_from(occluder, point, shift, 1);
    surf_vec3 all = {0, 0, 0}, hidden = {0, 0, 0};
    uint32_t open = rays.count;
    for (uint32_t first = 0; first < rays.count; first += SURF_BUNDLE_RAYS) {
        surf_bundle bundle;
        surf_hemisphere_bundle(occluder->ctx, &rays, first, &bundle);
        uint64_t blocked = surf_bvh_blocked_bundle(occluder->bvh, &bundle, occluder->filter);
        open -= (uint32_t)__builtin_popcountll(blocked);
        for (uint32_t i = 0; bent && i < bundle.count; i++) {
            surf_vec3 direction = surf_bundle_direction(&bundle, i);
            all = surf_add(all, direction);
            hidden = surf_along(hidden, direction, (float)(blocked >> i & 1));
        }
    }
    float share = (float)open / (float)rays.count;
    if (!bent) return share;
    /* The rays' own mean strays from the normal. Taking that off leaves open ground exactly flat.
     */
    surf_vec3 stray = surf_sub(all, surf_scale(point->normal, surf_dot(all, point->normal)));
    *bent = surf_unit(surf_along(surf_sub(all, hidden), stray, -share));
    if (!open || open == rays.count || surf_is_zero(*bent)) *bent = point->normal;
    return share;
}

float surf_thickness_at(const surf_occluder *occluder, const surf_model_point *point,
                        surf_vec2 shift) {
    surf_hemisphere rays = rays_from(occluder, point, shift, -1);
    double sum = 0;
    for (uint32_t first = 0; first < rays.count; first += SURF_BUNDLE_RAYS) {
        surf_bundle bundle;
        surf_hit hits[SURF_BUNDLE_RAYS];
        surf_hemisphere_bundle(occluder->ctx, &rays, first, &bundle);
        surf_bvh_nearest_bundle(occluder->bvh, &bundle, occluder->filter, hits);
        for (uint32_t i = 0; i < bundle.count; i++) sum += hits[i].distance;
    }
    return (float)(sum / rays.count / rays.reach);
}
