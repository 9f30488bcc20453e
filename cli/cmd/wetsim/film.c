/* `surftool wetsim` with `method: film`. */
#include "cmd/wetsim/shared.h"
#include "ops/wetsim/film/liquids.h"
#include "ops/wetsim/stain.h"

#include <string.h>

#define DEFAULT_SIDE 1024

typedef struct film_params {
    wetsim_params shared;
    surf_film_params film;
    const float *gravity;
    size_t gravity_count;
    const job_input *porosity;
} film_params;

static const surf_option stain_options[] = {
    {.type = SURF_OPT_SPLICE, .fields = wetsim_stain_options},
    {SURF_SPLICE(wetsim_stain, shape, surf_stain_feed_options)},
    {0},
};

static const surf_option options[] = {
    {SURF_SPLICE(film_params, shared, wetsim_options)},
    {"ticks", SURF_VALUE(film_params, shared.ticks), .init = WETSIM_UNTIL_DRY,
     .init_text = "until all is dry", .max = WETSIM_MAX_TICKS,
     .help = "How long it runs. A tick stands for 1/60 s."},
    {"gravity", SURF_LIST(film_params, gravity, gravity_count), .min = -1e6, .max = 1e6,
     .max_count = 3, .init_text = "`[0, 1]`, or on a model `[0, -1, 0]`",
     .help = "`[x, y]` in the picture, or on a model `[x, y, z]` in its own space, unless "
             "`placement` turns it: then in the world's. A length below 1 is a gentle slope, and "
             "zero a floor."},
    {"porosity", SURF_VALUE(film_params, porosity),
     .help = "A grey picture of where liquid soaks in; white soaks up the most. It makes "
             "`absorbency` 0.6 by default."},
    {SURF_SPLICE(film_params, film, surf_film_options)},
    {"stains", SURF_GROUP_LIST(film_params, shared.stains, shared.stain_count, stain_options),
     .help = "What lands, and when. Each has a `mask`, a `uv` or a `ray`."},
    {0},
};

static surf_status check_surface(job *job, const film_params *params, surf_error *err) {
    const wetsim_params *shared = &params->shared;
    if (JOB_GIVEN(job, params->gravity) && params->gravity_count != (shared->model ? 3 : 2))
        return JOB_REFUSE(job, params->gravity, err, "%s",
                          shared->model ? "`gravity` on a model is [x, y, z], such as [0, -1, 0]"
                                        : "`gravity` without a model is [x, y], such as [0, 1]");
    if (shared->model && params->film.wrap)
        return JOB_REFUSE(job, params->film.wrap, err,
                          "only a flat canvas can `wrap`; remove it or the `model`");
    if (shared->model && JOB_GIVEN(job, shared->ground.meters_per_uv))
        return JOB_REFUSE(job, shared->ground.meters_per_uv, err,
                          "the film method measures a model by its own size; use `placement: "
                          "{scale}` instead of `meters_per_uv`");
    if (!shared->model && JOB_GIVEN(job, params->film.padding))
        return JOB_REFUSE(job, params->film.padding, err, "`padding` needs a `model`");
    return SURF_OK;
}

static surf_status check_stain(job *job, const wetsim_stain *stain, surf_error *err) {
    const surf_stain *shape = &stain->shape;
    if (stain->mask && (JOB_GIVEN(job, shape->volume) || JOB_GIVEN(job, shape->leak_ticks)))
        return JOB_REFUSE(job, stain->mask, err,
                          "a `mask` takes no `volume` or `leak_ticks`; its grey gives its depth");
    if (JOB_GIVEN(job, shape->leak_rate) && !shape->leak_ticks)
        return JOB_REFUSE(job, shape->leak_rate, err, "`leak_rate` needs `leak_ticks`");
    return SURF_OK;
}

static surf_status check(job *job, void *bound, surf_error *err) {
    film_params *params = bound;
    SURF_TRY(check_surface(job, params, err));
    if (JOB_GIVEN(job, params->film.rain_ticks) && !JOB_GIVEN(job, params->film.rain))
        return JOB_REFUSE(job, params->film.rain_ticks, err, "`rain_ticks` needs `rain`");
    for (size_t i = 0; i < params->shared.stain_count; i++)
        SURF_TRY(check_stain(job, &params->shared.stains[i], err));
    return wetsim_check(job, &params->shared, err);
}

static uint64_t memory(const void *params) {
    const uint32_t *size = ((const film_params *)params)->shared.size;
    return (uint64_t)size[0] * size[1] * 48 + ((uint64_t)64 << 20);
}

static surf_status gather_params(job *job, const film_params *params, surf_film_params *film,
                                 surf_error *err) {
    surf_film_params defaults;
    surf_film_params_init(&defaults, sizeof defaults);
    *film = params->film;
    film->struct_size = sizeof *film;
    film->seed = params->shared.seed;
    memcpy(film->gravity, params->gravity_count == 2 ? params->gravity : defaults.gravity,
           sizeof film->gravity);
    memcpy(film->world_gravity,
           params->gravity_count == 3 ? params->gravity : defaults.world_gravity,
           sizeof film->world_gravity);
    /* At its own size, so that the picture's size does not change where liquid goes. */
    SURF_TRY(job_image(job, params->shared.input.maps[SURF_PBR_HEIGHT], &film->height_map, err));
    return job_image(job, params->porosity, &film->porosity, err);
}

static void report_ledger(job *job, surf_film_ledger ledger) {
    job_fact_int(job, "ledger.added", (int64_t)ledger.added);
    job_fact_int(job, "ledger.present", (int64_t)ledger.present);
    job_fact_int(job, "ledger.absorbed", (int64_t)ledger.absorbed);
    job_fact_int(job, "ledger.evaporated", (int64_t)ledger.evaporated);
    job_fact_int(job, "ledger.run_off", (int64_t)ledger.run_off);
}

static surf_status run(job *job, const void *bound, surf_error *err) {
    const film_params *params = bound;
    surf_wet_ground ground;
    surf_green green;
    SURF_TRY(wetsim_load(job, &params->shared, DEFAULT_SIDE, &ground, &green, err));
    if (job_only_lists(job)) return SURF_OK;
    surf_film_params film;
    SURF_TRY(gather_params(job, params, &film, err));
    surf_wet *canvas = NULL;
    SURF_TRY(surf_wet_create_film(job_context(job), &ground, &film, &canvas, err));
    SURF_TRY(wetsim_bake(job, &params->shared, canvas, green, err));
    report_ledger(job, surf_wet_ledger(canvas));
    job_fact_real(job, "cell_size", surf_film_cell_size(canvas));
    return SURF_OK;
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
