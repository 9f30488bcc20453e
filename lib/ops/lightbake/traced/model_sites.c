/* Where each texel's light is taken. A texel that lies just inside other geometry still shows
 * beside it, through filtering, so its site is moved out into the open. */
#include "ops/lightbake/traced/model.h"

#include "base/hash.h"

#define FOOTPRINT 1.05F /* texels that bilinear filtering reaches, and a little more */
#define TIGHT_GAP 0.25F /* texels; what lies under so low a cover is never seen */
#define ENCLOSURE_RAYS 16
#define MAX_MOVES 3
#define THICKEST_CARD 1e-3F /* of the model's size */

static const surf_vec3 *corners_of(const surf_bake *bake, uint32_t triangle) {
    return &bake->model->positions[3 * (size_t)triangle];
}

static surf_vec3 shorten(surf_vec3 step, float longest) {
    return surf_length(step) <= longest ? step : surf_scale(surf_unit(step), longest);
}

static void measure_facets(void *user, surf_chunk chunk) {
    surf_bake *bake = user;
    for (size_t t = chunk.begin; t < chunk.end; t++) {
        const surf_vec3 *p = corners_of(bake, (uint32_t)t);
        const surf_vec2 *uv = &bake->model->uvs[bake->uv_set][3 * t];
        surf_vec3 e1 = surf_sub(p[1], p[0]), e2 = surf_sub(p[2], p[0]);
        float width = (float)bake->width, height = (float)bake->height;
        surf_vec2 a = {(uv[1].x - uv[0].x) * width, (uv[1].y - uv[0].y) * height};
        surf_vec2 b = {(uv[2].x - uv[0].x) * width, (uv[2].y - uv[0].y) * height};
        float area = a.x * b.y - a.y * b.x, inverse = fabsf(area) > 1e-9F ? 1 / area : 0;
        surf_vec3 across = surf_scale(surf_along(surf_scale(e1, b.y), e2, -a.y), inverse);
        surf_vec3 down = surf_scale(surf_along(surf_scale(e2, a.x), e1, -b.x), inverse);
        /* A sliver in UV space would otherwise claim a texel as long as the model. */
        float longest =
            SURF_MIN(4 * SURF_MIN(surf_length(across), surf_length(down)), bake->model_size / 8);
        surf_facet *facet = &bake->facets[t];
        facet->normal = surf_triangle_normal(p);
        facet->steps[0] = shorten(across, longest);
        facet->steps[1] = shorten(down, longest);
        facet->texel_size = SURF_MAX(surf_length(facet->steps[0]), surf_length(facet->steps[1]));
        if (!(facet->texel_size > 0))
            facet->texel_size = bake->model_size / SURF_MAX(width, height);
    }
}

/* Far enough from a surface that a shadow ray from across the model cannot stray into it. */
static float clearance(const surf_bake *bake, uint32_t triangle) {
    return SURF_MIN(bake->facets[triangle].texel_size * 0.01F, bake->model_size * 4e-5F);
}

surf_site surf_bake_site_at(const surf_bake *bake, surf_texel texel, bool back) {
    const surf_vec3 *p = corners_of(bake, texel.triangle);
    float lift = clearance(bake, texel.triangle), area = surf_triangle_area(p), total = 0;
    /* A point on an edge may lie in the plane of the next wall, and see both its sides. So may one
     * at a round coordinate, hence the uneven step. */
    static const float uneven[3] = {0.93F, -0.31F, -0.62F};
    float weights[3];
    for (int k = 0; k < 3; k++) {
        float edge = surf_length(surf_sub(p[(k + 1) % 3], p[(k + 2) % 3]));
        float step = area > 0 ? SURF_MIN(lift * edge / (2 * area), 0.08F) : 0;
        weights[k] = SURF_MAX(texel.weights[k] + step * uneven[k], 4 * step);
        total += weights[k];
    }
    surf_model_point point =
        surf_model_point_at(bake->model, texel.triangle, weights[1] / total, weights[2] / total);
    if (back) {
        point.normal = surf_scale(point.normal, -1);
        point.face_normal = surf_scale(point.face_normal, -1);
    }
    surf_vec3 origin = surf_ray_origin(point.position, point.face_normal, p);
    return (surf_site){surf_along(origin, point.face_normal, lift), point.normal, texel.triangle,
                       SURF_SITE_USED | (back ? SURF_SITE_BACK : 0)};
}

