/* What the parts of giving an asset new UVs share. */
#ifndef SURF_GEOM_ASSET_REUNWRAP_PARTS_H
#define SURF_GEOM_ASSET_REUNWRAP_PARTS_H

#include "geom/asset/reunwrap.h"

typedef struct surf_gathered_part {
    uint32_t primitive;
    size_t first_triangle;
    const surf_instance *instance; /* the first that shows it; NULL if none does */
} surf_gathered_part;

/* Some primitives, once each, as one model. Ends with surf_gathered_free. */
typedef struct surf_gathered {
    /* In the meshes' own spaces, where tangents are stored. An object is a mesh, and there are no
     * materials: `material_of` is all 0. Its arena holds the rest. */
    surf_model *model;
    surf_vec3 *shown; /* its positions in the first instance's pose, size and turn */
    surf_gathered_part *parts;
    size_t part_count; /* if 0, there is no model */
    uint32_t *part_of; /* for each triangle */
} surf_gathered;

/* The primitives that can show one of the materials; with `only_shown`, those of instances. */
surf_status surf_gather_primitives(const surf_asset *asset, const bool *materials, bool only_shown,
                                   surf_gathered *out, surf_error *err);
void surf_gathered_free(surf_gathered *gathered);
/* Fills the corners of a part with a texture's UVs, transformed; zeros if it lacks the set. */
void surf_gathered_uvs(const surf_asset *asset, const surf_gathered_part *part,
                       const surf_texture *texture, surf_vec2 *uvs);
/* A view of the model, with these as its UV set 0. Only to be read. */
surf_model surf_gathered_view(const surf_gathered *gathered, surf_vec2 *uvs);

/* What a primitive's corners are to have; any may be NULL. Vertices are split to suit. */
typedef struct surf_new_corners {
    uint32_t uv_set;
    const surf_vec2 *uvs;
    const surf_tangent *tangents;
} surf_new_corners;
surf_status surf_primitive_split(surf_asset *asset, surf_primitive *primitive,
                                 surf_new_corners corners, surf_error *err);

typedef struct surf_carrying {
    surf_context *ctx;
    surf_asset *asset;
    surf_reunwrap_params params; /* with `materials` and the size filled in */
    surf_gathered gathered;
    surf_vec2 *uvs;         /* the new ones, for each corner */
    surf_tangent *tangents; /* likewise; NULL if nothing needs them */
    bool needs_base_color;  /* each material gets that picture, to hold the size */
} surf_carrying;

/* Whether a texture, by its number in surf_material_texture, moves onto the new UVs. */
bool surf_is_carried(const surf_reunwrap_params *params, const surf_material *material,
                     size_t index);
/* Resamples the materials' pictures, and points them at the results. */
surf_status surf_carry_pictures(const surf_carrying *carrying, surf_error *err);

#endif
