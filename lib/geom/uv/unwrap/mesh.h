/* The surface that is being cut into charts, and the steps of that. An edge is known by the corner
 * that it leaves. */
#ifndef SURF_GEOM_UV_UNWRAP_MESH_H
#define SURF_GEOM_UV_UNWRAP_MESH_H

#include "geom/asset/topology.h"
#include "geom/uv/unwrap.h"
#include "geom/uv/unwrap/plane.h"

/* So that time grows with the number of triangles, and no faster. */
#define SURF_MAX_CHART_TRIANGLES 65536

/* A triangle laid flat: its corners are (0, 0), (base, 0) and `apex`. It always has some area. */
typedef struct surf_flat_triangle {
    double base;
    surf_point apex;
} surf_flat_triangle;

typedef struct surf_cut_mesh {
    const surf_model *model;
    size_t count;     /* of the chosen triangles that have three distinct corners ... */
    size_t collapsed; /* ... and of the others, which follow them in `source` and `vertex_of` */
    size_t vertex_count;
    double total_area, longest; /* the latter as in the params */

    /* For each triangle. */
    uint32_t *source; /* in the model */
    surf_flat_triangle *shapes;
    surf_vec3 *normals; /* zero if it has next to no area */
    uint32_t *chart_of; /* a number below `count` that the triangles of a chart share */
    uint32_t *slot;     /* scratch: its place in the patch that is being worked on */

    /* For each corner. */
    uint32_t *vertex_of;
    uint32_t *twin_of; /* SURF_NO_TWIN where there must be a seam */
    float *seam_cost;  /* of one along the edge: its length, times how much it would show */
    uint8_t *glued;    /* the edge and its twin are one edge of a chart */
    surf_point *flat;
} surf_cut_mesh;

static inline double surf_shape_area(const surf_flat_triangle *shape) {
    return shape->base * shape->apex.y / 2;
}

static inline uint32_t surf_next_edge(uint32_t edge) {
    return (uint32_t)surf_next_corner(edge);
}

/* The edge of a chart's outline that follows another. */
static inline uint32_t surf_next_on_outline(const surf_cut_mesh *mesh, uint32_t edge) {
    edge = surf_next_edge(edge);
    while (mesh->glued[edge]) edge = surf_next_edge(mesh->twin_of[edge]);
    return edge;
}

static inline void surf_glue(surf_cut_mesh *mesh, uint32_t edge, bool glued) {
    mesh->glued[edge] = mesh->glued[mesh->twin_of[edge]] = glued;
}

surf_status surf_cut_mesh_make(const surf_model *model, const surf_cut_params *params,
                               surf_arena *arena, surf_cut_mesh *mesh, surf_error *err);
/* Glues the triangles into patches that face roughly one way. */
surf_status surf_cluster_patches(surf_cut_mesh *mesh, surf_error *err);
/* Flattens every patch, dividing those that do not lie flat. Sets `flat` and `chart_of`. */
surf_status surf_flatten_patches(surf_context *ctx, surf_cut_mesh *mesh, surf_error *err);
/* Joins neighbouring charts wherever the result is as sound, and packs as well. */
surf_status surf_merge_charts(surf_cut_mesh *mesh, surf_error *err);

#endif
