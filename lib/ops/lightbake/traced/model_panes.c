/* Glass and blended materials. Rays pass them as they pass holes, and what they let through is then
 * multiplied up along the ray, in a tree that holds these panes alone. Light is not bent. */
#include "geom/asset/material.h"
#include "ops/lightbake/traced/model.h"

#include <string.h>

#define MOST_PANES 64 /* along one ray; the rest are taken to be clear */

static bool may_be_pane(const surf_material *material) {
    return material->alpha_mode == SURF_ALPHA_BLEND || material->transmission > 0;
}

surf_pane surf_pane_at(const surf_model *model, uint32_t triangle, float u, float v) {
    const surf_material *material = &model->materials[model->material_of[triangle]];
    surf_pane pane = {.cover = 1, .reflects = 1};
    if (material->alpha_mode == SURF_ALPHA_OPAQUE && !(material->transmission > 0)) return pane;
    surf_color color = surf_model_base_color_at(model, triangle, u, v);
    if (material->alpha_mode == SURF_ALPHA_MASK) pane.cover = color.a >= material->alpha_cutoff;
    if (material->alpha_mode == SURF_ALPHA_BLEND) pane.cover = surf_saturate(color.a);
    float glass = surf_saturate(material->transmission);
    if (glass > 0)
        glass *= surf_model_texture_at(model, SURF_TEXTURE_TRANSMISSION, triangle, u, v).r;
    surf_vec3 tint = {surf_saturate(color.r), surf_saturate(color.g), surf_saturate(color.b)};
    float clear = 1 - pane.cover;
    pane.passes = surf_along((surf_vec3){clear, clear, clear}, tint, pane.cover * glass);
    pane.reflects = pane.cover * (1 - glass);
    return pane;
}

static bool stops_all(const void *model, uint32_t triangle, float u, float v) {
    return surf_is_zero(surf_pane_at(model, triangle, u, v).passes);
}

/* Goes through the panes along a ray, from the first one's hit. Returns what they pass, and adds
 * what they send back to *own if there is a `light`. */
static surf_vec3 cross_panes(const surf_bake *bake, surf_ray ray, surf_hit hit,
                             surf_pane_light *light, const void *user, surf_vec3 *own) {
    surf_vec3 through = {1, 1, 1}, start = ray.origin;
    float gone = 0, reach = ray.reach;
    for (int count = 0; count < MOST_PANES && hit.triangle != SURF_NO_HIT; count++) {
        hit.triangle = bake->pane_triangles[hit.triangle];
        hit.distance += gone;
        surf_pane pane = surf_pane_at(bake->model, hit.triangle, hit.u, hit.v);
        /* A solid part is the surface that the ray ends on. */
        if (!surf_is_zero(pane.passes)) {
            if (light && pane.cover > 0)
                *own = surf_add(*own, surf_mul(through, light(user, &pane, ray.direction, &hit)));
            through = surf_mul(through, pane.passes);
        }
        /* Far enough that the same pane is not met again, even at a slant or across an edge. */
        float slant = fabsf(surf_dot(bake->facets[hit.triangle].normal, ray.direction));
        float step = surf_ray_step(&bake->model->positions[3 * (size_t)hit.triangle]);
        gone = hit.distance + (step + hit.distance * 0x1p-20F) / SURF_MAX(slant, 0.01F);
        if (!(gone < reach)) break;
        ray = (surf_ray){surf_along(start, ray.direction, gone), ray.direction, reach - gone};
        hit = surf_bvh_nearest(bake->panes, ray, NULL);
    }
    return through;
}

static surf_ray ray_of(const surf_bundle *bundle, uint32_t i) {
    return (surf_ray){bundle->origin, surf_bundle_direction(bundle, i), bundle->reach[i]};
}

static void transmit(const void *user, const surf_bundle *bundle, uint64_t rays,
                     surf_vec3 *shares) {
    const surf_bake *bake = user;
    surf_bundle chosen;
    surf_hit hits[SURF_BUNDLE_RAYS];
    chosen.origin = bundle->origin;
    chosen.count = 0;
    for (uint32_t i = 0; i < bundle->count; i++)
        if (rays >> i & 1)
            surf_bundle_add(&chosen, surf_bundle_direction(bundle, i), bundle->reach[i]);
    surf_bvh_nearest_bundle(bake->panes, &chosen, NULL, hits);
    for (uint32_t i = 0, k = 0; i < bundle->count; i++)
        if (rays >> i & 1)
            shares[i] = cross_panes(bake, ray_of(bundle, i), hits[k++], NULL, NULL, NULL);
}

void surf_bake_see_through(const surf_bake *bake, const surf_bundle *bundle, const surf_hit *hits,
                           surf_pane_light *light, const void *user, surf_vec3 *seen) {
    surf_bundle ended = *bundle;
    surf_hit firsts[SURF_BUNDLE_RAYS];
    for (uint32_t i = 0; i < bundle->count; i++) ended.reach[i] = hits[i].distance;
    surf_bvh_nearest_bundle(bake->panes, &ended, NULL, firsts);
    for (uint32_t i = 0; i < bundle->count; i++) {
        if (firsts[i].triangle == SURF_NO_HIT) continue;
        surf_vec3 own = {0, 0, 0};
        surf_vec3 through = cross_panes(bake, ray_of(&ended, i), firsts[i], light, user, &own);
        seen[i] = surf_add(own, surf_mul(seen[i], through));
    }
}

surf_status surf_bake_find_panes(surf_bake *bake, surf_error *err) {
    const surf_model *model = bake->model;
    size_t count = 0;
    for (size_t t = 0; t < model->triangle_count; t++)
        count += may_be_pane(surf_bake_material(bake, t));
    bake->filter = (surf_ray_filter){stops_all, model};
    bake->tracer = (surf_tracer){.ctx = bake->ctx, .bvh = bake->bvh, .transmit_user = bake};
    if (count || surf_model_has_holes(model)) bake->tracer.filter = &bake->filter;
    if (count == 0) return SURF_OK;
    bake->tracer.transmit = transmit;
    bake->pane_triangles = SURF_NEW(&bake->arena, uint32_t, count);
    surf_vec3 *corners = SURF_NEW(&bake->arena, surf_vec3, 3 * count);
    if (bake->arena.failed) return surf_out_of_memory(err);
    for (size_t t = 0, i = 0; t < model->triangle_count; t++) {
        if (!may_be_pane(surf_bake_material(bake, t))) continue;
        memcpy(&corners[3 * i], &model->positions[3 * t], 3 * sizeof *corners);
        bake->pane_triangles[i++] = (uint32_t)t;
    }
    return surf_bvh_create(bake->ctx, corners, count, &bake->panes, err);
}
