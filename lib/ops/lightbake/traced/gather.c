/* Light and dirt that are gathered over a hemisphere. */
#include "ops/lightbake/traced/integrator.h"

surf_estimate surf_estimate_from_halves(const surf_vec3 halves[2], uint32_t count) {
    surf_vec3 mean = surf_scale(surf_add(halves[0], halves[1]), 1 / (float)count);
    uint32_t even_count = (count + 1) / 2;
    float error = surf_brightness(halves[0]) / (float)even_count - surf_brightness(mean);
    return (surf_estimate){mean, error * error};
}

surf_estimate surf_gather(const surf_tracer *tracer, const surf_hemisphere *rays,
                          surf_radiance *radiance, const void *user) {
    surf_vec3 halves[2] = {{0, 0, 0}, {0, 0, 0}};
    for (uint32_t first = 0; first < rays->count; first += SURF_BUNDLE_RAYS) {
        surf_bundle bundle;
        surf_hit hits[SURF_BUNDLE_RAYS];
        surf_vec3 seen[SURF_BUNDLE_RAYS];
        surf_hemisphere_bundle(tracer->ctx, rays, first, &bundle);
        surf_bvh_nearest_bundle(tracer->bvh, &bundle, tracer->filter, hits);
        radiance(user, rays, &bundle, hits, seen);
        for (uint32_t i = 0; i < bundle.count; i++)
            halves[i & 1] = surf_add(halves[i & 1], seen[i]);
    }
    return surf_estimate_from_halves(halves, rays->count);
}

void surf_dirt_probe(const surf_tracer *tracer, const surf_bundle *bundle, float sums[2]) {
    surf_hit hits[SURF_BUNDLE_RAYS];
    surf_bvh_nearest_bundle(tracer->bvh, bundle, tracer->filter, hits);
    for (uint32_t i = 0; i < bundle->count; i++) {
        uint32_t triangle = hits[i].triangle;
        if (triangle == SURF_NO_HIT || (tracer->is_sky && tracer->is_sky[triangle])) continue;
        sums[i & 1] += 1 - hits[i].distance / bundle->reach[i];
    }
}

float surf_dirt_factor(const surf_dirt *dirt, float enclosure) {
    if (!(enclosure > 0)) return 1;
    if (dirt->gain != 1) enclosure = (float)surf_pow(enclosure, dirt->gain);
    return 1 - surf_saturate(dirt->scale * enclosure);
}
