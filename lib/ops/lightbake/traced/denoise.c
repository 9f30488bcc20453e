/* An edge-aware denoiser: an a-trous filter that is guided by variance (Schied and others,
 * "Spatiotemporal Variance-Guided Filtering", 2017), run along rows and columns in turn. It stays
 * within runs of texels between which light passes freely, so it never reaches through a wall or
 * into another chart; and it leaves alone whatever stands out from the noise. */
#include "ops/lightbake/traced/model.h"

#define LEVELS 5
#define WARY_STEP 4    /* from here on, the noise of the cleaner texel decides what is an edge */
#define TOLERANCE 8.0F /* a squared difference of this many variances quarters a weight */

typedef struct denoiser {
    const surf_bake *bake;
    uint16_t *runs[2]; /* for each texel and axis, where along that axis its run begins */
    const surf_estimate *from;
    surf_estimate *to;
    uint32_t axis, step;
    bool variance_only;
} denoiser;

/* A run's first texel is marked, and the others are left 0. */
static void mark_rows(void *user, surf_chunk chunk) {
    const denoiser *state = user;
    const surf_bake *bake = state->bake;
    for (size_t y = chunk.begin; y < chunk.end; y++)
        for (size_t x = 0; x < bake->width; x++) {
            size_t at = y * bake->width + x;
            const size_t place[2] = {x, y}, stride[2] = {1, bake->width};
            for (int axis = 0; axis < 2; axis++) {
                const surf_site *site = &bake->sites[at];
                bool joined = place[axis] > 0 && site->flags && (site - stride[axis])->flags &&
                              surf_bake_sites_meet(bake, site, site - stride[axis]);
                state->runs[axis][at] = joined ? 0 : (uint16_t)place[axis];
            }
        }
}

static void find_runs(denoiser *state) {
    const surf_bake *bake = state->bake;
    surf_parallel_for(bake->ctx, bake->rows, 8, mark_rows, state);
    for (size_t y = 0, at = 0; y < bake->rows; y++)
        for (size_t x = 0; x < bake->width; x++, at++) {
            if (x > 0 && !state->runs[0][at]) state->runs[0][at] = state->runs[0][at - 1];
            if (y > 0 && !state->runs[1][at]) state->runs[1][at] = state->runs[1][at - bake->width];
        }
}

static float normal_weight(surf_vec3 a, surf_vec3 b) {
    float weight = surf_saturate(surf_dot(a, b));
    for (int i = 0; i < 5; i++) weight *= weight;
    return weight;
}

static float likeness(const surf_estimate *a, const surf_estimate *b, uint32_t step) {
    surf_vec3 difference = surf_sub(a->light, b->light);
    float noise = TOLERANCE * (step < WARY_STEP ? a->variance + b->variance
                                                : 2 * SURF_MIN(a->variance, b->variance));
    float share = noise / (noise + surf_dot(difference, difference) * (1.0F / 3));
    return share > 0 ? share * share : 0;
}

static surf_estimate filter_texel(const denoiser *state, size_t at, size_t place) {
    static const float kernel[5] = {1, 4, 6, 4, 1};
    const surf_bake *bake = state->bake;
    size_t side = state->axis ? bake->rows : bake->width, stride = state->axis ? bake->width : 1;
    const uint16_t *runs = state->runs[state->axis];
    const surf_estimate *own = &state->from[at];
    surf_vec3 change = {0, 0, 0};
    float total = kernel[2],
          variance = own->variance * (state->variance_only ? total : total * total);
    for (size_t k = 0; k < 5; k++) {
        size_t offset = (k - 2) * state->step, other = at + offset * stride;
        if (k == 2 || place + offset >= side || runs[other] != runs[at]) continue;
        const surf_estimate *tap = &state->from[other];
        float weight = kernel[k];
        if (!state->variance_only) {
            weight *= normal_weight(bake->sites[at].normal, bake->sites[other].normal) *
                      likeness(own, tap, state->step);
            change = surf_along(change, surf_sub(tap->light, own->light), weight);
        }
        total += weight;
        variance += tap->variance * (state->variance_only ? weight : weight * weight);
    }
    /* A lone bright sample keeps its large variance, and so is spread out. */
    if (state->variance_only)
        return (surf_estimate){own->light, SURF_MAX(variance / total, own->variance)};
    return (surf_estimate){surf_along(own->light, change, 1 / total), variance / (total * total)};
}

static void filter_rows(void *user, surf_chunk chunk) {
    const denoiser *state = user;
    const surf_bake *bake = state->bake;
    for (size_t y = chunk.begin; y < chunk.end; y++)
        for (size_t x = 0; x < bake->width; x++) {
            size_t at = y * bake->width + x;
            bool exact = !state->variance_only && state->from[at].variance == 0;
            state->to[at] = !bake->sites[at].flags || exact
                                ? state->from[at]
                                : filter_texel(state, at, state->axis ? y : x);
        }
}

static void filter_levels(denoiser *state, surf_estimate *layer, surf_estimate *spare, int levels) {
    for (int level = 0; level < levels; level++)
        for (state->axis = 0; state->axis < 2; state->axis++) {
            state->step = 1U << level;
            state->from = state->axis ? spare : layer;
            state->to = state->axis ? layer : spare;
            surf_parallel_for(state->bake->ctx, state->bake->rows, 16, filter_rows, state);
        }
}

surf_status surf_bake_denoise(const surf_bake *bake, surf_estimate *const *layers, size_t count,
                              surf_error *err) {
    surf_arena arena = {0};
    denoiser state = {.bake = bake};
    surf_estimate *spare = SURF_NEW(&arena, surf_estimate, surf_bake_area(bake));
    for (int axis = 0; axis < 2; axis++)
        state.runs[axis] = SURF_NEW(&arena, uint16_t, surf_bake_area(bake));
    bool failed = arena.failed;
    if (!failed) find_runs(&state);
    for (size_t i = 0; i < count && !failed; i++) {
        if (!layers[i]) continue;
        /* One texel's variance is itself mostly noise, so that is smoothed first. */
        state.variance_only = true;
        filter_levels(&state, layers[i], spare, 1);
        state.variance_only = false;
        filter_levels(&state, layers[i], spare, LEVELS);
    }
    surf_arena_free(&arena);
    return failed ? surf_out_of_memory(err) : SURF_OK;
}
