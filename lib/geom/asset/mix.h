/* Pictures that are worked out from others, where a file keeps a surface differently from
 * surf_material, or surf_material from glTF. Each is made only when it is loaded. */
#ifndef SURF_GEOM_ASSET_MIX_H
#define SURF_GEOM_ASSET_MIX_H

#include "geom/asset/asset.h"

typedef enum surf_mix_kind {
    SURF_MIX_OPACITY,        /* a base colour, and a picture of its alpha */
    SURF_MIX_PACKED,         /* a channel each of roughness and metallic, into green and blue */
    SURF_MIX_GREY,           /* one channel */
    SURF_MIX_FLIPPED,        /* a normal map, with green turned over */
    SURF_MIX_BUMP,           /* a normal map, or nothing if the picture is one of heights */
    SURF_MIX_SPECULAR_COLOR, /* diffuse and specular-glossiness, as a base colour ... */
    SURF_MIX_SPECULAR_PACKED /* ... and as roughness and metallic */
} surf_mix_kind;

#define SURF_OPACITY_CHANNEL 4 /* alpha if the picture has any, and else its grey */

typedef struct surf_mix {
    surf_mix_kind kind;
    surf_texture parts[2]; /* either may be absent */
    surf_color factors[2];
    uint32_t picture; /* that it makes */
    bool declined;    /* it was loaded, and its picture is not of the kind that it needs */
} surf_mix;

/* A texture that shows the mix, and lies as its first part does. Like mixes share a picture. */
surf_status surf_asset_mix(surf_asset *asset, surf_mix mix, surf_texture *out, surf_error *err);
bool surf_is_mix(const surf_asset *asset, uint32_t picture);
/* Leaves *out alone unless the picture is a mix that can be made. */
surf_status surf_mix_make(surf_asset *asset, uint32_t picture, surf_image **out, surf_error *err);

/* Gives a material the base colour, metallic and roughness that look most like this one of
 * specular-glossiness. The second factor's alpha is the glossiness. */
surf_status surf_material_from_specular(surf_asset *asset, const surf_texture textures[2],
                                        const surf_color factors[2], surf_material *material,
                                        surf_error *err);
/* Brings a material's maps into glTF's channels, with green up. */
surf_status surf_material_pack(surf_asset *asset, surf_material *material, surf_error *err);

#endif
