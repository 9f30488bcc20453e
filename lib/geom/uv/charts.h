/* Lightmap UVs for a model that has none: it is cut into charts, each of which is projected flat,
 * and they are packed at one scale. No two triangles overlap. */
#ifndef SURF_GEOM_UV_CHARTS_H
#define SURF_GEOM_UV_CHARTS_H

#include "geom/asset/model.h"

typedef struct surf_chart_params {
    uint32_t width, height;
    uint32_t gap; /* empty texels between charts, if there is room */
} surf_chart_params;

typedef struct surf_chart_facts {
    size_t charts;
    uint32_t gap; /* that there was room for */
    float texels_per_unit;
} surf_chart_facts;

/* Fills `uvs`, three for each triangle. Each chart's box runs from texel centre to texel centre, so
 * bilinear filtering reads nothing from outside it. */
surf_status surf_charts_unwrap(const surf_model *model, surf_chart_params params, surf_vec2 *uvs,
                               surf_chart_facts *facts, surf_error *err);

/* The first half of that. `flat` gets each corner's place in its chart, in the model's units. */
surf_status surf_charts_cut(const surf_model *model, uint32_t *chart_of, size_t *chart_count,
                            surf_vec2 *flat, surf_error *err);

/* As surf_edge_twins, but only across edges at both of whose ends the cosine between the two
 * triangles' normals is at least `least_cosine`. */
surf_status surf_smooth_twins(const surf_model *model, float least_cosine, uint32_t *twin_of,
                              surf_error *err);

static inline uint32_t surf_edge_end(uint32_t edge) {
    return edge % 3 == 2 ? edge - 2 : edge + 1;
}

#endif
