/* Wavefront OBJ models and their MTL materials. */
#ifndef SURF_FORMAT_OBJ_H
#define SURF_FORMAT_OBJ_H

#include "base/bytes.h"
#include "geom/asset/model.h"

/* What an OBJ names that is not there: the first of each, held by the model, or NULL. */
typedef struct surf_obj_losses {
    const char *library, *material;
    size_t material_count;
    const char *unread_map; /* the key of an MTL picture that has no place in a material */
} surf_obj_losses;

/* Textures are named but not loaded. `losses` may be NULL. */
surf_status surf_obj_read(surf_bytes file, surf_side_reader side, surf_model **out,
                          surf_obj_losses *losses, surf_error *err);
/* The same, measured from an origin. NULL chooses one, as geom/asset/origin.h tells. */
surf_status surf_obj_read_from(const double *origin, surf_bytes file, surf_side_reader side,
                               surf_model **out, surf_obj_losses *losses, surf_error *err);
/* Gives an asset the pictures of such a model's materials, or of copies of them, and folds in those
 * that surf_material has no role for: `map_d` and `map_Bump`. */
surf_status surf_obj_share_pictures(surf_asset *asset, surf_material *materials, size_t count,
                                    surf_error *err);

#endif
