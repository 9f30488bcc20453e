/* The public calls. */
#include "image/normal_map.h"
#include "image/pbr.h"
#include "ops/wear/look.h"
#include "ops/wear/shape.h"

#include <stdlib.h>
#include <string.h>

surf_status surf_wear_allow_and_survey(surf_weathering *w, const bool *reserved, surf_error *err) {
    SURF_TRY(surf_wear_allowance(w->ctx, &w->params.common, w->width, w->height, &w->arena,
                                 &w->allowance, err));
    SURF_TRY(surf_wear_survey(w, err));
    if (!w->solid && !reserved) return SURF_OK;
    size_t area = (size_t)w->width * w->height;
    if (!w->allowance) {
        w->allowance = wear_new_plane(w, &w->arena);
        if (!w->allowance) return surf_out_of_memory(err);
        memset(w->allowance, 255, area);
    }
    const uint8_t *indices = reserved ? w->set.maps[SURF_PBR_ALBEDO]->pixels : NULL;
    for (size_t i = 0; i < area; i++)
        if ((w->solid && !w->solid[i]) || (indices && reserved[indices[i]])) w->allowance[i] = 0;
    return SURF_OK;
}

static surf_status take_set(surf_weathering *w, const surf_pbr_set *set, surf_error *err) {
    const surf_image *first = surf_pbr_first(set);
    if (!first) return surf_fail(err, SURF_E_ARGUMENT, "there is no picture to wear; give `input`");
    for (surf_pbr_map map = 0; map < SURF_PBR_MAPS; map++)
        SURF_TRY(surf_pbr_check_map(set, map, err));
    w->set = *set;
    w->width = first->width;
    w->height = first->height;
    float span = sqrtf((float)w->width * (float)w->height) * w->params.scale;
    w->span = SURF_CLAMP(span, 24.0F, (float)SURF_MAX_SIDE);
    w->green =
        surf_normal_green(w->params.green, set->maps[SURF_PBR_NORMAL], set->maps[SURF_PBR_HEIGHT]);
    return surf_wear_check_mask(w->params.seams, "seams", w->width, w->height, err);
}

static surf_status study(surf_weathering *w, const surf_pbr_set *set,
                         const surf_wear_params *params, const surf_wear_model *model,
                         surf_error *err) {
    SURF_TRY(surf_params_adopt(surf_wear_options, params, &w->params, sizeof w->params, err));
    SURF_TRY(surf_wear_check_look(&w->params, &w->blamed, err));
    w->look = wear_is_photo(&w->params) ? &surf_wear_photo_look : &surf_wear_drawn_look;
    surf_wear_model whole;
    if (model) {
        SURF_TRY(surf_params_adopt(surf_wear_model_options, model, &whole, sizeof whole, err));
        model = &whole;
    }
    SURF_TRY(take_set(w, set, err));
    if (w->params.dust < 0) w->params.dust = model ? 1 : 0;
    if (w->params.rims < 0) w->params.rims = model || set->maps[SURF_PBR_NORMAL] ? 0 : 1;
    return w->look->study(w, model, err);
}

surf_status surf_weathering_create_in(surf_context *ctx, const surf_pbr_set *set,
                                      const surf_wear_params *params, const surf_wear_model *model,
                                      const wear_company *company, surf_weathering **out,
                                      const char **blamed, surf_error *err) {
    *out = NULL;
    surf_weathering *w = calloc(1, sizeof *w);
    if (!w) return surf_out_of_memory(err);
    w->ctx = ctx;
    w->company = company;
    w->variant = SURF_WEAR_BORDER;
    w->blamed = "input";
    surf_status status = study(w, set, params, model, err);
    if (blamed) *blamed = w->blamed;
    if (status == SURF_OK)
        *out = w;
    else
        surf_weathering_destroy(w);
    return status;
}

surf_status surf_weathering_create_on(surf_context *ctx, const surf_pbr_set *set,
                                      const surf_wear_params *params, const surf_wear_model *model,
                                      surf_weathering **out, surf_error *err) {
    return surf_weathering_create_in(ctx, set, params, model, NULL, out, NULL, err);
}

