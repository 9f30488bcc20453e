/* Wavefront OBJ models and their MTL materials. */
#ifndef SURF_FORMAT_OBJ_H
#define SURF_FORMAT_OBJ_H

#include "base/bytes.h"
#include "geom/asset/model.h"

/* Textures are named but not loaded. `missing_library`, which may be NULL, gets the name of the
 * first MTL file that is not there, held by the model, or NULL. */
surf_status surf_obj_read(surf_bytes file, surf_side_reader side, surf_model **out,
                          const char **missing_library, surf_error *err);

#endif
