/* A model's lamps: the recipe's and its own. */
#include "ops/lightbake/traced/model.h"

#include <stdlib.h>

#define LUMENS_PER_WATT 683.0F /* by which Blender's exporter turns its lamps into glTF's units */
#define METERED_SITES 1024
#define METERED_SHARE 0.9 /* of the lit sites are no brighter than the level that is read */
/* Levels of light. Above the first, lamps are taken to be in physical units. */
#define BRIGHTEST_UNITLESS 8.0F
#define DIMMEST_EXPOSED 0.7F
#define BRIGHTEST_EXPOSED 1.4F
#define FAINTEST_GLOW 0.05 /* that lights a model: its emission, averaged over all its surface */

static void add_lamp(surf_bake *bake, surf_lamp lamp, surf_vec3 color, float intensity) {
    lamp.color = color;
    lamp.power = intensity / SURF_PI_F;
    lamp.falloff = SURF_FALLOFF_WINDOWED;
    lamp.eased_cone = true;
    lamp.nearest = SURF_MAX(lamp.radius, bake->model_size * 1e-5F);
    if (lamp.power > 0) bake->lamps[bake->lamp_count++] = lamp;
}

static void add_recipe_light(surf_bake *bake, const surf_light *light) {
    surf_vec3 color = surf_light_color(light);
    if (light->type == SURF_LIGHT_ENVIRONMENT) return;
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
    add_lamp(bake, lamp, light->color, light->intensity * bake->model_lights);
}

/* ---- `model_lights: auto` -------------------------------------------------------------------- */

static int compare_floats(const void *left, const void *right) {
    float a = *(const float *)left, b = *(const float *)right;
    return (a > b) - (a < b);
}

/* Appends the direct light of each of the points that gets any. */
static void meter_batch(const surf_bake *bake, surf_receivers *batch, float *levels,
                        size_t *count) {
    float sums[SURF_BATCH] = {0};
    for (size_t k = 0; k < bake->lamp_count; k++) {
        surf_shine shine;
        if (!surf_lamp_shine(&bake->tracer, &bake->lamps[k], batch, &shine)) continue;
        for (uint32_t i = 0; i < batch->count; i++)
            sums[i] += shine.amount[i] * surf_brightness(bake->lamps[k].color);
    }
    for (uint32_t i = 0; i < batch->count; i++)
        if (sums[i] > 0) levels[(*count)++] = sums[i];
    batch->count = 0;
}

/* How bright the lamps make the well-lit parts of the model, as a light meter would have it. */
static float meter_lamps(const surf_bake *bake) {
    size_t area = surf_bake_area(bake), used = 0, count = 0;
    for (size_t i = 0; i < area; i++) used += bake->sites[i].flags != 0;
    size_t stride = surf_ceil_div(used, METERED_SITES) | 1;
    float levels[METERED_SITES];
    surf_receivers batch = {0};
    for (size_t i = 0, number = 0; i < area; i++) {
        if (!bake->sites[i].flags || number++ % stride) continue;
        surf_receivers_add(&batch, bake->sites[i].origin, bake->sites[i].normal);
        if (batch.count == SURF_BATCH) meter_batch(bake, &batch, levels, &count);
    }
    if (batch.count) meter_batch(bake, &batch, levels, &count);
    qsort(levels, count, sizeof *levels, compare_floats);
    return count ? levels[(size_t)((double)count * METERED_SHARE)] : 0;
}

/* Lamps in physical units go back to Blender's watts, in which they match emissive materials and
 * skies; and further, if that leaves the model too dark or too bright. */
static float model_light_factor(surf_bake *bake) {
    if (bake->params->model_lights != SURF_LIGHT_AUTO) return bake->params->model_lights;
    bake->model_lights = 1;
    for (size_t i = 0; i < bake->model->light_count; i++)
        add_model_light(bake, &bake->model->lights[i]);
    float level = bake->lamp_count ? meter_lamps(bake) : 0;
    bake->lamp_count = 0;
    if (!(level > BRIGHTEST_UNITLESS)) return 1;
    return SURF_CLAMP(1 / LUMENS_PER_WATT, DIMMEST_EXPOSED / level, BRIGHTEST_EXPOSED / level);
}

/* ---- A model that brings no light ------------------------------------------------------------ */

/* Eyes and dials, which would leave a prop black. What is brighter than white is meant as a lamp.
 */
static bool glow_is_ornament(const surf_bake *bake) {
    double area = 0;
    for (size_t t = 0; t < bake->model->triangle_count; t++) {
        surf_vec3 glow = surf_bake_material(bake, t)->emissive;
        if (SURF_MAX(glow.x, SURF_MAX(glow.y, glow.z)) > 1) return false;
        area += surf_triangle_area(&bake->model->positions[3 * t]);
    }
    return bake->emitted < FAINTEST_GLOW * area;
}

static void add_daylight_if_dark(surf_bake *bake) {
    if (!bake->glows)
        surf_warn(bake->ctx, "nothing gives light, so a sky and a sun do; add `lights` to choose");
    else if (bake->params->texturing == SURF_TEXTURING_LIGHTMAP && glow_is_ornament(bake))
        surf_warn(bake->ctx, "only a faint glow gives light, so a sky and a sun are added; add "
                             "`lights` to choose, or `lights: {type: sky, intensity: 0}` for none");
    else
        return;
    surf_lamp sun = {
        .shape = SURF_LAMP_SUN, .direction = surf_unit((surf_vec3){1, -3, -2}), .radius = 0.05F};
    add_lamp(bake, sun, (surf_vec3){1, 1, 1}, 2);
    bake->sky = (surf_vec3){0.4F, 0.4F, 0.4F};
}

surf_status surf_bake_find_lamps(surf_bake *bake, surf_error *err) {
    const surf_lightmap_params *params = bake->params;
    bake->lamps =
        SURF_NEW(&bake->arena, surf_lamp, params->light_count + bake->model->light_count + 1);
    if (!bake->lamps) return surf_out_of_memory(err);
    bake->model_lights = model_light_factor(bake);
    SURF_TRY(surf_environment_create(params->lights, params->light_count, &bake->arena,
                                     &bake->environment, err));
    for (size_t i = 0; i < params->light_count; i++) add_recipe_light(bake, &params->lights[i]);
    for (size_t i = 0; i < bake->model->light_count; i++)
        add_model_light(bake, &bake->model->lights[i]);
    if (params->light_count == 0 && bake->lamp_count == 0) add_daylight_if_dark(bake);
    return SURF_OK;
}
