/* Shadow rays from one point, each of which brings its own light if nothing is in its way. */
#include "ops/lightbake/traced/model.h"

void surf_aimed_begin(surf_aimed_rays *rays, const surf_bake *bake, surf_vec3 origin) {
    rays->bake = bake;
    rays->bundle.origin = origin;
    rays->bundle.count = 0;
    rays->halves[0] = rays->halves[1] = (surf_vec3){0, 0, 0};
}

void surf_aimed_flush(surf_aimed_rays *rays) {
    const surf_tracer *tracer = &rays->bake->tracer;
    if (rays->bundle.count == 0) return;
    uint64_t blocked = surf_bvh_blocked_bundle(tracer->bvh, &rays->bundle, tracer->filter);
    surf_vec3 shares[SURF_BUNDLE_RAYS];
    if (tracer->transmit) tracer->transmit(tracer->transmit_user, &rays->bundle, ~blocked, shares);
    for (uint32_t i = 0; i < rays->bundle.count; i++) {
        if (blocked >> i & 1) continue;
        surf_vec3 light = tracer->transmit ? surf_mul(rays->light[i], shares[i]) : rays->light[i];
        rays->halves[rays->half[i]] = surf_add(rays->halves[rays->half[i]], light);
    }
    rays->bundle.count = 0;
}

void surf_aimed_add(surf_aimed_rays *rays, uint32_t number, surf_vec3 direction, float reach,
                    surf_vec3 light) {
    if (surf_is_zero(light)) return;
    rays->light[rays->bundle.count] = light;
    rays->half[rays->bundle.count] = number & 1;
    surf_bundle_add(&rays->bundle, direction, reach);
    if (rays->bundle.count == SURF_BUNDLE_RAYS) surf_aimed_flush(rays);
}
