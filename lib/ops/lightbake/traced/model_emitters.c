/* Emissive triangles as lights, by multiple importance sampling with the power heuristic (Veach and
 * Guibas, 1995). */
#include "geom/asset/material.h"
#include "ops/lightbake/traced/model.h"

/* Picks an emitter by square->x, and stretches what is left of that number over 0..1 again. */
static const surf_emitter *pick_emitter(const surf_bake *bake, surf_vec2 *square) {
    const surf_emitter *emitters = bake->emitters.items;
    size_t low = 0, high = bake->emitters.count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (emitters[middle].chance_so_far > square->x)
            high = middle;
        else
            low = middle + 1;
    }
    double before = low ? emitters[low - 1].chance_so_far : 0;
    square->x =
        surf_saturate((float)((square->x - before) / (emitters[low].chance_so_far - before)));
    return &emitters[low];
}

/* How much likelier a direction is to be aimed along than gathered along. Negative where no light
 * comes that way. */
static float aiming_odds(const surf_bake *bake, uint32_t triangle, float density, surf_vec3 normal,
                         surf_vec3 direction, float distance) {
    float leaving = -surf_dot(bake->facets[triangle].normal, direction);
    float arriving = surf_dot(normal, direction);
    if (surf_bake_material(bake, triangle)->double_sided) leaving = fabsf(leaving);
    if (!(leaving > 0 && arriving > 0)) return -1;
    float odds = density * distance * distance * SURF_PI_F / (leaving * arriving);
    return odds < 1e15F ? odds : 1e15F;
}

static surf_vec3 emission(const surf_bake *bake, uint32_t triangle, surf_vec2 at, float weight) {
    return surf_scale(surf_model_emissive_at(bake->model, triangle, at.x, at.y),
                      weight * bake->params->emissive_strength);
}

surf_vec3 surf_bake_emission_met(const surf_bake *bake, surf_vec3 normal, surf_vec3 direction,
                                 const surf_hit *hit) {
    surf_vec2 at = {hit->u, hit->v};
    float density = surf_bake_emitter_density(bake, hit->triangle, at);
    float odds = aiming_odds(bake, hit->triangle, density, normal, direction, hit->distance);
    if (odds < 0) return (surf_vec3){0, 0, 0};
    return emission(bake, hit->triangle, at, 1 / (1 + odds * odds));
}

static void aim_ray(const surf_bake *bake, const surf_hemisphere *rays, uint32_t number,
                    surf_aimed_rays *out) {
    surf_vec2 square = surf_sample_square(number, rays->count, rays->shift);
    const surf_emitter *emitter = pick_emitter(bake, &square);
    uint32_t triangle = emitter->triangle;
    surf_vec2 at = surf_emitter_point(emitter, surf_onto_triangle(square));
    surf_vec3 target = surf_blend3(&bake->model->positions[3 * (size_t)triangle], at.x, at.y);
    surf_vec3 step = surf_sub(target, rays->origin);
    float distance = surf_length(step);
    if (!(surf_dot(step, rays->face_normal) > 0 && distance > 0)) return;
    surf_vec3 direction = surf_scale(step, 1 / distance);
    float odds = aiming_odds(bake, triangle, emitter->density, rays->normal, direction, distance);
    if (!(odds > 0)) return;
    float weight = odds / (1 + odds * odds);
    if (bake->tracer.filter) weight *= surf_pane_at(bake->model, triangle, at.x, at.y).cover;
    surf_aimed_add(out, number, direction, distance * 0.999F, emission(bake, triangle, at, weight));
}

surf_estimate surf_bake_aim_at_emitters(const surf_bake *bake, const surf_hemisphere *rays) {
    surf_aimed_rays aimed;
    surf_aimed_begin(&aimed, bake, rays->origin);
    for (uint32_t number = 0; number < rays->count; number++) aim_ray(bake, rays, number, &aimed);
    surf_aimed_flush(&aimed);
    return surf_estimate_from_halves(aimed.halves, rays->count);
}
