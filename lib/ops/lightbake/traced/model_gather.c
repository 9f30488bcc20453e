/* Direct light is found once. Each pass then gathers, at every texel, the sky and the light that
 * left other texels in the pass before, and so adds one bounce. Guided sampling gathers the sky
 * only once. */
#include "geom/asset/material.h"
#include "ops/lightbake/traced/model.h"

#define FEWEST_RAYS 8
#define BRIGHTEST 1e15F /* keeps squares finite */
#define DIRT_DEPTH_SHARE 0.05F

typedef struct light_layers {
    const surf_bake *bake;
    surf_estimate *direct, *gathered, *enclosure; /* the last two may be NULL */
    surf_vec3 *leaving;                           /* padded; NULL until there is light to bounce */
    uint32_t pass, rays;
    bool only_bounces; /* the sky and emission are in `direct` already */
} light_layers;

static size_t texel_along(float place, uint32_t side) {
    if (!(place >= 0 && place <= 1)) place -= floorf(place);
    return SURF_MIN((size_t)(place * (float)side), (size_t)side - 1);
}

/* A point that looks about it. */
typedef struct viewer {
    const light_layers *layers;
    surf_vec3 normal;
} viewer;

static inline surf_vec3 reflected_at(const light_layers *layers, const surf_hit *hit) {
    const surf_bake *bake = layers->bake;
    if (!layers->leaving || (hit->back && !surf_bake_lights_back(bake, hit->triangle)) ||
        !surf_model_has_uvs(bake->model, hit->triangle, bake->uv_set))
        return (surf_vec3){0, 0, 0};
    surf_vec2 uv =
        surf_blend2(&bake->model->uvs[bake->uv_set][3 * (size_t)hit->triangle], hit->u, hit->v);
    size_t row = texel_along(uv.y, bake->height) + (hit->back ? bake->height : 0);
    return layers->leaving[row * bake->width + texel_along(uv.x, bake->width)];
}

static surf_vec3 see_pane(const void *user, const surf_pane *pane, surf_vec3 direction,
                          const surf_hit *hit) {
    const viewer *from = user;
    const surf_bake *bake = from->layers->bake;
    surf_vec3 light = surf_scale(reflected_at(from->layers, hit), pane->reflects);
    if (from->layers->only_bounces || !bake->facets[hit->triangle].glows) return light;
    return surf_along(light, surf_bake_emission_met(bake, from->normal, direction, hit),
                      pane->cover);
}

static void see_model(const void *user, const surf_hemisphere *rays, const surf_bundle *bundle,
                      const surf_hit *hits, surf_vec3 *seen) {
    const light_layers *layers = user;
    const surf_bake *bake = layers->bake;
    for (uint32_t i = 0; i < bundle->count; i++) {
        const surf_hit *hit = &hits[i];
        surf_vec3 direction = surf_bundle_direction(bundle, i);
        if (layers->only_bounces) {
            seen[i] =
                hit->triangle == SURF_NO_HIT ? (surf_vec3){0, 0, 0} : reflected_at(layers, hit);
            continue;
        }
        if (hit->triangle == SURF_NO_HIT) {
            seen[i] = bake->environment
                          ? surf_add(bake->sky, surf_environment_base(bake->environment, direction))
                          : bake->sky;
            continue;
        }
        seen[i] = reflected_at(layers, hit);
        if (bake->glows && bake->facets[hit->triangle].glows)
            seen[i] = surf_add(seen[i], surf_bake_emission_met(bake, rays->normal, direction, hit));
    }
    if (bake->panes)
        surf_bake_see_through(bake, bundle, hits, see_pane, &(viewer){layers, rays->normal}, seen);
}

static void gather_texels(void *user, surf_chunk chunk) {
    const light_layers *layers = user;
    const surf_bake *bake = layers->bake;
    for (size_t i = chunk.begin; i < chunk.end; i++) {
        if (!bake->sites[i].flags) continue;
        surf_hemisphere rays = surf_bake_hemisphere(bake, i, 2 + layers->pass, layers->rays);
        layers->gathered[i] = surf_gather(&bake->tracer, &rays, see_model, layers);
    }
}

static void gather_patch(void *user, const surf_patch *patch, uint32_t slot) {
    const light_layers *layers = user;
    const surf_bake *bake = layers->bake;
    surf_gather_source source = {see_model, layers, 0, layers->direct};
    if (!layers->only_bounces)
        source.brightest =
            surf_brightness(bake->sky) + (bake->environment ? bake->environment->base_mean : 0);
    (void)slot;
    surf_bake_gather_guided(bake, patch, 2 + layers->pass, &source, layers->gathered);
}

static surf_vec3 total_light(const light_layers *layers, size_t texel) {
    surf_vec3 sum = layers->direct[texel].light;
    if (layers->gathered) sum = surf_add(sum, layers->gathered[texel].light);
    return (surf_vec3){SURF_CLAMP(sum.x, 0.0F, BRIGHTEST), SURF_CLAMP(sum.y, 0.0F, BRIGHTEST),
                       SURF_CLAMP(sum.z, 0.0F, BRIGHTEST)};
}

static void reflect_rows(void *user, surf_chunk chunk) {
    const light_layers *layers = user;
    const surf_bake *bake = layers->bake;
    size_t side = (size_t)bake->width * bake->height;
    for (uint32_t y = (uint32_t)chunk.begin; y < chunk.end; y++)
        for (uint32_t x = 0; x < bake->width; x++) {
            surf_texel texel;
            if (!surf_texel_at(bake->texels, x, y, &texel)) continue;
            surf_color color = surf_model_base_color_at(bake->model, texel.triangle,
                                                        texel.weights[1], texel.weights[2]);
            surf_vec3 albedo = {surf_saturate(color.r), surf_saturate(color.g),
                                surf_saturate(color.b)};
            for (size_t at = (size_t)y * bake->width + x; at < surf_bake_area(bake); at += side)
                layers->leaving[at] = surf_mul(albedo, total_light(layers, at));
        }
}

