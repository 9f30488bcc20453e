/* A model's lamps, and their direct light on its texels. */
#include "base/hash.h"
#include "image/srgb.h"
#include "ops/lightbake/traced/model.h"

#define TILE 8
#define FEWEST_SOFT_RAYS 4

/* ---- Lamps ----------------------------------------------------------------------------------- */

static void add_lamp(surf_bake *bake, surf_lamp lamp, surf_vec3 color, float intensity) {
    lamp.color = color;
    lamp.power = intensity / SURF_PI_F;
    lamp.falloff = SURF_FALLOFF_WINDOWED;
    lamp.eased_cone = true;
    lamp.nearest = SURF_MAX(lamp.radius, bake->model_size * 1e-5F);
    if (lamp.power > 0) bake->lamps[bake->lamp_count++] = lamp;
}

static void add_recipe_light(surf_bake *bake, const surf_light *light) {
    surf_vec3 color = {surf_srgb_to_linear(light->color.r), surf_srgb_to_linear(light->color.g),
                       surf_srgb_to_linear(light->color.b)};
    if (light->type == SURF_LIGHT_SKY) {
        bake->sky = surf_along(bake->sky, color, light->intensity);
        return;
    }
    surf_lamp lamp = surf_recipe_lamp(light, (surf_vec3){0, 1, 0});
    lamp.radius = light->type == SURF_LIGHT_SUN
                      ? (float)surf_radians(SURF_MIN(light->radius, 90.0F))
                      : light->radius;
    add_lamp(bake, lamp, color, light->intensity);
}

static void add_model_light(surf_bake *bake, const surf_model_light *light) {
    surf_lamp lamp = {.shape =
                          light->type == SURF_MODEL_LIGHT_SUN ? SURF_LAMP_SUN : SURF_LAMP_POINT,
                      .position = light->position,
                      .direction = light->direction,
                      .fade = light->range > 0 ? 1 / light->range : 0,
                      .has_cone = light->type == SURF_MODEL_LIGHT_SPOT};
    if (lamp.has_cone) {
        lamp.cos_outer = (float)surf_cos(light->outer_angle);
        lamp.cos_inner = (float)surf_cos(light->inner_angle);
    }
    add_lamp(bake, lamp, light->color, light->intensity * bake->params->model_lights);
}

surf_status surf_bake_find_lamps(surf_bake *bake, surf_error *err) {
    const surf_lightmap_params *params = bake->params;
    bake->lamps =
        SURF_NEW(&bake->arena, surf_lamp, params->light_count + bake->model->light_count + 1);
    if (!bake->lamps) return surf_out_of_memory(err);
    for (size_t i = 0; i < params->light_count; i++) add_recipe_light(bake, &params->lights[i]);
    for (size_t i = 0; i < bake->model->light_count; i++)
        add_model_light(bake, &bake->model->lights[i]);
    if (params->light_count == 0 && bake->lamp_count == 0 && !bake->glows) {
        surf_warn(bake->ctx, "nothing gives light, so a sky and a sun do; add `lights` to choose");
        surf_lamp sun = {.shape = SURF_LAMP_SUN,
                         .direction = surf_unit((surf_vec3){1, -3, -2}),
                         .radius = 0.05F};
        add_lamp(bake, sun, (surf_vec3){1, 1, 1}, 2);
        bake->sky = (surf_vec3){0.4F, 0.4F, 0.4F};
    }
    return SURF_OK;
}

/* ---- Direct light ---------------------------------------------------------------------------- */

typedef struct direct_pass {
    const surf_bake *bake;
    surf_tracer tracer;
    surf_estimate *direct;
} direct_pass;

typedef struct texel_batch {
    surf_receivers points;
    size_t texel[SURF_BATCH];
    float share[SURF_BATCH]; /* of its texel */
} texel_batch;

