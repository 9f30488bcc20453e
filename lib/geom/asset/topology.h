/* How a model's triangles hang together. surf_weld, in model.h, is the usual first step. */
#ifndef SURF_GEOM_ASSET_TOPOLOGY_H
#define SURF_GEOM_ASSET_TOPOLOGY_H

#include "geom/asset/model.h"

#define SURF_NO_TWIN UINT32_MAX

/* Numbers the distinct rows in order of first use. A row is `row_size` bytes of floats, or of
 * 32-bit numbers below 2^31; -0 equals 0. `distinct` may be NULL. */
surf_status surf_number_rows(const void *rows, size_t row_size, size_t count, uint32_t *number_of,
                             size_t *distinct, surf_error *err);

/* Numbers the corners that have one position and one normal, and one UV unless `uvs` is NULL. */
surf_status surf_weld_shading(const surf_model *model, const surf_vec2 *uvs, uint32_t *vertex_of,
                              surf_error *err);

/* Gives each corner the unit mean of the normals of the triangles at its vertex, weighted by their
 * angles there. */
surf_status surf_smooth_normals(const surf_model *model, const uint32_t *vertex_of,
                                size_t vertex_count, surf_vec3 *normals, surf_error *err);

/* An edge runs from a corner to the next. twin_of gets the corner whose edge joins the same two
 * vertices the other way. Triangles that use a vertex twice have no twins. */
surf_status surf_edge_twins(const uint32_t *vertex_of, size_t corner_count, uint32_t *twin_of,
                            surf_error *err);

/* Disjoint sets of the numbers below `count`. Each is known by its lowest member. */
void surf_sets_init(uint32_t *sets, size_t count);
uint32_t surf_sets_find(uint32_t *sets, uint32_t member);
void surf_sets_join(uint32_t *sets, uint32_t a, uint32_t b);

/* Numbers the connected parts, in order of their first triangles. Triangles are connected where
 * they share a position, and a UV too unless `uvs` is NULL, which makes the parts UV islands. */
surf_status surf_model_parts(const surf_model *model, const surf_vec2 *uvs, uint32_t *part_of,
                             surf_error *err);

static inline bool surf_uses_vertex_twice(const uint32_t vertices[3]) {
    return vertices[0] == vertices[1] || vertices[1] == vertices[2] || vertices[2] == vertices[0];
}

#endif
