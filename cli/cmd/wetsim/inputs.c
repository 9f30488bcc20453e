/* What the liquid lies on: the input's maps, and the model. */
#include "cmd/wetsim/steps.h"
#include "image/normal_map.h"
#include "image/pbr.h"
#include "job/model.h"

static void destroy_maps(void *maps) {
    surf_wet_maps_destroy(maps);
}

static void destroy_model(void *model) {
    surf_wet_model_destroy(model);
}

static surf_status load_model(job *job, const job_input *input, surf_wet_ground *ground,
                              surf_error *err) {
    const surf_model *model = NULL;
    surf_wet_model *target = NULL;
    SURF_TRY(job_model(job, input, JOB_PAINTS_ON(0), &model, err));
    if (!model) return SURF_OK;
    SURF_TRY(job_blame(input, surf_wet_model_borrow(job_context(job), model, &target, err), err));
    ground->model = target;
    return job_defer(job, destroy_model, target, err);
}

surf_status wetsim_load(job *job, const wetsim_params *params, uint32_t default_side,
                        surf_wet_ground *ground, surf_green *green, surf_error *err) {
    SURF_TRY(wetsim_expect_frames(job, params, err));
    if (job_only_lists(job)) return SURF_OK;
    surf_pbr_set set;
    SURF_TRY(material_input_load(job, &params->input, &set, err));
    const surf_image *first = surf_pbr_first(&set);
    *ground = params->ground;
    ground->width = params->size[0] ? params->size[0] : first ? first->width : default_side;
    ground->height = params->size[1] ? params->size[1] : first ? first->height : default_side;
    *green = surf_normal_green(params->green, set.maps[SURF_PBR_NORMAL], set.maps[SURF_PBR_HEIGHT]);
    surf_wet_maps *maps;
    SURF_TRY(surf_wet_ground_fit(job_context(job), &set, *green, ground, &maps, err));
    SURF_TRY(job_defer(job, destroy_maps, maps, err));
    return load_model(job, params->model, ground, err);
}
