#include "ops/wear/photo/photo.h"
#include "ops/wear/photo/site.h"
#include "ops/wear/shape.h"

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
    if (!model) return surf_photo_survey_picture(w, err);
    SURF_TRY(surf_wear_shape_create(w, model, err));
    return surf_photo_survey_model(w, err);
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