/* `spare` has room for each texel's light. */
static void reflect(light_layers *layers, surf_vec3 *spare) {
    const surf_bake *bake = layers->bake;
    layers->leaving = spare;
    surf_parallel_for(bake->ctx, bake->height, 16, reflect_rows, layers);
    for (size_t row = 0; row < bake->rows; row += bake->height)
        surf_pad_texels(bake->ctx, &bake->padding, spare + row * bake->width, sizeof *spare);
}

static void gather(light_layers *layers, bool is_final) {
    const surf_bake *bake = layers->bake;
    const char *stage = layers->pass ? "bounce" : "sky";
    uint32_t samples = bake->params->samples;
    /* The next pass averages over the noise of one that is not final. */
    layers->rays = is_final ? samples : SURF_MAX(samples / 4, SURF_MIN(samples, FEWEST_RAYS));
    if (bake->guided && is_final)
        surf_bake_each_patch(bake, stage, gather_patch, layers);
    else
        surf_parallel_stage(bake->ctx, stage, surf_bake_area(bake), 1024, gather_texels, layers);
}

/* Finishes all the light that has not bounced, so that its noise is not bounced with it. */
static surf_status finish_direct(light_layers *layers, bool surrounded, bool sampled,
                                 surf_error *err) {
    const surf_bake *bake = layers->bake;
    surf_estimate *noisy[] = {sampled ? layers->direct : NULL,
                              surrounded ? layers->gathered : NULL};
    if (surrounded) gather(layers, true);
    if (bake->params->denoise && (sampled || surrounded))
        SURF_TRY(surf_bake_denoise(bake, noisy, SURF_COUNT(noisy), err));
    for (size_t i = 0; i < surf_bake_area(bake) && surrounded; i++) {
        layers->direct[i].light = total_light(layers, i);
        layers->gathered[i] = (surf_estimate){0};
    }
    layers->only_bounces = true;
    return SURF_OK;
}

static void probe_dirt(void *user, surf_chunk chunk) {
    const light_layers *layers = user;
    const surf_bake *bake = layers->bake;
    float depth = bake->params->dirt_depth;
    for (size_t i = chunk.begin; i < chunk.end; i++) {
        if (!bake->sites[i].flags) continue;
        surf_hemisphere rays = surf_bake_hemisphere(bake, i, 0, bake->params->samples);
        rays.reach = depth > 0 ? depth : bake->model_size * DIRT_DEPTH_SHARE;
        float sums[2] = {0, 0};
        for (uint32_t first = 0; first < rays.count; first += SURF_BUNDLE_RAYS) {
            surf_bundle bundle;
            surf_hemisphere_bundle(bake->ctx, &rays, first, &bundle);
            surf_dirt_probe(&bake->tracer, &bundle, sums);
        }
        const surf_vec3 halves[2] = {{sums[0], sums[0], sums[0]}, {sums[1], sums[1], sums[1]}};
        layers->enclosure[i] = surf_estimate_from_halves(halves, rays.count);
    }
}

static bool has_sampled_light(const surf_bake *bake) {
    for (size_t i = 0; i < bake->lamp_count; i++)
        if (surf_lamp_is_soft(&bake->lamps[i])) return true;
    return bake->emitters.count > 0 || bake->environment ||
           (bake->guided && bake->lamp_count > SURF_KEY_LAMPS);
}

surf_status surf_bake_trace(surf_bake *bake, surf_vec3 *light, surf_error *err) {
    const surf_lightmap_params *params = bake->params;
    size_t area = surf_bake_area(bake);
    bool surrounded = bake->glows || bake->environment || surf_brightness(bake->sky) > 0;
    light_layers layers = {.bake = bake, .direct = SURF_NEW(&bake->arena, surf_estimate, area)};
    if (surrounded || params->bounces)
        layers.gathered = SURF_NEW(&bake->arena, surf_estimate, area);
    if (params->dirt) layers.enclosure = SURF_NEW(&bake->arena, surf_estimate, area);
    if (bake->arena.failed) return surf_out_of_memory(err);
    SURF_TRY(surf_bake_direct(bake, layers.direct, err));
    bool sampled = has_sampled_light(bake);
    if (bake->guided)
        SURF_TRY(finish_direct(&layers, surrounded, sampled, err));
    else if (surrounded)
        gather(&layers, params->bounces == 0);
    for (layers.pass = 1; layers.pass <= params->bounces; layers.pass++) {
        reflect(&layers, light);
        gather(&layers, layers.pass == params->bounces);
    }
    if (params->dirt) surf_parallel_stage(bake->ctx, "dirt", area, 1024, probe_dirt, &layers);
    surf_estimate *noisy[] = {sampled && !bake->guided ? layers.direct : NULL, layers.gathered,
                              layers.enclosure};
    if (params->denoise) SURF_TRY(surf_bake_denoise(bake, noisy, SURF_COUNT(noisy), err));
    surf_dirt dirt = {.scale = params->dirt_scale, .gain = 1};
    for (size_t i = 0; i < area; i++)
        light[i] =
            surf_scale(total_light(&layers, i),
                       params->dirt ? surf_dirt_factor(&dirt, layers.enclosure[i].light.x) : 1);
    return SURF_OK;
}
