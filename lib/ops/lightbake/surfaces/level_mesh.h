/* A level as a triangle model: Y up, in metres, with an object for each brush model. */
#ifndef SURF_OPS_LIGHTBAKE_SURFACES_LEVEL_MESH_H
#define SURF_OPS_LIGHTBAKE_SURFACES_LEVEL_MESH_H

#include "geom/asset/model.h"
#include "ops/lightbake/surfaces/layout.h"

typedef struct surf_mesh_source {
    const surf_face_set *set;
    /* With a layout of surfaces, UV set 0 is in it. With one of light, set 1 is, and set 0 tiles
     * the textures. */
    const surf_layout *layout;
    float units_per_meter;
    double time;    /* picks the frames of tiling textures */
    int32_t scroll; /* moves them */
    bool unseen;    /* keeps the entities that the game does not draw, such as triggers */
} surf_mesh_source;

/* The pictures that a material needs. Its textures are set up but for their names. */
typedef struct surf_mesh_pictures {
    uint32_t page, texture;
} surf_mesh_pictures;

/* The arrays belong to the model. */
typedef struct surf_level_mesh {
    surf_model *model;
    surf_mesh_pictures *pictures; /* for each material */
    uint32_t *face_of;            /* for each triangle, its face's place in the set */
    surf_vec3 *pivots;            /* for each object, its entity's origin */
} surf_level_mesh;

surf_status surf_level_mesh_make(const surf_mesh_source *source, surf_level_mesh *out,
                                 surf_error *err);
/* Where a player's eyes start and the way they look, in the model's space. False if nowhere. */
bool surf_level_start(const surf_level *level, float units_per_meter, surf_vec3 *eye,
                      surf_vec3 *forward);

#endif
