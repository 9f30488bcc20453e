/* `surftool wetsim` with `method: film`. */
#include "cmd/wetsim/liquid.h"

#define DEFAULT_SIDE 1024

typedef struct film_params {
    wetsim_liquid liquid;
    const job_input *porosity;
} film_params;

static const surf_option options[] = {
    {SURF_SPLICE(film_params, liquid.shared, wetsim_options)},
    {SURF_SPLICE(film_params, liquid, wetsim_liquid_options)},
    {"porosity", SURF_VALUE(film_params, porosity),
     .help = "A grey picture of where liquid soaks in; white soaks up the most. It makes "
             "`absorbency` 0.6 by default."},
    {"wicking", SURF_VALUE(film_params, liquid.film.wicking), .max = 1,
     .help =
         "Photo look: the share of a stain that the pores draw sideways, as cloth and plaster do."},
    {0},
};

static surf_status check(job *job, void *bound, surf_error *err) {
    wetsim_liquid *keys = &((film_params *)bound)->liquid;
    SURF_TRY(wetsim_check_liquid(job, keys, err));
    if (keys->shared.model && JOB_GIVEN(job, keys->shared.ground.meters_per_uv))
        return JOB_REFUSE(job, keys->shared.ground.meters_per_uv, err,
                          "the film method measures a model by its own size; use `placement: "
                          "{scale}` instead of `meters_per_uv`");
    return wetsim_check(job, &keys->shared, err);
}

static uint64_t memory(const void *params) {
    const uint32_t *size = ((const film_params *)params)->liquid.shared.size;
    return (uint64_t)size[0] * size[1] * 48 + ((uint64_t)64 << 20);
}

static surf_status run(job *job, const void *bound, surf_error *err) {
    const film_params *params = bound;
    const wetsim_params *shared = &params->liquid.shared;
    surf_wet_ground ground;
    surf_green green;
    SURF_TRY(wetsim_load(job, shared, DEFAULT_SIDE, &ground, &green, err));
    if (job_only_lists(job)) return SURF_OK;
    surf_film_params film = wetsim_film_params(&params->liquid);
    /* At its own size, so that the picture's size does not change where liquid goes. */
    SURF_TRY(job_image(job, shared->input.maps[SURF_PBR_HEIGHT], &film.height_map, err));
    SURF_TRY(job_image(job, params->porosity, &film.porosity, err));
    surf_wet *canvas = NULL;
    SURF_TRY(surf_wet_create_film(job_context(job), &ground, &film, &canvas, err));
    return wetsim_bake(job, shared, canvas, green, err);
}

const job_mode wetsim_film_mode = {
    .title = "the film method",
    .options = options,
    .params_size = sizeof(film_params),
    .outputs = wetsim_film_ports,
    .main_input = "input",
    .check = check,
    .memory = memory,
    .run = run,
};
