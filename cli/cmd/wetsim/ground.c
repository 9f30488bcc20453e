/* What the liquid lies on: the input's maps at the canvas's size, and the model. */
#include "cmd/wetsim/steps.h"
#include "image/normal_map.h"
#include "image/pbr.h"
#include "image/resize.h"
#include "job/model.h"
#include "ops/wetsim/model.h"

surf_status wetsim_picture(job *job, const surf_wet_ground *ground, surf_format format,
                           surf_image **out, surf_error *err) {
    SURF_TRY(surf_image_create(ground->width, ground->height, format, out, err));
    return job_keep_image(job, *out, err);
}

/* A copy of the map at the canvas's size, or NULL if the set lacks it. */
static surf_status fit(job *job, const surf_pbr_set *set, surf_pbr_map map, surf_format format,
                       const surf_wet_ground *ground, surf_image **out, surf_error *err) {
    *out = NULL;
    if (!set->maps[map]) return SURF_OK;
    SURF_TRY(wetsim_picture(job, ground, format, out, err));
    return surf_image_resize(job_context(job), set->maps[map], map == SURF_PBR_ALBEDO, *out, err);
}

/* A separate map goes before the packed one, and that before the base value. */
static surf_status pack_orm(job *job, const surf_pbr_set *set, surf_wet_ground *ground,
                            surf_error *err) {
    static const surf_pbr_map parts[3] = {SURF_PBR_AO, SURF_PBR_ROUGHNESS, SURF_PBR_METALLIC};
    surf_image *orm = NULL;
    SURF_TRY(fit(job, set, SURF_PBR_ORM, SURF_RGBA8, ground, &orm, err));
    for (size_t channel = 0; channel < 3; channel++) {
        surf_image *part = NULL;
        SURF_TRY(fit(job, set, parts[channel], SURF_GREY8, ground, &part, err));
        if (!part) continue;
        if (!orm) {
            SURF_TRY(wetsim_picture(job, ground, SURF_RGBA8, &orm, err));
            surf_image_fill(orm, (surf_color){1, ground->base_roughness, ground->base_metallic, 1});
        }
        for (size_t i = 0; i < surf_image_area(orm); i++)
            ((uint8_t *)orm->pixels)[4 * i + channel] = ((const uint8_t *)part->pixels)[i];
    }
    for (size_t i = 0; orm && i < surf_image_area(orm); i++)
        ((uint8_t *)orm->pixels)[4 * i + 3] = 255;
    ground->orm = orm;
    return SURF_OK;
}

surf_status wetsim_green(job *job, const wetsim_params *params, surf_green *out, surf_error *err) {
    surf_pbr_set set;
    SURF_TRY(material_input_load(job, &params->input, &set, err));
    *out = surf_normal_green(params->green, set.maps[SURF_PBR_NORMAL], set.maps[SURF_PBR_HEIGHT]);
    return SURF_OK;
}

void wetsim_flip_green(surf_image *normal) {
    uint8_t *samples = normal->pixels;
    for (size_t i = 0; i < surf_image_area(normal); i++) samples[4 * i + 1] ^= 255;
}

static surf_status load_maps(job *job, const wetsim_params *params, const surf_pbr_set *set,
                             surf_wet_ground *ground, surf_error *err) {
    surf_image *albedo = NULL, *normal = NULL, *height = NULL;
    surf_green green = SURF_GREEN_OPENGL;
    SURF_TRY(fit(job, set, SURF_PBR_ALBEDO, SURF_RGBA8, ground, &albedo, err));
    SURF_TRY(fit(job, set, SURF_PBR_NORMAL, SURF_RGBA8, ground, &normal, err));
    SURF_TRY(fit(job, set, SURF_PBR_HEIGHT, SURF_GREY16, ground, &height, err));
    SURF_TRY(wetsim_green(job, params, &green, err));
    if (normal && green == SURF_GREEN_DIRECTX) wetsim_flip_green(normal);
    ground->albedo = albedo;
    ground->normal = normal;
    ground->height_map = height;
    return pack_orm(job, set, ground, err);
}

static void destroy_model(void *model) {
    surf_wet_model_destroy(model);
}

static surf_status load_model(job *job, const job_input *input, surf_wet_ground *ground,
                              surf_error *err) {
    const surf_model *model = NULL;
    surf_wet_model *target = NULL;
    SURF_TRY(job_model(job, input, JOB_NO_TEXTURES, &model, err));
    if (!model) return SURF_OK;
    SURF_TRY(job_blame(input, surf_wet_model_borrow(job_context(job), model, &target, err), err));
    ground->model = target;
    return job_defer(job, destroy_model, target, err);
}

surf_status wetsim_load(job *job, const wetsim_params *params, uint32_t default_side,
                        surf_wet_ground *ground, surf_error *err) {
    SURF_TRY(wetsim_expect_frames(job, params, err));
    if (job_only_lists(job)) return SURF_OK;
    surf_pbr_set set;
    SURF_TRY(material_input_load(job, &params->input, &set, err));
    const surf_image *first = surf_pbr_first(&set);
    *ground = params->ground;
    ground->width = params->size[0] ? params->size[0] : first ? first->width : default_side;
    ground->height = params->size[1] ? params->size[1] : first ? first->height : default_side;
    SURF_TRY(load_maps(job, params, &set, ground, err));
    return load_model(job, params->model, ground, err);
}
