/* Direct light is found once. Each pass then gathers, at every texel, the sky and the light that
 * left other texels in the pass before, and so adds one bounce. */
#include "geom/asset/material.h"
#include "ops/lightbake/traced/model.h"

#include <stdlib.h>

#define FEWEST_RAYS 8
#define BRIGHTEST 1e15F /* keeps squares finite */
#define DIRT_DEPTH_SHARE 0.05F

#define VALUE(member) SURF_VALUE(surf_lightmap_params, member)
const surf_option surf_lightmap_options[] = {
    {SURF_TAG(surf_lightmap_params)},
    {"uv_set", VALUE(uv_set), .init = SURF_UV_AUTO, .max = SURF_MAX_UV_SETS - 1,
     .choices = SURF_CHOICES("generate"), .init_text = "1 if the model has it, else `generate`",
     .help =
         "The UV set that the lightmap lies on. `generate` cuts and packs new charts, which the "
         "`model` output holds."},
    {"chart_gap", VALUE(chart_gap), .init = 2, .max = 64,
     .help = "Empty texels between generated charts, where there is room for them."},
    {"size", SURF_TUPLE(surf_lightmap_params, size), .flags = SURF_SPREAD, .init = 512, .min = 1,
     .max = SURF_MAX_SIDE, .help = "The lightmap's width and height."},
    {"lights", SURF_GROUP_LIST(surf_lightmap_params, lights, light_count, surf_model_light_options),
     .max_count = SURF_MAX_RECIPE_LIGHTS, .help = "Lights to add, in the model's space."},
    {"model_lights", VALUE(model_lights), .init = 1, .max = 1e6,
     .help = "A factor on the model's own KHR_lights_punctual lights. 0 leaves them out."},
    {"emissive_strength", VALUE(emissive_strength), .init = 1, .max = 1e6,
     .help = "A factor on emissive materials. 0 leaves them dark."},
    {"bounces", VALUE(bounces), .init = 2, .max = SURF_MAX_BOUNCES,
     .help = "How many times light bounces."},
    {"samples", VALUE(samples), .init = 64, .min = 1, .max = SURF_MAX_LIGHT_SAMPLES,
     .help = "Rays from each texel for sky and bounced light, and as many to each soft light."},
    {"supersample", VALUE(supersample), .init = 2, .min = 1, .max = SURF_MAX_SUPERSAMPLE,
     .help = "Points along each side of a texel at which lights are sampled, for smooth edges."},
    {"denoise", VALUE(denoise), .init = 1, .help = "Whether to filter out the noise of sampling."},
    {"dirt", VALUE(dirt), .help = "Darkens corners, beyond what light alone would."},
    {"dirt_depth", VALUE(dirt_depth), .min = 1e-9, .max = 1e9,
     .init_text = "a twentieth of the model's diagonal", .help = "How far dirt reaches."},
    {"dirt_scale", VALUE(dirt_scale), .init = 1, .max = 100, .help = "How dark dirt is."},
    {"padding", VALUE(padding), .init = 4, .max = SURF_MAX_SIDE,
     .help = "Texels by which each chart's edge is repeated outward."},
    {"seed", VALUE(seed), .max = UINT32_MAX, .help = "Picks the pattern of rays."},
    {"range", VALUE(range), .init = 4, .min = 1e-6, .max = 1e9,
     .help = "The light that a lightmap's white stands for. Brighter texels are clipped, with a "
             "warning."},
    {"exposure", VALUE(exposure), .init = 1, .min = 1e-9, .max = 1e6,
     .help = "A factor on the brightness of `atlas` and `preview`."},
    {"atlas_size", SURF_TUPLE(surf_lightmap_params, atlas_size), .flags = SURF_SPREAD, .min = 1,
     .max = SURF_MAX_SIDE, .init_text = "`size`",
     .help = "The size of `atlas`, which may hold finer detail than the light does."},
    {"texturing", VALUE(texturing), .choices = SURF_CHOICES("atlas", "tiling"),
     .help = "The exported model is unlit and wears `atlas`, or keeps its own materials and has "
             "`lightmap` beside them."},
    {0},
};