surf_status surf_weathering_create(surf_context *ctx, const surf_pbr_set *set,
                                   const surf_wear_params *params, surf_weathering **out,
                                   surf_error *err) {
    return surf_weathering_create_on(ctx, set, params, NULL, out, err);
}

void surf_weathering_destroy(surf_weathering *weathering) {
    if (!weathering) return;
    surf_wear_shape_destroy(weathering->shape);
    if (weathering->look) weathering->look->forget(weathering);
    surf_arena_free(&weathering->arena);
    free(weathering);
}

/* Maps of colours or vectors become RGBA if they were grey, and only an albedo that is worn within
 * its palette stays indexed. */
static surf_format format_of(const surf_weathering *w, surf_pbr_map map) {
    const surf_image *input = w->set.maps[map];
    bool has_channels = map == SURF_PBR_ALBEDO || map == SURF_PBR_NORMAL || map == SURF_PBR_ORM;
    if (!input)
        return has_channels ? SURF_RGBA8 : map == SURF_PBR_HEIGHT ? SURF_GREY16 : SURF_GREY8;
    if (input->format == SURF_INDEXED8)
        return map == SURF_PBR_ALBEDO && w->palette ? SURF_INDEXED8 : SURF_RGBA8;
    if (!has_channels) return input->format;
    return surf_image_is_deep(input) ? SURF_RGBA16 : SURF_RGBA8;
}

static surf_status create_output(const surf_weathering *w, uint32_t which,
                                 surf_image *outputs[WEAR_OUTPUTS], surf_error *err) {
    if (which >= WEAR_OUTPUTS || outputs[which])
        return surf_fail(err, SURF_E_ARGUMENT, "output %u is unknown, or is wanted twice", which);
    if (which >= SURF_PBR_MAPS)
        return surf_image_create(w->width, w->height, SURF_GREY8, &outputs[which], err);
    const surf_image *input = w->set.maps[which];
    if (!input && !w->look->makes_maps)
        return surf_fail(err, SURF_E_ARGUMENT, "the set has no %s map to wear",
                         surf_pbr_name(which));
    SURF_TRY(surf_image_create(w->width, w->height, format_of(w, which), &outputs[which], err));
    if (!input) return SURF_OK;
    surf_image *image = outputs[which];
    image->has_grab = input->has_grab;
    memcpy(image->grab, input->grab, sizeof image->grab);
    return SURF_OK;
}

static surf_status render(surf_weathering *w, float amount, uint32_t variant,
                          const uint32_t *wanted, size_t count, surf_image *outputs[WEAR_OUTPUTS],
                          surf_error *err) {
    SURF_TRY(surf_wear_check_take(&w->params.common, amount, variant, err));
    for (size_t i = 0; i < count; i++) SURF_TRY(create_output(w, wanted[i], outputs, err));
    return w->look->render(w, amount, variant, outputs, err);
}

surf_status surf_weathering_render(surf_weathering *weathering, float amount, uint32_t variant,
                                   const uint32_t *wanted, size_t count, surf_image **out,
                                   surf_error *err) {
    surf_image *outputs[WEAR_OUTPUTS] = {0};
    surf_status status = render(weathering, amount, variant, wanted, count, outputs, err);
    for (size_t i = 0; i < count; i++) out[i] = status == SURF_OK ? outputs[wanted[i]] : NULL;
    for (size_t i = 0; i < WEAR_OUTPUTS && status != SURF_OK; i++) surf_image_destroy(outputs[i]);
    return status;
}

surf_status surf_wear(surf_context *ctx, const surf_image *picture, const surf_wear_params *params,
                      float amount, surf_image **out, surf_error *err) {
    *out = NULL;
    surf_weathering *w;
    SURF_TRY(surf_weathering_create(ctx, &(surf_pbr_set){{picture}}, params, &w, err));
    surf_status status =
        surf_weathering_render(w, amount, 0, (uint32_t[]){SURF_PBR_ALBEDO}, 1, out, err);
    surf_weathering_destroy(w);
    return status;
}