static surf_vec3 face_normal(const surf_bake *bake, const surf_site *site) {
    surf_vec3 normal = bake->facets[site->triangle].normal;
    float facing = surf_dot(normal, site->normal);
    return facing == 0 ? site->normal : surf_scale(normal, facing < 0 ? -1.0F : 1.0F);
}

surf_hemisphere surf_bake_hemisphere(const surf_bake *bake, size_t texel, uint32_t seed,
                                     uint32_t count) {
    const surf_site *site = &bake->sites[texel];
    surf_vec2 shift =
        surf_sample_shift(surf_hash2(bake->params->seed, seed, 0), (uint32_t)(texel % bake->width),
                          (uint32_t)(texel / bake->width));
    return (surf_hemisphere){site->origin, site->normal, face_normal(bake, site),
                             shift,        count,        INFINITY};
}

bool surf_bake_sites_meet(const surf_bake *bake, const surf_site *a, const surf_site *b) {
    float size =
        SURF_MAX(bake->facets[a->triangle].texel_size, bake->facets[b->triangle].texel_size);
    surf_vec3 step = surf_sub(a->origin, b->origin);
    if (surf_dot(step, step) > 12 * size * size || surf_dot(a->normal, b->normal) < 0.5F ||
        ((a->flags ^ b->flags) & (SURF_SITE_BURIED | SURF_SITE_BACK)))
        return false;
    if (!((a->flags | b->flags) & SURF_SITE_CROWDED)) return true;
    /* Raised, so that the ray clears the ridge between two facets. */
    float rise = a->triangle == b->triangle ? 0 : size / 8;
    return !surf_tracer_parts(&bake->tracer, surf_along(a->origin, a->normal, rise),
                              surf_along(b->origin, b->normal, rise));
}

/* ---- Burial ---------------------------------------------------------------------------------- */

/* Whether something lies right over the site, or no ray gets out and most meet back faces. */
static bool is_enclosed(const surf_bake *bake, size_t texel) {
    surf_hemisphere rays = surf_bake_hemisphere(bake, texel, 0, ENCLOSURE_RAYS);
    surf_hit hits[ENCLOSURE_RAYS];
    hits[0] = surf_bvh_nearest(bake->bvh, (surf_ray){rays.origin, rays.face_normal, INFINITY},
                               bake->tracer.filter);
    if (hits[0].triangle == SURF_NO_HIT) return false;
    float gap = hits[0].distance / bake->facets[bake->sites[texel].triangle].texel_size;
    if (gap < (hits[0].back ? 2 * TIGHT_GAP : TIGHT_GAP)) return true;
    if (!hits[0].back) return false;
    surf_bundle bundle;
    surf_hemisphere_bundle(bake->ctx, &rays, 0, &bundle);
    surf_bvh_nearest_bundle(bake->bvh, &bundle, bake->tracer.filter, hits);
    int backs = 0;
    for (int i = 0; i < ENCLOSURE_RAYS; i++) {
        if (hits[i].triangle == SURF_NO_HIT) return false;
        backs += hits[i].back;
    }
    return backs > ENCLOSURE_RAYS / 2;
}

static bool is_double_sided(const surf_model *model, uint32_t triangle) {
    return model->materials[model->material_of[triangle]].double_sided;
}

static void step_through(const surf_bake *bake, surf_site *site, surf_vec3 direction,
                         const surf_hit *hit) {
    float beyond = hit->distance + 4 * clearance(bake, site->triangle);
    site->origin = surf_ray_origin(surf_along(site->origin, direction, beyond), direction,
                                   corners_of(bake, hit->triangle));
    site->flags |= SURF_SITE_MOVED;
}

static bool corners_match(const surf_vec3 *a, const surf_vec3 *b, float tolerance) {
    for (int i = 0; i < 3; i++) {
        bool matched = false;
        for (int k = 0; k < 3; k++) matched |= surf_length(surf_sub(a[i], b[k])) <= tolerance;
        if (!matched) return false;
    }
    return true;
}

