#include "ops/wear/photo/photo.h"
#include "ops/wear/photo/site.h"
#include "ops/wear/shape_points.h"

#include <stdlib.h>

void surf_photo_dress(photo_scene *scene, const surf_wear_params *params,
                      surf_wear_material metal) {
    const surf_wear_common *c = &params->common;
    float dust = params->dust < 0 ? (float)scene->solid : params->dust;
    const float strengths[PHOTO_EFFECTS] = {c->grime,  c->soot,      c->seam_rust, c->stains,
                                            c->chips,  c->scrapes,   c->band,      c->blotches,
                                            c->cracks, params->moss, dust};
    const surf_wear_grunge *g = &params->grunge;
    const surf_image *const steers[PHOTO_EFFECTS] = PHOTO_GRUNGE_MAPS(g);
    for (int i = 0; i < PHOTO_EFFECTS; i++) {
        scene->strengths[i] = sqrtf(strengths[i]);
        scene->steering[i] = steers[i] ? g->strength : 0;
    }
    scene->scale = params->scale;
    scene->spread = 1;
    scene->materials[0] = surf_photo_material(params->material, &params->colors);
    scene->by_metalness = metal != SURF_WEAR_AUTO;
    if (scene->by_metalness) scene->materials[1] = surf_photo_material(metal, &params->colors);
}

uint8_t surf_photo_metalness(const surf_weathering *w, uint32_t x, uint32_t y) {
    const surf_image *alone = w->set.maps[SURF_PBR_METALLIC], *packed = w->set.maps[SURF_PBR_ORM];
    uint8_t rgba[4] = {0};
    if (alone || packed) surf_image_read8(alone ? alone : packed, x, y, 1, rgba);
    return rgba[alone ? 0 : 2];
}

/* 1 for an albedo of flat colours, and 0 for one with a grain of its own. Steps are clipped, so
 * that a few joints count for little. */
static float plainness(const surf_weathering *w) {
    enum { STRIDE = 13, MOST_STEP = 6 };
    const surf_image *albedo = w->set.maps[SURF_PBR_ALBEDO];
    uint64_t steps = 0, count = 1;
    for (uint32_t y = 0; albedo && y + 2 < w->height; y += STRIDE) {
        for (uint32_t x = 0; x + 2 < w->width; x += STRIDE) {
            if (w->shape && surf_texel_triangle(w->shape->map, x, y) == UINT32_MAX) continue;
            size_t at = (size_t)y * w->width + x;
            if (w->solid && !(w->solid[at] && w->solid[at + 2 * (size_t)w->width + 2])) continue;
            uint8_t here[4], near[4];
            surf_image_read8(albedo, x, y, 1, here);
            surf_image_read8(albedo, x + 2, y + 2, 1, near);
            steps += (uint64_t)SURF_MIN(abs(here[1] - near[1]), (int)MOST_STEP);
            count++;
        }
    }
    return surf_saturate(2 - 1.5F * (float)((double)steps / (double)count));
}

static surf_status study(surf_weathering *w, const surf_wear_model *model, surf_error *err) {
    wear_photo *photo = w->photo = SURF_NEW(&w->arena, wear_photo, 1);
    if (!photo) return surf_out_of_memory(err);
    surf_wear_material metal = w->company ? w->company->metal : SURF_WEAR_AUTO;
    if (w->params.material == SURF_WEAR_AUTO) { /* a lone set has no name to go by */
        w->params.material = SURF_WEAR_GENERIC;
        metal = SURF_WEAR_METAL;
    }
    photo->scene.solid = model != NULL;
    surf_photo_dress(&photo->scene, &w->params, metal);
    SURF_TRY(surf_photo_grunge_read(w->ctx, &w->params.grunge, SURF_MAX(w->width, w->height),
                                    &w->arena, &photo->grunge, err));
    if (model) SURF_TRY(surf_wear_shape_create(w, model, err));
    SURF_TRY(model ? surf_photo_survey_model(w, err) : surf_photo_survey_picture(w, err));
    photo->scene.plain = plainness(w);
    return SURF_OK;
}

static surf_status render(surf_weathering *w, float amount, uint32_t variant,
                          surf_image *const outputs[WEAR_OUTPUTS], surf_error *err) {
    if (amount > 0)
        SURF_TRY(w->shape ? surf_photo_ready_model(w, amount, variant, err)
                          : surf_photo_ready_picture(w, amount, variant, err));
    return surf_photo_paint_maps(w, amount, outputs, err);
}

static void forget(surf_weathering *w) {
    if (w->photo) surf_photo_site_destroy(w->photo->own_site);
}

const wear_look surf_wear_photo_look = {study, render, forget, .makes_maps = true};
