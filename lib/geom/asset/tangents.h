/* Tangent space, by the rules of MikkTSpace. */
#ifndef SURF_GEOM_ASSET_TANGENTS_H
#define SURF_GEOM_ASSET_TANGENTS_H

#include "geom/asset/model.h"

/* Fills a tangent for each corner: the file's own where it has them for this UV set, and
 * MikkTSpace's elsewhere. The model has the set. */
surf_status surf_model_tangents(const surf_model *model, uint32_t uv_set, surf_tangent *tangents,
                                surf_error *err);

/* The frame at a point as a renderer builds it: interpolated, and so neither unit nor square. */
typedef struct surf_tangent_frame {
    surf_vec3 tangent, bitangent, normal;
} surf_tangent_frame;

surf_tangent_frame surf_tangent_frame_at(const surf_model *model, const surf_tangent *tangents,
                                         uint32_t triangle, float u, float v);
/* Each is the other's inverse, and gives a unit vector. +y is towards the top of the picture. */
surf_vec3 surf_tangent_to_world(const surf_tangent_frame *frame, surf_vec3 local);
surf_vec3 surf_world_to_tangent(const surf_tangent_frame *frame, surf_vec3 world);

#endif
