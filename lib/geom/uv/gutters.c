#include "geom/uv/gutters.h"

#include "image/sampler.h"

#include <stdlib.h>

/* `claims` holds, for each texel, the largest weight that it has been read with, from 1. */
static void claim_round(surf_vec2 uv, surf_padding *padding, uint8_t *claims) {
    surf_bilinear taps = surf_bilinear_at(uv, padding->width, padding->height);
    uint32_t *source = padding->source;
    int own = -1;
    for (int i = 0; i < 4; i++)
        if (source[taps.texel[i]] == taps.texel[i] &&
            (own < 0 || taps.weight[i] > taps.weight[own]))
            own = i;
    for (int i = 0; i < 4 && own >= 0; i++) {
        size_t at = taps.texel[i];
        uint8_t claim = (uint8_t)ceilf(surf_saturate(taps.weight[i]) * UINT8_MAX);
        if (source[at] == at || source[at] == SURF_PAD_NONE || claim <= claims[at]) continue;
        claims[at] = claim;
        source[at] = (uint32_t)taps.texel[own];
    }
}

/* Where along an edge, from 0 to 1, it next crosses a row or a column of texel centres. */
typedef struct crossing {
    double next, period;
} crossing;

static crossing first_crossing(float from, float step, uint32_t side) {
    if (step == 0) return (crossing){INFINITY, INFINITY};
    double place = (double)from * side - 0.5, period = 1 / fabs((double)step * side);
    return (crossing){(step > 0 ? floor(place) + 1 - place : place - floor(place)) * period,
                      period};
}

/* Between crossings the same four texels are read, so one point stands for each stretch. */
static void claim_along(surf_vec2 from, surf_vec2 to, surf_padding *padding, uint8_t *claims) {
    surf_vec2 step = {to.x - from.x, to.y - from.y};
    /* An edge that crosses the whole picture tiles it, and has no gutter. */
    if (!(fabsf(step.x) <= 1 && fabsf(step.y) <= 1)) return;
    crossing column = first_crossing(from.x, step.x, padding->width);
    crossing row = first_crossing(from.y, step.y, padding->height);
    for (double begin = 0; begin < 1;) {
        crossing *sooner = column.next < row.next ? &column : &row;
        float along = (float)((begin + SURF_MIN(sooner->next, 1.0)) / 2);
        claim_round((surf_vec2){from.x + step.x * along, from.y + step.y * along}, padding, claims);
        begin = sooner->next;
        sooner->next += sooner->period;
    }
}

static surf_status claim(const surf_model *model, const surf_texel_params *layout, bool only_new,
                         surf_padding *padding, surf_error *err) {
    uint8_t *claims = NULL;
    const surf_vec2 *uvs = model->uvs[layout->uv_set];
    for (size_t t = 0; t < model->triangle_count; t++) {
        if (only_new && !(model->new_uvs[t] >> layout->uv_set & 1)) continue;
        if (layout->chosen && !layout->chosen[t]) continue;
        if (!surf_model_has_uvs(model, t, layout->uv_set)) continue;
        if (!claims) claims = calloc(padding->width, padding->height);
        if (!claims) return surf_out_of_memory(err);
        for (size_t corner = 3 * t; corner < 3 * t + 3; corner++)
            claim_along(uvs[corner], uvs[surf_next_corner(corner)], padding, claims);
    }
    free(claims);
    return SURF_OK;
}

surf_status surf_gutters_claim(const surf_model *model, uint32_t uv_set, surf_padding *padding,
                               surf_error *err) {
    return claim(model, &(surf_texel_params){.uv_set = uv_set}, false, padding, err);
}

surf_status surf_gutters_plan(surf_context *ctx, const surf_model *model,
                              const surf_texel_params *layout, const surf_texel_map *map,
                              uint32_t reach, surf_padding *out, surf_error *err) {
    SURF_TRY(surf_padding_plan(ctx, map->cover, map->width, map->height, reach, out, err));
    surf_status status = claim(model, layout, true, out, err);
    if (status != SURF_OK) surf_padding_free(out);
    return status;
}