static void light_batch(const direct_pass *pass, texel_batch *batch) {
    const surf_bake *bake = pass->bake;
    uint32_t count = batch->points.count;
    float sums[3][SURF_BATCH] = {{0}}, variance[SURF_BATCH] = {0};
    for (size_t k = 0; k < bake->lamp_count && count; k++) {
        const surf_lamp *lamp = &bake->lamps[k];
        surf_shine shine;
        if (!surf_lamp_shine(&pass->tracer, lamp, &batch->points, &shine)) continue;
        SURF_KERNEL(bake->ctx, surf_lamp_add)(sums, shine.amount, batch->share, lamp->color, count);
        for (uint32_t i = 0; surf_lamp_is_soft(lamp) && i < count; i++) {
            float error = shine.error[i] * batch->share[i] * surf_brightness(lamp->color);
            variance[i] += error * error;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        surf_estimate *texel = &pass->direct[batch->texel[i]];
        texel->light = surf_add(texel->light, (surf_vec3){sums[0][i], sums[1][i], sums[2][i]});
        texel->variance += variance[i];
    }
    batch->points.count = 0;
}

/* Flat triangles with smooth normals shadow each other in steps where light grazes them. So shadow
 * rays end on the curved surface that the normals describe (Hanika, "Hacking the Shadow
 * Terminator", 2021), unless something lies in between. */
static surf_vec3 curved_origin(const surf_bake *bake, const surf_site *site, surf_texel texel) {
    size_t first = 3 * (size_t)texel.triangle;
    const surf_vec3 *corners = &bake->model->positions[first];
    surf_vec3 flat = surf_blend3(corners, texel.weights[1], texel.weights[2]), bulge = {0, 0, 0};
    for (size_t k = 0; k < 3; k++) {
        surf_vec3 normal = bake->model->normals[first + k];
        float below = surf_dot(surf_sub(corners[k], flat), normal);
        if (below > 0) bulge = surf_along(bulge, normal, below * texel.weights[k]);
    }
    surf_vec3 curved = surf_add(site->origin, bulge);
    bool worthwhile = surf_length(bulge) > bake->facets[texel.triangle].texel_size * 0.01F;
    return worthwhile && !surf_tracer_parts(&bake->tracer, site->origin, curved) ? curved
                                                                                 : site->origin;
}

/* The texel's supersamples, but for those that a surface parts from its site. */
static size_t texel_points(const surf_bake *bake, uint32_t x, uint32_t y, surf_site *points) {
    const surf_site *site = &bake->sites[(size_t)y * bake->width + x];
    surf_texel samples[SURF_MAX_TEXEL_SAMPLES];
    size_t count = 0;
    size_t offered =
        site->flags & SURF_SITE_MOVED ? 0 : surf_texel_samples(bake->texels, x, y, samples);
    for (size_t i = 0; i < offered; i++) {
        surf_site point = surf_bake_site_at(bake, samples[i]);
        if (offered > 1 && !surf_bake_sites_meet(bake, site, &point)) continue;
        point.origin = curved_origin(bake, &point, samples[i]);
        points[count++] = point;
    }
    if (count == 0) points[count++] = *site;
    return count;
}

static void light_texel(const direct_pass *pass, uint32_t x, uint32_t y, texel_batch *batch) {
    const surf_bake *bake = pass->bake;
    size_t texel = (size_t)y * bake->width + x;
    if (!bake->sites[texel].flags) return;
    if (bake->emitter_count) {
        surf_hemisphere rays = surf_bake_hemisphere(bake, texel, 1, bake->params->samples);
        pass->direct[texel] = surf_bake_aim_at_emitters(bake, &rays);
    }
    if (bake->lamp_count == 0) return;
    surf_site points[SURF_MAX_TEXEL_SAMPLES];
    size_t count = texel_points(bake, x, y, points);
    for (uint32_t k = 0; k < count; k++) {
        uint32_t i = surf_receivers_add(&batch->points, points[k].origin, points[k].normal);
        batch->points.shift[i] = surf_sample_shift(surf_hash2(bake->params->seed, k, 1), x, y);
        batch->texel[i] = texel;
        batch->share[i] = 1 / (float)count;
        if (batch->points.count == SURF_BATCH) light_batch(pass, batch);
    }
}

static void light_rows(void *user, surf_chunk chunk) {
    const direct_pass *pass = user;
    uint32_t width = pass->bake->width;
    texel_batch batch = {0};
    for (uint32_t left = 0; left < width; left += TILE)
        for (uint32_t y = (uint32_t)chunk.begin; y < chunk.end; y++)
            for (uint32_t x = left; x < SURF_MIN(left + TILE, width); x++)
                light_texel(pass, x, y, &batch);
    light_batch(pass, &batch);
}

void surf_bake_direct(const surf_bake *bake, surf_estimate *direct) {
    direct_pass pass = {bake, bake->tracer, direct};
    uint32_t samples = bake->params->samples, fineness = bake->params->supersample;
    pass.tracer.soft_rays =
        SURF_MAX(samples / (fineness * fineness), SURF_MIN(samples, FEWEST_SOFT_RAYS));
    surf_parallel_stage(bake->ctx, "direct light", bake->height, TILE, light_rows, &pass);
}
