/* A run of triangles that glued edges hold together, and its flattening. */
#ifndef SURF_GEOM_UV_UNWRAP_PATCH_H
#define SURF_GEOM_UV_UNWRAP_PATCH_H

#include "geom/uv/unwrap/mesh.h"
#include "geom/uv/unwrap/outline.h"

typedef struct surf_patch {
    const uint32_t *triangles;
    size_t count, vertex_count;
    uint32_t *vertex_of; /* for each of its corners */
    surf_point *flat;    /* for each vertex */
    surf_hull hull;
    double area;
} surf_patch;

/* Given `triangles` and `count`, fills in the rest. False if the result would stretch too far, flip
 * or overlap, or if arena->failed. Patches with no triangle in common may be flattened at once. */
bool surf_patch_flatten(surf_cut_mesh *mesh, surf_arena *arena, surf_patch *patch);
/* Whether a chart is short enough not to set the scale of the whole picture. */
bool surf_chart_is_short(const surf_cut_mesh *mesh, const surf_hull *hull, double area);
/* Makes a flattened patch a chart of the mesh. */
void surf_patch_keep(surf_cut_mesh *mesh, const surf_patch *patch);

#endif
