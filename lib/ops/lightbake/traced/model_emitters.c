/* Emissive triangles as lights, by multiple importance sampling with the power heuristic (Veach and
 * Guibas, 1995). */
#include "geom/asset/material.h"
#include "ops/lightbake/traced/model.h"

#include <string.h>

#define GRID 256U
#define MAX_GRIDS 64
#define POWER_SAMPLES 32 /* of a triangle whose emission comes from a picture */

static const surf_material *material_of(const surf_model *model, size_t triangle) {
    return &model->materials[model->material_of[triangle]];
}

static surf_vec2 onto_triangle(surf_vec2 square) {
    float root = sqrtf(square.x);
    return (surf_vec2){root * (1 - square.y), root * square.y};
}

/* ---- Which triangles glow -------------------------------------------------------------------- */

/* Which cells of a coarse grid over a picture hold anything but black, or lie next to it. Most of
 * an emissive picture is black, and rays need not read that. */
typedef struct glow_grid {
    const surf_image *image;
    bool cells[GRID][GRID];
} glow_grid;

static uint32_t cell_of(int64_t texel, uint32_t side) {
    return (uint32_t)((uint64_t)surf_wrap((int32_t)texel, (int32_t)side) * GRID / side);
}

static void map_glow(glow_grid *grid, const surf_image *image) {
    memset(grid->cells, 0, sizeof grid->cells);
    grid->image = image;
    for (uint32_t y = 0; y < image->height; y++)
        for (uint32_t left = 0; left < image->width; left += GRID) {
            uint16_t rgba[GRID][4];
            uint32_t count = SURF_MIN(image->width - left, GRID);
            surf_image_read16(image, left, y, count, rgba[0]);
            for (uint32_t x = 0; x < count; x++) {
                if (!(rgba[x][0] | rgba[x][1] | rgba[x][2])) continue;
                for (int64_t k = 0; k < 9; k++)
                    grid->cells[cell_of(y + k / 3 - 1, image->height)]
                               [cell_of(left + x + k % 3 - 1, image->width)] = true;
            }
        }
}

static bool may_glow(const surf_model *model, size_t triangle, const glow_grid *grid) {
    const surf_texture *texture = &material_of(model, triangle)->textures[SURF_TEXTURE_EMISSIVE];
    if (texture->transformed || !surf_model_has_uvs(model, triangle, texture->uv_set)) return true;
    const surf_vec2 *uv = &model->uvs[texture->uv_set][3 * triangle];
    const uint32_t sides[2] = {grid->image->width, grid->image->height};
    uint32_t low[2] = {GRID, GRID}, high[2] = {0, 0};
    for (int i = 0; i < 6; i++) {
        float place = i % 2 ? uv[i / 2].y : uv[i / 2].x;
        if (place < 0 || place > 1) return true;
        uint32_t side = sides[i % 2];
        uint32_t cell = cell_of(SURF_MIN((uint32_t)(place * (float)side), side - 1), side);
        low[i % 2] = SURF_MIN(low[i % 2], cell);
        high[i % 2] = SURF_MAX(high[i % 2], cell);
    }
    for (uint32_t y = low[1]; y <= high[1]; y++)
        if (memchr(&grid->cells[y][low[0]], true, high[0] - low[0] + 1)) return true;
    return false;
}

static surf_status mark_glowing(surf_bake *bake, surf_error *err) {
    const surf_model *model = bake->model;
    glow_grid *grids[MAX_GRIDS];
    size_t grid_count = 0;
    for (size_t t = 0; t < model->triangle_count; t++) {
        const surf_image *image = material_of(model, t)->textures[SURF_TEXTURE_EMISSIVE].image;
        bake->facets[t].glows = surf_brightness(material_of(model, t)->emissive) > 0;
        if (!bake->facets[t].glows || !image) continue;
        size_t i = 0;
        while (i < grid_count && grids[i]->image != image) i++;
        if (i == MAX_GRIDS) continue;
        if (i == grid_count) {
            grids[grid_count++] = SURF_NEW(&bake->arena, glow_grid, 1);
            if (!grids[i]) return surf_out_of_memory(err);
            map_glow(grids[i], image);
        }
        bake->facets[t].glows = may_glow(model, t, grids[i]);
    }
    return SURF_OK;
}

/* ---- Their chances of being picked ----------------------------------------------------------- */

/* Leaves each triangle's mean brightness in its density. One that is wrongly taken for dark is
 * still found by the gathering rays. */
static void measure_emission(void *user, surf_chunk chunk) {
    const surf_bake *bake = user;
    for (uint32_t t = (uint32_t)chunk.begin; t < chunk.end; t++) {
        const surf_material *material = material_of(bake->model, t);
        if (!bake->facets[t].glows) continue;
        uint32_t count = material->textures[SURF_TEXTURE_EMISSIVE].image ? POWER_SAMPLES : 1;
        for (uint32_t i = 0; i < count; i++) {
            surf_vec2 at = onto_triangle(surf_sample_square(i, count, (surf_vec2){0.01F, 0.3F}));
            surf_vec3 emission = surf_model_emissive_at(bake->model, t, at.x, at.y);
            bake->facets[t].density += surf_brightness(emission) / (float)count;
        }
    }
}

