/* Wear on a whole asset. The public call is in surftool.h. */
#ifndef SURF_OPS_WEAR_ASSET_H
#define SURF_OPS_WEAR_ASSET_H

#include "geom/asset/sets.h"

/* The keys `unwrap` and `size`, for a surf_wear_asset_params. */
extern const surf_option surf_wear_asset_options[];

/* What a material's values say, over its surface. */
typedef struct wear_values {
    float metal_share, roughness; /* the second of what is not metal */
} wear_values;

/* What SURF_WEAR_AUTO comes to. */
typedef struct wear_guess {
    surf_wear_material chief;        /* whichever of the others most of it is */
    surf_wear_material plain, metal; /* for texels that are not metal, and for those that are */
} wear_guess;

wear_guess surf_wear_guess_material(const surf_material *material, wear_values values);

/* One of an asset's materials, with `auto` and its look settled. */
typedef struct wear_plan_entry {
    surf_wear_choice choice;
    surf_wear_params params;
    wear_guess guess; /* `metal` is SURF_WEAR_AUTO if the material was named */
} wear_plan_entry;

struct photo_site;

/* Fills in an entry for each material from its `choice`, before any sheet is open. *out, which
 * starts as NULL, gets the survey that the photo look's sheets share, and lasts as long as the run.
 */
surf_status surf_wear_plan_asset(surf_painting *painting, const surf_wear_model *shape,
                                 wear_plan_entry *entries, struct photo_site **out,
                                 surf_error *err);

#endif
