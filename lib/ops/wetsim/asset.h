/* Liquid on a whole asset. The public call is in surftool.h. */
#ifndef SURF_OPS_WETSIM_ASSET_H
#define SURF_OPS_WETSIM_ASSET_H

#include "base/options.h"
#include "geom/asset/asset.h"

/* The keys unwrap and size. */
extern const surf_option surf_wet_asset_options[];
/* The keys amount, porosity and wicking. */
extern const surf_option surf_wet_choice_options[];

/* Checks a material's choice, and works out what it leaves open. `model` is made from the asset. */
surf_status surf_wet_choice_settle(surf_context *ctx, surf_asset *asset, const surf_model *model,
                                   uint32_t material, surf_wet_choice *choice, surf_error *err);

#endif
