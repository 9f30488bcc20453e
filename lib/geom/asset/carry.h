/* Drawing a new picture from textures that lie on a surface's old UVs. */
#ifndef SURF_GEOM_ASSET_CARRY_H
#define SURF_GEOM_ASSET_CARRY_H

#include "geom/asset/reunwrap_parts.h"
#include "geom/uv/texel_map.h"

/* One texture, and what is to be made of it. */
typedef struct surf_carried {
    surf_texture texture; /* without a picture it is white */
    uint32_t content;     /* a surf_texture_content */
    int8_t channels[4];   /* that each of the new picture's comes from; -1 to leave it */
    bool has_holes;       /* colour is weighted by alpha */
    bool tinted;          /* by the vertex colours */
    bool green_down;
} surf_carried;

/* Draws the texels of `map` that belong to the parts whose entry in `parts` is true. */
surf_status surf_carry_texture(const surf_carrying *carrying, const surf_texel_map *map,
                               const surf_carried *carried, const bool *parts, surf_image *to,
                               surf_error *err);

#endif
