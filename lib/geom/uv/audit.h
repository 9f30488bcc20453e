/* What is right and wrong with a model's UVs, in figures and as a picture. */
#ifndef SURF_GEOM_UV_AUDIT_H
#define SURF_GEOM_UV_AUDIT_H

#include "geom/asset/model.h"
#include "geom/uv/texel_map.h"
#include "image/image.h"

/* Counts are of the chosen triangles. */
typedef struct surf_uv_audit {
    size_t triangles;
    size_t unmapped;  /* with no UVs in the set */
    size_t zero_area; /* in UV space */
    size_t flipped;   /* whose front shows the picture mirrored */
    size_t outside;   /* that reach outside the square or tile */
    double coverage;  /* the share of texel centres that lie in a triangle */
    uint64_t overlapping_texels, shared_texels; /* as in the texel map */
    /* Texels for each model unit: over the whole surface, and the values that a twentieth of the
     * surface lies below and above. 0 if nothing has area. */
    double density, density_low, density_high;
} surf_uv_audit;

/* `map` was made from the same model and params. */
surf_status surf_uv_audit_make(const surf_model *model, const surf_texel_params *params,
                               const surf_texel_map *map, surf_uv_audit *out, surf_error *err);

/* An opaque RGBA8 picture of the map's size, with each triangle outlined. Sound triangles are grey,
 * turning blue where texels are half as dense as the mean and green where twice; flipped ones are
 * amber; overlap is red, and overlap between materials violet; zero-area ones are magenta lines. */
surf_status surf_uv_layout(surf_context *ctx, const surf_model *model,
                           const surf_texel_params *params, const surf_texel_map *map,
                           surf_image **out, surf_error *err);

/* Warns of chosen triangles that have area in space and none in their UVs, and so no texels. */
void surf_warn_of_collapsed_uvs(surf_context *ctx, const surf_model *model,
                                const surf_texel_params *params);

/* The area of a triangle that has the UV set, in texels; negative if it is flipped. */
double surf_texel_area(const surf_model *model, const surf_texel_params *params, size_t triangle);

#endif