/* A flame or a leaf is often two copies of a sheet, pushed apart the wrong way so that they face
 * each other. Each is seen through the other's back, so it is lit from there, unless that is the
 * inside of a solid. */
static void leave_card(const surf_bake *bake, size_t texel) {
    surf_site *site = &bake->sites[texel], within = *site;
    const surf_facet *facet = &bake->facets[site->triangle];
    float thickest = SURF_MIN(facet->texel_size, bake->model_size * THICKEST_CARD);
    surf_ray ray = {site->origin, facet->normal, thickest};
    surf_hit hit = surf_bvh_nearest(bake->bvh, ray, NULL);
    if (hit.triangle == SURF_NO_HIT || hit.back || is_double_sided(bake->model, hit.triangle) ||
        !corners_match(corners_of(bake, site->triangle), corners_of(bake, hit.triangle), thickest))
        return;
    step_through(bake, site, ray.direction, &hit);
    if (is_enclosed(bake, texel)) *site = within;
}

/* Looks toward the eight neighbouring texels, and steps through the nearest back face. That of a
 * double-sided material is a true surface, unless it encloses the site. */
static bool move_out(const surf_bake *bake, surf_site *site, bool enclosed) {
    const surf_facet *facet = &bake->facets[site->triangle];
    surf_bundle probes;
    probes.origin = site->origin;
    probes.count = 0;
    for (int i = 0; i < 9; i++) {
        int x = i % 3 - 1, y = i / 3 - 1;
        surf_vec3 step =
            surf_along(surf_scale(facet->steps[0], (float)x), facet->steps[1], (float)y);
        float length = surf_length(step);
        if (length > 0) surf_bundle_add(&probes, surf_scale(step, 1 / length), length * FOOTPRINT);
    }
    if (probes.count == 0) return false;
    surf_hit hits[9];
    surf_bvh_nearest_bundle(bake->bvh, &probes, bake->tracer.filter, hits);
    uint32_t best = UINT32_MAX;
    for (uint32_t i = 0; i < probes.count; i++) {
        if (hits[i].triangle == SURF_NO_HIT) continue;
        site->flags |= SURF_SITE_CROWDED;
        if (!hits[i].back || (!enclosed && is_double_sided(bake->model, hits[i].triangle)))
            continue;
        if (best == UINT32_MAX || hits[i].distance < hits[best].distance) best = i;
    }
    /* The back of a solid's wall is meant to be inside it. */
    if (best == UINT32_MAX || site->flags & SURF_SITE_BACK) return false;
    step_through(bake, site, surf_bundle_direction(&probes, best), &hits[best]);
    return true;
}

static void place_rows(void *user, surf_chunk chunk) {
    const surf_bake *bake = user;
    for (uint32_t y = (uint32_t)chunk.begin; y < chunk.end; y++)
        for (uint32_t x = 0; x < bake->width; x++) {
            surf_texel texel;
            if (!surf_texel_at(bake->texels, x, y, &texel)) continue;
            size_t at = (size_t)y * bake->width + x;
            surf_site *site = &bake->sites[at];
            if (surf_bake_lights_back(bake, texel.triangle)) {
                surf_site *back = site + (size_t)bake->width * bake->height;
                *back = surf_bake_site_at(bake, texel, true);
                move_out(bake, back, false);
            }
            *site = surf_bake_site_at(bake, texel, false);
            leave_card(bake, at);
            bool enclosed = is_enclosed(bake, at);
            for (int moves = 0; moves < MAX_MOVES && move_out(bake, site, enclosed); moves++) {
                enclosed = is_enclosed(bake, at);
                if (!enclosed) break;
            }
            if (enclosed) site->flags |= SURF_SITE_BURIED;
        }
}

surf_status surf_bake_place_sites(surf_bake *bake, surf_error *err) {
    bake->facets = SURF_NEW(&bake->arena, surf_facet, bake->model->triangle_count);
    bake->sites = SURF_NEW(&bake->arena, surf_site, surf_bake_area(bake));
    if (bake->arena.failed) return surf_out_of_memory(err);
    surf_parallel_for(bake->ctx, bake->model->triangle_count, 4096, measure_facets, bake);
    surf_parallel_stage(bake->ctx, "texels", bake->height, 4, place_rows, bake);
    return SURF_OK;
}
