/* The unwrapper, in two halves. The first cuts a model into charts and flattens them, and the
 * second packs charts by their outlines. No triangle overlaps another, is flipped or is left out.
 * surf_model_unwrap, in surftool/unwrap.h, is the public door to both. */
#ifndef SURF_GEOM_UV_UNWRAP_H
#define SURF_GEOM_UV_UNWRAP_H

#include "geom/asset/model.h"
#include "geom/uv/raster.h"

#define SURF_NO_CHART UINT32_MAX

/* ---- Cutting --------------------------------------------------------------------------------- */

/* All zeros is the default. */
typedef struct surf_cut_params {
    const uint8_t *chosen; /* for each triangle, 0 to leave it out; NULL for all */
    const uint8_t *seams;  /* for each corner, not 0 to cut the edge to the next; may be NULL */
    /* In model units. A longer chart is divided, as far as its triangles allow. 0 is what suits
     * one square that holds them all. */
    double longest;
} surf_cut_params;

typedef struct surf_outline_edge {
    surf_point from, to; /* the chart lies to the left, with y running up */
} surf_outline_edge;

/* A flat piece of one object, in model units. It lies in the box from (0, 0) to `size`, which is
 * the least that holds it. It may be copied, as for each instance of a mesh. */
typedef struct surf_uv_chart {
    const surf_outline_edge *outline;
    size_t edge_count;
    surf_point size;
    double area;
    double scale; /* 1 as cut. The packer multiplies its lengths by this. */
    uint32_t object;
} surf_uv_chart;

/* Starts as {0}, and ends with surf_arena_free(&arena). */
typedef struct surf_uv_charts {
    surf_arena arena;
    surf_uv_chart *items; /* in the order of their first triangles */
    size_t count;
    uint32_t *chart_of; /* for each of the model's triangles; SURF_NO_CHART if it is not chosen */
    surf_point *flat;   /* for each of its corners: the place in that chart */
} surf_uv_charts;

surf_status surf_uv_cut(surf_context *ctx, const surf_model *model, const surf_cut_params *params,
                        surf_uv_charts *out, surf_error *err);

/* ---- Packing --------------------------------------------------------------------------------- */

typedef struct surf_pack_params {
    uint32_t width, height;
    /* Empty texels between charts; 0 counts as 1. From 2 on, no texel that bilinear filtering reads
     * for one chart is read for another, or lies beyond the picture's edge. */
    uint32_t gap;
    /* 0 finds the largest scale at which all fit, and is refused if there is none. Otherwise the
     * charts are placed largest first, and those that find no room are left out. */
    double texels_per_unit;
} surf_pack_params;

/* Where a chart lies: u = dot(to_u, flat) + origin.x, and v likewise. */
typedef struct surf_uv_place {
    surf_point to_u, to_v, origin;
    bool placed;
} surf_uv_place;

typedef struct surf_pack_facts {
    size_t placed;
    double texels_per_unit;
} surf_pack_facts;

/* Fills a place for each chart. */
surf_status surf_uv_pack(const surf_uv_chart *charts, size_t count, const surf_pack_params *params,
                         surf_uv_place *places, surf_pack_facts *facts, surf_error *err);

static inline surf_vec2 surf_uv_placed(const surf_uv_place *place, surf_point flat) {
    return (surf_vec2){(float)(place->to_u.x * flat.x + place->to_u.y * flat.y + place->origin.x),
                       (float)(place->to_v.x * flat.x + place->to_v.y * flat.y + place->origin.y)};
}

/* ---- Both ------------------------------------------------------------------------------------ */

/* Packs all the charts of a cut, and fills their triangles' `uvs`. `facts` may be NULL. */
surf_status surf_uv_lay_out(const surf_model *model, surf_uv_charts *charts,
                            const surf_pack_params *pack, surf_vec2 *uvs, surf_unwrap_facts *facts,
                            surf_error *err);
/* Lays the chosen triangles out in one picture. `uvs` has three for each of the model's triangles,
 * and those of the others are left alone. `facts` may be NULL. */
surf_status surf_uv_unwrap(surf_context *ctx, const surf_model *model, const surf_cut_params *cut,
                           const surf_pack_params *pack, surf_vec2 *uvs, surf_unwrap_facts *facts,
                           surf_error *err);

#endif