/* ---- Gathering ------------------------------------------------------------------------------- */

typedef struct light_layers {
    const surf_bake *bake;
    surf_estimate *direct, *gathered, *enclosure; /* the last two may be NULL */
    surf_vec3 *leaving;                           /* padded; NULL until there is light to bounce */
    uint32_t pass, rays;
} light_layers;

static size_t texel_along(float place, uint32_t side) {
    if (!(place >= 0 && place <= 1)) place -= floorf(place);
    return SURF_MIN((size_t)(place * (float)side), (size_t)side - 1);
}

static void see_model(const void *user, const surf_hemisphere *rays, const surf_bundle *bundle,
                      const surf_hit *hits, surf_vec3 *seen) {
    const light_layers *layers = user;
    const surf_bake *bake = layers->bake;
    const surf_model *model = bake->model;
    for (uint32_t i = 0; i < bundle->count; i++) {
        const surf_hit *hit = &hits[i];
        seen[i] = hit->triangle == SURF_NO_HIT ? bake->sky : (surf_vec3){0, 0, 0};
        if (hit->triangle == SURF_NO_HIT) continue;
        if (layers->leaving && !hit->back &&
            surf_model_has_uvs(model, hit->triangle, bake->uv_set)) {
            surf_vec2 uv =
                surf_blend2(&model->uvs[bake->uv_set][3 * (size_t)hit->triangle], hit->u, hit->v);
            seen[i] = layers->leaving[texel_along(uv.y, bake->height) * bake->width +
                                      texel_along(uv.x, bake->width)];
        }
        if (bake->glows && bake->facets[hit->triangle].glows)
            seen[i] =
                surf_add(seen[i], surf_bake_emission_met(bake, rays->normal,
                                                         surf_bundle_direction(bundle, i), hit));
    }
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

static surf_vec3 total_light(const light_layers *layers, size_t texel) {
    surf_vec3 sum = layers->direct[texel].light;
    if (layers->gathered) sum = surf_add(sum, layers->gathered[texel].light);
    return (surf_vec3){SURF_CLAMP(sum.x, 0.0F, BRIGHTEST), SURF_CLAMP(sum.y, 0.0F, BRIGHTEST),
                       SURF_CLAMP(sum.z, 0.0F, BRIGHTEST)};
}

static void reflect_rows(void *user, surf_chunk chunk) {
    const light_layers *layers = user;
    const surf_bake *bake = layers->bake;
    for (uint32_t y = (uint32_t)chunk.begin; y < chunk.end; y++)
        for (uint32_t x = 0; x < bake->width; x++) {
            surf_texel texel;
            if (!surf_texel_at(bake->texels, x, y, &texel)) continue;
            surf_color color = surf_model_base_color_at(bake->model, texel.triangle,
                                                        texel.weights[1], texel.weights[2]);
            surf_vec3 albedo = {surf_saturate(color.r), surf_saturate(color.g),
                                surf_saturate(color.b)};
            size_t at = (size_t)y * bake->width + x;
            layers->leaving[at] = surf_mul(albedo, total_light(layers, at));
        }
}

/* `spare` has room for each texel's light. */
static void gather_passes(light_layers *layers, bool surrounded, surf_vec3 *spare) {
    const surf_bake *bake = layers->bake;
    uint32_t last = bake->params->bounces, samples = bake->params->samples;
    for (layers->pass = surrounded ? 0 : 1; layers->pass <= last; layers->pass++) {
        if (layers->pass > 0) {
            layers->leaving = spare;
            surf_parallel_for(bake->ctx, bake->height, 16, reflect_rows, layers);
            surf_pad_texels(bake->ctx, &bake->padding, spare, sizeof *spare);
        }
        /* The next pass averages over this one's noise. */
        layers->rays =
            layers->pass == last ? samples : SURF_MAX(samples / 4, SURF_MIN(samples, FEWEST_RAYS));
        surf_parallel_stage(bake->ctx, layers->pass ? "bounce" : "sky", surf_bake_area(bake), 1024,
                            gather_texels, layers);
    }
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

/* ---- The whole bake -------------------------------------------------------------------------- */

static bool has_soft_light(const surf_bake *bake) {
    for (size_t i = 0; i < bake->lamp_count; i++)
        if (surf_lamp_is_soft(&bake->lamps[i])) return true;
    return bake->emitter_count > 0;
}

static surf_status trace_light(surf_bake *bake, surf_vec3 *light, surf_error *err) {
    const surf_lightmap_params *params = bake->params;
    size_t area = surf_bake_area(bake);
    bool surrounded = bake->glows || surf_brightness(bake->sky) > 0;
    light_layers layers = {.bake = bake, .direct = SURF_NEW(&bake->arena, surf_estimate, area)};
    if (surrounded || params->bounces)
        layers.gathered = SURF_NEW(&bake->arena, surf_estimate, area);
    if (params->dirt) layers.enclosure = SURF_NEW(&bake->arena, surf_estimate, area);
    if (bake->arena.failed) return surf_out_of_memory(err);
    surf_bake_direct(bake, layers.direct);
    gather_passes(&layers, surrounded, light);
    if (params->dirt) surf_parallel_stage(bake->ctx, "dirt", area, 1024, probe_dirt, &layers);
    surf_estimate *noisy[] = {has_soft_light(bake) ? layers.direct : NULL, layers.gathered,
                              layers.enclosure};
    if (params->denoise) SURF_TRY(surf_bake_denoise(bake, noisy, SURF_COUNT(noisy), err));
    surf_dirt dirt = {.scale = params->dirt_scale, .gain = 1};
    for (size_t i = 0; i < area; i++)
        light[i] =
            surf_scale(total_light(&layers, i),
                       params->dirt ? surf_dirt_factor(&dirt, layers.enclosure[i].light.x) : 1);
    return SURF_OK;
}

/* Buried texels near open ones copy them, like padding, so that mip levels stay clean too. */
static surf_status cover_buried(surf_bake *bake, surf_lightmap *lightmap, surf_error *err) {
    size_t area = surf_bake_area(bake);
    uint8_t *open = SURF_NEW(&bake->arena, uint8_t, area);
    if (!open) return surf_out_of_memory(err);
    for (size_t i = 0; i < area; i++) {
        bool buried = bake->sites[i].flags & SURF_SITE_BURIED;
        open[i] = bake->sites[i].flags && !buried;
        lightmap->buried_texels += buried;
    }
    if (lightmap->buried_texels == 0) return SURF_OK;
    surf_padding plan = {0};
    SURF_TRY(surf_padding_plan(bake->ctx, open, bake->width, bake->height, bake->params->padding,
                               &plan, err));
    for (size_t i = 0; i < area; i++) {
        if (!(bake->sites[i].flags & SURF_SITE_BURIED) || plan.source[i] == SURF_PAD_NONE) continue;
        const surf_site *site = &bake->sites[i], *source = &bake->sites[plan.source[i]];
        float reach = (float)(bake->params->padding + 2) * bake->facets[site->triangle].texel_size;
        if (surf_length(surf_sub(site->origin, source->origin)) <= reach)
            lightmap->light[i] = lightmap->light[plan.source[i]];
    }
    surf_padding_free(&plan);
    return SURF_OK;
}

static void warn_of_uvs(const surf_bake *bake) {
    size_t lacking = 0;
    for (size_t t = 0; t < bake->model->triangle_count; t++)
        lacking += !surf_model_has_uvs(bake->model, t, bake->uv_set);
    if (lacking)
        surf_warn(bake->ctx,
                  "UV set %u leaves out %zu of the triangles, which only cast shadows; use "
                  "`uv_set: generate` to light them",
                  bake->uv_set, lacking);
    unsigned long long shared = bake->texels->overlapping_texels + bake->texels->shared_texels;
    if (shared)
        surf_warn(bake->ctx,
                  "triangles overlap in %llu texels of UV set %u, and share their light there; use "
                  "`uv_set: generate`",
                  shared, bake->uv_set);
}

static surf_status prepare(surf_bake *bake, surf_error *err) {
    const surf_model *model = bake->model;
    surf_texel_params texels = {.width = bake->width,
                                .height = bake->height,
                                .supersample = bake->params->supersample,
                                .uv_set = bake->uv_set};
    SURF_TRY(surf_texel_map_create(bake->ctx, model, &texels, &bake->texels, err));
    warn_of_uvs(bake);
    SURF_TRY(surf_padding_plan(bake->ctx, bake->texels->cover, bake->width, bake->height,
                               bake->params->padding, &bake->padding, err));
    SURF_TRY(surf_bvh_create(bake->ctx, model->positions, model->triangle_count, &bake->bvh, err));
    bake->filter = (surf_ray_filter){surf_model_is_solid_at, model};
    bake->tracer = (surf_tracer){.ctx = bake->ctx,
                                 .bvh = bake->bvh,
                                 .filter = surf_model_has_holes(model) ? &bake->filter : NULL};
    SURF_TRY(surf_bake_place_sites(bake, err));
    SURF_TRY(surf_bake_find_emitters(bake, err));
    return surf_bake_find_lamps(bake, err);
}

static surf_status bake_into(surf_bake *bake, surf_lightmap *lightmap, surf_error *err) {
    SURF_TRY(prepare(bake, err));
    lightmap->light = calloc(surf_bake_area(bake), sizeof *lightmap->light);
    if (!lightmap->light) return surf_out_of_memory(err);
    lightmap->sky = bake->sky;
    lightmap->covered_texels = bake->texels->inside_texels + bake->texels->touched_texels;
    lightmap->overlapping_texels = bake->texels->overlapping_texels + bake->texels->shared_texels;
    SURF_TRY(trace_light(bake, lightmap->light, err));
    SURF_TRY(cover_buried(bake, lightmap, err));
    surf_pad_texels(bake->ctx, &bake->padding, lightmap->light, sizeof *lightmap->light);
    return surf_bake_stitch(bake, lightmap->light, err);
}

surf_status surf_lightmap_bake(surf_context *ctx, const surf_model *model, uint32_t uv_set,
                               const surf_lightmap_params *params, surf_lightmap **out,
                               surf_error *err) {
    *out = NULL;
    SURF_TRY(surf_model_need_uvs(model, uv_set, err));
    surf_lightmap *lightmap = malloc(sizeof *lightmap);
    if (!lightmap) return surf_out_of_memory(err);
    *lightmap = (surf_lightmap){.model = model,
                                .uv_set = uv_set,
                                .width = params->size[0],
                                .height = params->size[1],
                                .padding = params->padding,
                                .emissive_strength = params->emissive_strength};
    surf_bake bake = {.ctx = ctx,
                      .model = model,
                      .params = params,
                      .uv_set = uv_set,
                      .width = params->size[0],
                      .height = params->size[1],
                      .model_size = surf_model_size(model)};
    surf_status status = bake_into(&bake, lightmap, err);
    surf_texel_map_destroy(bake.texels);
    surf_padding_free(&bake.padding);
    surf_bvh_destroy(bake.bvh);
    surf_arena_free(&bake.arena);
    if (status == SURF_OK)
        *out = lightmap;
    else
        surf_lightmap_destroy(lightmap);
    return status;
}

void surf_lightmap_destroy(surf_lightmap *lightmap) {
    if (lightmap) free(lightmap->light);
    free(lightmap);
}
