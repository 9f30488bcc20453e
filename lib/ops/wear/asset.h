/* Wear on a whole asset. The public call is in surftool.h. */
#ifndef SURF_OPS_WEAR_ASSET_H
#define SURF_OPS_WEAR_ASSET_H

#include "base/options.h"

/* The keys `unwrap` and `size`, for a surf_wear_asset_params. */
extern const surf_option surf_wear_asset_options[];

/* What SURF_WEAR_AUTO comes to for a material, of whose surface this share is metal. */
surf_wear_material surf_wear_guess_material(const surf_material *material, float metal_share);

#endif
