/* The value of each map at one texel. */
#include "ops/mesh/baker.h"

/* A part of a unit vector below this is rounding. Without it, flat would be 127 as often as 128. */
#define LEAST_TILT 1e-4F

typedef struct texel_sums {
    surf_vec3 normal, world_normal, bent_normal, offset;
    float open, curvature, thickness, height;
} texel_sums;

static bool wants(const surf_baker *baker, unsigned maps) {
    return (baker->maps & maps) != 0;
}

static surf_vec3 to_tangent_space(const surf_baker *baker, const surf_texel *sample,
                                  surf_vec3 world) {
    surf_tangent_frame frame =
        surf_tangent_frame_at(baker->plan->models.low, baker->tangents, sample->triangle,
                              sample->weights[1], sample->weights[2]);
    return surf_world_to_tangent(&frame, world);
}

static void add_rays(const surf_baker *baker, const surf_texel *sample, const bake_spot *spot,
                     surf_vec2 shift, uint32_t rays, texel_sums *sums) {
    const surf_bake_params *params = &baker->plan->params;
    surf_occluder occluder = {.ctx = baker->ctx,
                              .model = spot->model,
                              .bvh = baker->bvh,
                              .filter = baker->blockers.accept ? &baker->blockers : NULL,
                              .samples = rays,
                              .reach = params->ao_distance};
    if (wants(baker, SURF_MAP_BIT(BENT_NORMAL))) {
        surf_vec3 bent;
        sums->open += surf_occlusion_at(&occluder, &spot->point, shift, &bent);
        if (params->bent_space == SURF_SPACE_TANGENT) bent = to_tangent_space(baker, sample, bent);
        sums->bent_normal = surf_add(sums->bent_normal, bent);
    } else if (wants(baker, SURF_MAP_BIT(AO))) {
        sums->open += surf_occlusion_at(&occluder, &spot->point, shift, NULL);
    }
    occluder.reach = params->thickness_distance;
    if (wants(baker, SURF_MAP_BIT(THICKNESS)))
        sums->thickness += surf_thickness_at(&occluder, &spot->point, shift);
}

static void add_shape(const surf_baker *baker, const surf_texel *sample, const bake_spot *spot,
                      texel_sums *sums) {
    const surf_model_point *point = &spot->point;
    sums->world_normal = surf_add(sums->world_normal, point->normal);
    sums->offset = surf_add(sums->offset, surf_sub(point->position, baker->plan->bounds.min));
    sums->height += spot->height;
    if (spot->model != baker->source) return;
    if (baker->curvature) sums->curvature += surf_curvature_at(baker->curvature, point);
    if (baker->plan->models.high && wants(baker, SURF_MAP_BIT(NORMAL)))
        sums->normal = surf_add(sums->normal, to_tangent_space(baker, sample, point->normal));
}

static float encode_part(float part) {
    return fabsf(part) < LEAST_TILT ? 0.5F : 0.5F + 0.5F * part;
}

static surf_vec3 encode_direction(surf_vec3 sum, bool green_down) {
    surf_vec3 unit = surf_unit(sum);
    if (surf_is_zero(unit)) unit.z = 1;
    return (surf_vec3){encode_part(unit.x), encode_part(green_down ? -unit.y : unit.y),
                       encode_part(unit.z)};
}

static float share_of(float part, float whole) {
    return whole > 0 ? part / whole : 0;
}

static void encode(const surf_bake_plan *plan, const texel_sums *sums, float count,
                   surf_vec3 values[SURF_BAKE_MAPS]) {
    const surf_bake_params *params = &plan->params;
    bool directx = params->green == SURF_GREEN_DIRECTX;
    surf_vec3 sides = surf_scale(surf_sub(plan->bounds.max, plan->bounds.min), count);
    values[SURF_MAP_AO].x = sums->open / count;
    values[SURF_MAP_NORMAL] = encode_direction(sums->normal, directx);
    values[SURF_MAP_WORLD_NORMAL] = encode_direction(sums->world_normal, false);
    values[SURF_MAP_BENT_NORMAL] =
        encode_direction(sums->bent_normal, directx && params->bent_space == SURF_SPACE_TANGENT);
    values[SURF_MAP_POSITION] =
        (surf_vec3){share_of(sums->offset.x, sides.x), share_of(sums->offset.y, sides.y),
                    share_of(sums->offset.z, sides.z)};
    values[SURF_MAP_CURVATURE].x = 0.5F + params->curvature_scale * sums->curvature / count;
    values[SURF_MAP_THICKNESS].x = sums->thickness / count;
    values[SURF_MAP_HEIGHT].x = 0.5F + 0.5F * sums->height / count / params->height_range;
}

/* Keeps the samples whose rays met the high model, or all of them if none did. */
static size_t project_samples(const surf_baker *baker, surf_texel *samples, size_t count,
                              bake_spot *spots) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        spots[i] = surf_project(baker, &samples[i]);
        if (spots[i].model != baker->source) continue;
        samples[kept] = samples[i];
        spots[kept++] = spots[i];
    }
    return kept ? kept : count;
}

/* The samples' rays interleave, so that together they cover the directions as evenly as one set. */
static surf_vec2 shift_for_sample(surf_vec2 shift, size_t index, size_t count) {
    float up = shift.y + (float)index / (float)count;
    return (surf_vec2){(shift.x + (float)index) / (float)count, up < 1 ? up : up - 1};
}

bool surf_measure_texel(const surf_baker *baker, const surf_texel_map *map, uint32_t x, uint32_t y,
                        bake_values *out) {
    const surf_bake_params *params = &baker->plan->params;
    surf_texel samples[SURF_MAX_TEXEL_SAMPLES], own;
    bake_spot spots[SURF_MAX_TEXEL_SAMPLES];
    size_t count = project_samples(baker, samples, surf_texel_samples(map, x, y, samples), spots);
    surf_vec2 shift = surf_sample_shift(params->seed, x, y);
    texel_sums sums = {.open = 0};
    bake_look look = {.alpha = 0};
    bool found = false;
    for (size_t i = 0; i < count; i++) {
        found = spots[i].model == baker->source;
        add_shape(baker, &samples[i], &spots[i], &sums);
        if (baker->looks) surf_look_add(baker, &samples[i], &spots[i], &look);
        add_rays(baker, &samples[i], &spots[i], shift_for_sample(shift, i, count),
                 (uint32_t)surf_ceil_div(params->samples, count), &sums);
    }
    encode(baker->plan, &sums, (float)count, out->maps);
    if (baker->looks) surf_look_encode(baker, &look, (float)count, out);
    if (wants(baker, SURF_MAP_BIT(ID)) && surf_texel_at(map, x, y, &own))
        out->maps[SURF_MAP_ID] = surf_id_color(baker, &own);
    return found;
}
