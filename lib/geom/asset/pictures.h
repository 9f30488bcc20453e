/* An asset's pictures, which are decoded only while they are worked on. */
#ifndef SURF_GEOM_ASSET_PICTURES_H
#define SURF_GEOM_ASSET_PICTURES_H

#include "geom/asset/asset.h"

/* A material's textures by number: its roles, and then its extra ones. NULL past the last. */
surf_texture *surf_material_texture(const surf_material *material, size_t index);

/* Sets the texture's `image`, which stays NULL if it has no picture or that cannot be had. */
surf_status surf_asset_load(surf_asset *asset, surf_texture *texture, surf_error *err);
/* The same for each texture of a material whose role has its bit set; bit SURF_TEXTURE_ROLES stands
 * for all extra ones. */
surf_status surf_asset_load_material(surf_asset *asset, surf_material *material, unsigned roles,
                                     surf_error *err);
#define SURF_ALL_ROLES ((1U << SURF_TEXTURE_ROLES) - 1)
#define SURF_ALL_TEXTURES (SURF_ALL_ROLES | 1U << SURF_TEXTURE_ROLES)

/* Makes a new picture, and points the texture at it. Takes over the image, even on failure. */
surf_status surf_asset_paint(surf_asset *asset, surf_image *image, surf_texture *texture,
                             surf_error *err);
/* With a codec: encodes the new pictures that are in use, and frees every decoded one. The textures
 * of the asset lose their `image`, and those of a model need surf_model_link_pictures. */
surf_status surf_asset_stow(surf_context *ctx, surf_asset *asset, surf_error *err);

/* A model with the pictures of these roles, and the base colours that cut holes. It lasts as long
 * as the run, and its pictures until they are stowed. */
surf_status surf_asset_show(surf_run *run, surf_asset *asset, unsigned roles, surf_model **out,
                            surf_error *err);

#endif