surf_status surf_bake_find_emitters(surf_bake *bake, surf_error *err) {
    const surf_model *model = bake->model;
    if (bake->params->emissive_strength == 0) return SURF_OK;
    SURF_TRY(mark_glowing(bake, err));
    surf_parallel_for(bake->ctx, model->triangle_count, 1024, measure_emission, bake);
    size_t count = 0;
    for (size_t t = 0; t < model->triangle_count; t++) count += bake->facets[t].density > 0;
    bake->emitters = SURF_NEW(&bake->arena, surf_emitter, count);
    if (!bake->emitters) return surf_out_of_memory(err);
    double total = 0;
    for (uint32_t t = 0; t < model->triangle_count; t++) {
        bake->glows |= bake->facets[t].glows;
        double power =
            (double)bake->facets[t].density * surf_triangle_area(&model->positions[3 * (size_t)t]);
        if (!(power > 0 && power < INFINITY)) {
            bake->facets[t].density = 0;
            continue;
        }
        total += power;
        bake->emitters[bake->emitter_count++] = (surf_emitter){t, total};
    }
    for (size_t i = 0; i < bake->emitter_count; i++) {
        surf_facet *facet = &bake->facets[bake->emitters[i].triangle];
        facet->density = (float)(facet->density / total);
        bake->emitters[i].chance_so_far /= total;
    }
    return SURF_OK;
}

/* ---- Rays ------------------------------------------------------------------------------------ */

/* Picks an emitter by square->x, and stretches what is left of that number over 0..1 again. */
static uint32_t pick_emitter(const surf_bake *bake, surf_vec2 *square) {
    size_t low = 0, high = bake->emitter_count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (bake->emitters[middle].chance_so_far > square->x)
            high = middle;
        else
            low = middle + 1;
    }
    double before = low ? bake->emitters[low - 1].chance_so_far : 0;
    square->x =
        surf_saturate((float)((square->x - before) / (bake->emitters[low].chance_so_far - before)));
    return bake->emitters[low].triangle;
}

/* How much likelier a direction is to be aimed along than gathered along. Negative where no light
 * comes that way. */
static float aiming_odds(const surf_bake *bake, uint32_t triangle, surf_vec3 normal,
                         surf_vec3 direction, float distance) {
    const surf_facet *facet = &bake->facets[triangle];
    float leaving = -surf_dot(facet->normal, direction), arriving = surf_dot(normal, direction);
    if (material_of(bake->model, triangle)->double_sided) leaving = fabsf(leaving);
    if (!(leaving > 0 && arriving > 0)) return -1;
    float odds = facet->density * distance * distance * SURF_PI_F / (leaving * arriving);
    return odds < 1e15F ? odds : 1e15F;
}

static surf_vec3 emission(const surf_bake *bake, uint32_t triangle, surf_vec2 at, float weight) {
    return surf_scale(surf_model_emissive_at(bake->model, triangle, at.x, at.y),
                      weight * bake->params->emissive_strength);
}

surf_vec3 surf_bake_emission_met(const surf_bake *bake, surf_vec3 normal, surf_vec3 direction,
                                 const surf_hit *hit) {
    float odds = aiming_odds(bake, hit->triangle, normal, direction, hit->distance);
    if (odds < 0) return (surf_vec3){0, 0, 0};
    return emission(bake, hit->triangle, (surf_vec2){hit->u, hit->v}, 1 / (1 + odds * odds));
}

typedef struct aimed_rays {
    surf_bundle bundle;
    struct {
        uint32_t triangle, half;
        surf_vec2 at;
        float weight;
    } aims[SURF_BUNDLE_RAYS];
} aimed_rays;

static void aim_ray(const surf_bake *bake, const surf_hemisphere *rays, uint32_t number,
                    aimed_rays *out) {
    surf_vec2 square = surf_sample_square(number, rays->count, rays->shift);
    uint32_t triangle = pick_emitter(bake, &square);
    surf_vec2 at = onto_triangle(square);
    surf_vec3 target = surf_blend3(&bake->model->positions[3 * (size_t)triangle], at.x, at.y);
    surf_vec3 step = surf_sub(target, rays->origin);
    float distance = surf_length(step);
    if (!(surf_dot(step, rays->face_normal) > 0 && distance > 0)) return;
    surf_vec3 direction = surf_scale(step, 1 / distance);
    float odds = aiming_odds(bake, triangle, rays->normal, direction, distance);
    if (!(odds > 0)) return;
    if (bake->tracer.filter && !surf_model_is_solid_at(bake->model, triangle, at.x, at.y)) return;
    uint32_t i = out->bundle.count;
    out->aims[i].triangle = triangle;
    out->aims[i].half = number & 1;
    out->aims[i].at = at;
    out->aims[i].weight = odds / (1 + odds * odds);
    surf_bundle_add(&out->bundle, direction, distance * 0.999F);
}

surf_estimate surf_bake_aim_at_emitters(const surf_bake *bake, const surf_hemisphere *rays) {
    surf_vec3 halves[2] = {{0, 0, 0}, {0, 0, 0}};
    aimed_rays aimed;
    aimed.bundle.origin = rays->origin;
    for (uint32_t number = 0; number < rays->count;) {
        aimed.bundle.count = 0;
        while (number < rays->count && aimed.bundle.count < SURF_BUNDLE_RAYS)
            aim_ray(bake, rays, number++, &aimed);
        if (aimed.bundle.count == 0) break;
        uint64_t blocked = surf_bvh_blocked_bundle(bake->bvh, &aimed.bundle, bake->tracer.filter);
        for (uint32_t i = 0; i < aimed.bundle.count; i++) {
            if (blocked >> i & 1) continue;
            surf_vec3 *half = &halves[aimed.aims[i].half];
            *half = surf_add(*half, emission(bake, aimed.aims[i].triangle, aimed.aims[i].at,
                                             aimed.aims[i].weight));
        }
    }
    return surf_estimate_from_halves(halves, rays->count);
}
