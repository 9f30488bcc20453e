/* The `stains` list: its keys, the rules between them, and the schedule that it stands for. */
#include "base/hash.h"
#include "cmd/wetsim/steps.h"
#include "ops/wetsim/stain.h"

#include <string.h>

static const surf_option ray_options[] = {
    {"from", SURF_TUPLE(wetsim_ray, from), .flags = SURF_REQUIRED | SURF_POSITION, .min = -1e9,
     .max = 1e9, .help = "Where it starts."},
    {"direction", SURF_TUPLE(wetsim_ray, direction), .flags = SURF_REQUIRED, .min = -1e9,
     .max = 1e9, .help = "The way it goes, at any length."},
    {0},
};

const surf_option wetsim_stain_options[] = {
    {"tick", SURF_VALUE(wetsim_stain, tick), .max = SURF_MAX_TICKS,
     .help = "It lands just before this tick runs."},
    {"mask", SURF_VALUE(wetsim_stain, mask), .help = "A grey picture of how much liquid lands."},
    {"at", SURF_TUPLE(wetsim_stain, at), .min = -1e6, .max = 1e6,
     .help = "The texel that the mask's top left corner lands on."},
    {"uv", SURF_TUPLE(wetsim_stain, uv), .min = -1000, .max = 1000, .init_text = "none",
     .help = "Where its centre lands; `[0, 0]` is the top left."},
    {"ray", SURF_GROUP(wetsim_stain, ray, ray_options),
     .help = "It lands where this ray first meets the `model`."},
    {SURF_SPLICE(wetsim_stain, shape, surf_stain_options)},
    {"impact", SURF_GROUP(wetsim_stain, impact, surf_impact_options),
     .help = "Works out `major`, `minor`, `spines` and `satellites` from a falling drop."},
    {"spray", SURF_GROUP(wetsim_stain, spray, surf_spray_options), .shorthand = "count",
     .help = "Scatters many smaller copies in place of the one stain."},
    {0},
};

/* Refuses the first of these keys that the stain has. */
static surf_status refuse_keys(job *job, const wetsim_stain *stain, const char *const *keys,
                               const char *reason, surf_error *err) {
    for (; *keys; keys++) {
        size_t base = 0;
        const surf_option *option = surf_options_find(wetsim_stain_options, *keys, &base);
        const char *field = (const char *)stain + base + option->offset;
        if (!job_given(job, field, option->item_size)) continue;
        surf_status status = surf_fail(err, SURF_E_ARGUMENT, "`%s` %s; remove it", *keys, reason);
        return job_status_at(job, field, option->item_size, status, err);
    }
    return SURF_OK;
}

static surf_status check_mask(job *job, const wetsim_stain *stain, surf_error *err) {
    const surf_stain *shape = &stain->shape;
    if (JOB_GIVEN(job, shape->volume) || JOB_GIVEN(job, shape->leak_ticks) ||
        JOB_GIVEN(job, shape->leak_rate))
        return JOB_REFUSE(job, *stain, err,
                          "a `mask` has no `volume` and cannot leak; use a `uv` or a `ray`");
    return refuse_keys(job, stain,
                       SURF_CHOICES("major", "minor", "spines", "satellites", "direction", "seed",
                                    "impact", "spray"),
                       "has no effect on a `mask`", err);
}

static surf_status check_shape(job *job, const wetsim_stain *stain, surf_error *err) {
    SURF_TRY(refuse_keys(job, stain, SURF_CHOICES("at"), "places only a `mask`", err));
    if (JOB_GIVEN(job, stain->impact))
        return refuse_keys(job, stain, SURF_CHOICES("major", "minor", "spines", "satellites"),
                           "is worked out from the `impact`", err);
    if (stain->shape.minor > stain->shape.major)
        return JOB_REFUSE(job, stain->shape.minor, err,
                          "`minor` is more than `major`; swap them, and turn it with `direction`");
    return SURF_OK;
}

static surf_status check_ray(job *job, const wetsim_params *params, const wetsim_stain *stain,
                             surf_error *err) {
    const float *direction = stain->ray.direction;
    if (!params->model)
        return JOB_REFUSE(job, stain->ray, err, "a `ray` needs a `model` to hit; add one");
    if (direction[0] == 0 && direction[1] == 0 && direction[2] == 0)
        return JOB_REFUSE(job, stain->ray.direction, err,
                          "the ray's `direction` is zero; point it at the model");
    if (JOB_GIVEN(job, stain->spray.radius))
        return JOB_REFUSE(job, stain->spray.radius, err,
                          "`radius` spreads a spray around a `uv`; for a `ray`, use `cone`");
    return SURF_OK;
}

static surf_status check_stain(job *job, const wetsim_params *params, const wetsim_stain *stain,
                               surf_error *err) {
    bool by_ray = JOB_GIVEN(job, stain->ray);
    if ((stain->mask != NULL) + JOB_GIVEN(job, stain->uv) + by_ray != 1)
        return JOB_REFUSE(job, *stain, err, "a stain needs exactly one of `mask`, `uv` and `ray`");
    if (stain->mask) return check_mask(job, stain, err);
    SURF_TRY(check_shape(job, stain, err));
    if (by_ray) return check_ray(job, params, stain, err);
    if (JOB_GIVEN(job, stain->spray.cone))
        return JOB_REFUSE(job, stain->spray.cone, err,
                          "`cone` spreads a spray around a `ray`; for a `uv`, use `radius`");
    return SURF_OK;
}

surf_status wetsim_check_stains(job *job, const wetsim_params *params, surf_error *err) {
    for (size_t i = 0; i < params->stain_count; i++)
        SURF_TRY(check_stain(job, params, &params->stains[i], err));
    return SURF_OK;
}

surf_status wetsim_events(job *job, const wetsim_params *params, const surf_wet_event **out,
                          surf_error *err) {
    surf_wet_event *events = SURF_NEW(job_arena(job), surf_wet_event, params->stain_count);
    surf_stain *shapes = SURF_NEW(job_arena(job), surf_stain, params->stain_count), usual;
    if (!events || !shapes) return surf_out_of_memory(err);
    *out = events;
    surf_stain_init(&usual, sizeof usual);
    for (uint32_t i = 0; i < params->stain_count; i++) {
        const wetsim_stain *stain = &params->stains[i];
        shapes[i] = stain->shape;
        if (!JOB_GIVEN(job, stain->shape.seed)) shapes[i].seed = params->seed + surf_mix(i);
        if (!JOB_GIVEN(job, stain->shape.volume)) shapes[i].volume = usual.volume;
        if (!JOB_GIVEN(job, stain->shape.leak_rate)) shapes[i].leak_rate = usual.leak_rate;
        if (!JOB_GIVEN(job, stain->shape.mist)) shapes[i].mist = usual.mist;
        events[i] =
            (surf_wet_event){sizeof *events,
                             stain->tick,
                             .stain = &shapes[i],
                             .impact = JOB_GIVEN(job, stain->impact) ? &stain->impact : NULL,
                             .at = {stain->at[0], stain->at[1]},
                             .uv = {stain->uv[0], stain->uv[1]},
                             .by_ray = JOB_GIVEN(job, stain->ray),
                             .spray = stain->spray};
        memcpy(events[i].from, stain->ray.from, sizeof events->from);
        memcpy(events[i].direction, stain->ray.direction, sizeof events->direction);
        SURF_TRY(job_image(job, stain->mask, &events[i].mask, err));
    }
    return SURF_OK;
}
