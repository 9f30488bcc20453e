/* Both halves in one call, and the figures of the result. */
#include "geom/uv/unwrap.h"

#include "base/options.h"
#include "geom/uv/pieces.h"
#include "geom/uv/unwrap/plane.h"
#include "image/image.h"

static const surf_option options[] = {
    {SURF_TAG(surf_unwrap_params)},
    {"size", SURF_TUPLE(surf_unwrap_params, size), .init = 1024, .min = 1, .max = SURF_MAX_SIDE},
    {"chart_gap", SURF_VALUE(surf_unwrap_params, chart_gap), .init = 2, .max = 256},
    {"uv_set", SURF_VALUE(surf_unwrap_params, uv_set), .max = SURF_MAX_UV_SETS - 1},
    {0},
};

void surf_unwrap_params_init(surf_unwrap_params *params, size_t size) {
    SURF_PARAMS_INIT(options, surf_unwrap_params, params, size);
}

static uint64_t centers_in(const surf_point corners[3], const surf_pack_params *pack) {
    surf_shape shape;
    uint64_t count = 0;
    if (!surf_shape_init(&shape, corners, 3, pack->width, pack->height)) return 0;
    for (int32_t y = shape.rows.begin; y < shape.rows.end; y++) {
        surf_span span = surf_shape_span(&shape, y, SURF_PIXEL_CENTER);
        count += (uint64_t)(span.end - span.begin);
    }
    return count;
}

/* The mean square of how far a step of one texel goes on the surface. */
static double step_squared(const surf_vec3 p[3], const surf_point q[3]) {
    surf_point a = surf_sub2(q[1], q[0]), b = surf_sub2(q[2], q[0]);
    double twice = surf_turn(q[0], q[1], q[2]), sum = 0;
    for (int c = 0; c < 3; c++) {
        double first = (double)surf_axis(p[1], c) - surf_axis(p[0], c);
        double second = (double)surf_axis(p[2], c) - surf_axis(p[0], c);
        surf_point slope = surf_sub2(surf_scale2(b, first), surf_scale2(a, second));
        sum += surf_dot2(slope, slope);
    }
    return sum / (2 * twice * twice);
}

static void measure(const surf_model *model, const uint32_t *chart_of, const surf_vec2 *uvs,
                    const surf_pack_params *pack, surf_unwrap_facts *facts) {
    double surface = 0, texels = 0, steps = 0;
    uint64_t covered = 0;
    for (size_t t = 0; t < model->triangle_count; t++) {
        if (chart_of[t] == SURF_NO_CHART) continue;
        surf_point q[3];
        for (size_t k = 0; k < 3; k++)
            q[k] = (surf_point){(double)uvs[3 * t + k].x * pack->width,
                                (double)uvs[3 * t + k].y * pack->height};
        double area = surf_triangle_area(model->positions + 3 * t);
        double twice = fabs(surf_turn(q[0], q[1], q[2]));
        covered += centers_in(q, pack);
        if (!(area > 0 && twice > 0)) continue;
        surface += area;
        texels += twice / 2;
        steps += area * step_squared(model->positions + 3 * t, q);
    }
    facts->coverage = (double)covered / ((double)pack->width * pack->height);
    facts->stretch = surface > 0 ? sqrt(steps * texels) / surface : 1;
}

surf_status surf_uv_lay_out(const surf_model *model, surf_uv_charts *charts,
                            const surf_pack_params *pack, surf_vec2 *uvs, surf_unwrap_facts *facts,
                            surf_error *err) {
    surf_uv_place *places = SURF_NEW(&charts->arena, surf_uv_place, charts->count);
    if (!places) return surf_out_of_memory(err);
    surf_pack_facts packed;
    SURF_TRY(surf_uv_pack(charts->items, charts->count, pack, places, &packed, err));
    if (packed.placed < charts->count)
        return surf_fail(err, SURF_E_LIMIT,
                         "the charts do not fit %u x %u texels at that scale; use a larger `size`",
                         pack->width, pack->height);
    for (size_t i = 0; i < 3 * model->triangle_count; i++)
        if (charts->chart_of[i / 3] != SURF_NO_CHART)
            uvs[i] = surf_uv_placed(&places[charts->chart_of[i / 3]], charts->flat[i]);
    if (!facts) return SURF_OK;
    *facts =
        (surf_unwrap_facts){.charts = charts->count, .texels_per_unit = packed.texels_per_unit};
    measure(model, charts->chart_of, uvs, pack, facts);
    return SURF_OK;
}

surf_status surf_uv_unwrap(surf_context *ctx, const surf_model *model, const surf_cut_params *cut,
                           const surf_pack_params *pack, surf_vec2 *uvs, surf_unwrap_facts *facts,
                           surf_error *err) {
    surf_uv_charts charts;
    SURF_TRY(surf_uv_cut(ctx, model, cut, &charts, err));
    surf_status status = surf_uv_lay_out(model, &charts, pack, uvs, facts, err);
    surf_arena_free(&charts.arena);
    return status;
}

surf_status surf_model_unwrap(surf_context *ctx, surf_model *model,
                              const surf_unwrap_params *params, surf_unwrap_facts *facts,
                              surf_error *err) {
    surf_unwrap_params p = {0};
    SURF_TRY(surf_params_adopt(options, params, &p, sizeof p, err));
    if (!ctx || !model)
        return surf_fail(err, SURF_E_ARGUMENT, "unwrapping needs a context and a model");
    surf_vec2 *uvs = model->uvs[p.uv_set];
    if (!uvs) uvs = SURF_NEW(&model->arena, surf_vec2, 3 * model->triangle_count);
    if (!uvs) return surf_out_of_memory(err);
    surf_pack_params pack = {p.size[0], p.size[1], p.chart_gap, 0};
    SURF_TRY(surf_uv_unwrap(ctx, model, &(surf_cut_params){0}, &pack, uvs, facts, err));
    model->uvs[p.uv_set] = uvs;
    if (p.uv_set == 0) model->tangents = NULL; /* they were those of the old UVs */
    for (size_t t = 0; t < model->triangle_count; t++) {
        model->lacks_uvs[t] &= (uint8_t) ~(1U << p.uv_set);
        model->new_uvs[t] |= (uint8_t)(1U << p.uv_set);
    }
    return SURF_OK;
}
