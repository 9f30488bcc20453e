/* The drawn look: ranked planes of births, which are painted row by row. */
#include "ops/wear/look.h"

#include "ops/wear/drawn/palette.h"
#include "ops/wear/shape.h"

static surf_status study(surf_weathering *w, const surf_wear_model *model, surf_error *err) {
    w->material = surf_wear_material_of(&w->params);
    SURF_TRY(surf_wear_palette_begin(w, err));
    if (model) SURF_TRY(surf_wear_shape_create(w, model, err));
    bool reserves = w->palette && w->params.reserved_count;
    SURF_TRY(surf_wear_allow_and_survey(w, reserves ? w->palette->reserved : NULL, err));
    if (w->span < WEAR_PIXEL_ART) surf_wear_suit_dark(&w->material, w->tone);
    if (model) SURF_TRY(surf_wear_survey_shape(w, err));
    return surf_wear_palette_finish(w, err);
}

static surf_status render(surf_weathering *w, float amount, uint32_t variant,
                          surf_image *const outputs[WEAR_OUTPUTS], surf_error *err) {
    surf_image *albedo = outputs[SURF_PBR_ALBEDO];
    if (albedo && albedo->format == SURF_INDEXED8)
        albedo->palette = amount > 0 ? w->palette->entries : w->set.maps[SURF_PBR_ALBEDO]->palette;
    SURF_TRY(surf_wear_choose_variant(w, variant, err));
    return surf_wear_paint(w, amount, outputs, err);
}

static void forget(surf_weathering *w) {
    surf_image_destroy(w->snapped);
}

const wear_look surf_wear_drawn_look = {study, render, forget, .makes_maps = false};
