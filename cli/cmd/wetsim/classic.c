/* `surftool wetsim` with `method: classic`. */
#include "cmd/wetsim/shared.h"
#include "ops/wetsim/classic/rules.h"

#define DEFAULT_SIDE 128

typedef struct classic_params {
    wetsim_params shared;
    surf_classic_params rules;
} classic_params;

static const surf_option options[] = {
    {SURF_SPLICE(classic_params, shared, wetsim_options)},
    {"ticks", SURF_VALUE(classic_params, shared.ticks), .init = 1800, .max = SURF_MAX_TICKS,
     .help = "How long it runs. A tick stands for 1/60 s."},
    {SURF_SPLICE(classic_params, rules, surf_classic_options)},
    {"stains",
     SURF_GROUP_LIST(classic_params, shared.stains, shared.stain_count, wetsim_stain_options),
     .help = "What lands, and when. Each has a `mask`, a `uv` or a `ray`."},
    {0},
};

static surf_status check(job *job, void *params, surf_error *err) {
    return wetsim_check(job, &((classic_params *)params)->shared, err);
}

static uint64_t memory(const void *params) {
    const uint32_t *size = ((const classic_params *)params)->shared.size;
    return (uint64_t)size[0] * size[1] * 32;
}

/* The rules bend such stains to fit, and digests depend on that. */
static void warn_of_bent_stains(job *job, const wetsim_params *params) {
    surf_context *ctx = job_context(job);
    for (size_t i = 0; i < params->stain_count; i++) {
        const wetsim_stain *stain = &params->stains[i];
        if (stain->mask) continue;
        if (stain->uv[0] < 0 || stain->uv[0] > 1 || stain->uv[1] < 0 || stain->uv[1] > 1)
            surf_warn(ctx, "stain %zu has a `uv` outside 0..1, and lands on the border", i + 1);
        if (stain->shape.major > params->ground.meters_per_uv && !JOB_GIVEN(job, stain->impact))
            surf_warn(ctx,
                      "stain %zu is shrunk to the canvas's width; lower its `major`, which is "
                      "in metres, or raise `meters_per_uv`",
                      i + 1);
        if (stain->shape.satellites > stain->shape.spines)
            surf_warn(ctx,
                      "stain %zu has more `satellites` than `spines`, and the classic method "
                      "throws one from each spine; add spines",
                      i + 1);
    }
}

/* Liquid that is conserved comes to rest, and idle ticks cost nothing. Other liquid need not. */
static surf_status check_effort(job *job, const classic_params *params,
                                const surf_wet_ground *ground, surf_error *err) {
    uint64_t most = ((uint64_t)1 << 38) / SURF_MAX((uint64_t)ground->width * ground->height, 4096U);
    if (surf_classic_conserves(&params->rules) || params->shared.ticks <= most) return SURF_OK;
    return JOB_REFUSE(job, params->rules.spread_rate, err,
                      "from a `spread_rate` of 2/3 up liquid may never rest, so the limit at this "
                      "size is %llu ticks; lower `ticks` or the rate",
                      (unsigned long long)most);
}

static surf_status run(job *job, const void *bound, surf_error *err) {
    const classic_params *params = bound;
    surf_wet_ground ground;
    surf_green green;
    SURF_TRY(wetsim_load(job, &params->shared, DEFAULT_SIDE, &ground, &green, err));
    SURF_TRY(check_effort(job, params, &ground, err));
    if (job_only_lists(job)) return SURF_OK;
    warn_of_bent_stains(job, &params->shared);
    surf_wet *canvas = NULL;
    SURF_TRY(surf_wet_create_classic(job_context(job), &ground, &params->rules, &canvas, err));
    return wetsim_bake(job, &params->shared, canvas, green, err);
}

const job_mode wetsim_classic_mode = {
    .title = "the classic method",
    .when_key = "method",
    .when_value = "classic",
    .options = options,
    .params_size = sizeof(classic_params),
    .outputs = wetsim_classic_ports,
    .main_input = "input",
    .check = check,
    .memory = memory,
    .run = run,
};
