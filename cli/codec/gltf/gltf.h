/* Reads glTF 2.0 models, as JSON or as GLB. */
#ifndef CLI_CODEC_GLTF_GLTF_H
#define CLI_CODEC_GLTF_GLTF_H

#include "base/bytes.h"
#include "geom/asset/asset.h"

/* What a file holds that the asset has no place for. */
typedef struct gltf_notes {
    bool skinned;            /* the model is in its bind pose */
    size_t other_primitives; /* points and lines, which are left out */
} gltf_notes;

/* Pictures are named but not decoded, and those inside the file get their bytes only if `pictures`
 * is set. The asset borrows the file's bytes and its side files'. */
surf_status gltf_read_asset(surf_bytes file, surf_side_reader side, bool pictures, surf_asset **out,
                            gltf_notes *notes, surf_error *err);
/* The same as a model, whose `owned_asset` that is. */
surf_status gltf_read(surf_bytes file, surf_side_reader side, bool pictures, surf_model **out,
                      gltf_notes *notes, surf_error *err);

#endif
